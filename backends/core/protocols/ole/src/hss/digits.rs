//! A polynomial modulo m in short digits, each a row of Bob's witness.

use weir_lattice::Integer;
use weir_lattice::proof::{Shape, Spread, Witness};
use zeroize::Zeroizing;

use crate::columns::integer;

/// The widest digit whose masked sums still fit a word.
const MAX_WIDTH: u32 = 30;

/// Base 2^`width`. The top digit is signed, and the others are not.
#[derive(Clone, Copy)]
pub struct Digits {
    bits: u32,
    width: u32,
}

impl Digits {
    /// For integers of magnitude at most 2^(`bits` − 1).
    pub fn new(bits: u32) -> Self {
        let width = bits.div_ceil(bits.div_ceil(MAX_WIDTH));
        Self { bits, width }
    }

    pub fn spreads(self) -> impl Iterator<Item = Spread> {
        let width = move |shift| self.width.min(self.bits - 1 - shift);
        self.shifts()
            .map(move |shift| Spread::within((1 << width(shift)).into()))
    }

    pub fn count(self) -> usize {
        self.shifts().count()
    }

    /// The weights of `scale`·u, when the digits are the rows from `first_row` on.
    pub fn weights(
        self,
        first_row: usize,
        scale: Integer,
    ) -> impl Iterator<Item = (usize, Integer)> {
        (first_row..).zip(self.shifts().map(move |shift| scale.clone() << shift))
    }

    /// What `shape` proves of u, when the digits are the rows from `first_row` on.
    pub fn proven(self, first_row: usize, shape: &Shape) -> f64 {
        let weighted = |(row, shift): (usize, u32)| shape.proven(row) * (1_u128 << shift) as f64;
        (first_row..).zip(self.shifts()).map(weighted).sum()
    }

    /// Splits integers of two words each, in two's complement.
    pub fn split(self, words: &[u64]) -> Witness {
        let row = |shift: u32| {
            let is_top = shift + self.width >= self.bits;
            let mask = if is_top { -1 } else { (1 << self.width) - 1 };
            let digit = |words: &[u64; 2]| (integer(words) as i128 >> shift) as i32 & mask;
            Zeroizing::new(words.as_chunks().0.iter().map(digit).collect())
        };
        self.shifts().map(row).collect()
    }

    /// The inverse of [`Self::split`].
    pub fn join(self, digits: &[Zeroizing<Vec<i32>>], words: &mut [u64]) {
        for (index, words) in words.as_chunks_mut().0.iter_mut().enumerate() {
            let shift_in =
                |high: i128, row: &Zeroizing<Vec<i32>>| high << self.width | i128::from(row[index]);
            let value = digits.iter().rev().fold(0, shift_in);
            *words = [value as u64, (value >> 64) as u64];
        }
    }

    fn shifts(self) -> impl Iterator<Item = u32> {
        (0..self.bits).step_by(self.width as usize)
    }
}
