//! Rounding from p·Δ to p·2^k: c becomes ⌊2^k·c/Δ + u⌋.
//!
//! With yⱼ = \[c·(Δ/qⱼ)⁻¹\] for the primes qⱼ of Δ, and V = ⌊2^k·Σ yⱼ/qⱼ + u⌋, that is V modulo 2^k, and
//! 2^k·c/Δ + V − 2^k·Σ yⱼ/qⱼ modulo p.

use crate::kernels::crt::{Basis, Input};
use crate::kernels::{Reducer, Target, Weight};
use crate::{Error, Modulus, Result, Ring, wire};

pub(super) struct Rounding {
    /// 2^k.
    low: Modulus,
    basis: Basis,
    targets: Vec<Target>,
    /// 2^k/Δ modulo each prime of p, and then each (Δ/qⱼ)⁻¹.
    factors: Vec<u64>,
    packed_bytes: usize,
}

impl Rounding {
    pub(super) fn new(plain: &Ring, scale: &Ring, bits: u32) -> Result<Self> {
        let (low, basis) = (Modulus::new(1 << bits)?, scale.crt().rounded.clone());
        let refused = || Error::Basis([plain.primes(), scale.primes()].concat());
        if bits > basis.spare {
            return Err(refused());
        }
        let (mut targets, mut factors) = (Vec::new(), Vec::new());
        for prime in plain.limbs().iter().map(|limb| limb.modulus()) {
            let over = |divisor| Some(prime.multiply(low.value(), prime.invert(divisor)?));
            let weight = |q: u64| Some(Weight::new(prime.value() - over(q)?));
            let weights: Option<_> = scale.primes().into_iter().map(weight).collect();
            factors.push(over(prime.reduce(scale.modulus())).ok_or_else(refused)?);
            targets.push(Target {
                reducer: Reducer::new(prime),
                constant: 0,
                weights: weights.ok_or_else(refused)?,
            });
        }
        factors.extend((0..scale.limbs().len()).map(|j| scale.crt().inverse(j)));
        Ok(Self {
            packed_bytes: plain.packed_bytes() + wire::packed_bytes(low, plain.degree()),
            low,
            basis,
            targets,
            factors,
        })
    }

    /// 2^k.
    pub(super) fn low(&self) -> Modulus {
        self.low
    }

    /// What [`Self::round`] wants this limb of c multiplied by.
    pub(super) fn factor(&self, limb: usize) -> u64 {
        self.factors[limb]
    }

    pub(super) fn packed_bytes(&self) -> usize {
        self.packed_bytes
    }

    /// Rounds, given the coefficients of c's limbs modulo Δ. Those modulo p are `kept` in `plain`,
    /// or else the caller adds them.
    pub(super) fn round(
        &self,
        (scale, dither): (&[u64], Option<&[u64]>),
        (plain, kept): (&mut [u64], bool),
        low: &mut [u64],
    ) {
        let input = Input::new(scale, true, dither);
        (self.basis).round(input, (self.low.bits(), low), &self.targets, (plain, kept));
    }
}
