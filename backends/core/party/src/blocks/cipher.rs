//! AES-128 on whole registers.

use std::ops::Range;

use zeroize::Zeroize;

use super::{Kernel, Vector, run};

/// The round keys of AES-128.
#[derive(Clone)]
pub struct Cipher([u128; 11]);

impl Drop for Cipher {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

impl Cipher {
    /// Expands `key`.
    pub fn new(key: u128) -> Self {
        run(Schedule(key))
    }

    /// The key of round 0, which is the cipher's own, up to round 10.
    #[inline(always)]
    pub fn key(&self, round: usize) -> &u128 {
        &self.0[round]
    }

    /// Encrypts every block. Eight registers hide the latency of a round.
    #[inline(always)]
    pub fn encrypt<V: Vector, const N: usize>(&self, blocks: [V; N]) -> [V; N] {
        self.rounds(0..11, blocks)
    }

    /// Some of the rounds, which must be constant: 0 adds the key, and 10 is the last.
    #[inline(always)]
    pub fn rounds<V: Vector, const N: usize>(
        &self,
        rounds: Range<usize>,
        mut blocks: [V; N],
    ) -> [V; N] {
        // Written out, so that the blocks stay in registers.
        macro_rules! steps {
            ($($step:ident: $($round:literal)*;)*) => {$($(
                if rounds.contains(&$round) {
                    let key = V::splat(&self.0[$round]);
                    for block in &mut blocks {
                        *block = block.$step(key);
                    }
                }
            )*)*};
        }
        steps!(xor: 0; aes_round: 1 2 3 4 5 6 7 8 9; aes_last_round: 10;);
        blocks
    }
}

/// The upper half of each 64-bit word, in both its halves.
#[inline(always)]
fn upper_halves<V: Vector>(words: V) -> V {
    let upper = words.shift_right(32);
    upper.xor(upper.shift_left(32))
}

struct Schedule(u128);

impl Kernel for Schedule {
    type Output = Cipher;

    #[inline(always)]
    fn run<V: Vector>(self) -> Cipher {
        const EACH_WORD: u128 = 0x1_0000_0001_0000_0001_0000_0001;
        let (mut keys, mut key) = ([self.0; 11], V::splat(&self.0));
        for (next, constant) in keys[1..]
            .iter_mut()
            .zip([1, 2, 4, 8, 16, 32, 64, 128, 27, 54])
        {
            let last = upper_halves(key.pair_words(key)[1]);
            let rotated = upper_halves(last.shift_left(24));
            // With four equal columns ShiftRows does nothing, so a last round is SubWord.
            let mixed = rotated.aes_last_round(V::splat(&(constant * EACH_WORD)));
            // Each 32-bit word gains all those before it.
            let pairs = key.xor(key.shift_left(32));
            key = pairs
                .xor(V::splat(&0).pair_words(upper_halves(pairs))[0])
                .xor(mixed);
            let mut blocks = [0; 4];
            key.store(&mut blocks);
            *next = blocks[0];
        }
        Cipher(keys)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_expands_the_key_of_fips_197() {
        let key = 0x2b7e1516_28aed2a6_abf71588_09cf4f3c_u128.swap_bytes();
        for path in super::super::paths() {
            let last = path.run(Schedule(key)).key(10).swap_bytes();
            assert_eq!(last, 0xd014f9a8_c9ee2589_e13f0cc8_b6630ca6, "{path}");
        }
    }
}
