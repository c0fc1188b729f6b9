//! From sums of products to their residues.

use super::{Factor, Lanes};
use crate::Modulus;

/// Products of two residues that a wide sum holds, beside one residue, before it must be reduced.
const MAX_PRODUCTS: usize = 8;

/// A modulus with the constants that reduce a wide sum.
#[derive(Clone, Copy)]
pub(crate) struct Reducer {
    pub(crate) modulus: Modulus,
    #[cfg(target_arch = "x86_64")]
    pub(super) field: super::doubles::Field,
    one: Factor,
    two_to_52: Factor,
    two_to_64: Factor,
}

impl Reducer {
    pub(crate) fn new(modulus: Modulus) -> Self {
        Self {
            modulus,
            #[cfg(target_arch = "x86_64")]
            field: super::doubles::Field::new(modulus.value()),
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
            &self.two_to_52
        } else {
            &self.two_to_64
        };
        let (low, high) = L::halves(sum);
        let sum = high.mul_factor(radix).add(low.mul_factor(&self.one));
        sum.reduce_once(L::splat(2 * p)).reduce_once(L::splat(p))
    }
}

/// A sum of products, each of a residue and a word that is a residue or below 2^50.
pub(super) trait ModularSum<L: Lanes>: Copy {
    /// Starts from a residue, or from a word below 2^32.
    fn of(reducer: &Reducer, first: L::Operand) -> Self;
    /// How many products a sum holds: a power of two, and four or more.
    fn capacity(reducer: &Reducer) -> usize;
    /// Adds a product for which there is room.
    fn add(self, a: L::Operand, b: L::Operand) -> Self;
    /// The same residue, with room for as many products again.
    fn reduced(self, reducer: &Reducer) -> Self;
    /// The total, in a form of the level's own that [`Self::settle`] turns into its residue.
    fn unsettled(self, reducer: &Reducer) -> L;
    /// Also adds the public residue `offset`, if the sum started below 2^32.
    fn settle(reducer: &Reducer, unsettled: L, offset: u64) -> L;

    #[inline(always)]
    fn residue(self, reducer: &Reducer) -> L {
        Self::settle(reducer, self.unsettled(reducer), 0)
    }

    /// Adds product number `index`. Room is made after it, when its operands have left the
    /// registers.
    #[inline(always)]
    fn add_product(self, reducer: &Reducer, index: usize, a: L::Operand, b: L::Operand) -> Self {
        let sum = self.add(a, b);
        match (index + 1) & ((Self::capacity(reducer) - 1) | 3) {
            0 => sum.reduced(reducer),
            _ => sum,
        }
    }
}

/// Sums whole products and reduces once, which suits a wide multiplier.
#[derive(Clone, Copy)]
pub(super) struct Deferred<L: Lanes>(L::Wide);

impl<L: Lanes<Operand = L>> ModularSum<L> for Deferred<L> {
    #[inline(always)]
    fn of(_: &Reducer, first: L) -> Self {
        Self(first.widen())
    }

    #[inline(always)]
    fn capacity(_: &Reducer) -> usize {
        MAX_PRODUCTS
    }

    #[inline(always)]
    fn add(self, a: L::Operand, b: L::Operand) -> Self {
        Self(L::add_product(a, b, self.0))
    }

    #[inline(always)]
    fn reduced(self, reducer: &Reducer) -> Self {
        Self::of(reducer, self.residue(reducer))
    }

    #[inline(always)]
    fn unsettled(self, reducer: &Reducer) -> L {
        reducer.reduce(self.0)
    }

    #[inline(always)]
    fn settle(reducer: &Reducer, unsettled: L, offset: u64) -> L {
        match offset {
            0 => unsettled,
            _ => (unsettled.add(L::splat(offset))).reduce_once(L::splat(reducer.modulus.value())),
        }
    }
}
