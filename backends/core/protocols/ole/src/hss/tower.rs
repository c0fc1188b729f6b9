//! The rings of m | p | q, and the moves between them.

use weir_lattice::{
    Coefficient, Conversion, Integer, Limb, Poly, Rescaling, Ring, RingEngine, primes,
};
use weir_party::{Outcome, Party, Prg, Result, toss_coin};
use zeroize::Zeroizing;

use super::digits::Digits;
use super::lift::Lifter;
use super::parameters::Parameters;
use super::{Role, Worker};
use crate::polys::{Sampler, Slots};

pub struct Tower {
    pub parameters: Parameters,
    pub m: Ring,
    pub p: Ring,
    pub q: Ring,
    /// Modulo p/m, where Alice's v vanishes from her ciphertext.
    pub middle: Ring,
    /// m and one more prime, which holds a lift of either sign.
    pub past_m: Ring,
    pub q_over_p: Integer,
    pub m_to_p: Conversion,
    /// From p to q and back, unless they are the same.
    top: Option<(Conversion, Rescaling)>,
    round_to_m: Rescaling,
}

impl Tower {
    pub fn new(engine: &dyn RingEngine, parameters: Parameters) -> Result<Self> {
        let [low, middle, high] = &parameters.primes;
        let (m_limbs, p_limbs) = (low.len(), low.len() + middle.len());
        let q = Ring::new(engine, parameters.degree, &parameters.primes.concat())?;
        let (m, p) = (q.subring(0..m_limbs)?, q.subring(0..p_limbs)?);
        let middle = q.subring(m_limbs..p_limbs)?;
        let mut top = None;
        if !high.is_empty() {
            let lift = Conversion::new(engine, &p, &q.subring(p_limbs..q.limbs().len())?)?;
            top = Some((lift, Rescaling::new(engine, &q, p_limbs)?));
        }
        Ok(Self {
            past_m: q.subring(0..m_limbs + 1)?,
            q_over_p: primes::product(high),
            m_to_p: Conversion::new(engine, &m, &middle)?,
            top,
            round_to_m: Rescaling::new(engine, &p, m_limbs)?,
            parameters,
            m,
            p,
            q,
            middle,
        })
    }

    pub fn is_active(&self) -> bool {
        self.parameters.proofs.is_some()
    }

    /// Where `role` encrypts.
    pub fn cipher_ring(&self, role: Role) -> &Ring {
        [&self.p, &self.q][role as usize]
    }

    /// Adds Alice's (p/m)·v or Bob's (q/p)·u. Either is zero modulo the other primes.
    pub fn add_plaintext(&self, role: Role, sum: &mut Slots, plaintext: &Slots) {
        match role {
            Role::Alice => self.m.add_scaled(sum, self.middle.modulus(), plaintext),
            Role::Bob => self.p.add_scaled(sum, &self.q_over_p, plaintext),
        }
    }

    /// The primes of p/m, with their places in p.
    pub fn middle_limbs(&self) -> impl Iterator<Item = (usize, &Limb)> {
        (self.m.limbs().len()..).zip(self.middle.limbs())
    }

    pub fn worker(&self) -> Worker<'_> {
        Worker {
            sampler: Sampler::new(self.q.degree(), self.is_active()),
            lifter: Lifter::new(self),
            slots: Zeroizing::new(self.p.zero()),
            scratch: Zeroizing::new(std::array::from_fn(|_| self.q.zero())),
        }
    }

    pub fn digits(&self) -> Digits {
        Digits::new(self.m.modulus().significant_bits())
    }

    /// Extends a uniform share of a short polynomial from p to q.
    pub fn lift_share(&self, share: Slots) -> Slots {
        let mut coefficients: Poly<Coefficient> = self.p.inverse(share);
        if let Some((lift, _)) = &self.top {
            lift.extend(&mut coefficients);
        }
        self.q.forward(coefficients)
    }

    pub fn describe(&self, mut outcome: Outcome) -> Outcome {
        outcome.security_bits = self.parameters.security_bits;
        outcome.statistical_bits = Some(self.parameters.statistical_bits());
        let proof_batch = self.parameters.proofs.as_ref().map(|proofs| proofs.batches);
        outcome
            .with_parameter("p_bits", self.p.modulus().significant_bits())
            .with_parameter("q_bits", self.q.modulus().significant_bits())
            .with_parameter("ciphertexts_per_proof", proof_batch)
    }
}

/// The local roundings of shares.
///
/// An active run differs twice. Proofs vouch for doubled messages, so it computes 2·u·v and halves
/// the result. And both shares move by a fresh common offset, or a cheater could steer them onto a
/// rounding boundary.
pub struct Rounding<'a> {
    tower: &'a Tower,
    /// For the roundings to p and to m, with this party's sign.
    offsets: Option<[Slots; 2]>,
}

impl<'a> Rounding<'a> {
    /// Call it once the messages to be rounded are fixed.
    pub fn agree(party: &Party, tower: &'a Tower) -> Result<Self> {
        let mut offsets = None;
        if tower.is_active() {
            let mut prg = Prg::from_seed(&toss_coin(party)?);
            offsets = Some([&tower.q, &tower.p].map(|ring| {
                let mut offset = ring.zero();
                ring.set_uniform(&mut offset, &mut prg);
                if party.id() == 1 {
                    ring.negate(&mut offset);
                }
                offset
            }));
        }
        Ok(Self { tower, offsets })
    }

    /// Rounds `share` from q to p, and spoils it.
    pub fn to_p(&self, share: &mut Slots, rounded: &mut Slots) {
        self.double(&self.tower.q, share);
        if let Some([offset, _]) = &self.offsets {
            self.tower.q.add(share, offset);
        }
        match &self.tower.top {
            Some((_, rescaling)) => rescaling.round_slots(share, rounded),
            None => self.tower.p.copy(rounded, share),
        }
    }

    /// Rounds `share` from p to m, and spoils it.
    pub fn to_m(&self, share: &mut Slots, rounded: &mut Slots) {
        if let Some([_, offset]) = &self.offsets {
            self.tower.p.add(share, offset);
        }
        self.tower.round_to_m.round_slots(share, rounded);
        self.halve(&self.tower.m, rounded);
    }

    /// In an active run alone.
    pub fn double(&self, ring: &Ring, poly: &mut Slots) {
        if self.tower.is_active() {
            ring.scale(poly, &2.into());
        }
    }

    /// In an active run alone.
    pub fn halve(&self, ring: &Ring, poly: &mut Slots) {
        if self.tower.is_active() {
            ring.scale(poly, &((ring.modulus().clone() + 1) / 2));
        }
    }
}
