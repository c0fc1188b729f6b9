//! Transforms on AVX-512 IFMA, three stages to a pass and depth first.

#![allow(
    clippy::needless_range_loop,
    reason = "a column indexes all eight parts"
)]

mod butterflies;
mod twiddles;

use self::butterflies::{Ifma, Octet, Twiddle};
pub(super) use self::twiddles::Twiddles;

/// The residues that the last six stages keep in registers.
const LEAF: usize = 64;

type Row = [u64; 8];

/// The array of `$value` for `$i` from 0 to 7, written out so that it stays in registers.
macro_rules! eight {
    ($i:ident => $value:expr) => {
        eight!(@ $i, $value, 0 1 2 3 4 5 6 7)
    };
    (@ $i:ident, $value:expr, $($index:literal)*) => {
        [$({
            let $i: usize = $index;
            $value
        }),*]
    };
}
use eight;

/// Applies `$butterfly` to the listed registers, each pair with the twiddle of the listed node.
macro_rules! stage {
    ($on:ident.$butterfly:ident, $x:ident, $w:ident: $(($i:literal $j:literal $node:literal))*) => {
        $([$x[$i], $x[$j]] = $on.$butterfly($x[$i], $x[$j], $w[$node]);)*
    };
}

/// The top `stages` levels of a subtree, whose nodes are numbered from 1.
#[inline(always)]
fn split(on: Ifma, x: &mut [Octet; 8], w: &[Twiddle; 8], stages: u32) {
    stage!(on.split, x, w: (0 4 1)(1 5 1)(2 6 1)(3 7 1));
    if stages > 1 {
        stage!(on.split, x, w: (0 2 2)(1 3 2)(4 6 3)(5 7 3));
    }
    if stages > 2 {
        stage!(on.split, x, w: (0 1 4)(2 3 5)(4 5 6)(6 7 7));
    }
}

/// Undoes [`split`] but for a factor 2^`stages`, given the twiddles of the mirrored subtree.
#[inline(always)]
fn merge(on: Ifma, x: &mut [Octet; 8], w: &[Twiddle; 8], stages: u32) {
    if stages > 2 {
        stage!(on.merge, x, w: (0 1 7)(2 3 6)(4 5 5)(6 7 4));
    }
    if stages > 1 {
        stage!(on.merge, x, w: (0 2 3)(1 3 3)(4 6 2)(5 7 2));
    }
    stage!(on.merge, x, w: (0 4 1)(1 5 1)(2 6 1)(3 7 1));
}

/// The length and stage count of each pass above the leaves, the longest first.
fn passes(degree: usize) -> Vec<(usize, u32)> {
    let above = (degree / LEAF).ilog2();
    let lower = (1..above.div_ceil(3)).map(|pass| (LEAF << (3 * pass), 3));
    let top = (degree, (above - 1) % 3 + 1);
    std::iter::once(top).chain(lower.rev()).collect()
}

/// Eight equal parts of `rows`.
#[inline(always)]
fn eighths(mut rows: &mut [Row]) -> [&mut [Row]; 8] {
    let length = rows.len() / 8;
    eight!(_i => rows.split_off_mut(..length).unwrap_or_default())
}

#[inline(always)]
pub(super) fn forward(twiddles: &Twiddles, residues: &mut [u64]) {
    let (on, degree) = (Ifma::new(twiddles.prime()), residues.len());
    let (passes, (rows, _)) = (passes(degree), residues.as_chunks_mut::<8>());
    for at in (0..degree).step_by(LEAF) {
        for &(length, stages) in passes.iter().filter(|pass| at & (pass.0 - 1) == 0) {
            let w = twiddles.subtree(on, (degree + at) >> length.ilog2());
            let parts = eighths(&mut rows[at / 8..][..length / 8]);
            for column in 0..length / LEAF {
                let mut x = eight!(i => bytemuck::cast(parts[i][column]));
                split(on, &mut x, &w, stages);
                eight!(i => parts[i][column] = bytemuck::cast(x[i]));
            }
        }
        let (leaf, node) = (&mut rows[at / 8..][..8], (degree + at) / LEAF);
        let mut x = eight!(i => bytemuck::cast(leaf[i]));
        split(on, &mut x, &twiddles.subtree(on, node), 3);
        x = on.transpose(x);
        split(on, &mut x, &twiddles.below_leaf(on, node), 3);
        x = on.transpose(x);
        eight!(i => leaf[i] = bytemuck::cast(on.leave(x[i])));
    }
}

/// Undoes [`forward`], times N·`scale`.
#[inline(always)]
pub(super) fn inverse(twiddles: &Twiddles, residues: &mut [u64], scale: u64) {
    // Zero is the one residue that its quotient does not give back.
    if scale == 0 {
        return residues.fill(0);
    }
    let (on, degree) = (Ifma::new(twiddles.prime()), residues.len());
    let (passes, (rows, _)) = (passes(degree), residues.as_chunks_mut::<8>());
    let scale = on.twiddle([twiddles.quotient(scale); 8]);
    for end in (LEAF..=degree).step_by(LEAF) {
        let (leaf, mirror) = (&mut rows[end / 8 - 8..][..8], (2 * degree - end) / LEAF);
        // The mirrored leaf has its lanes in reverse.
        let mut x = on.transpose(eight!(i => bytemuck::cast(leaf[7 - i])));
        merge(on, &mut x, &twiddles.below_leaf(on, mirror), 3);
        x = on.transpose(x);
        x = eight!(i => x[7 - i]);
        merge(on, &mut x, &twiddles.subtree(on, mirror), 3);
        eight!(i => leaf[i] = bytemuck::cast(x[i]));

        for &(length, stages) in passes.iter().rev().filter(|pass| end & (pass.0 - 1) == 0) {
            let w = twiddles.subtree(on, (2 * degree - end) >> length.ilog2());
            let parts = eighths(&mut rows[(end - length) / 8..][..length / 8]);
            for column in 0..length / LEAF {
                let mut x = eight!(i => bytemuck::cast(parts[i][column]));
                merge(on, &mut x, &w, stages);
                if length == degree {
                    x = eight!(i => on.leave(on.multiply(x[i], scale)));
                }
                eight!(i => parts[i][column] = bytemuck::cast(x[i]));
            }
        }
    }
}
