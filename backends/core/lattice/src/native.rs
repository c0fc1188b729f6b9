//! Weir's own ring engine: the vector kernels, and `tfhe-ntt` for transforms that they do not cover.

use tfhe_ntt::prime64::Plan;

use crate::crt::Converter;
use crate::kernels::ntt::{self, Twiddles};
use crate::kernels::{Reducer, arithmetic};
use crate::{BaseConverter, Error, LimbEngine, Modulus, Result, RingEngine};

/// The engine of the `rust` backend. Its slot order is the standard one.
#[derive(Clone, Copy, Debug, Default)]
pub struct NativeRing;

impl RingEngine for NativeRing {
    fn limb(&self, degree: usize, prime: u64) -> Result<Box<dyn LimbEngine>> {
        let modulus = Modulus::new(prime)?;
        let transform = if modulus.bits() <= Modulus::FAST_BITS && degree >= ntt::MIN_DEGREE {
            Transform::Fast(Twiddles::new(modulus, degree))
        } else {
            let plan = Plan::try_new(degree, prime).ok_or(Error::Prime { prime, degree })?;
            Transform::General(Box::new(plan))
        };
        Ok(Box::new(NativeLimb {
            transform,
            reducer: Reducer::new(modulus),
            degree,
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

enum Transform {
    Fast(Twiddles),
    General(Box<Plan>),
}

struct NativeLimb {
    transform: Transform,
    reducer: Reducer,
    degree: usize,
    degree_inverse: u64,
}

impl LimbEngine for NativeLimb {
    fn forward(&self, residues: &mut [u64]) {
        assert_eq!(residues.len(), self.degree);
        match &self.transform {
            Transform::Fast(twiddles) => ntt::forward(twiddles, residues),
            Transform::General(plan) => plan.fwd(residues),
        }
    }

    fn inverse(&self, residues: &mut [u64], scale: u64) {
        let modulus = self.reducer.modulus;
        assert_eq!(residues.len(), self.degree);
        let scale = modulus.multiply(scale, self.degree_inverse);
        match &self.transform {
            Transform::Fast(_) if scale == 0 => residues.fill(0),
            Transform::Fast(twiddles) => ntt::inverse(twiddles, residues, scale),
            Transform::General(plan) => {
                plan.inv(residues);
                arithmetic::scale(modulus, residues, modulus.factor(scale));
            }
        }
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
