//! From a sum of products to the bytes of a reply: flooded, and rounded.

use weir_party::cpu;

use super::parameters::DITHER_BITS;
use super::{CHUNK, Worker};
use crate::kernels::crt::HALF;
use crate::{sample, wire};

impl Worker<'_> {
    /// Writes the coefficients of ⌊4·(c₀ + F)/Δ⌋, for a flood F that is uniform on [0, Δ/4).
    ///
    /// Only 4F/Δ matters, so the flood is a uniform fraction that joins the rounding.
    pub(super) fn flood_and_round_c0<'a>(&mut self, reply: &'a mut [u8]) -> &'a mut [u8] {
        let (rounding, plain) = (&self.bfv.roundings[0], &self.bfv.plain);
        let flood = &mut **self.small;
        self.prg.fill(flood);
        let kept = plain.limbs().len() * plain.degree();
        let (rounded, scale) = self.sums[0].residues_mut().split_at_mut(kept);
        rounding.round((scale, Some(flood)), (rounded, true), &mut self.limb);
        let reply = wire::pack(rounding.low(), &self.limb, reply);
        let (own, rest) = reply.split_at_mut(plain.packed_bytes());
        plain.pack(&self.sums[0], own);
        rest
    }

    /// Writes round(2^k·(c₁ + e′)/Δ): slots modulo p, and coefficients modulo 2^k.
    ///
    /// e′ is a Ring-LWE error, or if `dithered` a uniform one that is far wider than p.
    pub(super) fn round_c1(&mut self, dithered: bool, reply: &mut [u8]) {
        let (rounding, [rounded, c1]) = (&self.bfv.roundings[1], &mut self.sums);
        let (limbs, kept) = (self.bfv.ring.limbs(), self.bfv.plain.limbs().len());
        let error = self.small.signed();
        if dithered {
            self.prg.fill(error);
            cpu::vectorized(
                #[inline(always)]
                || {
                    error
                        .iter_mut()
                        .for_each(|e| *e = (*e >> DITHER_BITS) ^ HALF as i64)
                },
            );
        } else {
            sample::error(&mut self.prg, error);
            for (i, limb) in limbs.iter().enumerate().skip(kept) {
                limb.add_scaled_small(c1.limb_mut(i), rounding.factor(i), error);
            }
        }
        let dither = dithered.then_some(bytemuck::cast_slice(error));
        let output = (rounded.limbs_mut(0..kept), false);
        rounding.round(
            (c1.limbs(kept..limbs.len()), dither),
            output,
            &mut self.limb,
        );

        let mut reply = wire::pack(rounding.low(), &self.limb, reply);
        for (i, limb) in limbs[..kept].iter().enumerate() {
            // Modulo p, c₁ has stayed in slots, so its error joins the rest here.
            if !dithered {
                limb.add_scaled_small(rounded.limb_mut(i), rounding.factor(i), error);
            }
            limb.forward(rounded.limb_mut(i));
            for (sum, c1) in rounded
                .limb_mut(i)
                .chunks_mut(CHUNK)
                .zip(c1.limb(i).chunks(CHUNK))
            {
                limb.add_scaled(sum, rounding.factor(i), c1);
                reply = wire::pack(limb.modulus(), sum, reply);
            }
        }
    }
}
