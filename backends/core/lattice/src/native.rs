//! Weir's own ring engine: the vector kernels, and `tfhe-ntt` for transforms that they do not cover.

use tfhe_ntt::prime64::Plan;

use crate::crt::Converter;
#[cfg(target_arch = "x86_64")]
use crate::kernels::ntt::VectorTransform;
use crate::kernels::{Reducer, arithmetic};
use crate::{
    BaseConverter, Error, LimbEngine, Modulus, NarrowTransform, Result, RingEngine, slot_order,
};

/// The engine of the `rust` backend.
#[derive(Clone, Copy, Debug, Default)]
pub struct NativeRing;

impl RingEngine for NativeRing {
    fn limb(&self, degree: usize, prime: u64) -> Result<Box<dyn LimbEngine>> {
        let modulus = Modulus::new(prime)?;
        let limb = |transform| -> Box<dyn LimbEngine> {
            Box::new(NativeLimb {
                transform,
                reducer: Reducer::new(modulus),
                degree,
            })
        };
        let root = slot_order::least_root(modulus, degree);
        #[cfg(target_arch = "x86_64")]
        if let Some(vector) = root.and_then(|root| VectorTransform::new(modulus, degree, root)) {
            return Ok(limb(Transform::Vector(vector)));
        }
        let plan = Plan::try_new(degree, prime).ok_or(Error::Prime { prime, degree })?;
        let limb = limb(Transform::General(Box::new(plan)));
        match root {
            Some(root) => slot_order::reorder(limb, &slot_order::roots_from(modulus, degree, root)),
            None => Ok(limb),
        }
    }

    fn converter(&self, from: &[u64], to: &[u64]) -> Result<Box<dyn BaseConverter>> {
        Ok(Box::new(Converter::new(from, to)?))
    }

    fn narrow_transform(&self, degree: usize, prime: u32) -> Option<NarrowTransform> {
        NarrowTransform::try_new(degree, prime)
    }

    fn has_standard_slot_order(&self) -> bool {
        true
    }
}

enum Transform {
    #[cfg(target_arch = "x86_64")]
    Vector(VectorTransform),
    General(Box<Plan>),
}

struct NativeLimb {
    transform: Transform,
    reducer: Reducer,
    degree: usize,
}

impl NativeLimb {
    fn forward_from(&self, residues: &mut [u64], small: Option<&[u64]>) {
        assert_eq!(residues.len(), self.degree);
        match &self.transform {
            #[cfg(target_arch = "x86_64")]
            Transform::Vector(vector) => vector.forward(residues, small),
            Transform::General(plan) => {
                if let Some(small) = small {
                    arithmetic::set_small(self.reducer.modulus, residues, small);
                }
                plan.fwd(residues);
            }
        }
    }

    fn inverse_from(&self, residues: &mut [u64], source: Option<&[u64]>, scale: u64) {
        assert_eq!(residues.len(), self.degree);
        let modulus = self.reducer.modulus;
        let degree_inverse = modulus.value() - (modulus.value() - 1) / self.degree as u64;
        let scale = modulus.multiply(scale, degree_inverse);
        match &self.transform {
            #[cfg(target_arch = "x86_64")]
            Transform::Vector(vector) => vector.inverse(residues, source, scale),
            Transform::General(plan) => {
                if let Some(source) = source {
                    residues.copy_from_slice(source);
                }
                plan.inv(residues);
                arithmetic::scale(modulus, residues, modulus.factor(scale));
            }
        }
    }
}

impl LimbEngine for NativeLimb {
    fn forward(&self, residues: &mut [u64]) {
        self.forward_from(residues, None);
    }

    fn inverse(&self, residues: &mut [u64], scale: u64) {
        self.inverse_from(residues, None, scale);
    }

    fn forward_small(&self, _: Modulus, slots: &mut [u64], small: &[i64]) {
        self.forward_from(slots, Some(bytemuck::cast_slice(small)));
    }

    fn inverse_of(&self, coefficients: &mut [u64], slots: &[u64], scale: u64) {
        self.inverse_from(coefficients, Some(slots), scale);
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
