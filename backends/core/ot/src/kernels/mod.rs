//! The inner loops, written once over [`Vector`] and compiled for each register width.

mod field;
mod hash;
mod leaves;
mod pad_sums;
mod stream;
#[cfg(test)]
mod tests;
mod transpose;

pub(crate) use field::inner_products;
pub(crate) use hash::Hash;
pub(crate) use leaves::{Corrections, MAX_TILES, SumLeaves};
pub use pad_sums::FixedKeyHash;
pub(crate) use stream::{Leaf, counter_block};
pub(crate) use transpose::{BAND, Band};
pub(crate) use weir_party::blocks::Cipher;
use weir_party::blocks::{Kernel, Vector, run};

/// Rows of OTs that are extended together. Their matrix fills the first-level cache.
pub(crate) const TILE: usize = 16;

/// One bit of each OT in a tile.
pub(crate) type Column = [u128; TILE];

/// The extension's matrix for a tile of OTs, before it is transposed.
pub(crate) type Tile = [Column; 128];

/// Keeps vector loads within one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub T);
