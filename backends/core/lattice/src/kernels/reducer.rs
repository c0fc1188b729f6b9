//! From sums of products to their residues.

use super::{Factor, Lanes};
use crate::Modulus;

/// Products of two residues that a wide sum holds, beside one residue, before it must be reduced.
const MAX_PRODUCTS: usize = 14;

/// A modulus with the constants that reduce a wide sum.
#[derive(Clone, Copy)]
pub(crate) struct Reducer {
    pub(crate) modulus: Modulus,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub(super) reciprocal: f64,
    one: Factor,
    two_to_52: Factor,
    two_to_64: Factor,
}

impl Reducer {
    pub(crate) fn new(modulus: Modulus) -> Self {
        Self {
            modulus,
            reciprocal: 1.0 / modulus.value() as f64,
            one: modulus.factor(1),
            two_to_52: modulus.factor(1 << 52),
            two_to_64: modulus.factor(modulus.multiply(1 << 32, 1 << 32)),
        }
    }

    /// The residue of a sum of at most [`MAX_PRODUCTS`] products.
    #[inline(always)]
    pub(super) fn reduce<L: Lanes>(&self, sum: L::Wide) -> L {
        let p = self.modulus.value();
        let radix = if L::WORD == 52 {
            self.two_to_52
        } else {
            self.two_to_64
        };
        let (low, high) = L::halves(sum);
        let sum = high.mul_factor(radix, p).add(low.mul_factor(self.one, p));
        sum.reduce_once(L::splat(2 * p)).reduce_once(L::splat(p))
    }

    /// Makes room in `sum` before product `index` joins it.
    #[inline(always)]
    pub(super) fn make_room<L: Lanes>(&self, sum: L::Wide, index: usize) -> L::Wide {
        if index >= MAX_PRODUCTS && index.is_multiple_of(MAX_PRODUCTS) {
            self.reduce::<L>(sum).widen()
        } else {
            sum
        }
    }
}

/// A sum of products, each of a residue and a word that is a residue or below 2^50.
pub(super) trait ModularSum<L>: Copy {
    fn of(residue: L) -> Self;
    /// Adds product number `index`.
    fn add_product(self, reducer: &Reducer, index: usize, a: L, b: L) -> Self;
    fn residue(self, reducer: &Reducer) -> L;
}

/// Sums whole products and reduces once, which suits a wide multiplier.
#[derive(Clone, Copy)]
pub(super) struct Deferred<L: Lanes>(L::Wide);

impl<L: Lanes> ModularSum<L> for Deferred<L> {
    #[inline(always)]
    fn of(residue: L) -> Self {
        Self(residue.widen())
    }

    #[inline(always)]
    fn add_product(self, reducer: &Reducer, index: usize, a: L, b: L) -> Self {
        Self(a.mul_add(b, reducer.make_room::<L>(self.0, index)))
    }

    #[inline(always)]
    fn residue(self, reducer: &Reducer) -> L {
        reducer.reduce(self.0)
    }
}
