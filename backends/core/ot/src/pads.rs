//! Hashes that turn correlated rows into independent pads, and pads into longer ones.

use weir_party::blocks::run;

use crate::kernels::{Cipher, Hash, TILE};
use crate::{ROW, Row};

/// The hash of one direction of one link. Its AES key is public, and changes before it has made
/// more than 2,048 pads that the receiver lacks, so that a guess of Δ tests no more than those.
pub(crate) struct PadHash {
    salt: u128,
    active: bool,
    /// Rows under one key: a power of two, up to a tile.
    period: usize,
    /// The first of them.
    keyed: Option<u128>,
    cipher: Cipher,
}

impl PadHash {
    pub(crate) fn new(name: &[u8; 32], active: bool) -> Self {
        let salt = bytemuck::cast::<_, [u128; 2]>(*name)[0];
        Self {
            salt,
            active,
            period: TILE,
            keyed: None,
            cipher: Cipher::new(salt),
        }
    }

    /// For OTs in which the receiver lacks three pads.
    pub(crate) fn of_four(name: &[u8; 32]) -> Self {
        Self {
            period: TILE / 4,
            ..Self::new(name, false)
        }
    }

    /// The pads of `row ⊕ offset`, the row with this counter.
    pub(crate) fn apply(&mut self, counter: u128, row: &Row, offset: &u128, pads: &mut Row) {
        let first = counter & !(self.period as u128 - 1);
        if self.keyed.replace(first) != Some(first) {
            self.cipher = Cipher::new(self.salt ^ first);
        }
        run(Hash {
            cipher: &self.cipher,
            row,
            offset,
            // A cheating receiver can make two rows equal. The tweak keeps their pads apart.
            tweak: self.active.then_some(counter * ROW as u128),
            out: pads,
        });
    }
}

/// Lengthens random OTs beyond 128 bits.
pub struct Stretcher(Cipher);

impl Default for Stretcher {
    fn default() -> Self {
        Self(Cipher::new(u128::from_le_bytes(*b"weir longer pads")))
    }
}

impl Stretcher {
    /// Block `index` of each longer pad. A pad that is stretched must not be used by itself.
    pub fn block(&self, pads: &Row, index: usize, blocks: &mut Row) {
        run(Hash {
            cipher: &self.0,
            row: pads,
            offset: &(index as u128),
            tweak: None,
            out: blocks,
        });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn distinct_pads(mut hash: PadHash, counters: [u128; 2]) -> usize {
        let mut pads = [[0; ROW]; 2];
        for (counter, pads) in counters.into_iter().zip(&mut pads) {
            hash.apply(counter, &[7; ROW], &0, pads);
        }
        pads.as_flattened().iter().collect::<HashSet<_>>().len()
    }

    #[test]
    fn equal_strings_get_different_pads_under_the_active_hash() {
        assert_eq!(distinct_pads(PadHash::new(&[1; 32], true), [0, 1]), 2 * ROW);
    }

    #[test]
    fn the_blocks_of_a_longer_pad_differ() {
        let [mut first, mut second] = [[0; ROW]; 2];
        Stretcher::default().block(&[7; ROW], 0, &mut first);
        Stretcher::default().block(&[7; ROW], 1, &mut second);
        assert!(first[0] != second[0] && first[0] != 7);
    }

    #[test]
    fn a_key_hides_at_most_2048_pads() {
        assert_eq!(distinct_pads(PadHash::new(&[1; 32], false), [0, 16]), 2);
        assert_eq!(distinct_pads(PadHash::of_four(&[1; 32]), [0, 4]), 2);
    }
}
