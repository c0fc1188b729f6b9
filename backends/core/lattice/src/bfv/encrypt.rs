//! Key generation and secret-key encryption.

use weir_party::{Prg, Seed};
use zeroize::Zeroizing;

use super::{CHUNK, SecretKey, Worker};
use crate::{Evaluation, Poly, primes, sample, wire};

impl Worker<'_> {
    /// A fresh secret key.
    pub fn generate_secret(&mut self) -> SecretKey {
        let ring = self.bfv.ring();
        let mut coefficients = Zeroizing::new(vec![0; ring.degree()]);
        sample::ternary(&mut self.prg, &mut coefficients);
        let mut negated = Zeroizing::new(ring.zero());
        ring.transform_small(&mut negated, &coefficients);
        ring.negate(&mut negated);
        SecretKey {
            coefficients,
            negated,
        }
    }

    /// A secret key, and its encoded public key.
    pub fn generate_keys(&mut self) -> (SecretKey, Vec<u8>) {
        let secret = self.generate_secret();
        let mut public = vec![0; self.bfv.ciphertext_bytes()];
        self.encrypt(&secret, &self.bfv.plain().zero(), &mut public);
        (secret, public)
    }

    /// Writes a fresh seed, and c₀ = e − a·s + Δ·m for the a that it expands to.
    pub fn encrypt(&mut self, key: &SecretKey, message: &Poly<Evaluation>, ciphertext: &mut [u8]) {
        let (header, mut packed) = ciphertext.split_at_mut(size_of::<Seed>());
        let seed: Seed = self.prg.random();
        header.copy_from_slice(&seed);
        let mut expansion = Prg::from_seed(&seed);
        sample::error(&mut self.prg, self.error.signed());

        let scale = primes::product(self.bfv.parameters.scale_primes());
        for (i, limb) in self.bfv.ring.limbs().iter().enumerate() {
            let (prime, scale) = (limb.modulus(), limb.modulus().reduce(&scale));
            limb.forward_small(&mut self.limb, self.error.signed());
            for (c0, at) in self.limb.chunks_mut(CHUNK).zip((0..).step_by(CHUNK)) {
                let a = &mut self.small[..CHUNK];
                sample::uniform(&mut expansion, prime, a);
                limb.add_dot(c0, &[(a, &key.negated.limb(i)[at..][..CHUNK])]);
                if scale != 0 {
                    limb.add_scaled(c0, scale, &message.limb(i)[at..]);
                }
                packed = wire::pack(prime, c0, packed);
            }
        }
    }

    /// The e of the last encryption or public key, for proofs about it.
    pub fn last_error(&self) -> &[i64] {
        bytemuck::cast_slice(&self.error)
    }
}
