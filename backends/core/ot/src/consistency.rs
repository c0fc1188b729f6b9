//! SoftSpoken's check that the receiver corrected every tree to the same choice bits.
//!
//! Both ends hash each column with one linear map R, drawn from the corrections. The receiver
//! sends R·u and a digest of all R·v_c, which the sender recomputes as R·w_c ⊕ Δ_c·(R·u).

use subtle::ConstantTimeEq;
use weir_party::Prg;

use crate::kernels::{Aligned, Column, TILE, Tile, inner_products};

/// R·u, and the digest.
pub(crate) const PROOF_BYTES: usize = 16 + 32;

/// The map R, as a weight in GF(2^128) for each row.
pub(crate) struct Challenge(Vec<Column>);

impl Challenge {
    /// Fiat–Shamir, on the session's name, the position in it and the corrections.
    pub(crate) fn new(name: &[u8; 32], counter: u128, tiles: usize, corrections: &[u8]) -> Self {
        // The corrections come first, where they are aligned for BLAKE3's vector path.
        let mut hasher = blake3::Hasher::new_keyed(name);
        let seed = hasher
            .update(corrections)
            .update(&counter.to_le_bytes())
            .finalize();
        let mut weights: Vec<Column> = Prg::from_seed(seed.as_bytes()).vector(tiles);
        // The last row's choices are random and used for nothing else: they mask R·u.
        weights[tiles - 1][TILE - 1] = 1;
        Self(weights)
    }

    pub(crate) fn prove(
        &self,
        choices: &[Aligned<[Column; 1]>],
        tiles: &[Aligned<Tile>],
    ) -> [u8; PROOF_BYTES] {
        let [hashed_choices] = inner_products(choices, &self.0);
        let [first, second] = digest(&inner_products(tiles, &self.0));
        bytemuck::cast([hashed_choices, first, second])
    }

    pub(crate) fn verify(&self, delta: &[u128], tiles: &[Aligned<Tile>], proof: &[u8]) -> bool {
        let [hashed_choices, claimed @ ..]: [u128; 3] = bytemuck::pod_read_unaligned(proof);
        let mut columns = inner_products(tiles, &self.0);
        for (column, mask) in columns.iter_mut().zip(delta) {
            *column ^= hashed_choices & mask;
        }
        digest(&columns).ct_eq(&claimed).into()
    }
}

fn digest(columns: &[u128; 128]) -> [u128; 2] {
    bytemuck::cast(blake3::derive_key(
        "weir SoftSpoken columns",
        bytemuck::bytes_of(columns),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_map_depends_on_the_name_the_position_and_the_corrections() {
        let map = |name, counter, last| Challenge::new(&[name; 32], counter, 1, &[0, last]).0;
        for other in [map(1, 0, 0), map(0, 16, 0), map(0, 0, 1)] {
            assert_ne!(map(0, 0, 0), other);
        }
    }
}
