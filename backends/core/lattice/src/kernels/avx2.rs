//! Eight lanes on AVX2. Fused multiply-adds on doubles give exact 104-bit products.

use std::arch::x86_64::*;

use super::{Factor, Lanes, ModularSum, Reducer};

/// Only code inside `with_lanes!` makes one.
#[derive(Clone, Copy)]
pub(super) struct Avx2([__m256i; 2]);

/// Computes each register, with `$i` as its index. A loop here would be slow to compile.
macro_rules! each {
    ($i:ident => $register:expr) => {
        each!(@ $i, $register, 0 1)
    };
    (@ $i:ident, $register:expr, $($index:literal)*) => {
        [$({
            let $i: usize = $index;
            // SAFETY: these lanes are used only inside `with_lanes!`, which checks the features.
            unsafe { $register }
        }),*]
    };
}

/// From here to its double, a double's low bits are an integer.
pub(super) const TWO_52: f64 = (1u64 << 52) as f64;

pub(super) type Doubles = [__m256d; 2];

#[inline(always)]
pub(super) fn constant(value: f64) -> Doubles {
    each!(_i => _mm256_set1_pd(value))
}

#[inline(always)]
pub(super) fn plus(a: Doubles, b: Doubles) -> Doubles {
    each!(i => _mm256_add_pd(a[i], b[i]))
}

#[inline(always)]
pub(super) fn minus(a: Doubles, b: Doubles) -> Doubles {
    each!(i => _mm256_sub_pd(a[i], b[i]))
}

#[inline(always)]
fn times(a: Doubles, b: Doubles) -> Doubles {
    each!(i => _mm256_mul_pd(a[i], b[i]))
}

/// a·b + c, rounded once.
#[inline(always)]
fn fused(a: Doubles, b: Doubles, c: Doubles) -> Doubles {
    each!(i => _mm256_fmadd_pd(a[i], b[i], c[i]))
}

/// a·b − multiple·p, exactly, where that is about as small as p.
#[inline(always)]
pub(super) fn product_minus(a: Doubles, b: Doubles, multiple: Doubles, p: f64) -> Doubles {
    let high = times(a, b);
    let low = each!(i => _mm256_fmsub_pd(a[i], b[i], high[i]));
    plus(fused(multiple, constant(-p), high), low)
}

/// a·b to the nearest integer, for magnitudes below 2^51.
#[inline(always)]
pub(super) fn rounded_product(a: Doubles, b: Doubles) -> Doubles {
    minus(fused(a, b, constant(1.5 * TWO_52)), constant(1.5 * TWO_52))
}

/// x modulo p, from about −p/2 to p/2.
#[inline(always)]
pub(super) fn centred(x: Doubles, p: f64, reciprocal: f64) -> Doubles {
    fused(rounded_product(x, constant(reciprocal)), constant(-p), x)
}

/// Reduces each product at once, to a magnitude of 3p/4, in fewer steps than a whole one takes.
#[derive(Clone, Copy)]
pub(super) struct Eager(Doubles);

impl Eager {
    /// With one residue these stay below 7p, which a double holds exactly.
    const MAX_PRODUCTS: usize = 8;
}

impl ModularSum<Avx2> for Eager {
    #[inline(always)]
    fn of(residue: Avx2) -> Self {
        Self(residue.to_doubles())
    }

    #[inline(always)]
    fn add_product(self, reducer: &Reducer, index: usize, a: Avx2, b: Avx2) -> Self {
        let (p, mut sum) = (reducer.modulus.value() as i64 as f64, self.0);
        if index > 0 && index.is_multiple_of(Self::MAX_PRODUCTS) {
            sum = centred(sum, p, reducer.reciprocal);
        }
        let (a, b) = (a.to_doubles(), b.to_doubles());
        let quotient = rounded_product(times(a, b), constant(reducer.reciprocal));
        Self(plus(sum, product_minus(a, b, quotient, p)))
    }

    #[inline(always)]
    fn residue(self, reducer: &Reducer) -> Avx2 {
        let p = reducer.modulus.value();
        Avx2::from_signed(centred(self.0, p as i64 as f64, reducer.reciprocal), p)
    }
}

impl Avx2 {
    #[inline(always)]
    pub(super) fn as_doubles(self) -> Doubles {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    pub(super) fn bits_of(doubles: Doubles) -> Self {
        Self(bytemuck::cast(doubles))
    }

    /// For words below 2^52.
    #[inline(always)]
    pub(super) fn to_doubles(self) -> Doubles {
        let shifted = self.or(Self::splat(TWO_52.to_bits()));
        minus(shifted.as_doubles(), constant(TWO_52))
    }

    /// `offset` more than `doubles`, which are integers of magnitude at most 2^51.
    #[inline(always)]
    fn from_doubles(doubles: Doubles, offset: u64) -> Self {
        let shifted = Self::bits_of(plus(doubles, constant(1.5 * TWO_52)));
        shifted.sub(Self::splat((1.5 * TWO_52).to_bits() - offset))
    }

    /// Adds `modulus` to the negative ones of `doubles`, which are integers above its negative.
    #[inline(always)]
    pub(super) fn from_signed(doubles: Doubles, modulus: u64) -> Self {
        let signed = Self::from_doubles(doubles, 0);
        signed.or_if_negative(signed.add(Self::splat(modulus)))
    }

    /// `other` where `self` is negative, else `self`.
    #[inline(always)]
    fn or_if_negative(self, other: Self) -> Self {
        let (own, other) = (self.as_doubles(), other.as_doubles());
        Self::bits_of(each!(i => _mm256_blendv_pd(own[i], other[i], own[i])))
    }
}

impl Lanes for Avx2 {
    const COUNT: usize = 8;
    const WORD: u32 = 52;
    /// Low and high words, the high one of weight 2^52. It may wrap below zero until they meet.
    type Wide = (Self, Self);
    type Modular = Eager;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(each!(_i => _mm256_set1_epi64x(word as i64)))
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
        Self(each!(i => _mm256_add_epi64(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(each!(i => _mm256_sub_epi64(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(each!(i => _mm256_and_si256(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(each!(i => _mm256_or_si256(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(each!(i => _mm256_sllv_epi64(self.0[i], _mm256_set1_epi64x(bits.into()))))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(each!(i => _mm256_srlv_epi64(self.0[i], _mm256_set1_epi64x(bits.into()))))
    }

    #[inline(always)]
    fn reduce_once(self, bound: Self) -> Self {
        self.sub(bound).or_if_negative(self)
    }

    #[inline(always)]
    fn mul_factor(self, factor: Factor, modulus: u64) -> Self {
        let x = self.to_doubles();
        let ratio = constant((factor.quotient >> 12) as i64 as f64 / TWO_52);
        let value = constant(factor.value as i64 as f64);
        // The quotient is at most 1/2 too large and 3/2 too small.
        let quotient = minus(fused(x, ratio, constant(TWO_52)), constant(TWO_52));
        let residue = product_minus(x, value, quotient, modulus as i64 as f64);
        Self::from_signed(residue, modulus)
    }

    #[inline(always)]
    fn widen(self) -> Self::Wide {
        (self, Self::splat(0))
    }

    #[inline(always)]
    fn mul_add(self, other: Self, (low, high): Self::Wide) -> Self::Wide {
        let (a, b, anchor) = (self.to_doubles(), other.to_doubles(), TWO_52 * TWO_52);
        let rounded = fused(a, b, constant(anchor));
        let error = fused(a, b, minus(constant(anchor), rounded));
        // The error has either sign, so the low word borrows 2^52 from the high one.
        let borrowed = Self::bits_of(rounded).sub(Self::splat(anchor.to_bits() + 1));
        (
            low.add(Self::from_doubles(error, 1 << 52)),
            high.add(borrowed),
        )
    }

    #[inline(always)]
    fn halves((low, high): Self::Wide) -> (Self, Self) {
        (low.and(Self::splat((1 << 52) - 1)), high.add(low.shr(52)))
    }
}
