//! Exact arithmetic modulo a fast prime on sixteen doubles, which hold signed integers.
//!
//! A fused multiply-add gives the rounding error of a product, and so all of its 104 bits.

use std::arch::x86_64::*;
use std::ops::{Add, Mul, Sub};

/// From here to its double, a double's low bits are an integer.
pub(super) const TWO_52: f64 = (1u64 << 52) as f64;
/// Adding this rounds a magnitude of at most 2^51 to an integer.
pub(super) const ROUNDER: f64 = 1.5 * TWO_52;

/// Computes each register, with `$i` as its index. A loop here would be slow to compile.
macro_rules! each {
    ($i:ident => $register:expr) => {
        each!(@ $i, $register, 0 1 2 3)
    };
    (@ $i:ident, $register:expr, $($index:literal)*) => {
        [$({
            let $i: usize = $index;
            // SAFETY: these lanes are used only inside `with_lanes!`, which checks the features.
            unsafe { $register }
        }),*]
    };
}
pub(super) use each;

/// Four registers a step hide the latency. Only code inside `with_lanes!` makes one.
#[derive(Clone, Copy)]
pub(super) struct Doubles(pub(super) [__m256d; 4]);

macro_rules! operator {
    ($trait:ident, $method:ident, $intrinsic:ident) => {
        impl $trait for Doubles {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each!(i => $intrinsic(self.0[i], other.0[i])))
            }
        }
    };
}
operator!(Add, add, _mm256_add_pd);
operator!(Sub, sub, _mm256_sub_pd);
operator!(Mul, mul, _mm256_mul_pd);

#[inline(always)]
pub(super) fn constant(value: f64) -> Doubles {
    Doubles(each!(_i => _mm256_set1_pd(value)))
}

impl Doubles {
    /// `self`·`factor` + `term`, rounded once.
    #[inline(always)]
    pub(super) fn times_plus(self, factor: Self, term: Self) -> Self {
        Self(each!(i => _mm256_fmadd_pd(self.0[i], factor.0[i], term.0[i])))
    }

    /// `self` − `multiple`·`modulus`, rounded once.
    #[inline(always)]
    pub(super) fn less(self, multiple: Self, modulus: f64) -> Self {
        Self(each!(i => _mm256_fnmadd_pd(multiple.0[i], _mm256_set1_pd(modulus), self.0[i])))
    }

    #[inline(always)]
    pub(super) fn nearest(self) -> Self {
        const MODE: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;
        Self(each!(i => _mm256_round_pd::<MODE>(self.0[i])))
    }

    /// `self`·`factor` − k·`modulus`, for the k nearest to `quotient`. It is never −0.
    #[inline(always)]
    pub(super) fn times_modulo(self, factor: Self, quotient: Self, modulus: f64) -> Self {
        let high = self * factor;
        let low = Self(each!(i => _mm256_fmsub_pd(self.0[i], factor.0[i], high.0[i])));
        high.less(quotient.nearest(), modulus) + low
    }

    /// `negative` where the sign of `self` is set, else `other`.
    #[inline(always)]
    pub(super) fn select(self, negative: Self, other: Self) -> Self {
        Self(each!(i => _mm256_blendv_pd(other.0[i], negative.0[i], self.0[i])))
    }

    /// Exchanges registers and lanes.
    #[inline(always)]
    pub(super) fn transposed(self) -> Self {
        let pairs = each!(i => match i / 2 {
            0 => _mm256_permute2f128_pd::<0x20>(self.0[i % 2], self.0[i % 2 + 2]),
            _ => _mm256_permute2f128_pd::<0x31>(self.0[i % 2], self.0[i % 2 + 2]),
        });
        Self(each!(i => match i % 2 {
            0 => _mm256_unpacklo_pd(pairs[i & 2], pairs[i | 1]),
            _ => _mm256_unpackhi_pd(pairs[i & 2], pairs[i | 1]),
        }))
    }

    /// The registers, last first.
    #[inline(always)]
    pub(super) fn reversed(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d, c, b, a])
    }
}

/// The constants of a modulus p of at most 50 bits.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) p: f64,
    pub(super) reciprocal: f64,
    /// (p − 1)/2.
    middle: f64,
    /// [`ROUNDER`] + K, for an even K with K·p just above 2^52 + p.
    shifted_rounder: f64,
    /// The bits of K·p.
    pub(super) base: u64,
    /// How many products of a residue and 50 bits a sum takes between reductions: 4 or 8.
    pub(super) products: usize,
    /// A power of two that their sum stays below.
    pub(super) anchor: f64,
}

impl Field {
    pub(super) fn new(modulus: u64) -> Self {
        let shift = ((1_u64 << 52).div_ceil(modulus) + 1).next_multiple_of(2);
        let (p, shift) = (modulus as f64, shift as f64);
        let (products, log) = if modulus <= 1 << 48 {
            (8, 101)
        } else {
            (4, 102)
        };
        Self {
            products,
            anchor: (1_u128 << log) as f64,
            p,
            reciprocal: 1.0 / p,
            middle: (p - 1.0) / 2.0,
            shifted_rounder: ROUNDER + shift,
            base: (shift * p).to_bits(),
        }
    }

    /// x modulo p, of magnitude at most p/2 + |x|/2^52.
    #[inline(always)]
    pub(super) fn reduce(&self, x: Doubles) -> Doubles {
        x.less((x * constant(self.reciprocal)).nearest(), self.p)
    }

    /// For y = x + `offset`, doubles whose bits exceed [`Self::base`] − `offset` by y's residue.
    /// `offset` is at most p, and y is within 2^52 of (p − 1)/2.
    ///
    /// (y − (p − 1)/2)/p is 1/2p or more from a tie, and its error is less, so it rounds to ⌊y/p⌋.
    #[inline(always)]
    pub(super) fn above_base(&self, x: Doubles, offset: u64) -> Doubles {
        let centred = x - constant(self.middle - offset as i64 as f64);
        let rounded = centred.times_plus(constant(self.reciprocal), constant(ROUNDER));
        x.less(rounded - constant(self.shifted_rounder), self.p)
    }
}
