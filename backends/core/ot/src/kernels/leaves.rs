//! SoftSpoken's small-field VOLE: sums of the key streams of a tree's leaves.

use super::stream::{starts, streams};
use super::{Column, Kernel, Leaf, TILE, Vector, run};

/// Registers of each of two leaves that are in flight.
const WAYS: usize = 4;

/// A column as it lies in a message.
pub(crate) type ColumnBytes = [u8; size_of::<Column>()];

/// What a party does with one tree's correction.
pub(crate) enum Correction<'a> {
    /// Writes the sum of all leaves and `choices`.
    Make {
        choices: &'a Column,
        message: &'a mut ColumnBytes,
    },
    /// Adds `message` to the columns whose mask is all ones. Leaf 0 is unused.
    Apply {
        masks: &'a [u128],
        message: &'a ColumnBytes,
    },
}

/// Runs 2^k leaves over the tile with this counter block. `columns[b]` becomes the sum over the leaves
/// whose index has bit `b` set.
pub(crate) fn sum_leaves(
    leaves: &[Leaf],
    tile: &u128,
    columns: &mut [Column],
    correction: Correction,
) {
    run(SumLeaves {
        leaves,
        tile,
        columns,
        correction,
    });
}

pub(super) struct SumLeaves<'a, 'b> {
    pub leaves: &'a [Leaf],
    pub tile: &'a u128,
    pub columns: &'a mut [Column],
    pub correction: Correction<'b>,
}

#[inline(always)]
fn load<V: Vector>(blocks: &[u128]) -> [V; WAYS] {
    let mut registers = [V::load(blocks); WAYS];
    for (way, register) in registers.iter_mut().enumerate() {
        *register = V::load(&blocks[way * V::BLOCKS..]);
    }
    registers
}

#[inline(always)]
fn store<V: Vector>(registers: [V; WAYS], blocks: &mut [u128]) {
    for (way, register) in registers.into_iter().enumerate() {
        register.store(&mut blocks[way * V::BLOCKS..]);
    }
}

#[inline(always)]
fn add<V: Vector>(mut left: [V; WAYS], right: [V; WAYS]) -> [V; WAYS] {
    for (left, right) in left.iter_mut().zip(right) {
        *left = left.xor(right);
    }
    left
}

impl Kernel for SumLeaves<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let (pairs, _) = self.leaves.as_chunks::<2>();
        for step in 0..TILE / (WAYS * V::BLOCKS) {
            let at = step * WAYS * V::BLOCKS;
            let tile = V::splat(self.tile);
            // Each pair starts a step early, or the processor would wait for those two rounds.
            let start_after = |index: usize| &pairs[(index + 1).min(pairs.len() - 1)];
            let (first, mut next) = (starts(&pairs[0], tile), starts(start_after(0), tile));
            let (mut total, mut odd_leaves) = if matches!(self.correction, Correction::Make { .. })
            {
                let [even, odd] = streams(&pairs[0], first, at);
                (add(even, odd), odd)
            } else {
                let [odd] = streams(std::array::from_ref(&pairs[0][1]), [first[1]], at);
                (odd, odd)
            };
            for (index, pair) in pairs.iter().enumerate().skip(1) {
                // Bit b + 1 of the leaves' index flips here for each b up to the lowest set bit of
                // `index`. The running total at the flips telescopes to the column's sum.
                for bit in 0..index.trailing_zeros() as usize + 1 {
                    let column = &mut self.columns[bit + 1][at..];
                    let mut sum = total;
                    if index != 1 << bit {
                        sum = add(sum, load(column));
                    }
                    store(sum, column);
                }
                let now = std::mem::replace(&mut next, starts(start_after(index), tile));
                let [even, odd] = streams(pair, now, at);
                odd_leaves = add(odd_leaves, odd);
                total = add(total, add(even, odd));
            }
            for (bit, column) in self.columns.iter_mut().enumerate() {
                let mut sum = if bit == 0 {
                    odd_leaves
                } else {
                    add(load(&column[at..]), total)
                };
                if let Correction::Apply { masks, message } = &self.correction {
                    for (way, sum) in sum.iter_mut().enumerate() {
                        let correction = V::read(&message[16 * (at + way * V::BLOCKS)..]);
                        *sum = sum.xor(correction.and(V::splat(&masks[bit])));
                    }
                }
                store(sum, &mut column[at..]);
            }
            if let Correction::Make { choices, message } = &mut self.correction {
                for (way, correction) in add(total, load(&choices[at..])).into_iter().enumerate() {
                    correction.write(&mut message[16 * (at + way * V::BLOCKS)..]);
                }
            }
        }
    }
}
