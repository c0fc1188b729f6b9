//! Active `ole-ahe`, in which the reply is proved too.
//!
//! Alice encrypts v under a fresh key s, as (c, a) with c = a·s + e + (p/m)·v. Bob multiplies that
//! ciphertext by ũ, a random lift of his u. He returns its second half, rounded to a multiple of m,
//! as d = a·ũ + ε, and keeps the first. Then c·ũ − s·d = (p/m)·u·v + e·ũ − s·ε, and each party rounds
//! its own term. One a serves every batch, so both messages are short preimages under one matrix.

use weir_lattice::proof::{KeyCommitment, Matrix, Relation, Term, Witness, prove_preimages};
use weir_lattice::{Ring, sample};
use weir_party::{Party, Result};

use super::tower::{Rounding, Tower};
use super::{Batch, Kept, OneRound, Role, Worker};
use crate::key_pair::toss_multiplier;
use crate::polys::{Slots, pack, restrict, unpack};

pub struct HomomorphicOle<'a> {
    tower: &'a Tower,
    peer: usize,
    pub a: Slots,
    /// a modulo p/m.
    middle_a: Slots,
}

impl<'a> HomomorphicOle<'a> {
    pub fn set_up(party: &Party, tower: &'a Tower) -> Result<Self> {
        let (_, a) = toss_multiplier(party, &tower.p)?;
        Ok(Self {
            tower,
            peer: 1 - party.id(),
            middle_a: restrict(&a, tower.m.limbs().len(), &tower.middle),
            a,
        })
    }

    /// Alice's v vanishes modulo p/m, where she proves (s, e). Bob proves the digits and the
    /// multiple of m in ũ, then those in ε, modulo all of p.
    fn relation(&self, role: Role) -> Result<Relation<'_>> {
        let Tower { m, p, middle, .. } = self.tower;
        let digits = self.tower.digits();
        let lift = |first_row: usize| {
            let multiple = (first_row + digits.count(), m.modulus().clone());
            Term::sum(digits.weights(first_row, 1.into()).chain([multiple]))
        };
        let (ring, terms) = match role {
            Role::Alice => (middle, KeyCommitment::equation(&self.middle_a)),
            Role::Bob => (p, vec![lift(0).times(&self.a), lift(digits.count() + 1)]),
        };
        let equations = vec![terms];
        Ok(Relation {
            matrix: Matrix { ring, equations },
            shape: self.tower.parameters.shape(role)?,
        })
    }

    /// d is zero modulo m, so only its other limbs travel.
    fn sent_ring(&self, role: Role) -> &Ring {
        [&self.tower.p, &self.tower.middle][role as usize]
    }

    /// Decodes Bob's d, modulo p.
    fn unpack_reply(&self, message: &[u8], d: &mut Slots) -> Result<()> {
        let Tower { m, p, middle, .. } = self.tower;
        unpack(middle, self.peer, message, 0, d)?;
        let (residues, zeros) = (
            d.limbs_mut(0..p.limbs().len()),
            m.limbs().len() * m.degree(),
        );
        residues.copy_within(..residues.len() - zeros, zeros);
        residues[..zeros].fill(0);
        Ok(())
    }
}

impl OneRound for HomomorphicOle<'_> {
    fn message_bytes(&self, role: Role) -> usize {
        self.sent_ring(role).packed_bytes()
    }

    fn encrypt(&self, batch: Batch, kept: &mut Kept, worker: &mut Worker) -> Vec<u8> {
        let Tower { m, p, .. } = self.tower;
        let ([message, ..], secret) = (&mut *worker.scratch, kept.poly(0, p));
        if batch.role == Role::Alice {
            worker.sampler.ternary(p, secret);
            worker.sampler.error(p, message);
            self.tower.add_plaintext(batch.role, message, &worker.slots);
        } else {
            // ε cancels a·ũ modulo m. The multiples of m add m·(a·w + f), which hides u.
            m.copy(secret, &worker.slots);
            m.dot(message, &[(&self.a, secret)]);
            m.negate(message);
            (worker.lifter).blinded(secret, sample::ternary, &mut worker.sampler);
            (worker.lifter).blinded(message, sample::error, &mut worker.sampler);
        }
        p.add_dot(message, &[(&self.a, secret)]);
        let ring = self.sent_ring(batch.role);
        let unsent = (p.limbs().len() - ring.limbs().len()) * p.degree();
        message.residues_mut().copy_within(unsent.., 0);
        pack(ring, &[message])
    }

    fn prove(&self, party: &Party, _: u64, own: &[Witness], theirs: &[Vec<u8>]) -> Result<()> {
        let (role, Tower { m, middle, .. }) = (Role::of(party.id()), self.tower);
        let targets = |index: usize, _, target: &mut Slots| match role.other() {
            Role::Alice => unpack(
                middle,
                self.peer,
                &theirs[index][m.packed_bytes()..],
                0,
                target,
            ),
            Role::Bob => self.unpack_reply(&theirs[index], target),
        };
        prove_preimages(
            party,
            (&self.relation(role)?, own),
            (&self.relation(role.other())?, theirs.len(), &targets),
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
        // α = ⌊−s·d⌉ and β = ⌊c·ũ⌉.
        let (p, [share, ..]) = (&self.tower.p, &mut *worker.scratch);
        if batch.role == Role::Alice {
            self.unpack_reply(message, share)?;
            p.negate(share);
        } else {
            unpack(p, self.peer, message, 0, share)?;
        }
        p.multiply(share, &kept.polys[0]);
        rounding.double(p, share);
        rounding.to_m(share, &mut worker.slots);
        Ok(())
    }
}
