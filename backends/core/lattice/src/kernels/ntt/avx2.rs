//! Butterflies on doubles, which hold signed integers.
//!
//! A product with y has magnitude at most p/2 + |y|/8, for |y| up to 4p. So a forward pass that
//! reduces in its first stage alone stays below 2.8p, and an inverse one that reduces in all but
//! its first stays below 2p.

use std::arch::x86_64::*;

use super::{Butterflies, Row, eight};
use crate::kernels::Lanes;
use crate::kernels::avx2::{
    Avx2, Doubles, TWO_52, centred, constant, minus, plus, product_minus, rounded_product,
};

/// Only code inside `with_lanes!` makes one.
#[derive(Clone, Copy)]
pub(super) struct Fma {
    prime: u64,
    p: f64,
    reciprocal: f64,
}

impl Fma {
    #[inline(always)]
    fn reduce(self, x: Doubles) -> Doubles {
        centred(x, self.p, self.reciprocal)
    }
}

impl Butterflies for Fma {
    type Octet = Doubles;
    /// Each w, centred, and w/p to within 2^-53.
    type Twiddle = (Doubles, Doubles);

    #[inline(always)]
    fn new(prime: u64) -> Self {
        let p = prime as f64;
        Self {
            prime,
            p,
            reciprocal: 1.0 / p,
        }
    }

    #[inline(always)]
    fn twiddle(self, quotients: Row) -> Self::Twiddle {
        // The quotient is the fraction of a double from 1 to 2. Adding a half there centres it.
        let turned = Avx2::load(&quotients).add(Avx2::splat(1 << 51));
        let above_one = turned.or(Avx2::splat(1_f64.to_bits()));
        let floor = minus(above_one.as_doubles(), constant(1.5));
        let ratio = plus(floor, constant(0.5 / TWO_52));
        (rounded_product(ratio, constant(self.p)), ratio)
    }

    #[inline(always)]
    fn enter(self, x: Doubles) -> Doubles {
        Avx2::bits_of(x).to_doubles()
    }

    #[inline(always)]
    fn leave(self, x: Doubles) -> Doubles {
        Avx2::from_signed(self.reduce(x), self.prime).as_doubles()
    }

    #[inline(always)]
    fn multiply(self, x: Doubles, (w, ratio): Self::Twiddle) -> Doubles {
        product_minus(x, w, rounded_product(x, ratio), self.p)
    }

    #[inline(always)]
    fn split(self, x: Doubles, y: Doubles, w: Self::Twiddle) -> [Doubles; 2] {
        self.split_lazily(self.reduce(x), y, w)
    }

    #[inline(always)]
    fn split_lazily(self, x: Doubles, y: Doubles, w: Self::Twiddle) -> [Doubles; 2] {
        let t = self.multiply(y, w);
        [plus(x, t), minus(x, t)]
    }

    #[inline(always)]
    fn merge(self, x: Doubles, y: Doubles, w: Self::Twiddle) -> [Doubles; 2] {
        let [sum, product] = self.merge_lazily(x, y, w);
        [self.reduce(sum), product]
    }

    #[inline(always)]
    fn merge_lazily(self, x: Doubles, y: Doubles, w: Self::Twiddle) -> [Doubles; 2] {
        [plus(x, y), self.multiply(minus(y, x), w)]
    }

    #[inline(always)]
    fn transpose(self, rows: [Doubles; 8]) -> [Doubles; 8] {
        eight!(i => [column(&rows[..4], i), column(&rows[4..], i)])
    }
}

/// Lane `index` of four rows.
#[inline(always)]
fn column(rows: &[Doubles], index: usize) -> __m256d {
    let (a, b, c, d) = (rows[0], rows[1], rows[2], rows[3]);
    let (a, b, c, d) = (a[index / 4], b[index / 4], c[index / 4], d[index / 4]);
    // SAFETY: these butterflies are used only inside `with_lanes!`, which checks the features.
    unsafe {
        let (top, bottom) = match index % 2 {
            0 => (_mm256_unpacklo_pd(a, b), _mm256_unpacklo_pd(c, d)),
            _ => (_mm256_unpackhi_pd(a, b), _mm256_unpackhi_pd(c, d)),
        };
        match index / 2 % 2 {
            0 => _mm256_permute2f128_pd::<0x20>(top, bottom),
            _ => _mm256_permute2f128_pd::<0x31>(top, bottom),
        }
    }
}
