//! Figure 1: OLE from a joint public key.

use weir_lattice::proof::{Matrix, Relation, Term, Witness, prove_preimages};
use weir_party::{Party, Preset, Result, commit_and_open};

use super::tower::{Rounding, Tower};
use super::{Batch, Kept, OneRound, Role, Worker};
use crate::key_pair::KeyPair;
use crate::polys::{Slots, pack, unpack};

pub struct PublicKeyOle<'a> {
    tower: &'a Tower,
    peer: usize,
    key: KeyPair,
    minus_a: Slots,
    /// a·(s_A + s_B) + e_A + e_B.
    b: Slots,
}

impl<'a> PublicKeyOle<'a> {
    /// Each share of b is fixed before the other is seen, and in an active run proved short.
    pub fn set_up(party: &Party, tower: &'a Tower, key: KeyPair) -> Result<Self> {
        let (q, peer) = (&tower.q, 1 - party.id());
        let shares = commit_and_open(party, &pack(q, &[&key.b]))?;
        let mut b = q.zero();
        unpack(q, peer, &shares[peer], 0, &mut b)?;
        if tower.is_active() {
            key.prove_short(party, q, &b)?;
        }
        q.add(&mut b, &key.b);
        let mut minus_a = key.a.clone();
        q.negate(&mut minus_a);
        Ok(Self {
            tower,
            peer,
            key,
            minus_a,
            b,
        })
    }

    /// Messages are (c₁, c₀) and (d₁, d₀). Alice never uses c₀, so only the paper's Bob sends it.
    fn polys_sent(&self, role: Role) -> usize {
        match (role, self.tower.parameters.preset) {
            (Role::Bob, Preset::Default) => 1,
            _ => 2,
        }
    }

    /// c₁, or d₁ and m·d₀, from which v vanishes. The rows are w, e₁, e₀ and the digits of u.
    fn relation<'b>(&'b self, role: Role, m_times_b: &'b Slots) -> Result<Relation<'b>> {
        let tower = self.tower;
        let mut rows = vec![(1, 1.into())];
        if role == Role::Bob {
            rows.extend(tower.digits().weights(3, tower.q_over_p.clone()));
        }
        let mut equations = vec![vec![Term::row(0).times(&self.minus_a), Term::sum(rows)]];
        if role == Role::Alice {
            let m_times_error = Term::sum([(2, tower.m.modulus().clone())]);
            equations.push(vec![Term::row(0).times(m_times_b), m_times_error]);
        }
        let ring = tower.cipher_ring(role);
        Ok(Relation {
            matrix: Matrix { ring, equations },
            shape: tower.parameters.shape(role)?,
        })
    }
}

impl OneRound for PublicKeyOle<'_> {
    fn message_bytes(&self, role: Role) -> usize {
        self.polys_sent(role) * self.tower.cipher_ring(role).packed_bytes()
    }

    /// (b·w + e₀, −a·w + e₁), with u in the second half (KDMEnc) or v in the first (Enc).
    fn encrypt(&self, batch: Batch, kept: &mut Kept, worker: &mut Worker) -> Vec<u8> {
        let (role, ring) = (batch.role, self.tower.cipher_ring(batch.role));
        let [w, c1, c0] = &mut *worker.scratch;
        worker.sampler.ternary(ring, w);
        worker.sampler.error(ring, c1);
        worker.sampler.error(ring, c0);
        ring.add_dot(c1, &[(&self.minus_a, w)]);
        ring.add_dot(c0, &[(&self.b, w)]);
        // Bob keeps c₀ + s_B·c₁ and u. Alice keeps d₁.
        let (own, input) = (kept.poly(0, ring), &mut *worker.slots);
        if role == Role::Bob {
            worker.lifter.centred(input, &mut worker.sampler);
            self.tower.add_plaintext(role, c1, input);
            ring.copy(own, c0);
            ring.add_dot(own, &[(&self.key.s, c1)]);
            std::mem::swap(kept.poly(1, &self.tower.p), input);
        } else {
            self.tower.add_plaintext(role, c0, input);
            ring.copy(own, c1);
        }
        pack(ring, &[&*c1, &*c0][..self.polys_sent(role)])
    }

    fn prove(&self, party: &Party, _: u64, own: &[Witness], theirs: &[Vec<u8>]) -> Result<()> {
        let (role, m) = (Role::of(party.id()), self.tower.m.modulus());
        let mut m_times_b = self.b.clone();
        self.tower.p.scale(&mut m_times_b, m);
        let ring = self.tower.cipher_ring(role.other());
        let targets = |index: usize, equation: usize, target: &mut Slots| {
            unpack(ring, self.peer, &theirs[index], equation, target)?;
            if equation == 1 {
                ring.scale(target, m);
            }
            Ok(())
        };
        let own_relation = self.relation(role, &m_times_b)?;
        let their_relation = self.relation(role.other(), &m_times_b)?;
        prove_preimages(
            party,
            (&own_relation, own),
            (&their_relation, theirs.len(), &targets),
        )
    }

    fn finish(
        &self,
        batch: Batch,
        message: &[u8],
        kept: &mut Kept,
        rounding: &Rounding,
        worker: &mut Worker,
    ) -> Result<()> {
        let Tower { p, q, .. } = self.tower;
        let [received, share, rho] = &mut *worker.scratch;
        let own = &mut kept.polys;
        if batch.role == Role::Alice {
            // ρ_A = ⌊s_A·c₁⌉, then α = ⌊d₁·ρ_A⌉.
            unpack(q, self.peer, message, 0, share)?;
            q.multiply(share, &self.key.s);
            rounding.to_p(share, rho);
            p.dot(share, &[(&own[0], rho)]);
        } else {
            // ρ_B = ⌊c₀ + s_B·c₁⌉, then β = ⌊d₀·u + d₁·ρ_B⌉.
            rounding.to_p(&mut own[0], rho);
            rounding.double(p, &mut own[1]);
            unpack(p, self.peer, message, 0, share)?;
            unpack(p, self.peer, message, 1, received)?;
            p.multiply(share, rho);
            p.add_dot(share, &[(received, &own[1])]);
        }
        rounding.to_m(share, &mut worker.slots);
        Ok(())
    }
}
