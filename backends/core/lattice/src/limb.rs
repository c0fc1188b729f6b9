//! Arithmetic on the residues of a polynomial modulo one prime.

use std::sync::Arc;

use tfhe_ntt::prime::is_prime64;

use crate::kernels::{Reducer, arithmetic};
use crate::slot_order::standard_limb;
use crate::{Error, LimbEngine, Modulus, Result, RingEngine};

/// Z_p\[X\]/(X^N + 1) on plain slices of reduced residues. Clones share their tables.
///
/// Transforms take N residues. The rest take any equal lengths, and run on vectors at multiples
/// of 32.
#[derive(Clone)]
pub struct Limb {
    engine: Arc<dyn LimbEngine>,
    reducer: Reducer,
}

impl Limb {
    /// Checks that `prime` has the roots that `degree` needs.
    pub fn new(engine: &dyn RingEngine, degree: usize, prime: u64) -> Result<Self> {
        if !degree.is_power_of_two() || !(16..=1 << 17).contains(&degree) {
            return Err(Error::Degree(degree));
        }
        let modulus = Modulus::new(prime)?;
        if prime % (2 * degree as u64) != 1 || !is_prime64(prime) {
            return Err(Error::Prime { prime, degree });
        }
        Ok(Self {
            engine: standard_limb(engine, degree, prime)?.into(),
            reducer: Reducer::new(modulus),
        })
    }

    /// The prime.
    pub fn modulus(&self) -> Modulus {
        self.reducer.modulus
    }

    /// From coefficients to slots.
    pub fn forward(&self, residues: &mut [u64]) {
        self.engine.forward(residues);
    }

    /// Sets `slots` to the transform of `small`, whose magnitudes are below the prime.
    pub fn forward_small(&self, slots: &mut [u64], small: &[i64]) {
        self.engine.forward_small(self.modulus(), slots, small);
    }

    /// From slots to coefficients.
    pub fn inverse(&self, residues: &mut [u64]) {
        self.engine.inverse(residues, 1);
    }

    /// From slots to coefficients times `scale`, at no extra cost.
    pub fn inverse_scaled(&self, residues: &mut [u64], scale: u64) {
        self.engine.inverse(residues, scale);
    }

    /// The same, leaving the `slots` as they are.
    pub fn inverse_of(&self, coefficients: &mut [u64], slots: &[u64], scale: u64) {
        self.engine.inverse_of(coefficients, slots, scale);
    }

    /// `sum` = Σ a·b over the pairs, pointwise.
    pub fn dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        self.engine.dot(sum, pairs);
    }

    /// `sum` += Σ a·b over the pairs, pointwise.
    pub fn add_dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        self.engine.add_dot(sum, pairs);
    }

    /// `residues` ·= `factors`, pointwise.
    pub fn multiply(&self, residues: &mut [u64], factors: &[u64]) {
        self.engine.multiply(residues, factors);
    }

    /// `sum` += `term`.
    pub fn add(&self, sum: &mut [u64], term: &[u64]) {
        arithmetic::add(self.modulus(), sum, term);
    }

    /// `difference` −= `term`.
    pub fn subtract(&self, difference: &mut [u64], term: &[u64]) {
        arithmetic::subtract(self.modulus(), difference, term);
    }

    /// `residues` = −`residues`.
    pub fn negate(&self, residues: &mut [u64]) {
        self.scale(residues, self.modulus().value() - 1);
    }

    /// `residues` ·= the public `factor`.
    pub fn scale(&self, residues: &mut [u64], factor: u64) {
        arithmetic::scale(self.modulus(), residues, self.modulus().factor(factor));
    }

    /// `sum` += `factor`·`term`, for a public `factor`.
    pub fn add_scaled(&self, sum: &mut [u64], factor: u64, term: &[u64]) {
        arithmetic::add_scaled(self.modulus(), sum, self.modulus().factor(factor), term);
    }

    /// The same for a `small` term, whose magnitudes are below the prime.
    pub fn add_scaled_small(&self, sum: &mut [u64], factor: u64, small: &[i64]) {
        self.add_scaled(sum, factor, bytemuck::cast_slice(small));
    }

    /// `sum` = `own`·`sum` + Σ factor·term, for public residues `own` and factor.
    ///
    /// `sum` and the terms need not be reduced: below 2^50, or below the prime, is enough.
    pub fn combine(&self, sum: &mut [u64], own: u64, terms: &[(u64, &[u64])]) {
        arithmetic::combine(&self.reducer, sum, own, terms);
    }

    /// `residues` = `small`, whose magnitudes are below the prime.
    pub fn set_small(&self, residues: &mut [u64], small: &[i64]) {
        arithmetic::set_small(self.modulus(), residues, bytemuck::cast_slice(small));
    }

    /// `sum` += `small`, whose magnitudes are below the prime.
    pub fn add_small(&self, sum: &mut [u64], small: &[i64]) {
        arithmetic::add_small(self.modulus(), sum, bytemuck::cast_slice(small));
    }
}
