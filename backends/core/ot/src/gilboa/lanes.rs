//! The arithmetic of one OT in each of 128 products. Loops are plain, for the compiler to vectorise.

use weir_party::cpu::vectorized;

use super::packing::Words;
use crate::{ROW, Row};

#[inline(always)]
fn low_word(pads: &Row, lane: usize) -> u64 {
    bytemuck::cast_ref::<_, [[u64; 2]; ROW]>(pads)[lane][0]
}

pub(super) fn add_chosen(shares: &mut Words, pads: &Row, bit: usize) {
    #[inline(always)]
    fn add(shares: &mut Words, pads: &Row, bit: usize) {
        for (lane, share) in shares.iter_mut().enumerate() {
            *share = share.wrapping_add(low_word(pads, lane) << bit);
        }
    }
    vectorized(
        #[inline(always)]
        || add(shares, pads, bit),
    );
}

/// Takes p⁰ from the sender's shares, and writes the correction.
#[inline(always)]
pub(super) fn correct(
    shares: &mut Words,
    y: &Words,
    zeros: &Row,
    ones: &Row,
    bit: usize,
    corrections: &mut Words,
) {
    for lane in 0..ROW {
        let (zero, one) = (low_word(zeros, lane), low_word(ones, lane));
        shares[lane] = shares[lane].wrapping_sub(zero << bit);
        corrections[lane] = y[lane].wrapping_add(zero).wrapping_sub(one);
    }
}

/// The same for a pair of bits.
#[inline(always)]
pub(super) fn correct_pair(
    shares: &mut Words,
    y: &Words,
    pads: &[Row; 4],
    bit: usize,
    corrections: &mut [Words; 3],
) {
    for lane in 0..ROW {
        let pad = |choice: usize| low_word(&pads[choice], lane);
        let first = pad(0).wrapping_sub(pad(1));
        shares[lane] = shares[lane].wrapping_sub(pad(0) << bit);
        corrections[0][lane] = first.wrapping_add(y[lane]);
        corrections[1][lane] = pad(0).wrapping_sub(pad(2)).wrapping_add(y[lane] << 1);
        corrections[2][lane] = pad(2).wrapping_sub(pad(3)).wrapping_sub(first);
    }
}

/// A product with the condition's bit in place selects and shifts at once, without a branch.
#[inline(always)]
pub(super) fn add_corrections(
    shares: &mut Words,
    conditions: &Words,
    corrections: impl Iterator<Item = u64>,
    bit: usize,
) {
    for ((share, condition), correction) in shares.iter_mut().zip(conditions).zip(corrections) {
        *share = share.wrapping_add(correction.wrapping_mul(condition & 1 << bit));
    }
}

/// Bit `j` of plane `i` is bit `i` of `words[j]`.
pub(super) fn bit_planes(words: &Words) -> [u128; 64] {
    let mut lines: [[u64; 2]; 64] = std::array::from_fn(|j| [words[j], words[64 + j]]);
    for side in [32, 16, 8, 4, 2, 1] {
        let mask = u64::MAX / ((1 << side) + 1);
        for square in lines.chunks_exact_mut(2 * side) {
            let (upper, lower) = square.as_flattened_mut().split_at_mut(2 * side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> side ^ *lower) & mask;
                *lower ^= differing;
                *upper ^= differing << side;
            }
        }
    }
    bytemuck::cast(lines)
}
