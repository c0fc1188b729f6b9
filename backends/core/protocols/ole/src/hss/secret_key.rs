//! Figure 2: OLE from shares of the product of two secret keys.

use weir_lattice::proof::{
    Ciphertexts, KeyCommitment, Matrix, Relation, Term, Witness, prove_ciphertexts,
};
use weir_lattice::{Limb, Ring, sample};
use weir_party::{Party, Prg, Result};
use zeroize::Zeroizing;

use super::secret_key_setup::multiply_keys;
use super::tower::{Rounding, Tower};
use super::{Batch, Kept, OneRound, Role, Worker};
use crate::key_pair::KeyPair;
use crate::polys::{Slots, pack, restrict, unpack};

pub struct SecretKeyOle<'a> {
    tower: &'a Tower,
    peer: usize,
    key: KeyPair,
    /// The commitment to the peer's key.
    their_b: Slots,
    /// −σ, where σ_A + σ_B = s_A·s_B modulo q.
    minus_sigma: Zeroizing<Slots>,
}

impl<'a> SecretKeyOle<'a> {
    pub fn set_up(party: &Party, tower: &'a Tower, key: KeyPair) -> Result<Self> {
        let (their_b, mut minus_sigma) = multiply_keys(party, tower, &key)?;
        tower.q.negate(&mut minus_sigma);
        let peer = 1 - party.id();
        Ok(Self {
            tower,
            peer,
            key,
            their_b,
            minus_sigma,
        })
    }

    /// One limb of Bob's a or Alice's a′, fresh for each batch. Each prime has its own stream, so
    /// that any subring can be expanded alone.
    fn expand(&self, sender: Role, batch: u64, limb: &Limb, a: &mut [u64]) {
        let name = ["a'", "a"][sender as usize];
        let purpose = format!("{name} modulo {}", limb.modulus().value());
        let mut prg = Prg::derive(&self.key.coin, &purpose, batch);
        sample::uniform(&mut prg, limb.modulus(), a);
    }

    /// Where `role` proves, and the number of that ring's first prime. Alice's v is unbounded, so
    /// her ciphertext is well formed if it is so modulo p/m.
    fn proof_ring(&self, role: Role) -> (&'a Ring, usize) {
        match role {
            Role::Alice => (&self.tower.middle, self.tower.m.limbs().len()),
            Role::Bob => (&self.tower.q, 0),
        }
    }

    /// e, plus (q/p)·u for Bob.
    fn encoding(&self, role: Role) -> Result<Relation<'a>> {
        let tower = self.tower;
        let mut rows = vec![(0, 1.into())];
        if role == Role::Bob {
            rows.extend(tower.digits().weights(1, tower.q_over_p.clone()));
        }
        let (ring, equations) = (self.proof_ring(role).0, vec![vec![Term::sum(rows)]]);
        Ok(Relation {
            matrix: Matrix { ring, equations },
            shape: tower.parameters.shape(role)?,
        })
    }
}

impl OneRound for SecretKeyOle<'_> {
    fn message_bytes(&self, role: Role) -> usize {
        self.tower.cipher_ring(role).packed_bytes()
    }

    /// c = (q/p)·u + a·s_B + e modulo q, or d = (p/m)·v + a′·s_A + e modulo p.
    fn encrypt(&self, batch: Batch, kept: &mut Kept, worker: &mut Worker) -> Vec<u8> {
        let ring = self.tower.cipher_ring(batch.role);
        let [a, ciphertext, _] = &mut *worker.scratch;
        let a = a.limb_mut(0);
        worker.sampler.error(ring, ciphertext);
        for (i, limb) in ring.limbs().iter().enumerate() {
            self.expand(batch.role, batch.number, limb, a);
            limb.add_dot(ciphertext.limb_mut(i), &[(a, self.key.s.limb(i))]);
        }
        let input = &mut *worker.slots;
        if batch.role == Role::Bob {
            worker.lifter.centred(input, &mut worker.sampler);
        }
        self.tower.add_plaintext(batch.role, ciphertext, input);
        if batch.role == Role::Bob && !self.tower.is_active() {
            std::mem::swap(kept.poly(0, &self.tower.p), input);
        }
        pack(ring, &[ciphertext])
    }

    fn prove(&self, party: &Party, first: u64, own: &[Witness], theirs: &[Vec<u8>]) -> Result<()> {
        let roles = [Role::of(party.id()), Role::of(self.peer)];
        let parts = roles.map(|role| {
            move |index: usize, part: usize, poly: &mut Slots| {
                let (ring, _) = self.proof_ring(role);
                if part == 0 {
                    for (i, limb) in ring.limbs().iter().enumerate() {
                        self.expand(role, first + index as u64, limb, poly.limb_mut(i));
                    }
                    return Ok(());
                }
                let skipped = self.message_bytes(role) - ring.packed_bytes();
                unpack(ring, self.peer, &theirs[index][skipped..], 0, poly)
            }
        });
        let keys = [(roles[0], &self.key.b), (roles[1], &self.their_b)].map(|(role, b)| {
            let (ring, first_prime) = self.proof_ring(role);
            [&self.key.a, b].map(|poly| restrict(poly, first_prime, ring))
        });
        let ciphertexts = |side: usize| -> Result<Ciphertexts> {
            let [a, b] = &keys[side];
            Ok(Ciphertexts {
                encoding: self.encoding(roles[side])?,
                key: KeyCommitment { a, b },
                count: theirs.len(),
                parts: &parts[side],
            })
        };
        prove_ciphertexts(
            party,
            (&ciphertexts(0)?, own, &self.key.witness),
            &ciphertexts(1)?,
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
        let [a, share, rho] = &mut *worker.scratch;
        let (a, is_bob) = (a.limb_mut(0), batch.role == Role::Bob);

        // ρ_A = ⌊s_A·c − a·σ_A⌉ and ρ_B = ⌊−a·σ_B⌉ are shares of s_A·u modulo p.
        if !is_bob {
            unpack(q, self.peer, message, 0, rho)?;
        }
        for (i, limb) in q.limbs().iter().enumerate() {
            self.expand(Role::Bob, batch.number, limb, a);
            let terms = [
                (&*a, self.minus_sigma.limb(i)),
                (self.key.s.limb(i), rho.limb(i)),
            ];
            limb.dot(share.limb_mut(i), &terms[..if is_bob { 1 } else { 2 }]);
        }
        rounding.to_p(share, rho);

        // α = ⌊−a′·ρ_A⌉ and β = ⌊u·d − a′·ρ_B⌉ are shares of u·v modulo m.
        for (i, limb) in p.limbs().iter().enumerate() {
            self.expand(Role::Alice, batch.number, limb, a);
            limb.negate(a);
            limb.dot(share.limb_mut(i), &[(a, rho.limb(i))]);
        }
        if is_bob {
            let (u, d) = (&mut *worker.slots, rho);
            match kept.polys.first_mut() {
                Some(kept) => std::mem::swap(&mut **kept, u),
                None => worker.lifter.recall(&kept.witness[1..], u),
            }
            unpack(p, self.peer, message, 0, d)?;
            rounding.double(p, u);
            p.add_dot(share, &[(u, d)]);
        }
        rounding.to_m(share, &mut worker.slots);
        Ok(())
    }
}
