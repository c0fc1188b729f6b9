//! Columns of words, one for each digit or prime.

use std::ops::Range;

use weir_lattice::{Modulus, Result, Words, wire};
use zeroize::Zeroize;

use crate::spare;

/// Engines run on vectors at multiples of this length.
const PADDING: usize = 32;

/// Equally long vectors of words. They may be secret, so they have no `Debug`.
#[derive(PartialEq, Eq)]
pub struct Planes {
    words: Words,
    len: usize,
    stride: usize,
}

impl Planes {
    /// Planes that the caller must write whole. Only their padding is zero.
    pub(crate) fn unwritten(count: usize, len: usize) -> Self {
        let stride = len.max(1).next_multiple_of(PADDING);
        let mut words = spare::take(count * stride);
        (words.chunks_exact_mut(stride)).for_each(|plane| plane[len..].fill(0));
        Self { words, len, stride }
    }

    pub(crate) fn count(&self) -> usize {
        self.words.len() / self.stride
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn plane(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride..][..self.len]
    }

    pub(crate) fn plane_mut(&mut self, index: usize) -> &mut [u64] {
        &mut self.words[index * self.stride..][..self.len]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u64]> {
        let planes = self.words.chunks_exact(self.stride);
        planes.map(|plane| &plane[..self.len])
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        let planes = self.words.chunks_exact_mut(self.stride);
        planes.map(|plane| &mut plane[..self.len])
    }

    /// Several planes with their padding of zeros, which linear maps leave as it is.
    pub(crate) fn padded(&self, planes: Range<usize>) -> &[u64] {
        &self.words[planes.start * self.stride..planes.end * self.stride]
    }

    pub(crate) fn padded_mut(&mut self, planes: Range<usize>) -> &mut [u64] {
        &mut self.words[planes.start * self.stride..planes.end * self.stride]
    }

    pub(crate) fn encoded_bytes(moduli: &[Modulus], len: usize) -> usize {
        let bytes = |&modulus| wire::packed_bytes(modulus, len);
        moduli.iter().map(bytes).sum()
    }

    /// Appends the planes, each bit-packed to the width of its modulus.
    pub(crate) fn encode(&self, moduli: &[Modulus], bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + Self::encoded_bytes(moduli, self.len), 0);
        let mut rest = &mut bytes[start..];
        for (&modulus, plane) in moduli.iter().zip(self.iter()) {
            rest = wire::pack(modulus, plane, rest);
        }
    }

    /// Takes range-checked planes off the start of `bytes`.
    pub(crate) fn decode(moduli: &[Modulus], len: usize, bytes: &mut &[u8]) -> Result<Self> {
        let mut planes = Self::unwritten(moduli.len(), len);
        for (&modulus, plane) in moduli.iter().zip(planes.iter_mut()) {
            *bytes = wire::unpack(modulus, bytes, plane)?;
        }
        Ok(planes)
    }
}

impl Clone for Planes {
    fn clone(&self) -> Self {
        let mut planes = Self::unwritten(self.count(), self.len);
        planes.words.copy_from_slice(&self.words);
        planes
    }
}

impl Drop for Planes {
    fn drop(&mut self) {
        spare::keep(std::mem::replace(&mut self.words, Words::zeroed(0)));
    }
}

impl Zeroize for Planes {
    fn zeroize(&mut self) {
        self.words.zeroize();
    }
}
