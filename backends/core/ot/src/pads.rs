//! Hashes that turn correlated rows into independent pads, and pads into longer ones.

use weir_party::blocks::run;

use crate::kernels::{Cipher, Hash, TILE};
use crate::{ROW, Row};

/// The hash of one direction of one link. Its AES key is public, and changes with every tile, so
/// that an attacker's guess of Δ tests one tile and not the whole run.
pub(crate) struct PadHash {
    salt: u128,
    active: bool,
    tile: Option<u128>,
    cipher: Cipher,
}

impl PadHash {
    pub(crate) fn new(name: &[u8; 32], active: bool) -> Self {
        let salt = bytemuck::cast::<_, [u128; 2]>(*name)[0];
        Self {
            salt,
            active,
            tile: None,
            cipher: Cipher::new(salt),
        }
    }

    /// The pads of `row ⊕ offset`, the row with this counter.
    pub(crate) fn apply(&mut self, counter: u128, row: &Row, offset: &u128, pads: &mut Row) {
        let tile = counter / TILE as u128;
        if self.tile.replace(tile) != Some(tile) {
            self.cipher = Cipher::new(self.salt ^ tile);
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

    fn distinct_pads(active: bool, counters: [u128; 2]) -> usize {
        let (mut hash, mut pads) = (PadHash::new(&[1; 32], active), [[0; ROW]; 2]);
        for (counter, pads) in counters.into_iter().zip(&mut pads) {
            hash.apply(counter, &[7; ROW], &0, pads);
        }
        pads.as_flattened().iter().collect::<HashSet<_>>().len()
    }

    #[test]
    fn equal_strings_get_different_pads_under_the_active_hash() {
        assert_eq!(distinct_pads(true, [0, 1]), 2 * ROW);
    }

    #[test]
    fn each_tile_has_its_own_key() {
        assert_eq!(distinct_pads(false, [0, TILE as u128]), 2);
    }
}
