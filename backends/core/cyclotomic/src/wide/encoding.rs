//! [`Wide`] integers on the wire, and as the words of a share file.

use weir_lattice::digits::DIGIT_BITS;
use weir_lattice::{Modulus, Result};

use super::{Wide, masks, widths};
use crate::Planes;

fn moduli(bits: u32) -> Vec<Modulus> {
    widths(bits)
        .flat_map(|width| Modulus::new(1 << width))
        .collect()
}

/// The word in which each digit starts, and its first bit there.
fn positions() -> impl Iterator<Item = (usize, u32)> {
    let starts = (0..).step_by(DIGIT_BITS as usize);
    starts.map(|start: u32| (start as usize / 64, start % 64))
}

impl Wide {
    /// The length of `len` encoded integers.
    pub fn encoded_bytes(len: usize, bits: u32) -> usize {
        Planes::encoded_bytes(&moduli(bits), len)
    }

    /// Appends the integers, bit-packed.
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        self.digits.encode(&moduli(self.bits), bytes);
    }

    /// Takes `len` integers off the start of `bytes`.
    pub fn decode(len: usize, bits: u32, bytes: &mut &[u8]) -> Result<Self> {
        let digits = Planes::decode(&moduli(bits), len, bytes)?;
        Ok(Self { digits, bits })
    }

    /// Reads integers of ⌈`bits`/64⌉ words each, least significant first. Higher bits are ignored.
    pub fn from_words(words: &[u64], bits: u32) -> Self {
        let width = bits.div_ceil(64) as usize;
        let mut wide = Self::zero(words.len() / width, bits);
        let planes = wide.digits.iter_mut().zip(masks(bits));
        for ((plane, mask), (index, shift)) in planes.zip(positions()) {
            for (digit, row) in plane.iter_mut().zip(words.chunks_exact(width)) {
                let next = row.get(index + 1).copied().unwrap_or(0);
                *digit = (row[index] >> shift | next << 1 << (63 - shift)) & mask;
            }
        }
        wide
    }

    /// The inverse of [`Self::from_words`].
    pub fn to_words(&self) -> Vec<u64> {
        let width = self.bits.div_ceil(64) as usize;
        let mut words = vec![0; self.len() * width];
        for (plane, (index, shift)) in self.digits.iter().zip(positions()) {
            for (&digit, row) in plane.iter().zip(words.chunks_exact_mut(width)) {
                row[index] |= digit << shift;
                if let Some(next) = row.get_mut(index + 1) {
                    *next |= digit >> 1 >> (63 - shift);
                }
            }
        }
        words
    }
}
