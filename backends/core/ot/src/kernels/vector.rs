//! The few instructions that the kernels are written in, and their portable form.

use aes::hazmat;

/// A register of 128-bit blocks. Every operation works within each block.
///
/// A value of an implementing type exists only inside [`super::run`], on a processor that has its
/// instructions.
pub(super) trait Vector: Copy {
    const BLOCKS: usize;

    /// The first `BLOCKS` blocks of `bytes`.
    fn read(bytes: &[u8]) -> Self;
    fn write(self, bytes: &mut [u8]);
    /// Transposes the square of blocks in `BLOCKS` registers.
    fn transpose_blocks(registers: &mut [Self]);
    fn splat(block: &u128) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    /// Shifts each 64-bit word.
    fn shift_left(self, bits: u32) -> Self;
    /// Shifts each 64-bit word.
    fn shift_right(self, bits: u32) -> Self;
    /// Alternates the bytes of the low halves, and those of the high halves.
    fn interleave(self, other: Self) -> [Self; 2];
    fn aes_round(self, key: Self) -> Self;
    fn aes_last_round(self, key: Self) -> Self;
    /// The carry-less product's parts of weight 1, x^64 and x^128.
    fn carryless(self, other: Self) -> [Self; 3];

    #[inline(always)]
    fn load(blocks: &[u128]) -> Self {
        Self::read(bytemuck::cast_slice(blocks))
    }

    #[inline(always)]
    fn store(self, blocks: &mut [u128]) {
        self.write(bytemuck::cast_slice_mut(blocks));
    }

    /// The sum of the blocks.
    #[inline(always)]
    fn fold(self) -> u128 {
        let mut blocks = [0; 4];
        self.store(&mut blocks);
        blocks.iter().fold(0, |sum, block| sum ^ block)
    }
}

fn halves(block: u128) -> [u64; 2] {
    [block as u64, (block >> 64) as u64]
}

fn each_half(block: u128, map: impl Fn(u64) -> u64) -> u128 {
    let [low, high] = halves(block).map(map);
    u128::from(low) | u128::from(high) << 64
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

    fn shift_left(self, bits: u32) -> Self {
        each_half(self, |word| word << bits)
    }

    fn shift_right(self, bits: u32) -> Self {
        each_half(self, |word| word >> bits)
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
