//! Sums of products by plaintexts, with circuit privacy.

use super::{CHUNK, Ciphertext, Worker};
use crate::{Evaluation, Poly, Result, Words, primes, sample, wire};

/// An encoded ciphertext, and a plaintext that [`Worker::lift`] has made its multiplier.
type Product<'a> = (&'a [u8], &'a Poly<Evaluation>);

impl Worker<'_> {
    /// Writes an encryption of Σ messageₖ·multiplierₖ + `addend` that reveals nothing else.
    ///
    /// It fails only on a malformed ciphertext.
    pub fn evaluate(
        &mut self,
        public_key: &Ciphertext,
        products: &[Product],
        addend: &Poly<Evaluation>,
        reply: &mut [u8],
    ) -> Result<()> {
        self.accumulate(Some(public_key), products, addend)?;
        let reply = self.flood_and_round_c0(reply);
        self.round_c1(false, reply);
        Ok(())
    }

    /// The same with no public key, under [`super::Parameters::blinded`].
    ///
    /// The first multiplier must come from [`Self::lift_blinded`]. Its u hides c₁ only through a
    /// fresh a, so it must never meet the same ciphertext twice.
    pub fn evaluate_blinded(
        &mut self,
        products: &[Product],
        addend: &Poly<Evaluation>,
        reply: &mut [u8],
    ) -> Result<()> {
        self.accumulate(None, products, addend)?;
        let reply = self.flood_and_round_c0(reply);
        self.round_c1(true, reply);
        Ok(())
    }

    /// Sets the sums to Σ ciphertextₖ·multiplierₖ + (Δ·addend, 0) + public key·u, for a ternary u.
    ///
    /// Each is left as the coefficients that its rounding wants, but for c₁'s slots modulo p.
    pub(super) fn accumulate(
        &mut self,
        public_key: Option<&Ciphertext>,
        products: &[Product],
        addend: &Poly<Evaluation>,
    ) -> Result<()> {
        let opened = products.iter().map(|(bytes, _)| self.bfv.open(bytes));
        let mut streams = opened.collect::<Result<Vec<_>>>()?;
        if self.chunks.len() != products.len() * CHUNK {
            self.chunks = Words::zeroed(products.len() * CHUNK);
        }
        if public_key.is_some() {
            sample::ternary(&mut self.prg, self.small.signed());
        }

        let scale = primes::product(self.bfv.parameters.scale_primes());
        for (i, limb) in self.bfv.ring.limbs().iter().enumerate() {
            let (prime, scale) = (limb.modulus(), limb.modulus().reduce(&scale));
            if public_key.is_some() {
                limb.forward_small(&mut self.limb, self.small.signed());
            }
            let dot = |sum: &mut [u64], at, chunks: &[u64], key: Option<&Poly<Evaluation>>| {
                let multipliers = products.iter().map(|(_, m)| &m.limb(i)[at..]);
                let refresh = key.map(|key| (&self.limb[at..], &key.limb(i)[at..]));
                let pairs = chunks.chunks(CHUNK).zip(multipliers).chain(refresh);
                let pairs = pairs.map(|(a, b): (&[u64], &[u64])| (&a[..CHUNK], &b[..CHUNK]));
                limb.dot(sum, &pairs.collect::<Vec<_>>());
            };
            // Each half is transformed at once, while it and the multipliers are still in cache.
            let [c0, c1] = self.sums.each_mut().map(|sum| sum.limb_mut(i));
            for (sum, at) in c0.chunks_mut(CHUNK).zip((0..).step_by(CHUNK)) {
                for ((_, packed), chunk) in streams.iter_mut().zip(self.chunks.chunks_mut(CHUNK)) {
                    *packed = wire::unpack(prime, packed, chunk)?;
                }
                dot(sum, at, &self.chunks, public_key.map(|key| &key.c0));
                if scale != 0 {
                    limb.add_scaled(sum, scale, &addend.limb(i)[at..]);
                }
            }
            limb.inverse_scaled(c0, self.bfv.roundings[0].factor(i));

            for (sum, at) in c1.chunks_mut(CHUNK).zip((0..).step_by(CHUNK)) {
                for ((seeded, _), chunk) in streams.iter_mut().zip(self.chunks.chunks_mut(CHUNK)) {
                    sample::uniform(seeded, prime, chunk);
                }
                dot(sum, at, &self.chunks, public_key.map(|key| &key.a));
            }
            if scale == 0 {
                limb.inverse_scaled(c1, self.bfv.roundings[1].factor(i));
            }
        }
        Ok(())
    }
}
