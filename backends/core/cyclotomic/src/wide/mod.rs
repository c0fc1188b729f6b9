//! Vectors of integers modulo a power of two, stored a digit at a time so that they vectorise.
//!
//! No branch or index depends on a value, unless a method says that its input is public.

mod arithmetic;
mod encoding;
mod selection;

use rug::Integer;
use weir_lattice::digits::DIGIT_BITS;
use weir_party::{Prg, cpu};
use zeroize::Zeroize;

use crate::Planes;

/// Integers modulo 2^bits. Read as two's complement, they are centred on zero.
#[derive(Clone, PartialEq, Eq)]
pub struct Wide {
    digits: Planes,
    bits: u32,
}

/// The width of each digit of an integer of `bits` bits.
fn widths(bits: u32) -> impl Iterator<Item = u32> {
    let starts = (0..bits).step_by(DIGIT_BITS as usize);
    starts.map(move |start| DIGIT_BITS.min(bits - start))
}

fn masks(bits: u32) -> impl Iterator<Item = u64> {
    widths(bits).map(|width| (1 << width) - 1)
}

/// Sets each word of `own` to `update` of it and its counterpart in `other`.
#[inline(always)]
fn update(own: &mut [u64], other: &[u64], update: impl Fn(u64, u64) -> u64) {
    cpu::vectorized(
        #[inline(always)]
        || {
            for (own, &other) in own.iter_mut().zip(other) {
                *own = update(*own, other);
            }
        },
    );
}

impl Wide {
    /// `len` zeros.
    pub fn zero(len: usize, bits: u32) -> Self {
        let mut wide = Self::unwritten(len, bits);
        wide.digits.iter_mut().for_each(|plane| plane.fill(0));
        wide
    }

    fn unwritten(len: usize, bits: u32) -> Self {
        let digits = Planes::unwritten(widths(bits).count(), len);
        Self { digits, bits }
    }

    /// `len` uniform integers.
    pub fn random(prg: &mut Prg, len: usize, bits: u32) -> Self {
        let mut wide = Self::unwritten(len, bits);
        let mut words = [0; 2048];
        for (plane, mask) in wide.digits.iter_mut().zip(masks(bits)) {
            for chunk in plane.chunks_mut(words.len()) {
                prg.fill(&mut words[..chunk.len()]);
                update(chunk, &words, |_, word| word & mask);
            }
        }
        wide
    }

    /// The small integers that `sample` writes, in at most one digit.
    pub fn small(len: usize, bits: u32, sample: impl FnOnce(&mut [i64])) -> Self {
        debug_assert!(bits <= DIGIT_BITS);
        let mut wide = Self::zero(len, bits);
        let plane = wide.digits.plane_mut(0);
        sample(bytemuck::cast_slice_mut(plane));
        plane.iter_mut().for_each(|word| *word &= (1 << bits) - 1);
        wide
    }

    /// Public integers of either sign.
    pub fn from_integers(values: &[Integer], bits: u32) -> Self {
        let width = bits.div_ceil(64) as usize;
        let mut words = vec![0; values.len() * width];
        for (value, words) in values.iter().zip(words.chunks_exact_mut(width)) {
            let residue = Integer::from(value.keep_bits_ref(bits));
            residue.write_digits(words, rug::integer::Order::Lsf);
        }
        Self::from_words(&words, bits)
    }

    /// The public integer at `index`.
    pub(crate) fn integer(&self, index: usize) -> Integer {
        let join = |high: Integer, digit: &[u64]| (high << DIGIT_BITS) + digit[index];
        self.digits().into_iter().rfold(Integer::new(), join)
    }

    /// How many integers there are.
    #[allow(clippy::len_without_is_empty, reason = "lengths are parameters")]
    pub fn len(&self) -> usize {
        self.digits.len()
    }

    /// The width of each.
    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// Whether all are zero, which the caller makes public.
    pub fn is_zero(&self) -> bool {
        self.digits.iter().flatten().fold(0, |any, word| any | word) == 0
    }

    /// The low `bits` bits, with zeros above the present width.
    #[must_use]
    pub fn resized(&self, bits: u32) -> Self {
        self.window(0, bits)
    }

    /// The quotients by 2^`shift`, rounded down.
    #[must_use]
    pub fn shifted_down(&self, shift: u32) -> Self {
        self.window(shift as i32, self.bits - shift)
    }

    /// The products with 2^`shift`, that much wider.
    #[must_use]
    pub fn shifted_up(&self, shift: u32) -> Self {
        self.window(-(shift as i32), self.bits + shift)
    }

    /// The centred integers modulo 2^`bits`.
    #[must_use]
    pub fn sign_extended(&self, bits: u32) -> Self {
        let (mut wide, signs) = (self.resized(bits), self.signs());
        let filled = masks(self.bits).chain(std::iter::repeat(0));
        for ((plane, mask), filled) in wide.digits.iter_mut().zip(masks(bits)).zip(filled) {
            update(plane, signs.digit(0), |word, sign| {
                word | sign.wrapping_neg() & mask & !filled
            });
        }
        wide
    }

    /// The nearest integers to the quotients by 2^`shift`, where those lie within one digit.
    pub(crate) fn rounded_quotients(&self, shift: u32) -> Self {
        let mut halves = self.shifted_down(shift - 1);
        let words = halves.digits.plane_mut(0).iter_mut();
        words.for_each(|word| *word = (*word + 1) >> 1);
        halves
    }

    /// The top bits.
    pub(crate) fn signs(&self) -> Self {
        self.shifted_down(self.bits - 1)
    }

    /// Replaces the low bits of each integer by those of `low`.
    #[must_use]
    pub fn with_low_bits(mut self, low: &Self) -> Self {
        debug_assert!(low.bits <= self.bits && low.len() == self.len());
        let planes = self.digits.iter_mut().zip(low.digits.iter());
        for ((own, low), mask) in planes.zip(masks(low.bits)) {
            update(own, low, |own, low| own & !mask | low);
        }
        self
    }

    /// Bits `start..start + bits` of each integer, with zeros on both sides of it.
    fn window(&self, start: i32, bits: u32) -> Self {
        let mut wide = Self::unwritten(self.len(), bits);
        let source = |index: i32| self.digits.iter().nth(index.try_into().ok()?);
        let first = start.div_euclid(DIGIT_BITS as i32);
        let down = start.rem_euclid(DIGIT_BITS as i32) as u32;
        let up = DIGIT_BITS - down;
        for ((plane, mask), index) in wide.digits.iter_mut().zip(masks(bits)).zip(first..) {
            match (source(index), source(index + 1).filter(|_| down > 0)) {
                (None, None) => plane.fill(0),
                (Some(low), None) => update(plane, low, |_, low| low >> down & mask),
                (None, Some(high)) => update(plane, high, |_, high| high << up & mask),
                (Some(low), Some(high)) => cpu::vectorized(
                    #[inline(always)]
                    || {
                        for ((word, low), high) in plane.iter_mut().zip(low).zip(high) {
                            *word = (low >> down | high << up) & mask;
                        }
                    },
                ),
            }
        }
        wide
    }

    pub(crate) fn digit(&self, index: usize) -> &[u64] {
        self.digits.plane(index)
    }

    /// Every digit with its padding, at which engines run on vectors.
    pub(crate) fn padded_digits(&self) -> impl Iterator<Item = &[u64]> {
        (0..self.digits.count()).map(|index| self.digits.padded(index..index + 1))
    }

    /// Every digit, the least significant first.
    pub(crate) fn digits(&self) -> Vec<&[u64]> {
        self.digits.iter().collect()
    }
}

impl Zeroize for Wide {
    fn zeroize(&mut self) {
        self.digits.zeroize();
    }
}
