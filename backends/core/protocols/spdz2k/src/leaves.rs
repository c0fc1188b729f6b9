//! Sums of the key streams of one tree's leaves, modulo 2^(64·M), in vector registers.

use weir_party::Prg;
use weir_party::cpu::vectorized;
use weir_shares::Wide;

/// Numbers that are summed together. A word of each fills the generator's widest batch.
pub(crate) const LANES: usize = 128;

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
        let ([first, second], digit) = (&mut carries, digit as u32);
        vectorized(
            #[inline(always)]
            || match (streams.first_chunk::<16>(), streams.first_chunk::<2>()) {
                (Some(all), _) => sum_words(all, digit, first, second, plain, weighted),
                (_, Some(all)) => sum_words(all, digit, first, second, plain, weighted),
                _ => unreachable!("a digit has one bit or four"),
            },
        );
    }
    [Planes(plain), Planes(weighted)]
}

/// One word of both sums. Its halves are summed apart, so that no sum overflows.
#[inline(always)]
fn sum_words<const LEAVES: usize>(
    streams: &[[u64; LANES]; LEAVES],
    digit: u32,
    plain_carries: &mut [u64; LANES],
    weighted_carries: &mut [u64; LANES],
    plain: &mut [u64; LANES],
    weighted: &mut [u64; LANES],
) {
    const HALF: u64 = u32::MAX as u64;
    let join = |low: u64, high: u64| (high << 32).wrapping_add(low);
    let carry = |low: u64, high: u64| (high + (low >> 32)) >> 32;
    for lane in 0..LANES {
        let (mut low, mut high) = (plain_carries[lane], 0);
        let (mut weighted_low, mut weighted_high) = (weighted_carries[lane], 0);
        for (leaf, stream) in streams.iter().enumerate() {
            let (word, weight) = (stream[lane], u64::from(leaf as u32 ^ digit));
            low += word & HALF;
            high += word >> 32;
            weighted_low += (word & HALF) * weight;
            weighted_high += (word >> 32) * weight;
        }
        (plain[lane], plain_carries[lane]) = (join(low, high), carry(low, high));
        weighted[lane] = join(weighted_low, weighted_high);
        weighted_carries[lane] = carry(weighted_low, weighted_high);
    }
}
