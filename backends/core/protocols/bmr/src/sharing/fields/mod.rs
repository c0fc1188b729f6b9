//! The four fields that values are shared in.

mod big_prime;
mod bytes;
mod mersenne;
mod residues;

pub use big_prime::BigPrime;
pub use bytes::Bytes;
pub use mersenne::Mersenne;
pub use residues::Residues;

/// `value` modulo `modulus`, if it is below twice that.
#[inline(always)]
pub fn reduce_once(value: u64, modulus: u64) -> u64 {
    let reduced = value.wrapping_sub(modulus);
    reduced.wrapping_add(modulus & (reduced as i64 >> 63) as u64)
}
