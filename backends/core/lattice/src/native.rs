//! Weir's own ring engine: transforms by `tfhe-ntt`, the rest by the vector kernels.

use tfhe_ntt::prime64::Plan;

use crate::crt::Converter;
use crate::kernels::{Reducer, arithmetic};
use crate::{BaseConverter, Error, LimbEngine, Modulus, Result, RingEngine};

/// The engine of the `rust` backend. Its slot order is the standard one.
#[derive(Clone, Copy, Debug, Default)]
pub struct NativeRing;

impl RingEngine for NativeRing {
    fn limb(&self, degree: usize, prime: u64) -> Result<Box<dyn LimbEngine>> {
        let modulus = Modulus::new(prime)?;
        Ok(Box::new(NativeLimb {
            plan: Plan::try_new(degree, prime).ok_or(Error::Prime { prime, degree })?,
            reducer: Reducer::new(modulus),
            degree_inverse: prime - (prime - 1) / degree as u64,
        }))
    }

    fn converter(&self, from: &[u64], to: &[u64]) -> Result<Box<dyn BaseConverter>> {
        Ok(Box::new(Converter::new(from, to)?))
    }

    fn has_standard_slot_order(&self) -> bool {
        true
    }
}

struct NativeLimb {
    plan: Plan,
    reducer: Reducer,
    degree_inverse: u64,
}

impl LimbEngine for NativeLimb {
    fn forward(&self, residues: &mut [u64]) {
        self.plan.fwd(residues);
    }

    fn inverse(&self, residues: &mut [u64], scale: u64) {
        let modulus = self.reducer.modulus;
        self.plan.inv(residues);
        let scale = modulus.multiply(scale, self.degree_inverse);
        arithmetic::scale(modulus, residues, modulus.factor(scale));
    }

    fn dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        arithmetic::dot(&self.reducer, sum, pairs, false);
    }

    fn add_dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        arithmetic::dot(&self.reducer, sum, pairs, true);
    }

    fn multiply(&self, residues: &mut [u64], factors: &[u64]) {
        arithmetic::multiply(&self.reducer, residues, factors);
    }
}
