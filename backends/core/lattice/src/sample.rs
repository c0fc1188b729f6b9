//! Samplers. No branch or index depends on a value that is kept.

use weir_party::Prg;

use crate::Modulus;
use crate::kernels::sampling;

/// The largest magnitude of an [`error`].
pub const ERROR_BOUND: u32 = 21;

/// The variance of an [`error`], which also bounds its tails as a Gaussian's would. The deviation
/// is 3.24.
pub const ERROR_VARIANCE: f64 = ERROR_BOUND as f64 / 2.0;

/// Words drawn at a time, so that they are shaped while still in the first cache.
pub(crate) const CHUNK: usize = 1024;

/// Uniform residues, by rejection. It is fastest for a modulus just below a power of two.
pub fn uniform(prg: &mut Prg, modulus: Modulus, residues: &mut [u64]) {
    let mask = u64::MAX >> (64 - modulus.bits());
    for chunk in residues.chunks_mut(CHUNK) {
        prg.fill(chunk);
        if sampling::keep_bits(chunk, mask, modulus.value()) {
            continue;
        }
        let mut spares = [0; 64];
        let mut used = spares.len();
        for residue in chunk {
            while *residue >= modulus.value() {
                if used == spares.len() {
                    prg.fill(&mut spares);
                    used = 0;
                }
                *residue = spares[used] & mask;
                used += 1;
            }
        }
    }
}

/// Uniform on {−1, 0, 1}, to within 2^-62.
pub fn ternary(prg: &mut Prg, small: &mut [i64]) {
    for chunk in bytemuck::cast_slice_mut(small).chunks_mut(CHUNK) {
        prg.fill(chunk);
        sampling::ternary(chunk);
    }
}

/// Sets `weight` uniform positions of the zeros in `small` to ±1. Each choice scans all of them,
/// so that no index depends on it.
pub fn sparse(prg: &mut Prg, weight: usize, small: &mut [i64]) {
    for taken in 0..weight {
        let mut skip = prg.below((small.len() - taken) as u64) as i64;
        let sign = 2 * prg.below(2) as i64 - 1;
        for coefficient in small.iter_mut() {
            let (free, reached) = (!*coefficient & 1, !(skip | -skip) >> 63);
            *coefficient += sign * (free & reached);
            skip -= free;
        }
    }
}

/// The Ring-LWE error: centred binomial on ±[`ERROR_BOUND`].
pub fn error(prg: &mut Prg, small: &mut [i64]) {
    binomial(prg, ERROR_BOUND, small);
}

/// Centred binomial on ±`bound`, of variance `bound`/2. The bound is from 1 to 32.
pub fn binomial(prg: &mut Prg, bound: u32, small: &mut [i64]) {
    for chunk in bytemuck::cast_slice_mut(small).chunks_mut(CHUNK) {
        prg.fill(chunk);
        sampling::binomial(chunk, bound);
    }
}

/// Uniform integers of `bits` bits, in ⌈`bits`/64⌉ words each, for flooding and smudging.
///
/// Read as [`crate::Sign::Centred`], they lie in \[−2^(`bits` − 1), 2^(`bits` − 1)).
pub fn wide(prg: &mut Prg, bits: u32, words: &mut [u64]) {
    let width = bits.div_ceil(64) as usize;
    prg.fill(words);
    let mask = u64::MAX >> (64 * width as u32 - bits);
    match width {
        _ if mask == u64::MAX => {}
        1 => _ = sampling::keep_bits(words, mask, 0),
        _ => (words.chunks_exact_mut(width)).for_each(|integer| integer[width - 1] &= mask),
    }
}
