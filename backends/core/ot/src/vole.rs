//! SoftSpoken's subspace VOLE for the repetition code (Roy, Crypto 2022).
//!
//! For choice bits u, the receiver gets 128 columns v_c and the sender w_c = v_c ⊕ Δ_c·u. Each
//! tree gives k columns for a random u of its own, which the receiver corrects to the chosen one.

use zeroize::Zeroizing;

use crate::kernels::{Column, ColumnBytes, Correction, Leaf, Tile, sum_leaves};

/// Each bit of Δ, in every position of a block.
pub(crate) type Masks = [u128; 128];

pub(crate) fn masks_of(delta: u128) -> Zeroizing<Masks> {
    Zeroizing::new(std::array::from_fn(|bit| (delta >> bit & 1).wrapping_neg()))
}

/// The receiver's columns for the tile with this `counter` block. Writes one correction per tree.
pub(crate) fn receive(
    leaves: &[Leaf],
    field_bits: usize,
    counter: u128,
    choices: &Column,
    tile: &mut Tile,
    corrections: &mut [ColumnBytes],
) {
    let trees = leaves
        .chunks(1 << field_bits)
        .zip(tile.chunks_mut(field_bits));
    for ((leaves, columns), message) in trees.zip(corrections) {
        sum_leaves(
            leaves,
            &counter,
            columns,
            Correction::Make { choices, message },
        );
    }
}

/// The sender's columns for the tile with this `counter` block.
pub(crate) fn send(
    leaves: &[Leaf],
    field_bits: usize,
    counter: u128,
    delta: &Masks,
    tile: &mut Tile,
    corrections: &[ColumnBytes],
) {
    let trees = leaves
        .chunks(1 << field_bits)
        .zip(tile.chunks_mut(field_bits));
    for ((leaves, columns), (message, masks)) in
        trees.zip(corrections.iter().zip(delta.chunks(field_bits)))
    {
        sum_leaves(
            leaves,
            &counter,
            columns,
            Correction::Apply { masks, message },
        );
    }
}
