//! 1-out-of-4 OT against passive parties: SoftSpoken with the [3, 2, 2] code, 64 times over.
//!
//! Three groups of 64 columns are corrected to the choice bits x, y and x ⊕ y. Any two choices then
//! differ in 128 bits of the offset (Δ₁, Δ₂, Δ₃), at three quarters of the cost of two OTs. The third
//! group is added to both others, which leaves rows t = q ⊕ x·(Δ₁ ⊕ Δ₃, Δ₃) ⊕ y·(Δ₃, Δ₂ ⊕ Δ₃). Each
//! of the three differences is still a uniform block.

use weir_party::blocks::run;
use weir_party::{Error, Party, Result};
use zeroize::Zeroizing;

use crate::chunks::PASSIVE_TILES;
use crate::extension::{Extension, position};
use crate::kernels::{Aligned, BAND, Band, Corrections, Leaf, SumLeaves, TILE, Tile};
use crate::pads::PadHash;
use crate::{ROW, Row, Variant};

const GROUP_COLUMNS: usize = 64;
const CHUNK_ROWS: usize = PASSIVE_TILES * TILE;

impl Variant {
    /// What the receiver sends for a batch of `rows` of 1-out-of-4 OTs.
    pub fn message_bytes_of_four(self, rows: usize) -> usize {
        rows.div_ceil(TILE) * self.tile_bytes() / 2 * 3
    }
}

impl Extension {
    pub(crate) fn choose_among_four(
        &mut self,
        party: &Party,
        choices: &[[u128; 2]],
        sink: &mut dyn FnMut(usize, &Row),
    ) -> Result<()> {
        let (variant, forest) = (self.variant_of_four()?, &self.keys.receiving);
        let (mut hash, mut pads) = (PadHash::of_four(&forest.name), Aligned([0; ROW]));
        let length = variant.message_bytes_of_four(choices.len());
        self.message.resize(length.max(self.message.len()), 0);
        let parts = self.message[..length].chunks_mut(variant.message_bytes_of_four(CHUNK_ROWS));
        for (number, (choices, part)) in choices.chunks(CHUNK_ROWS).zip(parts).enumerate() {
            let (first, count) = (self.chosen, choices.len().div_ceil(TILE));
            for (group, piece) in part.chunks_mut(part.len() / 3).enumerate() {
                self.choices.fill(Aligned([[0; TILE]]));
                for (row, &[x, y]) in choices.iter().enumerate() {
                    self.choices[row / TILE].0[0][row % TILE] = [x, y, x ^ y][group];
                }
                let corrections = Corrections::Make {
                    choices: &self.choices,
                    message: piece.as_chunks_mut().0,
                };
                sum_group(
                    variant,
                    &forest.leaves,
                    group,
                    first,
                    &mut self.tiles[..2 * count],
                    corrections,
                );
            }
            self.chosen += (count * TILE) as u128;
            for row in 0..choices.len() {
                let strings = strings(&mut self.band, &self.tiles[..2 * count], row);
                hash.apply(first + row as u128, strings, &0, &mut pads.0);
                sink(number * CHUNK_ROWS + row, &pads.0);
            }
        }
        party.send(self.keys.peer, &self.message[..length])
    }

    pub(crate) fn offer_four(
        &mut self,
        party: &Party,
        rows: usize,
        sink: &mut dyn FnMut(usize, &[Row; 4]),
    ) -> Result<()> {
        let (variant, forest) = (self.variant_of_four()?, &self.keys.sending);
        let (mut hash, mut pads) = (PadHash::of_four(&forest.name), Aligned([[0; ROW]; 4]));
        let offsets = offsets(&self.keys.delta);
        let message = party.receive(self.keys.peer, variant.message_bytes_of_four(rows))?;
        let parts = message.chunks(variant.message_bytes_of_four(CHUNK_ROWS));
        for (done, part) in (0..rows).step_by(CHUNK_ROWS).zip(parts) {
            let (first, rows) = (self.offered, CHUNK_ROWS.min(rows - done));
            let tiles = &mut self.tiles[..2 * rows.div_ceil(TILE)];
            for (group, piece) in part.chunks(part.len() / 3).enumerate() {
                let corrections = Corrections::Apply {
                    masks: &self.delta[group * GROUP_COLUMNS..],
                    message: piece.as_chunks().0,
                };
                sum_group(variant, &forest.leaves, group, first, tiles, corrections);
            }
            self.offered += rows.next_multiple_of(TILE) as u128;
            for row in 0..rows {
                let strings = strings(&mut self.band, tiles, row);
                for (offset, pads) in offsets.iter().zip(&mut pads.0) {
                    hash.apply(first + row as u128, strings, offset, pads);
                }
                sink(done + row, &pads.0);
            }
        }
        Ok(())
    }

    fn variant_of_four(&self) -> Result<Variant> {
        let variant = Some(self.keys.variant).filter(|variant| variant.of_four);
        variant.ok_or_else(lacking)
    }
}

pub(crate) fn lacking() -> Error {
    Error::Unsupported("this OT extension has no 1-out-of-4 OTs".into())
}

/// The first half of `tiles` takes the first two groups, and the second half the third.
fn sum_group(
    variant: Variant,
    leaves: &[Leaf],
    group: usize,
    counter: u128,
    tiles: &mut [Aligned<Tile>],
    corrections: Corrections,
) {
    let (each, count) = (leaves.len() / 3, tiles.len() / 2);
    run(SumLeaves {
        leaves: &leaves[group * each..][..each],
        field_bits: variant.field_bits,
        position: position(counter),
        tiles: &mut tiles[group / 2 * count..][..count],
        first_column: group % 2 * GROUP_COLUMNS,
        corrections,
    });
}

/// Row `row` of such tiles. Rows are asked for in order.
fn strings<'a>(band: &'a mut Band, tiles: &[Aligned<Tile>], row: usize) -> &'a Row {
    if row.is_multiple_of(BAND) {
        let third = tiles[tiles.len() / 2 + row / TILE].0.first_chunk();
        band.transpose(&tiles[row / TILE].0, third, row % TILE);
    }
    &band.rows[row % BAND]
}

/// What each choice x + 2y adds to the sender's string.
fn offsets(delta: &[u64; 3]) -> Zeroizing<[u128; 4]> {
    let [first, second, third] = delta.map(u128::from);
    let (x, y) = (first ^ third | third << 64, third | (second ^ third) << 64);
    Zeroizing::new([0, x, y, x ^ y])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_difference_determines_128_bits_of_the_offset() {
        let delta = [0x1111, 0x2202, 0x4044];
        let halves = |block: u128| (block as u64, (block >> 64) as u64);
        let [_, (a, b), (c, d), (e, f)] = offsets(&delta).map(halves);
        let [first, second, third] = delta;
        assert_eq!(
            [[a ^ b, b], [c ^ d, c], [e, f]],
            [[first, third], [second, third], [first, second]]
        );
    }
}
