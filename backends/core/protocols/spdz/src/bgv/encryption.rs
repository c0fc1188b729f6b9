//! Enc, as a linear function of the message and the randomness.

use weir_lattice::{Ring, Words, sample, wire};
use weir_party::Prg;

use super::{Bgv, Ciphertext, Plaintext};

/// All that determines a ciphertext.
pub struct Witness<const W: usize> {
    pub message: Plaintext<W>,
    /// v, e0 and e1, one after another.
    pub randomness: Words,
    /// Their width, up to 50 bits, if they are unsigned. Otherwise they are small and signed.
    pub wide_bits: Option<u32>,
}

impl<const W: usize> Bgv<W> {
    /// An honest witness, whose message has `len` uniform coefficients.
    pub fn witness(&self, prg: &mut Prg, len: usize) -> Witness<W> {
        let mut randomness = Words::zeroed(3 * self.degree());
        let (ephemeral, errors) = randomness.signed().split_at_mut(self.degree());
        match self.parameters.is_paper() {
            true => sample::binomial(prg, 1, ephemeral),
            false => sample::ternary(prg, ephemeral),
        }
        sample::error(prg, errors);
        Witness {
            message: self.random_plaintext(prg, len),
            randomness,
            wide_bits: None,
        }
    }

    /// A witness whose randomness is uniform below 2^`bits`, to hide an honest one.
    pub fn wide_witness(&self, prg: &mut Prg, len: usize, bits: u32) -> Witness<W> {
        let mut randomness = Words::zeroed(3 * self.degree());
        sample::wide(prg, bits, &mut randomness);
        Witness {
            message: self.random_plaintext(prg, len),
            randomness,
            wide_bits: Some(bits),
        }
    }

    /// (b·v + e0 + m/p, a·v + e1) modulo q1.
    pub fn encrypt_at_top(&self, key: &Ciphertext, witness: &Witness<W>) -> Ciphertext {
        let mut ciphertext = [self.top.zero(), self.top.zero()];
        self.encrypt_limbs(&self.top, key, witness, |index, part, residues| {
            ciphertext[part].limb_mut(index).copy_from_slice(residues);
        });
        ciphertext
    }

    /// The message that holds a new ciphertext, or its difference from `less`.
    pub fn encrypt(
        &self,
        key: &Ciphertext,
        witness: &Witness<W>,
        less: Option<&Ciphertext>,
    ) -> Vec<u8> {
        let mut bytes = vec![0; self.ciphertext_bytes()];
        let mut ends = [0, self.fresh.packed_bytes()];
        self.encrypt_limbs(&self.fresh, key, witness, |index, part, residues| {
            let limb = &self.fresh.limbs()[index];
            if let Some(less) = less {
                limb.subtract(residues, less[part].limb(index));
            }
            wire::pack(limb.modulus(), residues, &mut bytes[ends[part]..]);
            ends[part] += wire::packed_bytes(limb.modulus(), residues.len());
        });
        bytes
    }

    pub fn ciphertext_bytes(&self) -> usize {
        2 * self.fresh.packed_bytes()
    }

    /// Hands each limb of c0 and of c1 to `sink` while it is still in the cache.
    fn encrypt_limbs(
        &self,
        ring: &Ring,
        key: &Ciphertext,
        witness: &Witness<W>,
        mut sink: impl FnMut(usize, usize, &mut [u64]),
    ) {
        let (degree, digits) = (self.degree(), self.digits(&witness.message));
        let [mut ephemeral, mut sum] = [(); 2].map(|()| Words::zeroed(degree));
        for (index, limb) in ring.limbs().iter().enumerate() {
            let exceeds = witness.wide_bits >= Some(limb.modulus().bits());
            let transform = |residues: &mut [u64], term: usize, digits: &[Words]| {
                let source = &witness.randomness[term * degree..][..degree];
                if !exceeds && digits.is_empty() {
                    return limb.forward_small(residues, bytemuck::cast_slice(source));
                }
                match exceeds {
                    true => residues.copy_from_slice(source),
                    false => limb.set_small(residues, bytemuck::cast_slice(source)),
                }
                self.add_digits(index, residues, digits);
                limb.forward(residues);
            };
            transform(&mut ephemeral, 0, &[]);
            for (part, digits) in [&digits[..], &[]].into_iter().enumerate() {
                transform(&mut sum, 1 + part, digits);
                limb.add_dot(&mut sum, &[(&ephemeral, key[part].limb(index))]);
                sink(index, part, &mut sum);
            }
        }
    }
}
