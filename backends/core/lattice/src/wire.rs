//! Bit-packed residues.
//!
//! A block of 512 residues is eight interleaved streams of little-endian words: residue 8r + l
//! takes bits r·w to (r + 1)·w of stream l. So vectors pack it with no shuffle. A last, shorter
//! block is padded with zeros to whole words of each stream.

use crate::kernels::packing::{self, BLOCK};
use crate::{Error, Modulus, Result};

/// The length of `count` packed residues.
pub fn packed_bytes(modulus: Modulus, count: usize) -> usize {
    (count.div_ceil(8) * modulus.bits() as usize).next_multiple_of(64)
}

/// Packs `residues` at the start of `bytes`, and returns the bytes that follow.
pub fn pack<'a>(modulus: Modulus, residues: &[u64], bytes: &'a mut [u8]) -> &'a mut [u8] {
    let (own, rest) = bytes.split_at_mut(packed_bytes(modulus, residues.len()));
    let (blocks, tail) = residues.as_chunks::<BLOCK>();
    let (whole, last) = own.split_at_mut(packed_bytes(modulus, blocks.len() * BLOCK));
    packing::pack(modulus.bits(), blocks, whole);
    if !tail.is_empty() {
        let mut padded = [0; BLOCK];
        padded[..tail.len()].copy_from_slice(tail);
        let mut block = [0; 8 * BLOCK];
        packing::pack(modulus.bits(), &[padded], &mut block);
        last.copy_from_slice(&block[..last.len()]);
    }
    rest
}

/// Unpacks and range-checks `residues` from the start of `bytes`, and returns the bytes that follow.
pub fn unpack<'a>(modulus: Modulus, bytes: &'a [u8], residues: &mut [u64]) -> Result<&'a [u8]> {
    let (expected, found) = (packed_bytes(modulus, residues.len()), bytes.len());
    let (own, rest) = bytes
        .split_at_checked(expected)
        .ok_or(Error::Length { expected, found })?;
    let (blocks, tail) = residues.as_chunks_mut::<BLOCK>();
    let (whole, last) = own.split_at(packed_bytes(modulus, blocks.len() * BLOCK));
    let mut reduced = packing::unpack(modulus, whole, blocks);
    if !tail.is_empty() {
        let (mut block, mut padded) = ([0; 8 * BLOCK], [[0; BLOCK]]);
        block[..last.len()].copy_from_slice(last);
        reduced &= packing::unpack(modulus, &block, &mut padded);
        let (values, padding) = padded[0].split_at(tail.len());
        reduced &= padding.iter().all(|&word| word == 0);
        tail.copy_from_slice(values);
    }
    if reduced {
        Ok(rest)
    } else {
        Err(Error::Residue(modulus.value()))
    }
}
