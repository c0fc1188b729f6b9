//! Sums of the key streams of one tree's leaves, modulo 2^(64·M), in vector registers.

use weir_party::Prg;
use weir_party::cpu::vectorized;
use weir_shares::Wide;

/// Numbers that are summed together. A word of each fills the generator's widest batch.
pub(crate) const LANES: usize = 128;

/// Lanes whose running sums fit in registers.
const STRIP: usize = 16;

/// 128 numbers, word by word, so that carries run across registers and not within them.
pub(crate) struct Planes<const M: usize>([[u64; LANES]; M]);

impl<const M: usize> Planes<M> {
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Wide<M> {
        Wide(std::array::from_fn(|word| self.0[word][lane]))
    }
}

/// With r_j the next numbers of leaf j, returns Σ r_j and Σ (j ⊕ `digit`)·r_j.
/// `streams` is room for a word of each leaf.
pub(crate) fn sum_leaves<const M: usize>(
    leaves: &mut [Prg],
    digit: u64,
    streams: &mut [[u64; LANES]],
) -> [Planes<M>; 2] {
    let [mut plain, mut weighted] = [[[0; LANES]; M]; 2];
    let mut carries = [[0; LANES]; 2];
    for (plain, weighted) in plain.iter_mut().zip(&mut weighted) {
        leaves
            .iter_mut()
            .zip(&mut *streams)
            .for_each(|(leaf, stream)| leaf.fill(stream));
        vectorized(
            #[inline(always)]
            || sum_words(streams, digit as u32, &mut carries, [plain, weighted]),
        );
    }
    [Planes(plain), Planes(weighted)]
}

/// One word of both sums. Its halves are summed apart, so that no sum overflows.
#[inline(always)]
fn sum_words(
    streams: &[[u64; LANES]],
    digit: u32,
    carries: &mut [[u64; LANES]; 2],
    mut sums: [&mut [u64; LANES]; 2],
) {
    const HALF: u64 = u32::MAX as u64;
    for strip in 0..LANES / STRIP {
        let [mut low, mut high] = [[[0; STRIP]; 2]; 2];
        for (leaf, stream) in (0..).zip(streams) {
            let weight = u64::from(leaf ^ digit);
            for (lane, word) in stream.as_chunks::<STRIP>().0[strip].iter().enumerate() {
                low[0][lane] += word & HALF;
                high[0][lane] += word >> 32;
                low[1][lane] += (word & HALF) * weight;
                high[1][lane] += (word >> 32) * weight;
            }
        }
        for (sum, (words, carries)) in sums.iter_mut().zip(&mut *carries).enumerate() {
            for lane in 0..STRIP {
                let low = low[sum][lane] + carries[strip * STRIP + lane];
                let high = high[sum][lane] + (low >> 32);
                words[strip * STRIP + lane] = high << 32 | low & HALF;
                carries[strip * STRIP + lane] = high >> 32;
            }
        }
    }
}
