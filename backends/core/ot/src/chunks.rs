//! How a batch is cut. Each chunk is whole tiles, and under a check its last row is the mask.

use crate::Variant;
use crate::consistency::PROOF_BYTES;
use crate::kernels::{Column, MAX_TILES, TILE};

/// Tiles that share one pass over the leaves' keys, and wait in the second-level cache.
pub(crate) const PASSIVE_TILES: usize = 4;

impl Variant {
    /// Bits of the offset Δ, each with its base OT.
    pub(crate) fn columns(self) -> usize {
        if self.of_four { 192 } else { 128 }
    }

    pub(crate) fn chunk_rows(self) -> usize {
        match self.active {
            true => MAX_TILES * TILE - 1,
            false => PASSIVE_TILES * TILE,
        }
    }

    pub(crate) fn tiles(self, chunk_rows: usize) -> usize {
        (chunk_rows + usize::from(self.active)).div_ceil(TILE)
    }

    pub(crate) fn tile_bytes(self) -> usize {
        128 / self.field_bits * size_of::<Column>()
    }

    pub(crate) fn chunk_bytes(self, rows: usize) -> usize {
        self.tiles(rows) * self.tile_bytes() + if self.active { PROOF_BYTES } else { 0 }
    }

    /// What the receiver sends for a batch of `rows`.
    pub fn message_bytes(self, rows: usize) -> usize {
        let (whole, rest) = (rows / self.chunk_rows(), rows % self.chunk_rows());
        whole * self.chunk_bytes(self.chunk_rows()) + rest.min(1) * self.chunk_bytes(rest)
    }
}
