//! SoftSpoken's subspace VOLE for the repetition code (Roy, Crypto 2022, sections 3 and 4).
//!
//! For choice bits u, the receiver gets 128 columns v_c and the sender w_c = v_c ⊕ Δ_c·u. Each
//! tree gives k columns for a random u of its own, which the receiver corrects to the chosen one.

use weir_party::cpu::vectorized;

use crate::kernels::{Aligned, Cipher, Column, Tile, sum_leaves};

/// A correction as it lies in a message.
pub(crate) type ColumnBytes = [u8; size_of::<Column>()];

fn counters(first: u128) -> Aligned<Column> {
    Aligned(std::array::from_fn(|row| first + row as u128))
}

/// The receiver's columns for the rows from `counter` on. Writes one correction per tree.
pub(crate) fn receive(
    leaves: &[Cipher],
    field_bits: usize,
    counter: u128,
    choices: &Column,
    tile: &mut Tile,
    corrections: &mut [ColumnBytes],
) {
    let (counters, mut total) = (counters(counter), Aligned(Column::default()));
    let choices: &ColumnBytes = bytemuck::cast_ref(choices);
    let trees = leaves
        .chunks(1 << field_bits)
        .zip(tile.chunks_mut(field_bits));
    for ((leaves, columns), correction) in trees.zip(corrections) {
        sum_leaves(leaves, &counters.0, columns, Some(&mut total.0));
        vectorized(
            #[inline(always)]
            || *correction = add_masked(bytemuck::cast_ref(&total.0), choices, !0),
        );
    }
}

/// The sender's columns for the rows from `counter` on.
pub(crate) fn send(
    leaves: &[Cipher],
    field_bits: usize,
    counter: u128,
    delta: u128,
    tile: &mut Tile,
    corrections: &[ColumnBytes],
) {
    let (counters, mut delta) = (counters(counter), delta);
    let trees = leaves
        .chunks(1 << field_bits)
        .zip(tile.chunks_mut(field_bits));
    for ((leaves, columns), correction) in trees.zip(corrections) {
        sum_leaves(leaves, &counters.0, columns, None);
        vectorized(
            #[inline(always)]
            || {
                for column in bytemuck::cast_slice_mut::<_, ColumnBytes>(columns) {
                    *column = add_masked(column, correction, mask_of(delta) as u8);
                    delta >>= 1;
                }
            },
        );
    }
}

/// The lowest bit, in every position. The barrier keeps the compiler from branching on it.
#[inline(always)]
pub(crate) fn mask_of(bits: u128) -> u128 {
    i128::from(std::hint::black_box(-(bits as i8 & 1))) as u128
}

#[inline(always)]
fn add_masked(left: &ColumnBytes, right: &ColumnBytes, mask: u8) -> ColumnBytes {
    let mut sum = *left;
    for (sum, right) in sum.iter_mut().zip(right) {
        *sum ^= right & mask;
    }
    sum
}
