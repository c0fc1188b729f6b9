//! SoftSpoken's subspace VOLE for the repetition code (Roy, Crypto 2022).
//!
//! For choice bits u, the receiver gets 128 columns v_c and the sender w_c = v_c ⊕ Δ_c·u. Column b
//! of a tree is the sum of the key streams of the leaves whose index has bit b set. The sum of all
//! is a random u of the tree's own, which the receiver corrects to the chosen one.

use super::stream::counter_block;
use super::{Aligned, Column, Kernel, Leaf, TILE, Tile, Vector};

/// The most tiles in one call.
pub(crate) const MAX_TILES: usize = 8;

/// A column as it lies in a message.
pub(crate) type ColumnBytes = [u8; size_of::<Column>()];

/// What a party does with the corrections, of which a message has one for each tree and tile.
pub(crate) enum Corrections<'a> {
    /// Writes the sum of all leaves and the tile's `choices`.
    Make {
        choices: &'a [Aligned<[Column; 1]>],
        message: &'a mut [ColumnBytes],
    },
    /// Adds them to the columns whose mask is all ones. Leaf 0 of each tree is unused.
    Apply {
        masks: &'a [u128],
        message: &'a [ColumnBytes],
    },
}

/// Fills `tiles` from trees of 2^`field_bits` leaves.
pub(crate) struct SumLeaves<'a> {
    pub leaves: &'a [Leaf],
    pub field_bits: usize,
    /// The link's number, and that of the first tile.
    pub position: (u32, u64),
    pub tiles: &'a mut [Aligned<Tile>],
    /// Where the first tree's columns go in each tile.
    pub first_column: usize,
    pub corrections: Corrections<'a>,
}

impl Kernel for SumLeaves<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        match V::BLOCKS {
            4 => self.in_spans::<V, 4>(),
            _ => self.in_spans::<V, 8>(),
        }
    }
}

impl SumLeaves<'_> {
    /// Each tree runs over all tiles while its keys are in the first-level cache.
    #[inline(always)]
    fn in_spans<V: Vector, const WAYS: usize>(mut self) {
        let (bits, (link, first)) = (self.field_bits, self.position);
        let (tiles, mut starts) = (self.tiles.len(), vec![Aligned([0; 4]); 1 << bits]);
        let counters: [u128; MAX_TILES] =
            std::array::from_fn(|index| counter_block(link, first + index as u64));
        for (number, leaves) in self.leaves.chunks_exact(1 << bits).enumerate() {
            for (index, tile) in self.tiles.iter_mut().enumerate() {
                // Within a leaf's own step, the processor would wait for these two rounds.
                let lane = index % V::BLOCKS;
                if lane == 0 {
                    for (leaf, start) in leaves.iter().zip(&mut starts) {
                        leaf.start(V::load(&counters[index..])).store(&mut start.0);
                    }
                }
                let tree = Tree {
                    leaves,
                    starts: &starts,
                    lane,
                };
                let (columns, slot) = (
                    &mut tile.0[self.first_column + number * bits..][..bits],
                    number * tiles + index,
                );
                for span in 0..TILE / (WAYS * V::BLOCKS) {
                    let at = span * WAYS * V::BLOCKS;
                    match &mut self.corrections {
                        Corrections::Make { choices, message } => {
                            tree.make::<V, WAYS>(
                                at,
                                columns,
                                &choices[index].0[0],
                                &mut message[slot],
                            );
                        }
                        Corrections::Apply { masks, message } => {
                            tree.apply::<V, WAYS>(
                                at,
                                columns,
                                &masks[number * bits..],
                                &message[slot],
                            );
                        }
                    }
                }
            }
        }
    }
}

/// One tree at one tile. Its methods work on `WAYS` registers of each column, from row `at` on.
struct Tree<'a> {
    leaves: &'a [Leaf],
    /// Each leaf's start at this tile is block number `lane`.
    starts: &'a [Aligned<[u128; 4]>],
    lane: usize,
}

impl Tree<'_> {
    #[inline(always)]
    fn make<V: Vector, const WAYS: usize>(
        &self,
        at: usize,
        columns: &mut [Column],
        choices: &Column,
        message: &mut ColumnBytes,
    ) {
        for column in &mut *columns {
            for way in 0..WAYS {
                V::splat(&0).store(&mut column[at + way * V::BLOCKS..]);
            }
        }
        let total = self.add_to::<V, WAYS>(at, columns, 0);
        for (way, total) in total.into_iter().enumerate() {
            let row = at + way * V::BLOCKS;
            total
                .xor(V::load(&choices[row..]))
                .write(&mut message[16 * row..]);
        }
    }

    #[inline(always)]
    fn apply<V: Vector, const WAYS: usize>(
        &self,
        at: usize,
        columns: &mut [Column],
        masks: &[u128],
        message: &ColumnBytes,
    ) {
        for (column, mask) in columns.iter_mut().zip(masks) {
            for way in 0..WAYS {
                let row = at + way * V::BLOCKS;
                V::read(&message[16 * row..])
                    .and(V::splat(mask))
                    .store(&mut column[row..]);
            }
        }
        self.add_to::<V, WAYS>(at, columns, 1);
    }

    /// Adds the sums to `columns`, and returns the sum of all but the `skipped` first leaves.
    ///
    /// In Gray code, one bit of the index flips after each leaf. The running totals at a bit's
    /// flips telescope to its column, so a leaf costs two additions whatever the number of columns.
    #[inline(always)]
    fn add_to<V: Vector, const WAYS: usize>(
        &self,
        at: usize,
        columns: &mut [Column],
        skipped: usize,
    ) -> [V; WAYS] {
        let mut total = [V::splat(&0); WAYS];
        for step in skipped..self.leaves.len() {
            let leaf = (step ^ step >> 1) & (self.leaves.len() - 1);
            let start = V::splat(&self.starts[leaf].0[self.lane]);
            let stream = self.leaves[leaf].stream::<V, WAYS>(start, at);
            for (total, block) in total.iter_mut().zip(stream) {
                *total = total.xor(block);
            }
            let flipped = ((step + 1).trailing_zeros() as usize).min(columns.len() - 1);
            for (way, total) in total.into_iter().enumerate() {
                let blocks = &mut columns[flipped][at + way * V::BLOCKS..];
                total.xor(V::load(blocks)).store(blocks);
            }
        }
        total
    }
}
