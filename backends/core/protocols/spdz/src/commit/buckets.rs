//! The sizes of an active EncCommit. docs/protocols/spdz.md derives them.

use weir_lattice::{Modulus, sample};
use weir_party::{Error, Result};

use crate::parameters::{Parameters, STATISTICAL_BITS};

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
    /// The further masks, which are opened.
    pub opened: usize,
    /// A mask's randomness is uniform below 2^`mask_bits`.
    pub mask_bits: u32,
}

impl Buckets {
    /// For the next batch, when `demand` is split evenly into as few as the parameters allow.
    pub fn next(parameters: &Parameters, demand: u64) -> Self {
        let demand = demand.max(1);
        let outputs = demand.div_ceil(demand.div_ceil(parameters.batch as u64));
        let buckets = Self::new(outputs as usize, parameters.parties, parameters.degree);
        if parameters.is_paper() {
            return buckets;
        }
        let is_enough = |&opened: &usize| suffices(buckets.targets, buckets.size, opened);
        let opened = (0..buckets.opened).rev().take_while(is_enough).last();
        Self {
            opened: opened.unwrap_or(buckets.opened),
            ..buckets
        }
    }

    /// For a batch that gives `outputs` ciphertexts, and opens half of its masks.
    pub fn new(outputs: usize, parties: usize, degree: usize) -> Self {
        let (targets, mut size) = (outputs + SPARES, 1);
        while !suffices(targets, size, targets * size) {
            size += 1;
        }
        let edges = parties * targets * size * 3 * degree * 2 * WITNESS_BOUND as usize;
        Self {
            targets,
            size,
            opened: targets * size,
            mask_bits: edges.next_power_of_two().ilog2() + RARITY_BITS,
        }
    }

    /// The largest `mask_bits` of any batch of up to `outputs`.
    pub fn widest_mask(outputs: usize, parties: usize, degree: usize) -> Result<u32> {
        let widths = (1..=outputs).map(|outputs| Self::new(outputs, parties, degree).mask_bits);
        (widths.max().filter(|&bits| bits <= Modulus::FAST_BITS))
            .ok_or_else(|| Error::Invalid("too many parties for this `commit_batch`".into()))
    }

    /// T, the masks that stay closed.
    pub fn closed_masks(&self) -> usize {
        self.targets * self.size
    }

    /// The targets and all masks.
    pub fn items(&self) -> usize {
        self.targets + self.closed_masks() + self.opened
    }
}

fn suffices(targets: usize, size: usize, opened: usize) -> bool {
    escape(targets, size, opened) <= 0.5_f64.powi(STATISTICAL_BITS as i32)
}

/// The best chance of a bad target: k bad masks all stay closed, and b of them fill its bucket.
/// A cheater can discard a target that is out of luck once for each spare.
pub fn escape(targets: usize, size: usize, opened: usize) -> f64 {
    let (closed, all) = (targets * size, targets * size + opened);
    let ratio = |above: usize, below: usize| above as f64 / below as f64;
    let with_fewest: f64 = (0..size).map(|i| ratio(size - i, all - i)).product();
    // What one more bad mask gains falls with their number.
    let gain = |bad: usize| ratio(closed - bad, all - bad) * ratio(bad + 1, bad + 1 - size);
    let gains = (size..closed).map(gain).take_while(|&gain| gain > 1.0);
    (SPARES + 1) as f64 * with_fewest * gains.product::<f64>()
}
