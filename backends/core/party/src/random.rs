//! Randomness: AES-128 in counter mode, seeded by the operating system or by a shared seed.

use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use aes::{Aes128Enc, Block};
use bytemuck::Pod;
use zeroize::{Zeroize, Zeroizing};

use crate::cpu;
#[cfg(target_arch = "x86_64")]
use crate::vaes::RoundKeys;

/// A generator's key, followed by its first counter block.
pub type Seed = [u8; 32];

const BLOCK_BYTES: usize = 16;
/// The widest batch of the `aes` crate's VAES path.
const BUFFER_BYTES: usize = 64 * BLOCK_BYTES;
/// Counters are written and encrypted while they are in the first-level cache.
const CHUNK_BYTES: usize = 16 * BUFFER_BYTES;

/// A stream of pseudorandom bytes, the same however it is cut into requests.
pub struct Prg {
    counter: CounterMode,
    buffer: Zeroizing<[u8; BUFFER_BYTES]>,
    used: usize,
}

impl Prg {
    /// A secret stream.
    ///
    /// # Panics
    /// If the operating system has no randomness, since nothing safe can follow.
    pub fn from_os() -> Self {
        let mut seed = Zeroizing::new(Seed::default());
        getrandom::fill(&mut *seed).expect("the operating system gives no randomness");
        Self::from_seed(&seed)
    }

    /// The stream that `seed` determines.
    pub fn from_seed(seed: &Seed) -> Self {
        let [key, start]: [[u8; BLOCK_BYTES]; 2] = bytemuck::cast(*seed);
        let counter = CounterMode {
            cipher: Cipher::new(key),
            next: bytemuck::cast::<_, [u64; 2]>(start).map(u64::from_le),
        };
        Self {
            counter,
            buffer: Zeroizing::new([0; BUFFER_BYTES]),
            used: BUFFER_BYTES,
        }
    }

    /// One of many independent streams from one seed.
    pub fn derive(seed: &Seed, purpose: &str, index: u64) -> Self {
        let mut hasher = blake3::Hasher::new_keyed(seed);
        hasher.update(&index.to_le_bytes());
        hasher.update(purpose.as_bytes());
        Self::from_seed(hasher.finalize().as_bytes())
    }

    /// Fills `values` with the next bytes of the stream.
    pub fn fill<T: Pod>(&mut self, values: &mut [T]) {
        let rest = self.drain_buffer(bytemuck::cast_slice_mut(values));
        let (bulk, tail) = rest.split_at_mut(rest.len() - rest.len() % BUFFER_BYTES);
        for chunk in bulk.chunks_mut(CHUNK_BYTES) {
            self.counter.generate(chunk);
        }
        if !tail.is_empty() {
            self.counter.generate(&mut *self.buffer);
            self.used = 0;
            self.drain_buffer(tail);
        }
    }

    /// A uniform word, array or [`Seed`].
    pub fn random<T: Pod>(&mut self) -> T {
        let mut value = T::zeroed();
        self.fill(std::slice::from_mut(&mut value));
        value
    }

    /// `count` uniform values.
    pub fn vector<T: Pod>(&mut self, count: usize) -> Vec<T> {
        let mut values = bytemuck::zeroed_vec(count);
        self.fill(&mut values);
        values
    }

    /// A number below `bound`, within 2^-64 of uniform, in constant time.
    pub fn below(&mut self, bound: u64) -> u64 {
        let [low, high] = self.random::<[u64; 2]>().map(u128::from);
        let bound = u128::from(bound);
        ((high * bound + ((low * bound) >> 64)) >> 64) as u64
    }

    /// Returns the part of `out` that the buffer could not fill.
    #[inline]
    fn drain_buffer<'a>(&mut self, out: &'a mut [u8]) -> &'a mut [u8] {
        let (head, rest) = out.split_at_mut(out.len().min(BUFFER_BYTES - self.used));
        head.copy_from_slice(&self.buffer[self.used..][..head.len()]);
        self.used += head.len();
        rest
    }
}

struct CounterMode {
    cipher: Cipher,
    /// Only the low word counts.
    next: [u64; 2],
}

impl CounterMode {
    fn generate(&mut self, out: &mut [u8]) {
        match &self.cipher {
            #[cfg(target_arch = "x86_64")]
            Cipher::Vaes(keys) => keys.generate(self.next, out),
            Cipher::Portable(cipher) => {
                write_counters(self.next, out);
                let blocks: &mut [Block] = Array::slice_as_chunks_mut(out).0;
                cipher.encrypt_blocks(blocks);
            }
        }
        self.next[0] = self.next[0].wrapping_add((out.len() / BLOCK_BYTES) as u64);
    }
}

#[allow(clippy::large_enum_variant, reason = "a generator holds just one")]
enum Cipher {
    #[cfg(target_arch = "x86_64")]
    Vaes(RoundKeys),
    Portable(Aes128Enc),
}

impl Cipher {
    fn new(key: [u8; BLOCK_BYTES]) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(keys) = RoundKeys::new(key) {
            return Self::Vaes(keys);
        }
        Self::Portable(Aes128Enc::new(&key.into()))
    }
}

fn write_counters([low, high]: [u64; 2], out: &mut [u8]) {
    let (counters, _) = out.as_chunks_mut::<BLOCK_BYTES>();
    cpu::vectorized(
        #[inline(always)]
        move || {
            for (index, counter) in counters.iter_mut().enumerate() {
                let (first, second) = counter.split_at_mut(size_of::<u64>());
                first.copy_from_slice(&low.wrapping_add(index as u64).to_le_bytes());
                second.copy_from_slice(&high.to_le_bytes());
            }
        },
    );
}

impl Drop for CounterMode {
    fn drop(&mut self) {
        self.next.zeroize();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_gives_the_portable_stream_across_a_counter_wrap() {
        let mut seed = [0xff; 32];
        seed[..17].copy_from_slice(b"any key will do!\x80");
        let (mut chosen, mut portable) = (Prg::from_seed(&seed), Prg::from_seed(&seed));
        let key: [u8; BLOCK_BYTES] = seed[..BLOCK_BYTES].try_into().unwrap();
        portable.counter.cipher = Cipher::Portable(Aes128Enc::new(&key.into()));
        assert_eq!(chosen.vector::<u8>(40_001), portable.vector::<u8>(40_001));
    }
}
