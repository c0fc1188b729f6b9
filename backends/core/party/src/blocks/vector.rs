//! The few instructions that the kernels are written in, and their portable form.

use aes::hazmat;
use bytemuck::Pod;

/// A register of 128-bit blocks. Every operation works within each block.
///
/// The types with instructions of their own are private. So a value of one exists only inside a
/// [`Kernel`](super::Kernel), on a processor that has those instructions.
pub trait Vector: Copy {
    /// Blocks in a register: 1, 2 or 4.
    const BLOCKS: usize;

    /// The first `BLOCKS` blocks of `bytes`.
    fn read(bytes: &[u8]) -> Self;
    /// Overwrites the first `BLOCKS` blocks of `bytes`.
    fn write(self, bytes: &mut [u8]);
    /// Transposes the square of blocks in `BLOCKS` registers.
    fn transpose_blocks(registers: &mut [Self]);
    /// `block` in every place.
    fn splat(block: &u128) -> Self;
    /// Bit by bit.
    fn xor(self, other: Self) -> Self;
    /// Bit by bit.
    fn and(self, other: Self) -> Self;
    /// Adds each 64-bit word, and wraps.
    fn add(self, other: Self) -> Self;
    /// Subtracts each 64-bit word, and wraps.
    fn sub(self, other: Self) -> Self;
    /// Multiplies the low 32 bits of each 64-bit word, into the whole word.
    fn multiply_halves(self, other: Self) -> Self;
    /// Shifts each 64-bit word, by less than 64.
    fn shift_left(self, bits: u32) -> Self;
    /// Shifts each 64-bit word, by less than 64.
    fn shift_right(self, bits: u32) -> Self;
    /// Alternates the bytes of the low halves, and those of the high halves.
    fn interleave(self, other: Self) -> [Self; 2];
    /// The two low words, and the two high words.
    fn pair_words(self, other: Self) -> [Self; 2];
    /// ShiftRows, SubBytes, MixColumns, and `key` added.
    fn aes_round(self, key: Self) -> Self;
    /// The same without MixColumns.
    fn aes_last_round(self, key: Self) -> Self;
    /// The carry-less product's parts of weight 1, x^64 and x^128.
    fn carryless(self, other: Self) -> [Self; 3];

    /// [`read`](Self::read) on any plain values.
    #[inline(always)]
    fn load<T: Pod>(values: &[T]) -> Self {
        Self::read(bytemuck::cast_slice(values))
    }

    /// [`write`](Self::write) on any plain values.
    #[inline(always)]
    fn store<T: Pod>(self, values: &mut [T]) {
        self.write(bytemuck::cast_slice_mut(values));
    }

    /// The sum of the blocks.
    #[inline(always)]
    fn fold(self) -> u128 {
        let mut blocks = [0_u128; 4];
        self.store(&mut blocks);
        blocks.iter().fold(0, |sum, block| sum ^ block)
    }
}

fn halves(block: u128) -> [u64; 2] {
    [block as u64, (block >> 64) as u64]
}

fn join([low, high]: [u64; 2]) -> u128 {
    u128::from(low) | u128::from(high) << 64
}

fn each_word(left: u128, right: u128, map: impl Fn(u64, u64) -> u64) -> u128 {
    join([0, 1].map(|i| map(halves(left)[i], halves(right)[i])))
}

/// Moves byte `i` to byte `2 * i`.
fn spread_bytes(word: u64) -> u128 {
    let masks = [
        (32, 0xffff_ffff),
        (16, 0xffff_0000_ffff),
        (8, 0x00ff_00ff_00ff_00ff_u128),
    ];
    masks.iter().fold(word.into(), |x, (shift, mask)| {
        (x | x << shift) & (mask | mask << 64)
    })
}

fn carryless_words(left: u64, right: u64) -> u128 {
    (0..64).fold(0, |sum, bit| {
        sum ^ (u128::from(left & (right >> bit & 1).wrapping_neg()) << bit)
    })
}

impl Vector for u128 {
    const BLOCKS: usize = 1;

    fn read(bytes: &[u8]) -> Self {
        bytemuck::pod_read_unaligned(&bytes[..16])
    }

    fn write(self, bytes: &mut [u8]) {
        bytes[..16].copy_from_slice(&self.to_le_bytes());
    }

    fn transpose_blocks(_: &mut [Self]) {}

    fn splat(block: &u128) -> Self {
        *block
    }

    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    fn and(self, other: Self) -> Self {
        self & other
    }

    fn add(self, other: Self) -> Self {
        each_word(self, other, u64::wrapping_add)
    }

    fn sub(self, other: Self) -> Self {
        each_word(self, other, u64::wrapping_sub)
    }

    fn multiply_halves(self, other: Self) -> Self {
        each_word(self, other, |a, b| (a & 0xffff_ffff) * (b & 0xffff_ffff))
    }

    fn pair_words(self, other: Self) -> [Self; 2] {
        [0, 1].map(|i| join([halves(self)[i], halves(other)[i]]))
    }

    fn shift_left(self, bits: u32) -> Self {
        join(halves(self).map(|word| word << bits))
    }

    fn shift_right(self, bits: u32) -> Self {
        join(halves(self).map(|word| word >> bits))
    }

    fn interleave(self, other: Self) -> [Self; 2] {
        [0, 1].map(|i| spread_bytes(halves(self)[i]) | spread_bytes(halves(other)[i]) << 8)
    }

    fn aes_round(self, key: Self) -> Self {
        let mut block = self.to_le_bytes().into();
        hazmat::cipher_round(&mut block, &key.to_le_bytes().into());
        Self::from_le_bytes(block.into())
    }

    fn aes_last_round(self, key: Self) -> Self {
        let mut block = self.aes_round(0).to_le_bytes().into();
        hazmat::inv_mix_columns(&mut block);
        Self::from_le_bytes(block.into()) ^ key
    }

    fn carryless(self, other: Self) -> [Self; 3] {
        let ([a, b], [c, d]) = (halves(self), halves(other));
        let (low, high) = (carryless_words(a, c), carryless_words(b, d));
        [low, carryless_words(a ^ b, c ^ d) ^ low ^ high, high]
    }
}
