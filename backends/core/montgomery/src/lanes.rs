//! Eight numbers side by side.

use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
use rug::Integer;
use rug::integer::Order;
use weir_party::cpu;

/// How many numbers every operation works on.
pub const LANES: usize = 8;

/// One digit of each of eight numbers.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [u64; LANES]);

impl Lanes {
    /// All ones in the lanes that hold `value`, else zero.
    #[inline(always)]
    pub fn equal(self, value: u64) -> Self {
        // Hidden from the optimiser, which could turn a mask back into a branch.
        black_box(Self(
            self.0.map(|own| u64::from(own == value).wrapping_neg()),
        ))
    }

    /// Adds `other` to the lanes that `mask` marks, which must be zero.
    #[inline(always)]
    pub fn take(&mut self, mask: Self, other: Self) {
        self.0 = from_fn(|lane| self.0[lane] | (mask.0[lane] & other.0[lane]));
    }

    /// Bits `position..position + width` of numbers held as 64-bit words.
    #[inline(always)]
    pub fn window(words: &[Self], position: usize, width: usize) -> Self {
        let word = |index: usize| words.get(index).copied().unwrap_or_default().0;
        let (low, high) = (word(position / 64), word(position / 64 + 1));
        let (shift, mask) = (position % 64, u64::MAX >> (64 - width));
        Self(from_fn(|lane| {
            (low[lane] >> shift | high[lane] << 1 << (63 - shift)) & mask
        }))
    }
}

/// Splits one to eight numbers into `length` digits of `digit_bits` bits. Spare lanes repeat them.
pub fn to_lanes(values: &[Integer], digit_bits: usize, length: usize) -> Vec<Lanes> {
    let words: Vec<Vec<u64>> = values.iter().map(|x| x.to_digits(Order::Lsf)).collect();
    let numbers = from_fn(|lane| &words[lane % words.len()][..]);
    split(numbers, digit_bits, length)
}

/// The same for eight numbers that are given as words.
pub(crate) fn split(numbers: [&[u64]; LANES], digit_bits: usize, length: usize) -> Vec<Lanes> {
    let mut words = vec![Lanes::default(); (length * digit_bits).div_ceil(64)];
    for (lane, number) in numbers.into_iter().enumerate() {
        for (words, &word) in words.iter_mut().zip(number) {
            words.0[lane] = word;
        }
    }
    cut(&words, digit_bits, length)
}

/// From 64-bit words to `length` digits.
pub(crate) fn cut(words: &[Lanes], digit_bits: usize, length: usize) -> Vec<Lanes> {
    let mut digits = Vec::with_capacity(length);
    cpu::vectorized(
        #[inline(always)]
        || {
            for index in 0..length {
                digits.push(Lanes::window(words, index * digit_bits, digit_bits));
            }
        },
    );
    digits
}

/// From digits to `length` words, which must be enough.
pub(crate) fn join(digits: &[Lanes], digit_bits: usize, length: usize) -> Vec<Lanes> {
    let mut words = vec![Lanes::default(); length + 1];
    for (digit, position) in digits.iter().zip((0..).step_by(digit_bits)) {
        let (word, shift) = (position / 64, position % 64);
        words[word].0 = from_fn(|lane| words[word].0[lane] | digit.0[lane] << shift);
        words[word + 1].0 = digit.0.map(|digit| digit >> 1 >> (63 - shift));
    }
    words.truncate(length);
    words
}
