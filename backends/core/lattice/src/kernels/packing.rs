//! The blocks of [`crate::wire`]. The compiler turns each row of eight words into vectors.

use weir_party::cpu;

use super::prefetch_ahead;
use crate::Modulus;

pub(crate) const BLOCK: usize = 512;

type Row = [u64; 8];

#[inline(always)]
fn zip(mut a: Row, b: Row, operation: impl Fn(u64, u64) -> u64) -> Row {
    for (a, b) in a.iter_mut().zip(b) {
        *a = operation(*a, b);
    }
    a
}

pub(crate) fn pack(bits: u32, blocks: &[[u64; BLOCK]], bytes: &mut [u8]) {
    let (lines, _) = bytes.as_chunks_mut::<64>();
    with_lanes!(cpu::level(), L => {
        let (mut pending, mut filled, mut next) = ([0; 8], 0, 0);
        for &row in blocks.as_flattened().as_chunks::<8>().0 {
            pending = zip(pending, row, |old, new| old | new << filled);
            filled += bits;
            if filled >= 64 {
                prefetch_ahead(&lines[next]);
                lines[next] = bytemuck::cast(zip(pending, row, |word, _| word.to_le()));
                (filled, next) = (filled - 64, next + 1);
                pending = zip(pending, row, |_, new| new >> (bits - filled));
            }
        }
    });
}

/// Tells whether every residue is below the modulus.
pub(crate) fn unpack(modulus: Modulus, bytes: &[u8], blocks: &mut [[u64; BLOCK]]) -> bool {
    let (lines, _) = bytes.as_chunks::<64>();
    let (bits, bound) = (modulus.bits() as usize, modulus.value());
    with_lanes!(cpu::level(), L => {
        let mut signs = [u64::MAX; 8];
        for (index, row) in blocks.as_flattened_mut().as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let (start, end) = (index * bits, (index + 1) * bits - 1);
            let (first, last) = (bytemuck::cast(lines[start / 64]), bytemuck::cast(lines[end / 64]));
            prefetch_ahead(&lines[end / 64]);
            // Where one line holds the whole residue, `last` repeats it or is masked away.
            *row = zip(first, last, |first, last| {
                let (first, last, shift) = (u64::from_le(first), u64::from_le(last), start % 64);
                (first >> shift | last << ((64 - shift) % 64)) & ((1 << bits) - 1)
            });
            signs = zip(signs, *row, |signs, residue| signs & residue.wrapping_sub(bound));
        }
        signs.iter().all(|signs| signs >> 63 == 1)
    })
}
