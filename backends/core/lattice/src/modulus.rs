//! One word-sized modulus, and arithmetic on public constants.

use rug::Integer;

use crate::kernels::{Factor, arithmetic};
use crate::{Error, Result};

/// A modulus from 2 to 2^60. Its methods divide, so they are for public values only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modulus(u64);

impl Modulus {
    /// The widest modulus, in bits.
    pub const MAX_BITS: u32 = 60;
    /// The widest modulus whose products run on vector instructions, in bits.
    pub const FAST_BITS: u32 = 50;

    /// Checks the range.
    pub fn new(value: u64) -> Result<Self> {
        if (2..=1 << Self::MAX_BITS).contains(&value) {
            Ok(Self(value))
        } else {
            Err(Error::Modulus(value))
        }
    }

    /// The modulus itself.
    pub fn value(self) -> u64 {
        self.0
    }

    /// The width of the largest residue.
    pub fn bits(self) -> u32 {
        (self.0 - 1).ilog2() + 1
    }

    /// The residue of an integer of either sign.
    pub fn reduce(self, value: &Integer) -> u64 {
        let (_, residue) = value.clone().div_rem_euc(self.0.into());
        residue.to_u64_wrapping()
    }

    /// The residue of a product.
    pub fn multiply(self, a: u64, b: u64) -> u64 {
        (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64
    }

    /// The residue of a power.
    pub fn power(self, base: u64, exponent: u64) -> u64 {
        (0..=exponent.max(1).ilog2()).rev().fold(1, |power, bit| {
            let square = self.multiply(power, power);
            self.multiply(square, if exponent >> bit & 1 == 1 { base } else { 1 })
        })
    }

    /// The inverse of `value`, if it is a unit.
    pub fn invert(self, value: u64) -> Option<u64> {
        Integer::from(value).invert(&self.0.into()).ok()?.to_u64()
    }

    /// The first `count` powers of `base`, for a power of two.
    pub(crate) fn powers(self, base: u64, count: usize) -> Vec<u64> {
        let mut powers = vec![1];
        while powers.len() < count {
            let known = powers.len();
            let step = self.factor(self.power(base, known as u64));
            powers.extend_from_within(..);
            arithmetic::scale(self, &mut powers[known..], step);
        }
        powers
    }

    pub(crate) fn factor(self, value: u64) -> Factor {
        Factor::new(self, value)
    }

    /// The representative of `residue` that is nearest to zero.
    pub(crate) fn centre(self, residue: u64) -> i64 {
        residue as i64
            - if residue > self.0 / 2 {
                self.0 as i64
            } else {
                0
            }
    }
}
