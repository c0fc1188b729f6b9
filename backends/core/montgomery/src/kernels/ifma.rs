//! The Montgomery product on AVX-512 IFMA, one number in each lane.

use std::arch::x86_64::{
    __m512i, _mm512_add_epi64 as add, _mm512_and_si512 as and, _mm512_madd52hi_epu64 as add_high,
    _mm512_madd52lo_epu64 as add_low, _mm512_set1_epi64, _mm512_srli_epi64 as shift_right,
};

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::{Lanes, Modulus, Residues};

pub const DIGIT_BITS: usize = 52;

pub fn multiply(modulus: &Modulus, a: &[Lanes], b: &[Lanes]) -> Residues {
    let mut product = vec![Lanes::default(); modulus.digits.len()];
    let sums = cast_slice_mut(&mut product);
    // SAFETY: `Modulus::on` chooses this kernel only at a level that includes IFMA.
    unsafe { accumulate(modulus, cast_slice(a), cast_slice(b), sums) };
    product
}

/// Each round adds four terms below 2^52 to a sum, so 1,023 digits need no carry until the end.
#[target_feature(enable = "avx512f,avx512ifma")]
fn accumulate(modulus: &Modulus, a: &[__m512i], b: &[__m512i], sums: &mut [__m512i]) {
    let length = sums.len();
    let (a, m) = (&a[..length], &modulus.digits[..length]);
    let splat = |digit: u64| _mm512_set1_epi64(digit as i64);
    let zero: __m512i = cast(Lanes::default());
    for &b in b {
        let lowest = add_low(sums[0], a[0], b);
        let quotient = add_low(zero, lowest, splat(modulus.negated_inverse));
        let mut carry = shift_right::<52>(add_low(lowest, splat(m[0]), quotient));
        let (mut a_below, mut m_below) = (a[0], splat(m[0]));
        for index in 1..length {
            let (a_here, m_here) = (a[index], splat(m[index]));
            let sum = add_high(add_low(add(sums[index], carry), a_here, b), a_below, b);
            sums[index - 1] = add_high(add_low(sum, m_here, quotient), m_below, quotient);
            (a_below, m_below, carry) = (a_here, m_here, zero);
        }
        sums[length - 1] = add_high(add_high(carry, a_below, b), m_below, quotient);
    }
    let mut carry = zero;
    for digit in sums {
        let sum = add(*digit, carry);
        *digit = and(sum, splat((1 << DIGIT_BITS) - 1));
        carry = shift_right::<52>(sum);
    }
}
