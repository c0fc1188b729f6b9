//! The correlation-robust hashes of Guo, Katz, Wang and Yu.

use super::{Cipher, Kernel, Vector, run};
use crate::{ROW, Row};

/// Registers in flight, to hide the latency of a round.
const WAYS: usize = 8;

/// `out[j] = π(x) ⊕ x`, where `x = row[j] ⊕ offset`: correlation robust on random rows.
pub(crate) fn hash(cipher: &Cipher, row: &Row, offset: &u128, out: &mut Row) {
    run(Hash {
        cipher,
        row,
        offset,
        tweak: None,
        out,
    });
}

/// `out[j] = π(π(x) ⊕ (tweak + j)) ⊕ π(x)`: correlation robust even on chosen rows.
/// `tweak` is a multiple of 128.
pub(crate) fn tweaked_hash(cipher: &Cipher, row: &Row, offset: &u128, tweak: u128, out: &mut Row) {
    run(Hash {
        cipher,
        row,
        offset,
        tweak: Some(tweak),
        out,
    });
}

pub(super) struct Hash<'a> {
    pub cipher: &'a Cipher,
    pub row: &'a Row,
    /// Behind a reference: a vector load would stall on two words that were just stored.
    pub offset: &'a u128,
    pub tweak: Option<u128>,
    pub out: &'a mut Row,
}

static INDICES: Row = {
    let mut indices = [0; ROW];
    let mut index = 0;
    while index < ROW {
        indices[index] = index as u128;
        index += 1;
    }
    indices
};

impl Kernel for Hash<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let offset = V::splat(self.offset);
        for step in 0..ROW / (WAYS * V::BLOCKS) {
            let at = |way: usize| (step * WAYS + way) * V::BLOCKS;
            let mut forward = [offset; WAYS];
            for (way, block) in forward.iter_mut().enumerate() {
                *block = block.xor(V::load(&self.row[at(way)..]));
            }
            let mut blocks = self.cipher.encrypt(forward);
            if let Some(tweak) = &self.tweak {
                forward = blocks;
                for (way, block) in blocks.iter_mut().enumerate() {
                    *block = block.xor(V::splat(tweak)).xor(V::load(&INDICES[at(way)..]));
                }
                blocks = self.cipher.encrypt(blocks);
            }
            for way in 0..WAYS {
                blocks[way]
                    .xor(forward[way])
                    .store(&mut self.out[at(way)..]);
            }
        }
    }
}
