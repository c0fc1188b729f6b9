//! Sums of products by plaintexts, with circuit privacy.

use super::{CHUNK, Ciphertext, Worker};
use crate::{Evaluation, Poly, Result, Words, primes, sample, wire};

/// An encoded ciphertext, and a plaintext that [`Worker::lift`] has made its multiplier.
type Product<'a> = (&'a [u8], &'a Poly<Evaluation>);

impl Worker<'_> {
    /// Makes a multiplier: `poly` is modulo q, and its limbs modulo p hold the plaintext.
    pub fn lift(&mut self, poly: &mut Poly<Evaluation>) {
        let (limbs, kept) = (self.bfv.ring.limbs(), self.bfv.plain.limbs().len());
        for (i, limb) in limbs[..kept].iter().enumerate() {
            let coefficients = self.coefficients.limb_mut(i);
            coefficients.copy_from_slice(poly.limb(i));
            limb.inverse(coefficients);
        }
        let lifted = poly.limbs_mut(kept..limbs.len());
        self.bfv.lift.convert_into(&self.coefficients, lifted);
        for (i, limb) in limbs.iter().enumerate().skip(kept) {
            limb.forward(poly.limb_mut(i));
        }
    }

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
        self.accumulate(public_key, products, addend)?;
        let reply = self.flood_and_round_c0(reply);
        self.round_c1(reply);
        Ok(())
    }

    /// Sets the sums to Σ ciphertextₖ·multiplierₖ + (Δ·addend, 0) + public key·u, for a ternary u.
    ///
    /// Each is left as the coefficients of its rounding's 2^k·c, but for c₁'s slots modulo p.
    pub(super) fn accumulate(
        &mut self,
        public_key: &Ciphertext,
        products: &[Product],
        addend: &Poly<Evaluation>,
    ) -> Result<()> {
        let opened = products.iter().map(|(bytes, _)| self.bfv.open(bytes));
        let mut streams = opened.collect::<Result<Vec<_>>>()?;
        if self.chunks.len() != products.len() * CHUNK {
            self.chunks = Words::zeroed(products.len() * CHUNK);
        }
        sample::ternary(&mut self.prg, self.small.signed());

        let scale = primes::product(self.bfv.parameters.scale_primes());
        for (i, limb) in self.bfv.ring.limbs().iter().enumerate() {
            let (prime, scale) = (limb.modulus(), limb.modulus().reduce(&scale));
            limb.set_small(&mut self.limb, self.small.signed());
            limb.forward(&mut self.limb);
            for (u, at) in self.limb.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
                let span = at..at + CHUNK;
                let dot = |sum: &mut [u64], chunks: &[u64], key: &Poly<Evaluation>| {
                    let multipliers = products.iter().map(|(_, m)| &m.limb(i)[span.clone()]);
                    let pairs = chunks.chunks(CHUNK).zip(multipliers);
                    let pairs = pairs.chain([(u, &key.limb(i)[span.clone()])]);
                    limb.dot(sum, &pairs.collect::<Vec<_>>());
                };
                let [c0, c1] = (self.sums.each_mut()).map(|sum| &mut sum.limb_mut(i)[span.clone()]);

                for ((_, packed), chunk) in streams.iter_mut().zip(self.chunks.chunks_mut(CHUNK)) {
                    *packed = wire::unpack(prime, packed, chunk)?;
                }
                dot(c0, &self.chunks, &public_key.c0);
                if scale != 0 {
                    limb.combine(c0, 1, &[(scale, &addend.limb(i)[span.clone()])]);
                }

                for ((seeded, _), chunk) in streams.iter_mut().zip(self.chunks.chunks_mut(CHUNK)) {
                    sample::uniform(seeded, prime, chunk);
                }
                dot(c1, &self.chunks, &public_key.a);
            }
            // Transformed here, while the limb and its twiddles are still in cache.
            let [c0, c1] = self.sums.each_mut().map(|sum| sum.limb_mut(i));
            limb.inverse_scaled(c0, self.bfv.roundings[0].factor());
            if scale == 0 {
                limb.inverse_scaled(c1, self.bfv.roundings[1].factor());
            }
        }
        Ok(())
    }

    /// Writes the coefficients of ⌊4·(c₀ + F)/Δ⌋, for a flood F that is uniform on [0, Δ/4).
    ///
    /// Only 4F/Δ matters, so the flood is a uniform fraction that joins the rounding.
    fn flood_and_round_c0<'a>(&mut self, reply: &'a mut [u8]) -> &'a mut [u8] {
        let (rounding, c0) = (&self.bfv.roundings[0], &*self.sums[0]);
        let flood = &mut **self.small;
        self.prg.fill(flood);
        rounding.remainder(c0, Some(flood), &mut self.coefficients);
        rounding.divide_and_pack(c0, 1, &mut self.coefficients, reply)
    }

    /// Writes round(2^k·(c₁ + e′)/Δ): slots modulo p, and coefficients modulo 2^k.
    pub(super) fn round_c1(&mut self, reply: &mut [u8]) {
        let (rounding, c1) = (&self.bfv.roundings[1], &mut *self.sums[1]);
        let (limbs, kept) = (self.bfv.ring.limbs(), self.bfv.plain.limbs().len());
        let error = self.small.signed();
        sample::error(&mut self.prg, error);
        error.iter_mut().for_each(|e| *e <<= rounding.bits());
        for (i, limb) in limbs.iter().enumerate().skip(kept) {
            limb.add_small(c1.limb_mut(i), error);
        }
        rounding.remainder(c1, None, &mut self.coefficients);
        // Modulo p, c₁ stays in slots, so the error joins the remainder that is taken from it.
        error.iter_mut().for_each(|e| *e = e.wrapping_neg());
        for (i, limb) in limbs[..kept].iter().enumerate() {
            limb.add_small(self.coefficients.limb_mut(i), error);
            limb.forward(self.coefficients.limb_mut(i));
        }
        rounding.divide_and_pack(c1, rounding.factor(), &mut self.coefficients, reply);
    }
}
