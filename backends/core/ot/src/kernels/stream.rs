//! A leaf's key stream: AES-128 in counter mode, with most of the first two rounds precomputed.
//!
//! The first round gathers bytes 0, 5, 10 and 15 of a block into one column, and the second
//! substitutes each byte alone before it mixes them linearly. With the row in byte 0 and the tile
//! outside those four, the state after two rounds is therefore F(row) ⊕ G(tile).

use zeroize::Zeroize;

use super::{Cipher, Column, Kernel, Vector, run};

/// The counter block of row 0 of a tile. A link makes fewer than 2^48 tiles.
#[inline(always)]
pub(crate) fn counter_block(link: u32, tile: u64) -> u128 {
    let (low, high) = (u128::from(tile as u32), u128::from((tile >> 32) as u16));
    low << 8 | high << 48 | u128::from(link) << 88
}

/// The key of one stream.
#[repr(C, align(64))]
pub(crate) struct Leaf {
    /// F, with F(0) = 0.
    rows: Column,
    cipher: Cipher,
}

impl Drop for Leaf {
    fn drop(&mut self) {
        self.rows.zeroize();
    }
}

impl Leaf {
    pub(crate) fn new(key: u128) -> Self {
        run(Prepare(Cipher::new(key)))
    }

    pub(crate) fn key(&self) -> u128 {
        *self.cipher.key(0)
    }

    /// G, at the tile of each counter block.
    #[inline(always)]
    pub(super) fn start<V: Vector>(&self, counters: V) -> V {
        first_two_rounds(&self.cipher, counters)
    }

    /// `N` registers of the stream, from row `first` of the tile at which it has this `start`.
    #[inline(always)]
    pub(super) fn stream<V: Vector, const N: usize>(&self, start: V, first: usize) -> [V; N] {
        let mut states = [start; N];
        for (way, state) in states.iter_mut().enumerate() {
            *state = start.xor(V::load(&self.rows[first + way * V::BLOCKS..]));
        }
        self.cipher.rounds(3..11, states)
    }
}

#[inline(always)]
fn first_two_rounds<V: Vector>(cipher: &Cipher, block: V) -> V {
    cipher.rounds(0..3, [block])[0]
}

struct Prepare(Cipher);

impl Kernel for Prepare {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Vector>(self) -> Leaf {
        let mut rows: Column = std::array::from_fn(|row| row as u128);
        let origin = first_two_rounds(&self.0, V::splat(&0));
        for rows in rows.chunks_mut(V::BLOCKS) {
            first_two_rounds(&self.0, V::load(rows))
                .xor(origin)
                .store(rows);
        }
        Leaf {
            rows,
            cipher: self.0,
        }
    }
}
