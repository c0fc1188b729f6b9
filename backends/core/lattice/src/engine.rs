//! What a backend's library supplies: transforms, products and base conversion.
//!
//! Residues enter and leave fully reduced. A polynomial of several limbs is one slice, a limb
//! after another.

pub use tfhe_ntt::prime32::Plan as NarrowTransform;

use crate::kernels::arithmetic;
use crate::{Modulus, Result};

/// A library's ring arithmetic.
pub trait RingEngine: Send + Sync {
    /// Arithmetic modulo X^`degree` + 1 and `prime`. The caller has validated both.
    fn limb(&self, degree: usize, prime: u64) -> Result<Box<dyn LimbEngine>>;

    /// Conversion from the primes `from` to the moduli `to`, which may include a power of two.
    fn converter(&self, from: &[u64], to: &[u64]) -> Result<Box<dyn BaseConverter>>;

    /// Transforms on 32-bit residues, in any slot order, if the engine has faster ones for them.
    fn narrow_transform(&self, _degree: usize, _prime: u32) -> Option<NarrowTransform> {
        None
    }

    /// Whether transforms give [`crate::NativeRing`]'s slot order. If not, whatever their root of
    /// unity and order, [`crate::Limb`] finds the permutation and applies it.
    fn has_standard_slot_order(&self) -> bool {
        false
    }
}

/// Arithmetic modulo one prime.
pub trait LimbEngine: Send + Sync {
    /// From coefficients to values at the roots of X^N + 1.
    fn forward(&self, residues: &mut [u64]);

    /// The inverse of [`Self::forward`], times the residue `scale`.
    fn inverse(&self, residues: &mut [u64], scale: u64);

    /// Sets `slots` to the transform of `small`, whose magnitudes are below the `prime`.
    fn forward_small(&self, prime: Modulus, slots: &mut [u64], small: &[i64]) {
        arithmetic::set_small(prime, slots, bytemuck::cast_slice(small));
        self.forward(slots);
    }

    /// [`Self::inverse`] of `slots`, into `coefficients`.
    fn inverse_of(&self, coefficients: &mut [u64], slots: &[u64], scale: u64) {
        coefficients.copy_from_slice(slots);
        self.inverse(coefficients, scale);
    }

    /// Sets `sum` to the sum of the pairs' pointwise products.
    fn dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]);

    /// Adds the pairs' pointwise products to `sum`.
    fn add_dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]);

    /// Multiplies `residues` pointwise by `factors`.
    fn multiply(&self, residues: &mut [u64], factors: &[u64]);
}

/// Base conversion, without the multiple of the source modulus Q that fast conversion leaves.
pub trait BaseConverter: Send + Sync {
    /// Writes the representative x of each input with −u ≤ x/Q < 1 − u, modulo each target.
    ///
    /// u is ½, or that coefficient's word of `dither` over 2^64. A library that has only fast
    /// conversion subtracts Q times [`crate::Crt::overflow`] from its result.
    fn convert(&self, input: &[u64], dither: Option<&[u64]>, output: &mut [u64]);

    /// What [`Self::lift`] wants this limb of its input multiplied by. An inverse transform does
    /// that for free.
    fn lift_factor(&self, _limb: usize) -> u64 {
        1
    }

    /// The centred conversion of an input that is so scaled. Within 2^-32·Q of ±Q/2 it may take
    /// either sign, and engines need not agree.
    fn lift(&self, input: &[u64], output: &mut [u64]) {
        self.convert(input, None, output);
    }
}
