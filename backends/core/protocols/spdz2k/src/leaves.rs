//! Sums of the key streams of one tree's leaves, modulo 2^(64·M), in vector registers.

use weir_party::Prg;
use weir_party::cpu::vectorized;
use weir_shares::Wide;

/// Numbers that are summed together. A word of each fills the generator's widest batch.
pub(crate) const LANES: usize = 128;

/// 128 numbers, word by word, so that carries run across registers and not within them.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Planes<const M: usize>([[u64; LANES]; M]);

impl<const M: usize> Planes<M> {
    pub(crate) const ZERO: Self = Self([[0; LANES]; M]);

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Wide<M> {
        Wide(std::array::from_fn(|word| self.0[word][lane]))
    }

    /// Sets `self` to 2^`DOUBLE`·`self` + (`other` ⊕ `flip`) + (`flip` & 1): a flip of all ones
    /// subtracts.
    #[inline(always)]
    fn accumulate<const DOUBLE: bool>(&mut self, other: &Self, flip: u64) {
        for lane in 0..LANES {
            let (mut carry, mut top) = (flip & 1, 0);
            for word in 0..M {
                let (mut left, right) = (self.0[word][lane], other.0[word][lane] ^ flip);
                if DOUBLE {
                    (left, top) = (left << 1 | top, left >> 63);
                }
                let sum = left.wrapping_add(right).wrapping_add(carry);
                carry = (left & right | (left | right) & !sum) >> 63;
                self.0[word][lane] = sum;
            }
        }
    }
}

/// With r_x the next numbers of leaf x, and S_b their sum over the x with bit b set, returns
/// Σ r_x and Σ ±2^b·S_b, negative where `negated` has bit b. Leaf 0 counts only in the first.
pub(crate) fn sum_leaves<const M: usize>(leaves: &mut [Prg], negated: u64) -> [Planes<M>; 2] {
    let bits = leaves.len().ilog2() as usize;
    // The sums of finished left subtrees, which wait for their siblings.
    let [mut waiting, mut by_bit] = [[Planes::<M>::ZERO; 5]; 2];
    let mut weighted = Planes::ZERO;
    vectorized(
        #[inline(always)]
        || {
            for (index, leaf) in leaves.iter_mut().enumerate() {
                let (below, above) = waiting.split_at_mut(index.trailing_ones() as usize);
                let subtree = &mut above[0];
                leaf.fill(&mut subtree.0);
                for (sibling, sum) in below.iter().zip(&mut by_bit) {
                    sum.accumulate::<false>(subtree, 0);
                    subtree.accumulate::<false>(sibling, 0);
                }
            }
            for bit in (0..bits).rev() {
                let flip = std::hint::black_box((negated >> bit & 1).wrapping_neg());
                weighted.accumulate::<true>(&by_bit[bit], flip);
            }
        },
    );
    [waiting[bits], weighted]
}
