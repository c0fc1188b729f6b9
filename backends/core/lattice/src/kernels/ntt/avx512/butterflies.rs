//! Harvey's butterflies on AVX-512 IFMA: below 4p while splitting, and 2p while merging.

use std::arch::x86_64::*;

use super::{Row, eight};

/// Eight residues.
pub(super) type Octet = __m512i;
/// Each w, and its quotient.
pub(super) type Twiddle = (__m512i, __m512i);

/// Only code inside `with_lanes!` makes one.
#[derive(Clone, Copy)]
pub(super) struct Ifma {
    p: __m512i,
    twice: __m512i,
    negated: __m512i,
}

/// Runs intrinsics.
macro_rules! simd {
    ($($code:tt)*) => {
        // SAFETY: these butterflies are used only inside `with_lanes!`, which checks the features.
        unsafe { $($code)* }
    };
}

#[inline(always)]
fn splat(word: u64) -> __m512i {
    simd!(_mm512_set1_epi64(word as i64))
}

#[inline(always)]
fn reduce_once(x: __m512i, bound: __m512i) -> __m512i {
    simd!(_mm512_min_epu64(x, _mm512_sub_epi64(x, bound)))
}

impl Ifma {
    #[inline(always)]
    pub(super) fn new(prime: u64) -> Self {
        Self {
            p: splat(prime),
            twice: splat(2 * prime),
            negated: splat(prime.wrapping_neg()),
        }
    }

    #[inline(always)]
    pub(super) fn twiddle(self, quotients: Row) -> Twiddle {
        let quotients = bytemuck::cast(quotients);
        (
            simd!(_mm512_madd52hi_epu64(splat(1), quotients, self.p)),
            quotients,
        )
    }

    /// To reduced residues.
    #[inline(always)]
    pub(super) fn leave(self, x: __m512i) -> __m512i {
        reduce_once(reduce_once(x, self.twice), self.p)
    }

    #[inline(always)]
    pub(super) fn multiply(self, x: __m512i, (w, quotient): Twiddle) -> __m512i {
        simd! {
            let multiple = _mm512_madd52hi_epu64(splat(0), x, quotient);
            let product = _mm512_madd52lo_epu64(splat(0), x, w);
            let rest = _mm512_madd52lo_epu64(product, multiple, self.negated);
            _mm512_and_si512(rest, splat((1 << 52) - 1))
        }
    }

    /// x + w·y and x − w·y.
    #[inline(always)]
    pub(super) fn split(self, x: __m512i, y: __m512i, w: Twiddle) -> [__m512i; 2] {
        let (x, t) = (reduce_once(x, self.twice), self.multiply(y, w));
        simd!([
            _mm512_add_epi64(x, t),
            _mm512_sub_epi64(_mm512_add_epi64(x, self.twice), t)
        ])
    }

    /// x + y and w·(y − x).
    #[inline(always)]
    pub(super) fn merge(self, x: __m512i, y: __m512i, w: Twiddle) -> [__m512i; 2] {
        let sum = simd!(_mm512_add_epi64(x, y));
        let difference = simd!(_mm512_sub_epi64(_mm512_add_epi64(y, self.twice), x));
        [reduce_once(sum, self.twice), self.multiply(difference, w)]
    }

    #[inline(always)]
    pub(super) fn transpose(self, mut rows: [__m512i; 8]) -> [__m512i; 8] {
        // Three perfect shuffles rotate an entry's six index bits by three.
        let halves: [__m512i; 2] =
            bytemuck::cast([[0_u64, 8, 1, 9, 2, 10, 3, 11], [4, 12, 5, 13, 6, 14, 7, 15]]);
        for _ in 0..3 {
            rows = eight!(i => simd!(_mm512_permutex2var_epi64(rows[i / 2], halves[i % 2], rows[4 + i / 2])));
        }
        rows
    }
}
