//! The Montgomery product on the side-channel-silent routines of GMP, one lane at a time.

use gmp_mpfr_sys::gmp::{mpn_add_n, mpn_addmul_1};

use super::{LANES, Lanes, Modulus, Residues};

pub fn multiply(modulus: &Modulus, a: &[Lanes], b: &[Lanes]) -> Residues {
    let length = modulus.digits.len();
    let mut product = vec![Lanes::default(); length];
    let (mut factor, mut wide) = (vec![0; length], vec![0; 2 * length]);
    for lane in 0..LANES {
        for (own, digit) in factor.iter_mut().zip(a) {
            *own = digit.0[lane];
        }
        wide.fill(0);
        for (index, digit) in b.iter().enumerate() {
            wide[index + length] = add_multiple(&mut wide[index..], &factor, digit.0[lane]);
        }
        // Each step clears one digit, whose place then keeps that step's carry.
        for index in 0..length {
            let quotient = wide[index].wrapping_mul(modulus.negated_inverse);
            wide[index] = add_multiple(&mut wide[index..], &modulus.digits, quotient);
        }
        let (carries, high) = wide.split_at_mut(length);
        let sum = high.as_mut_ptr();
        // SAFETY: both halves hold `length` digits, and GMP may add in place.
        unsafe { mpn_add_n(sum, sum, carries.as_ptr(), length as _) };
        for (digit, &own) in product.iter_mut().zip(&*high) {
            digit.0[lane] = own;
        }
    }
    product
}

/// Adds `factor·digit` to the start of `sum`, and returns the carry.
fn add_multiple(sum: &mut [u64], factor: &[u64], digit: u64) -> u64 {
    let sum = sum[..factor.len()].as_mut_ptr();
    // SAFETY: both slices hold `factor.len()` digits, at least one, and do not overlap.
    unsafe { mpn_addmul_1(sum, factor.as_ptr(), factor.len() as _, digit) }
}
