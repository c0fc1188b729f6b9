//! One lane, with a full 64-bit multiplier: for any processor, and for moduli above 2^50.

use super::reducer::Deferred;
use super::{Factor, Lanes, Weight};

impl Lanes for u64 {
    const COUNT: usize = 1;
    const WORD: u32 = 64;
    type Operand = Self;
    type Wide = u128;
    type Modular = Deferred<Self>;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[0] = self;
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn reduce_once(self, bound: Self) -> Self {
        std::hint::select_unpredictable(self < bound, self, self.wrapping_sub(bound))
    }

    #[inline(always)]
    fn operand(self) -> Self {
        self
    }

    #[inline(always)]
    fn store_operand(operand: Self, words: &mut [u64]) {
        operand.store(words);
    }

    #[inline(always)]
    fn load_operand(words: &[u64]) -> Self {
        Self::load(words)
    }

    #[inline(always)]
    fn weight(weight: Weight) -> Self {
        Self::splat(weight.word)
    }

    #[inline(always)]
    fn mul_factor(self, factor: &Factor) -> Self {
        let (_, quotient) = Self::halves(self.mul_add(factor.quotient, 0));
        let product = self.wrapping_mul(factor.value.word);
        product.wrapping_sub(quotient.wrapping_mul(factor.modulus.word))
    }

    #[inline(always)]
    fn widen(self) -> u128 {
        self.into()
    }

    #[inline(always)]
    fn add_product(a: Self, b: Self, sum: u128) -> u128 {
        sum.wrapping_add(a.widen() * b.widen())
    }

    #[inline(always)]
    fn halves(sum: u128) -> (Self, Self) {
        (sum as u64, (sum >> 64) as u64)
    }

    #[inline(always)]
    fn carry(sum: u128) -> (Self, u128) {
        (sum as u64 & ((1 << 52) - 1), sum >> 52)
    }
}
