//! The Montgomery product for each level of vector instructions.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod gmp;
#[cfg(target_arch = "x86_64")]
mod ifma;

use weir_party::cpu::{self, Level};

use crate::{LANES, Lanes, Modulus, Residues};

/// Returns `a·b/R` modulo the modulus.
pub type Kernel = fn(&Modulus, &[Lanes], &[Lanes]) -> Residues;

/// The width of a digit, and the kernel, for a radix of at least `radix_bits` bits.
pub fn choose(level: Level, radix_bits: usize) -> (usize, Kernel) {
    match level.min(cpu::level()) {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512 => (ifma::DIGIT_BITS, ifma::multiply),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => (avx2::digit_bits(radix_bits), avx2::multiply),
        _ => (64, gmp::multiply),
    }
}
