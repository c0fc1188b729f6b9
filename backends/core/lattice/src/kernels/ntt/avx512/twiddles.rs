//! The table of a transform. It keeps only ⌊2^52·w/p⌋, which determines w.

use super::{Ifma, LEAF, Row, Twiddle, eight};
use crate::kernels::prefetch_ahead;
use crate::{Modulus, Words};

/// The quotients of all nodes.
pub(in super::super) struct Twiddles {
    pub(in super::super) modulus: Modulus,
    /// Nodes up to N/8, by number.
    upper: Words,
    /// For each leaf, the seven nodes of the subtree under each of its eight rows, a row to a lane.
    lower: Words,
}

impl Twiddles {
    pub(in super::super) fn new(modulus: Modulus, twiddles: &[u64]) -> Self {
        let (degree, prime) = (twiddles.len(), modulus.value());
        let of = |node: usize| quotient(twiddles[node], prime);
        let (mut upper, mut lower) = (Words::zeroed(degree / 8), Words::zeroed(degree / 8 * 7));
        for (node, word) in upper.iter_mut().enumerate() {
            *word = of(node);
        }
        for (index, word) in lower.iter_mut().enumerate() {
            let (leaf, k, lane) = (index / 56, index / 8 % 7 + 1, index % 8);
            *word = of(descendant(degree / 8 + 8 * leaf + lane, k));
        }
        Self {
            modulus,
            upper,
            lower,
        }
    }

    pub(super) fn prime(&self) -> u64 {
        self.modulus.value()
    }

    pub(super) fn quotient(&self, residue: u64) -> u64 {
        quotient(residue, self.prime())
    }

    /// The three levels from `node` down, the same in all lanes. Entry 0 is unused.
    #[inline(always)]
    pub(super) fn subtree(&self, on: Ifma, node: usize) -> [Twiddle; 8] {
        eight!(k => on.twiddle([self.upper[descendant(node, k.max(1))]; 8]))
    }

    /// The last three levels under the leaf `node`. Entry 0 is unused.
    #[inline(always)]
    pub(super) fn below_leaf(&self, on: Ifma, node: usize) -> [Twiddle; 8] {
        let leaf = node - 8 * self.upper.len() / LEAF;
        let rows: &[Row] = &self.lower.as_chunks().0[7 * leaf..][..7];
        prefetch_ahead(rows);
        eight!(k => on.twiddle(rows[k.max(1) - 1]))
    }
}

/// Node `k` of the subtree whose node 1 is `root`.
#[inline(always)]
fn descendant(root: usize, k: usize) -> usize {
    ((root - 1) << k.ilog2()) + k
}

fn quotient(residue: u64, prime: u64) -> u64 {
    ((u128::from(residue) << 52) / u128::from(prime)) as u64
}
