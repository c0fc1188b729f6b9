//! Bit packing of 128 numbers at a time. Each of the 128 lanes is a bit stream of its own, so
//! packing is plain vector shifts, and a message wastes under 64 bits a lane.

use crate::ROW;

/// One word of each lane.
pub(crate) type Words = [u64; ROW];

/// [`Words`] as they lie in a message.
pub(crate) type WordBytes = [[u8; 8]; ROW];

/// The length of a message that holds `bits` in each lane.
pub(crate) fn packed_bytes(bits: usize) -> usize {
    bits.div_ceil(64) * size_of::<Words>()
}

/// Writes the low `width` bits of `values` at bit `at` of each lane. Calls go in rising order.
#[inline(always)]
pub(crate) fn pack(message: &mut [Words], at: usize, width: usize, values: &Words) {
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

/// Reads what [`pack`] wrote. Bits above `width` are arbitrary.
#[inline(always)]
pub(crate) fn unpack(message: &[WordBytes], at: usize, width: usize) -> Words {
    let (shift, mut values) = (at % 64, [0; ROW]);
    let (low, high) = (&message[at / 64], &message[(at + width - 1) / 64]);
    for ((value, low), high) in values.iter_mut().zip(low).zip(high) {
        *value = u64::from_le_bytes(*low) >> shift | u64::from_le_bytes(*high) << 1 << (63 - shift);
    }
    values
}
