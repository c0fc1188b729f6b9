//! AES-128 in counter mode. Only the low word of the counter block counts.

use aes::Aes128Enc;
use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use zeroize::Zeroizing;

use crate::blocks::{Cipher, Kernel, Path, Vector};

/// Registers in flight, enough to hide the latency of a round.
const WAYS: usize = 8;
/// As many of the widest registers.
pub(crate) const GROUP_BYTES: usize = WAYS * 64;

type Group = [u8; GROUP_BYTES];

pub(crate) struct CounterMode {
    key: Key,
    next: Zeroizing<u128>,
}

enum Key {
    Registers(Path, Cipher),
    /// The `aes` crate does whole blocks far faster than single rounds, and has Arm's instructions.
    Portable(Box<Aes128Enc>),
}

impl CounterMode {
    pub(crate) fn new(path: Path, key: u128, first: u128) -> Self {
        let key = match path {
            Path::PORTABLE => Key::Portable(Box::new(Aes128Enc::new(&key.to_le_bytes().into()))),
            _ => Key::Registers(path, Cipher::new(key)),
        };
        let next = Zeroizing::new(first);
        Self { key, next }
    }

    #[inline]
    pub(crate) fn generate(&mut self, out: &mut [Group]) {
        let next = &mut *self.next;
        match &self.key {
            Key::Registers(path, cipher) => path.run(Generate { cipher, next, out }),
            Key::Portable(cipher) => {
                let (blocks, _) = Array::slice_as_chunks_mut(out.as_flattened_mut());
                let [low, high] = [*next as u64, (*next >> 64) as u64];
                for (block, index) in blocks.iter_mut().zip(0..) {
                    block[..8].copy_from_slice(&low.wrapping_add(index).to_le_bytes());
                    block[8..].copy_from_slice(&high.to_le_bytes());
                }
                *next = next.add(blocks.len() as u128);
                cipher.encrypt_blocks(blocks);
            }
        }
    }
}

struct Generate<'a> {
    cipher: &'a Cipher,
    next: &'a mut u128,
    out: &'a mut [Group],
}

impl Kernel for Generate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let step = V::splat(&(V::BLOCKS as u128));
        let mut counters = V::splat(self.next).add(V::load(&[0_u128, 1, 2, 3]));
        let bytes = self.out.as_flattened_mut();
        for part in bytes.chunks_exact_mut(WAYS * 16 * V::BLOCKS) {
            let mut blocks = [counters; WAYS];
            for block in &mut blocks {
                (*block, counters) = (counters, counters.add(step));
            }
            for (way, block) in self.cipher.encrypt(blocks).into_iter().enumerate() {
                block.write(&mut part[way * 16 * V::BLOCKS..]);
            }
        }
        let mut following = [0; 4];
        counters.store(&mut following);
        *self.next = following[0];
    }
}
