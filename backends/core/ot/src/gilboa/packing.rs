//! Bit packing of 128 numbers at a time. Each of the 128 lanes is a bit stream of its own, so
//! packing is plain vector shifts, and a message wastes under 64 bits a lane.

use std::ops::Range;

use crate::ROW;

/// One word of each lane.
pub(super) type Words = [u64; ROW];

/// [`Words`] as they lie in a message.
pub(super) type WordBytes = [[u8; 8]; ROW];

/// The length of a message that holds `bits` in each lane.
pub(super) fn packed_bytes(bits: usize) -> usize {
    bits.div_ceil(64) * size_of::<Words>()
}

/// Writes the low bits of `values` to this `place` of each lane. Calls go in rising order.
#[inline(always)]
pub(super) fn pack(message: &mut [Words], place: Range<usize>, values: &Words) {
    let (at, width) = (place.start, place.len());
    let (shift, mask) = (at % 64, u64::MAX >> (64 - width));
    let kept = !(u64::MAX << shift);
    for (word, value) in message[at / 64].iter_mut().zip(values) {
        *word = *word & kept | (value & mask) << shift;
    }
    if shift + width > 64 {
        for (word, value) in message[at / 64 + 1].iter_mut().zip(values) {
            *word = (value & mask) >> (64 - shift);
        }
    }
}

/// Reads what [`pack`] wrote. Higher bits are arbitrary.
#[inline(always)]
pub(super) fn unpack(message: &[WordBytes], place: Range<usize>) -> impl Iterator<Item = u64> {
    let shift = place.start % 64;
    let (low, high) = (&message[place.start / 64], &message[(place.end - 1) / 64]);
    let value = move |(low, high): (&[u8; 8], &[u8; 8])| {
        u64::from_le_bytes(*low) >> shift | u64::from_le_bytes(*high) << 1 << (63 - shift)
    };
    low.iter().zip(high).map(value)
}
