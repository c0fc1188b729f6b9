//! Inner products in GF(2^128) = GF(2)[x] / (x^128 + x^7 + x^2 + x + 1).

use super::{Aligned, Column, Kernel, TILE, Vector, run};

/// For each `c`, the inner product of `weights` with column `c` of all `tiles`, end to end.
pub(crate) fn inner_products<const N: usize>(
    tiles: &[Aligned<[Column; N]>],
    weights: &[Column],
) -> [u128; N] {
    run(InnerProducts { tiles, weights })
}

pub(super) struct InnerProducts<'a, const N: usize> {
    pub tiles: &'a [Aligned<[Column; N]>],
    pub weights: &'a [Column],
}

fn reduce(low: u128, high: u128) -> u128 {
    let folded = high ^ high >> 127 ^ high >> 126 ^ high >> 121;
    low ^ folded ^ folded << 1 ^ folded << 2 ^ folded << 7
}

impl<const N: usize> Kernel for InnerProducts<'_, N> {
    type Output = [u128; N];

    #[inline(always)]
    fn run<V: Vector>(self) -> [u128; N] {
        let mut products = [0; N];
        for (column, product) in products.iter_mut().enumerate() {
            let mut sums = [V::splat(&0); 3];
            for (tile, weights) in self.tiles.iter().zip(self.weights) {
                for step in 0..TILE / V::BLOCKS {
                    let at = step * V::BLOCKS;
                    let parts = V::load(&tile.0[column][at..]).carryless(V::load(&weights[at..]));
                    for (sum, part) in sums.iter_mut().zip(parts) {
                        *sum = sum.xor(part);
                    }
                }
            }
            let middle = sums[1].fold();
            *product = reduce(sums[0].fold() ^ middle << 64, sums[2].fold() ^ middle >> 64);
        }
        products
    }
}
