//! Rounding from p·Δ to p·2^k: c becomes (2^k·c − t)/Δ, with a remainder t ≡ 2^k·c modulo Δ.

use weir_party::cpu;

use super::CHUNK;
use crate::{
    BaseConverter, Coefficient, Error, Evaluation, Modulus, Poly, Result, Ring, RingEngine, wire,
};

pub(super) struct Rounding {
    plain: Ring,
    /// 2^k.
    low: Modulus,
    /// From Δ to p and 2^k.
    converter: Box<dyn BaseConverter>,
    scale_limbs: usize,
    /// 1/Δ modulo each prime of p, and then modulo 2^k.
    inverses: Vec<u64>,
}

impl Rounding {
    pub(super) fn new(
        engine: &dyn RingEngine,
        plain: &Ring,
        scale: &Ring,
        bits: u32,
    ) -> Result<Self> {
        let targets = [plain.primes(), vec![1 << bits]].concat();
        let invert = |&target: &u64| {
            let modulus = Modulus::new(target)?;
            let inverse = modulus.invert(modulus.reduce(scale.modulus()));
            inverse.ok_or_else(|| Error::Basis(targets.clone()))
        };
        Ok(Self {
            plain: plain.clone(),
            low: Modulus::new(1 << bits)?,
            converter: engine.converter(&scale.primes(), &targets)?,
            scale_limbs: scale.limbs().len(),
            inverses: targets.iter().map(invert).collect::<Result<_>>()?,
        })
    }

    /// k.
    pub(super) fn bits(&self) -> u32 {
        self.low.bits()
    }

    /// 2^k.
    pub(super) fn factor(&self) -> u64 {
        self.low.value()
    }

    pub(super) fn packed_bytes(&self) -> usize {
        self.plain.packed_bytes() + wire::packed_bytes(self.low, self.plain.degree())
    }

    /// Finds t modulo p and 2^k. The limbs of `scaled` modulo Δ hold the coefficients of 2^k·c.
    pub(super) fn remainder(
        &self,
        scaled: &Poly<Evaluation>,
        dither: Option<&[u64]>,
        remainder: &mut Poly<Coefficient>,
    ) {
        let kept = self.plain.limbs().len();
        let input = scaled.limbs(kept..kept + self.scale_limbs);
        self.converter
            .convert(input, dither, remainder.residues_mut());
    }

    /// Packs (`factor`·c − t)/Δ, the low bits first, and returns the bytes that follow.
    pub(super) fn divide_and_pack<'a>(
        &self,
        c: &Poly<Evaluation>,
        factor: u64,
        remainder: &mut Poly<Coefficient>,
        bytes: &'a mut [u8],
    ) -> &'a mut [u8] {
        let kept = self.plain.limbs().len();
        let (low, mask) = (remainder.limb_mut(kept), self.factor() - 1);
        let negated = self.inverses[kept].wrapping_neg();
        cpu::vectorized(
            #[inline(always)]
            || (low.iter_mut()).for_each(|t| *t = t.wrapping_mul(negated) & mask),
        );
        let mut bytes = wire::pack(self.low, low, bytes);
        for (i, (limb, &inverse)) in self.plain.limbs().iter().zip(&self.inverses).enumerate() {
            let prime = limb.modulus();
            let weight = prime.multiply(factor, inverse);
            for (t, c) in (remainder.limb_mut(i).chunks_mut(CHUNK)).zip(c.limb(i).chunks(CHUNK)) {
                limb.combine(t, prime.value() - inverse, &[(weight, c)]);
                bytes = wire::pack(prime, t, bytes);
            }
        }
        bytes
    }

    /// Reads the low bits, and returns the packed limbs modulo p.
    pub(super) fn unpack_low<'a>(&self, bytes: &'a [u8], low: &mut [u64]) -> Result<&'a [u8]> {
        wire::unpack(self.low, bytes, low)
    }
}
