//! Sums of fixed-key AES hashes, the inner loop of multi-party garbled circuits.

use super::{Cipher, Kernel, Vector, run};

/// The blocks of the widest register.
const MAX_BLOCKS: usize = 4;

/// H(x) = π(x) ⊕ x, with π being AES-128 under a public key.
pub struct FixedKeyHash(Cipher);

impl FixedKeyHash {
    /// The hash under this public key.
    pub fn new(key: u128) -> Self {
        Self(Cipher::new(key))
    }

    /// Cuts `keys` into one group for each tweak t, and gives `width` blocks for each group.
    /// Block j is the sum of H(key ⊕ (2^64·t + j)) over the group's keys.
    pub fn sums(&self, keys: &[u128], tweaks: &[u64], width: usize) -> Vec<u128> {
        run(PadSums {
            cipher: &self.0,
            keys,
            tweaks,
            width,
        })
    }
}

struct PadSums<'a> {
    cipher: &'a Cipher,
    keys: &'a [u128],
    tweaks: &'a [u64],
    width: usize,
}

impl Kernel for PadSums<'_> {
    type Output = Vec<u128>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<u128> {
        let (width, total) = (self.width, self.width * self.tweaks.len());
        // A group's last register may reach into the next group, which overwrites it.
        let mut sums = vec![0; total + MAX_BLOCKS];
        let terms = self.keys.len() / self.tweaks.len().max(1);
        let groups = self.keys.chunks_exact(terms.max(1)).zip(self.tweaks);
        for (index, (keys, &tweak)) in groups.enumerate() {
            let group = Group::new(self.cipher, keys, tweak);
            let (sums, mut done) = (&mut sums[index * width..], 0);
            while done < width {
                done += match (width - done).div_ceil(V::BLOCKS) {
                    8.. => group.sum::<V, 8>(done, sums),
                    4.. => group.sum::<V, 4>(done, sums),
                    2.. => group.sum::<V, 2>(done, sums),
                    _ => group.sum::<V, 1>(done, sums),
                };
            }
        }
        sums.truncate(total);
        sums
    }
}

struct Group<'a> {
    cipher: &'a Cipher,
    keys: &'a [u128],
    tweak: u128,
    /// All ones if the number of keys is odd, so that what every term holds does not cancel.
    odd: u128,
    key_sum: u128,
}

impl<'a> Group<'a> {
    #[inline(always)]
    fn new(cipher: &'a Cipher, keys: &'a [u128], tweak: u64) -> Self {
        Self {
            cipher,
            keys,
            tweak: u128::from(tweak) << 64,
            odd: (keys.len() as u128 & 1).wrapping_neg(),
            key_sum: keys.iter().fold(0, |sum, key| sum ^ key),
        }
    }

    /// Fills `WAYS` registers from block `first` on, and returns how many blocks that is.
    ///
    /// The running sum takes the place of the last round key, so a term costs one XOR beside AES.
    #[inline(always)]
    fn sum<V: Vector, const WAYS: usize>(&self, first: usize, out: &mut [u128]) -> usize {
        let lanes = V::load(&[0_u128, 1, 2, 3]);
        let (mut starts, mut sums) = ([lanes; WAYS], [lanes; WAYS]);
        for way in 0..WAYS {
            let tweaks = lanes.xor(V::splat(&(self.tweak | (first + way * V::BLOCKS) as u128)));
            starts[way] = tweaks.xor(V::splat(self.cipher.key(0)));
            let common = tweaks.xor(V::splat(self.cipher.key(10)));
            sums[way] = common.and(V::splat(&self.odd)).xor(V::splat(&self.key_sum));
        }
        for key in self.keys {
            let mut blocks = starts;
            for block in &mut blocks {
                *block = block.xor(V::splat(key));
            }
            let blocks = self.cipher.rounds(1..10, blocks);
            for way in 0..WAYS {
                sums[way] = blocks[way].aes_last_round(sums[way]);
            }
        }
        for (way, sum) in sums.into_iter().enumerate() {
            sum.store(&mut out[first + way * V::BLOCKS..]);
        }
        WAYS * V::BLOCKS
    }
}

#[cfg(test)]
mod tests {
    use aes::cipher::{BlockCipherEncrypt, KeyInit};
    use weir_party::Prg;
    use weir_party::blocks::paths;

    use super::{Cipher, PadSums};

    #[test]
    fn every_path_sums_the_hashes_of_the_aes_crate() {
        let cipher = aes::Aes128::new(&7_u128.to_le_bytes().into());
        let hash = |input: u128| {
            let mut block = input.to_le_bytes().into();
            cipher.encrypt_block(&mut block);
            u128::from_le_bytes(block.into()) ^ input
        };
        for (terms, width) in [(1, 1), (1, 5), (2, 2), (3, 3), (4, 61)] {
            let keys: Vec<u128> = Prg::from_seed(&[1; 32]).vector(2 * terms);
            let mut expected = Vec::new();
            for (keys, tweak) in keys.chunks(terms).zip([9 << 64, 4 << 64]) {
                let sum = |j| keys.iter().fold(0, |sum, key| sum ^ hash(key ^ tweak ^ j));
                expected.extend((0..width as u128).map(sum));
            }
            for path in paths() {
                let kernel = PadSums {
                    cipher: &Cipher::new(7),
                    keys: &keys,
                    tweaks: &[9, 4],
                    width,
                };
                assert_eq!(path.run(kernel), expected, "{path:?}");
            }
        }
    }
}
