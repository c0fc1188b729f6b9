//! The Montgomery product on AVX2, four lanes at a time.
//!
//! Digits are so short that a column's 64 bits hold all its products, with no carry until the end.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi64 as add, _mm256_and_si256 as and, _mm256_mul_epu32 as times,
    _mm256_set1_epi64x as splat, _mm256_setzero_si256 as zero, _mm256_srlv_epi64 as shift_right,
};
use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Lanes, Modulus, Residues};

/// One digit of eight numbers, in two registers.
type Halves = [__m256i; 2];

/// Digits of one factor, and as many of the quotient, that stay in registers.
const BAND: usize = 5;

/// The widest digits for which a column's two products a digit, and a carry, fit in 64 bits.
pub fn digit_bits(radix_bits: usize) -> usize {
    let fits = |&bits: &usize| 2 * radix_bits.div_ceil(bits) < 1 << (64 - 2 * bits);
    (16..=29).rfind(fits).expect("a modulus of under 2^34 bits")
}

pub fn multiply(modulus: &Modulus, a: &[Lanes], b: &[Lanes]) -> Residues {
    let mut product = vec![Lanes::default(); modulus.digits.len()];
    let (a, b, sums) = (cast_slice(a), cast_slice(b), cast_slice_mut(&mut product));
    // SAFETY: `choose` takes this kernel only at a level that includes AVX2.
    unsafe { accumulate(modulus, a, b, sums) };
    product
}

#[target_feature(enable = "avx2")]
fn accumulate(modulus: &Modulus, a: &[Halves], b: &[Halves], sums: &mut [Halves]) {
    let (bands, rest) = a[..sums.len()].as_chunks::<BAND>();
    let (pairs, last) = rest.as_chunks::<2>();
    for band in bands {
        add_band::<BAND, 0>(modulus, band, b, sums);
        add_band::<BAND, 1>(modulus, band, b, sums);
    }
    for pair in pairs {
        add_band::<2, 0>(modulus, pair, b, sums);
        add_band::<2, 1>(modulus, pair, b, sums);
    }
    for &digit in last {
        add_band::<1, 0>(modulus, &[digit], b, sums);
        add_band::<1, 1>(modulus, &[digit], b, sums);
    }
    let (width, mask) = width_and_mask(modulus);
    let mut carries = [zero(); 2];
    for digit in sums {
        for (digit, carry) in digit.iter_mut().zip(&mut carries) {
            let sum = add(*digit, *carry);
            (*digit, *carry) = (and(sum, mask), shift_right(sum, width));
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn width_and_mask(modulus: &Modulus) -> (__m256i, __m256i) {
    let bits = modulus.digit_bits as i64;
    (splat(bits), splat((1 << bits) - 1))
}

/// Adds `band`·`b`, and the multiple of m that clears the lowest `ROWS` sums, then drops those.
#[inline]
#[target_feature(enable = "avx2")]
fn add_band<const ROWS: usize, const HALF: usize>(
    modulus: &Modulus,
    band: &[Halves; ROWS],
    b: &[Halves],
    sums: &mut [Halves],
) {
    let length = sums.len();
    let (b, m): (_, &[Halves]) = (&b[..length], cast_slice(&modulus.in_every_lane[..length]));
    assert!(length >= ROWS);
    let (a, (width, mask)): ([_; ROWS], _) =
        (from_fn(|row| band[row][HALF]), width_and_mask(modulus));
    let term = |quotient: &[__m256i; ROWS], row: usize, index: usize| {
        add(
            times(a[row], b[index][HALF]),
            times(quotient[row], m[index][0]),
        )
    };

    let (mut quotient, mut carry) = ([zero(); ROWS], zero());
    for column in 0..ROWS {
        let own = add(sums[column][HALF], times(a[column], b[0][HALF]));
        let sum = (0..column).fold(own, |sum, row| add(sum, term(&quotient, row, column - row)));
        let sum = add(sum, carry);
        quotient[column] = and(times(sum, splat(modulus.negated_inverse as i64)), mask);
        carry = shift_right(add(sum, times(quotient[column], m[0][0])), width);
    }
    // Were the compiler to see the mask, it would lose the 32-bit product in the loop.
    let quotient = black_box(quotient);
    for column in ROWS..length {
        let mut sum = sums[column][HALF];
        for row in 0..ROWS {
            sum = add(sum, term(&quotient, row, column - row));
        }
        sums[column - ROWS][HALF] = sum;
    }
    for above in 0..ROWS {
        let terms = (above + 1..ROWS).map(|row| term(&quotient, row, length + above - row));
        sums[length + above - ROWS][HALF] = terms.fold(zero(), |sum, term| add(sum, term));
    }
    sums[0][HALF] = add(sums[0][HALF], carry);
}
