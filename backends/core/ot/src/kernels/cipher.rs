//! AES-128, and the correlation-robust hashes of Guo, Katz, Wang and Yu that rest on it.

use zeroize::Zeroize;

use super::{Kernel, Vector, run};
use crate::{ROW, Row};

/// Registers in flight, to hide the latency of a round.
const WAYS: usize = 8;

/// The round keys of AES-128.
#[derive(Clone)]
pub(crate) struct Cipher(pub(super) [u128; 11]);

impl Drop for Cipher {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

impl Cipher {
    pub(crate) fn new(key: u128) -> Self {
        run(Schedule(key))
    }

    /// `out[j] = π(x) ⊕ x`, where `x = row[j] ⊕ offset`: correlation robust on random rows.
    pub(crate) fn hash(&self, row: &Row, offset: &u128, out: &mut Row) {
        run(Hash {
            cipher: self,
            row,
            offset,
            tweak: None,
            out,
        });
    }

    /// `out[j] = π(π(x) ⊕ (tweak + j)) ⊕ π(x)`: correlation robust even on chosen rows.
    /// `tweak` is a multiple of 128.
    pub(crate) fn tweaked_hash(&self, row: &Row, offset: &u128, tweak: u128, out: &mut Row) {
        run(Hash {
            cipher: self,
            row,
            offset,
            tweak: Some(tweak),
            out,
        });
    }
}

macro_rules! rounds {
    ($ciphers:expr, $blocks:ident, $($round:literal: $step:ident),*) => {$(
        for (cipher, blocks) in $ciphers.iter().zip(&mut $blocks) {
            let key = V::splat(&cipher.0[$round]);
            for block in blocks {
                *block = block.$step(key);
            }
        }
    )*};
}

/// Encrypts `blocks[i]` under `ciphers[i]`, round by round so that all overlap.
#[inline(always)]
pub(super) fn encrypt<V: Vector, const KEYS: usize, const N: usize>(
    ciphers: [&Cipher; KEYS],
    mut blocks: [[V; N]; KEYS],
) -> [[V; N]; KEYS] {
    rounds!(ciphers, blocks, 0: xor, 1: aes_round, 2: aes_round);
    last_eight_rounds(ciphers, blocks)
}

#[inline(always)]
pub(super) fn first_two_rounds<V: Vector>(cipher: &Cipher, block: V) -> V {
    let mut blocks = [[block]];
    rounds!([cipher], blocks, 0: xor, 1: aes_round, 2: aes_round);
    blocks[0][0]
}

#[inline(always)]
pub(super) fn last_eight_rounds<V: Vector, const KEYS: usize, const N: usize>(
    ciphers: [&Cipher; KEYS],
    mut blocks: [[V; N]; KEYS],
) -> [[V; N]; KEYS] {
    rounds!(ciphers, blocks, 3: aes_round, 4: aes_round, 5: aes_round, 6: aes_round);
    rounds!(ciphers, blocks, 7: aes_round, 8: aes_round, 9: aes_round, 10: aes_last_round);
    blocks
}

pub(super) struct Schedule(pub u128);

impl Kernel for Schedule {
    type Output = Cipher;

    #[inline(always)]
    fn run<V: Vector>(self) -> Cipher {
        const EACH_WORD: u128 = 0x1_0000_0001_0000_0001_0000_0001;
        let mut keys = [self.0; 11];
        for (round, constant) in [1, 2, 4, 8, 16, 32, 64, 128, 27, 54]
            .into_iter()
            .enumerate()
        {
            let key = keys[round];
            // With four equal columns ShiftRows does nothing, so a last round is SubWord.
            let word = u128::from(((key >> 96) as u32).rotate_right(8)) * EACH_WORD;
            let mut mixed = [0; 4];
            V::splat(&word)
                .aes_last_round(V::splat(&(constant * EACH_WORD)))
                .store(&mut mixed);
            keys[round + 1] = key ^ key << 32 ^ key << 64 ^ key << 96 ^ mixed[0];
        }
        Cipher(keys)
    }
}

pub(super) struct Hash<'a> {
    pub cipher: &'a Cipher,
    pub row: &'a Row,
    /// Behind a reference: a vector load would stall on two words that were just stored.
    pub offset: &'a u128,
    pub tweak: Option<u128>,
    pub out: &'a mut Row,
}

static INDICES: Row = {
    let mut indices = [0; ROW];
    let mut index = 0;
    while index < ROW {
        indices[index] = index as u128;
        index += 1;
    }
    indices
};

impl Kernel for Hash<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let offset = V::splat(self.offset);
        for step in 0..ROW / (WAYS * V::BLOCKS) {
            let at = |way: usize| (step * WAYS + way) * V::BLOCKS;
            let mut forward = [offset; WAYS];
            for (way, block) in forward.iter_mut().enumerate() {
                *block = block.xor(V::load(&self.row[at(way)..]));
            }
            let [mut blocks] = encrypt([self.cipher], [forward]);
            if let Some(tweak) = &self.tweak {
                forward = blocks;
                for (way, block) in blocks.iter_mut().enumerate() {
                    *block = block.xor(V::splat(tweak)).xor(V::load(&INDICES[at(way)..]));
                }
                [blocks] = encrypt([self.cipher], [blocks]);
            }
            for way in 0..WAYS {
                blocks[way]
                    .xor(forward[way])
                    .store(&mut self.out[at(way)..]);
            }
        }
    }
}
