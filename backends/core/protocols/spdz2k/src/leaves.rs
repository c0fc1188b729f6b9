//! Sums of the key streams of one tree's leaves, modulo 2^(64·M), in vector registers.

use weir_party::Prg;
use weir_party::blocks::{Kernel, Vector, run};
use weir_shares::Wide;

/// Numbers that are summed together. A word of each fills the generator's batch twice.
pub(crate) const LANES: usize = 128;

/// One word of each number. Carries then run across registers, and not within them.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Plane([u64; LANES]);

/// With r_j the next numbers of leaf j, the sums u = Σ r_j and v = Σ j·r_j.
pub(crate) struct LeafSums<const M: usize> {
    /// The planes of u and of v, for each word.
    sums: [[Plane; 2]; M],
    carries: [Plane; 2],
    /// A word of each leaf.
    streams: Vec<Plane>,
}

impl<const M: usize> LeafSums<M> {
    pub(crate) fn new(leaves: usize) -> Self {
        let empty = Plane([0; LANES]);
        Self {
            sums: [[empty; 2]; M],
            carries: [empty; 2],
            streams: vec![empty; leaves],
        }
    }

    /// Draws at least `lanes` more numbers of each leaf, of at most `LANES`.
    pub(crate) fn advance(&mut self, leaves: &mut [Prg], lanes: usize) {
        let lanes = lanes.next_multiple_of(LANES / 2);
        self.carries = [Plane([0; LANES]); 2];
        for sums in &mut self.sums {
            for (leaf, stream) in leaves.iter_mut().zip(&mut self.streams) {
                leaf.fill(&mut stream.0[..lanes]);
            }
            run(SumWords {
                streams: &self.streams,
                carries: &mut self.carries,
                sums,
            });
        }
    }

    /// u and v.
    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> [Wide<M>; 2] {
        let sum = |which: usize| Wide(std::array::from_fn(|word| self.sums[word][which].0[lane]));
        [sum(0), sum(1)]
    }
}

/// One word of both sums.
struct SumWords<'a> {
    streams: &'a [Plane],
    carries: &'a mut [Plane; 2],
    sums: &'a mut [Plane; 2],
}

impl Kernel for SumWords<'_> {
    type Output = ();

    /// The words' sums wrap. Those of their upper halves do not, and so give the carries.
    #[inline(always)]
    fn run<V: Vector>(self) {
        const WAYS: usize = 2;
        let words = 2 * V::BLOCKS;
        for step in 0..LANES / (WAYS * words) {
            let at = |way: usize| (step * WAYS + way) * words;
            let [mut whole, mut upper] = [[[V::splat(&0); 2]; WAYS]; 2];
            // From the last leaf down, the running u is added to v once for each lower leaf.
            for stream in self.streams.iter().rev() {
                for way in 0..WAYS {
                    let word = V::load(&stream.0[at(way)..]);
                    let ([u, v], [upper_u, upper_v]) = (whole[way], upper[way]);
                    whole[way] = [u.add(word), v.add(u)];
                    upper[way] = [upper_u.add(word.shift_right(32)), upper_v.add(upper_u)];
                }
            }
            for way in 0..WAYS {
                for which in 0..2 {
                    let carry = &mut self.carries[which].0[at(way)..];
                    let (sum, upper) = (whole[way][which].add(V::load(carry)), upper[way][which]);
                    let lower = sum.sub(upper.shift_left(32));
                    sum.store(&mut self.sums[which].0[at(way)..]);
                    upper
                        .add(lower.shift_right(32))
                        .shift_right(32)
                        .store(carry);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_sums_words_with_their_carries() {
        let mut prg = Prg::from_seed(&[6; 32]);
        let mut streams: Vec<_> = (0..16).map(|_| Plane(prg.random())).collect();
        streams.iter_mut().for_each(|stream| stream.0[0] = u64::MAX);
        for path in weir_party::blocks::paths() {
            let [mut carries, mut sums] = [[Plane([119; LANES]); 2]; 2];
            path.run(SumWords {
                streams: &streams,
                carries: &mut carries,
                sums: &mut sums,
            });
            for (lane, which) in (0..LANES).flat_map(|lane| [(lane, 0), (lane, 1)]) {
                let term = |j: usize| u128::from(streams[j].0[lane]) * [1, j as u128][which];
                let sum = Wide([sums[which].0[lane], carries[which].0[lane]]);
                assert_eq!(
                    u128::from(sum),
                    119 + (0..16).map(term).sum::<u128>(),
                    "{path}"
                );
            }
        }
    }
}
