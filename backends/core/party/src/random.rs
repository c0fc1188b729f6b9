//! Randomness: AES-128 in counter mode, seeded by the operating system or by a shared seed.

use bytemuck::Pod;
use zeroize::Zeroizing;

use crate::blocks::Path;
use crate::counter_mode::{CounterMode, GROUP_BYTES};

/// A generator's key, followed by its first counter block.
pub type Seed = [u8; 32];

/// A stream of pseudorandom bytes, the same however it is cut into requests.
pub struct Prg {
    counter: CounterMode,
    buffer: Zeroizing<[u128; GROUP_BYTES / 16]>,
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
        Self::on_path(seed, Path::best())
    }

    /// The same stream from the instructions of `path`, for tests and benchmarks.
    pub fn on_path(seed: &Seed, path: Path) -> Self {
        let [key, start] = bytemuck::cast(*seed);
        Self {
            counter: CounterMode::new(path, key, start),
            buffer: Zeroizing::new([0; _]),
            used: GROUP_BYTES,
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
    #[inline]
    pub fn fill<T: Pod>(&mut self, values: &mut [T]) {
        let out: &mut [u8] = bytemuck::cast_slice_mut(values);
        match out.len() <= GROUP_BYTES - self.used {
            true => self.drain_buffer(out),
            false => self.fill_past_buffer(out),
        }
    }

    /// A uniform word, array or [`Seed`].
    #[inline]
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

    fn fill_past_buffer(&mut self, out: &mut [u8]) {
        let (head, rest) = out.split_at_mut(GROUP_BYTES - self.used);
        self.drain_buffer(head);
        let (groups, tail) = rest.as_chunks_mut();
        self.counter.generate(groups);
        if !tail.is_empty() {
            self.counter
                .generate(bytemuck::cast_slice_mut(&mut *self.buffer));
            self.used = 0;
            self.drain_buffer(tail);
        }
    }

    #[inline]
    fn drain_buffer(&mut self, out: &mut [u8]) {
        out.copy_from_slice(&bytemuck::bytes_of(&*self.buffer)[self.used..][..out.len()]);
        self.used += out.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_gives_the_portable_stream_across_a_counter_wrap() {
        let mut seed = [0xff; 32];
        seed[..17].copy_from_slice(b"any key will do!\x80");
        let stream = |path| Prg::on_path(&seed, path).vector::<u8>(40_001);
        for path in crate::blocks::paths() {
            assert!(stream(path) == stream(Path::PORTABLE), "{path}");
        }
    }
}
