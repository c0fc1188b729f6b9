//! 32 lanes on AVX-512 IFMA. Four registers a step hide the multiplier's latency.

use std::arch::x86_64::*;

use super::reducer::Deferred;
use super::{Factor, Lanes, Weight};

/// Only code inside `with_lanes!` makes one.
#[derive(Clone, Copy)]
pub(super) struct Avx512([__m512i; 4]);

/// Computes each register, with `$i` as its index. A loop here would be slow to compile.
macro_rules! each {
    ($i:ident => $register:expr) => {
        each!(@ $i, $register, 0 1 2 3)
    };
    (@ $i:ident, $register:expr, $($index:literal)*) => {
        Avx512([$({
            let $i: usize = $index;
            // SAFETY: these lanes are used only inside `with_lanes!`, which checks the features.
            unsafe { $register }
        }),*])
    };
}

const LOW_52: u64 = (1 << 52) - 1;

impl Avx512 {
    #[inline(always)]
    fn add_low_product(self, a: Self, b: Self) -> Self {
        each!(i => _mm512_madd52lo_epu64(self.0[i], a.0[i], b.0[i]))
    }

    #[inline(always)]
    fn add_high_product(self, a: Self, b: Self) -> Self {
        each!(i => _mm512_madd52hi_epu64(self.0[i], a.0[i], b.0[i]))
    }
}

impl Lanes for Avx512 {
    const COUNT: usize = 32;
    const WORD: u32 = 52;
    type Operand = Self;
    /// The sums of the products' low and high 52 bits.
    type Wide = (Self, Self);
    type Modular = Deferred<Self>;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        each!(_i => _mm512_set1_epi64(word as i64))
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        let bytes = bytemuck::cast_slice(&words[..Self::COUNT]);
        Self(bytemuck::pod_read_unaligned(bytes))
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..Self::COUNT].copy_from_slice(bytemuck::cast_slice(&self.0));
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        each!(i => _mm512_add_epi64(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        each!(i => _mm512_sub_epi64(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        each!(i => _mm512_and_si512(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        each!(i => _mm512_or_si512(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        each!(i => _mm512_sllv_epi64(self.0[i], _mm512_set1_epi64(bits.into())))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        each!(i => _mm512_srlv_epi64(self.0[i], _mm512_set1_epi64(bits.into())))
    }

    #[inline(always)]
    fn reduce_once(self, bound: Self) -> Self {
        let less = self.sub(bound);
        each!(i => _mm512_min_epu64(self.0[i], less.0[i]))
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
        let zero = Self::splat(0);
        let quotient = zero.add_high_product(self, Self::splat(factor.quotient >> 12));
        zero.add_low_product(self, Self::splat(factor.value.word))
            .add_low_product(quotient, Self::splat(factor.modulus.word.wrapping_neg()))
            .and(Self::splat(LOW_52))
    }

    #[inline(always)]
    fn widen(self) -> Self::Wide {
        (self, Self::splat(0))
    }

    #[inline(always)]
    fn add_product(a: Self, b: Self, (low, high): Self::Wide) -> Self::Wide {
        (low.add_low_product(a, b), high.add_high_product(a, b))
    }

    #[inline(always)]
    fn halves((low, high): Self::Wide) -> (Self, Self) {
        (low.and(Self::splat(LOW_52)), high.add(low.shr(52)))
    }
}
