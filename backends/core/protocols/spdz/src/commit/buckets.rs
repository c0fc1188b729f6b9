//! The sizes of an active EncCommit. docs/protocols/spdz.md derives them.

use weir_lattice::{Modulus, sample};
use weir_party::{Error, Result};

use crate::parameters::STATISTICAL_BITS;

/// The targets of a batch that rejection sampling may discard.
pub const SPARES: usize = 3;
/// The largest magnitude in an honest witness, with the carry of its message.
pub const WITNESS_BOUND: i64 = sample::ERROR_BOUND as i64 + 1;
/// A batch expects 2^-9 rejections, so it runs out of spares with probability below 2^-40.
const RARITY_BITS: u32 = 9;

#[derive(Clone, Copy, Debug)]
pub struct Buckets {
    /// t, with the spares.
    pub targets: usize,
    /// b, the masks for each target.
    pub size: usize,
    /// A mask's randomness is uniform below 2^`mask_bits`.
    pub mask_bits: u32,
}

impl Buckets {
    /// For a batch that gives `outputs` ciphertexts.
    pub fn new(outputs: usize, parties: usize, degree: usize) -> Self {
        let (targets, mut size) = (outputs + SPARES, 1);
        while escape(targets, size) > 0.5_f64.powi(STATISTICAL_BITS as i32) {
            size += 1;
        }
        let edges = parties * targets * size * 3 * degree * 2 * WITNESS_BOUND as usize;
        Self {
            targets,
            size,
            mask_bits: edges.next_power_of_two().ilog2() + RARITY_BITS,
        }
    }

    /// The largest `mask_bits` of any batch of up to `outputs`.
    pub fn widest_mask(outputs: usize, parties: usize, degree: usize) -> Result<u32> {
        let widths = (1..=outputs).map(|outputs| Self::new(outputs, parties, degree).mask_bits);
        (widths.max().filter(|&bits| bits <= Modulus::FAST_BITS))
            .ok_or_else(|| Error::Invalid("too many parties for this `commit_batch`".into()))
    }

    /// T, the masks that stay closed. As many are opened.
    pub fn closed_masks(&self) -> usize {
        self.targets * self.size
    }
}

/// The best chance of a bad target: k bad masks all stay closed, and b of them fill its bucket.
/// A cheater can discard a target that is out of luck once for each spare.
pub fn escape(targets: usize, size: usize) -> f64 {
    let closed = targets * size;
    let drawn = |draws: usize, wanted: usize, all: usize| -> f64 {
        let chance = |earlier: usize| (wanted - earlier) as f64 / (all - earlier) as f64;
        (0..draws).map(chance).product()
    };
    let with = |bad| drawn(bad, closed, 2 * closed) * drawn(size, bad, closed);
    // Past 2b, another bad mask costs more than it gains.
    (SPARES + 1) as f64 * (size..=2 * size).map(with).fold(0.0, f64::max)
}

/// The next batch, when `demand` is split evenly into batches of at most `largest`.
pub fn even_batch(demand: u64, largest: usize) -> usize {
    let demand = demand.max(1);
    demand.div_ceil(demand.div_ceil(largest as u64)) as usize
}
