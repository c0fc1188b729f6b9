//! Integers modulo 2^(64·N), in constant time.

use std::iter::Sum;
use std::ops::{Add, AddAssign, BitAnd, Mul, Neg, Shl, Shr, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

/// `N` words, least significant first. All arithmetic wraps, so it is also right modulo every
/// smaller power of two. Shift counts are public.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Wide<const N: usize>(pub [u64; N]);

impl<const N: usize> Wide<N> {
    /// 0.
    pub const ZERO: Self = Self([0; N]);

    /// 2^`bits` − 1.
    pub fn ones(bits: usize) -> Self {
        let word = |index: usize| (1_u128 << bits.saturating_sub(64 * index).min(64)) - 1;
        Self(std::array::from_fn(|index| word(index) as u64))
    }

    /// The first `N` of `words`, extended with zeros.
    #[inline(always)]
    pub fn from_words(words: &[u64]) -> Self {
        Self(std::array::from_fn(|index| {
            words.get(index).copied().unwrap_or(0)
        }))
    }

    /// Drops high words, or adds zero ones.
    #[inline(always)]
    pub fn resize<const M: usize>(self) -> Wide<M> {
        Wide::from_words(&self.0)
    }

    /// The first 8·`N` of the little-endian `bytes`, extended with zeros.
    #[inline(always)]
    pub fn from_bytes(bytes: &[u8]) -> Self {
        if let Some(whole) = bytes.get(..8 * N) {
            return bytemuck::pod_read_unaligned(whole);
        }
        let mut value = Self::ZERO;
        bytemuck::bytes_of_mut(&mut value)[..bytes.len()].copy_from_slice(bytes);
        value
    }

    /// Appends the low `length` bytes.
    #[inline(always)]
    pub fn append_bytes(self, length: usize, out: &mut Vec<u8>) {
        let end = out.len() + length;
        out.extend_from_slice(bytemuck::bytes_of(&self));
        out.truncate(end);
    }

    /// Appends the low `length` bytes of each of `values`.
    #[inline]
    pub fn append_all(values: &[Self], length: usize, out: &mut Vec<u8>) {
        if length == 8 * N {
            return out.extend_from_slice(bytemuck::cast_slice(values));
        }
        // Whole values overwrite the excess of the one before.
        let start = out.len();
        out.resize(start + values.len() * length + 8 * N, 0);
        let bytes = &mut out[start..];
        for (index, value) in values.iter().enumerate() {
            bytes[index * length..][..8 * N].copy_from_slice(bytemuck::bytes_of(value));
        }
        out.truncate(start + values.len() * length);
    }

    /// The sum, and its carry.
    #[inline(always)]
    pub fn overflowing_add(mut self, other: Self) -> (Self, bool) {
        let mut carry = false;
        for (word, other) in self.0.iter_mut().zip(other.0) {
            (*word, carry) = word.carrying_add(other, carry);
        }
        (self, carry)
    }

    /// The difference, and its borrow.
    #[inline(always)]
    pub fn overflowing_sub(mut self, other: Self) -> (Self, bool) {
        let mut borrow = false;
        for (word, other) in self.0.iter_mut().zip(other.0) {
            (*word, borrow) = word.borrowing_sub(other, borrow);
        }
        (self, borrow)
    }

    /// The low and high halves of the whole product.
    #[inline(always)]
    pub fn widening_mul(self, other: Self) -> (Self, Self) {
        let mut halves = [[0; N]; 2];
        let product = halves.as_flattened_mut();
        for (shift, factor) in other.0.into_iter().enumerate() {
            let mut carry = 0;
            for (sum, word) in product[shift..].iter_mut().zip(self.0) {
                (*sum, carry) = word.carrying_mul_add(factor, *sum, carry);
            }
            product[shift + N] = carry;
        }
        (Self(halves[0]), Self(halves[1]))
    }

    /// The value if `bit` is 1, and zero if it is 0.
    #[inline(always)]
    pub fn times_bit(self, bit: u64) -> Self {
        self & Self([bit.wrapping_neg(); N])
    }
}

impl<const N: usize> Default for Wide<N> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const N: usize> From<u64> for Wide<N> {
    #[inline(always)]
    fn from(word: u64) -> Self {
        Self::from_words(&[word])
    }
}

impl<const N: usize> From<Wide<N>> for u128 {
    /// The low 128 bits.
    #[inline(always)]
    fn from(value: Wide<N>) -> Self {
        let Wide([low, high]) = value.resize();
        join(low, high)
    }
}

impl<const N: usize> Add for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.overflowing_add(other).0
    }
}

impl<const N: usize> Sub for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.overflowing_sub(other).0
    }
}

impl<const N: usize> Neg for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<const N: usize> Mul for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let mut product = [0; N];
        for (shift, factor) in other.0.into_iter().enumerate() {
            let mut carry = 0;
            for (sum, word) in product[shift..].iter_mut().zip(self.0) {
                (*sum, carry) = word.carrying_mul_add(factor, *sum, carry);
            }
        }
        Self(product)
    }
}

impl<const N: usize> Mul<u64> for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: u64) -> Self {
        self * Self::from(factor)
    }
}

impl<const N: usize> BitAnd for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const N: usize> Shl<usize> for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        let below = |index: usize, by| index.checked_sub(by).map_or(0, |index| self.0[index]);
        let word =
            |index| join(below(index, bits / 64 + 1), below(index, bits / 64)) << (bits % 64);
        Self(std::array::from_fn(|index| (word(index) >> 64) as u64))
    }
}

impl<const N: usize> Shr<usize> for Wide<N> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        let above = |index: usize| self.0.get(index + bits / 64).copied().unwrap_or(0);
        Self(std::array::from_fn(|index| {
            (join(above(index), above(index + 1)) >> (bits % 64)) as u64
        }))
    }
}

#[inline(always)]
fn join(low: u64, high: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

impl<const N: usize> AddAssign for Wide<N> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const N: usize> SubAssign for Wide<N> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl<const N: usize> Sum for Wide<N> {
    #[inline(always)]
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Self::add)
    }
}
