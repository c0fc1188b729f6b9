//! Sums and products of [`Wide`] integers, modulo the power of two of the result.

use weir_lattice::digits::{self, DIGIT_BITS, Factor, Sum};
use weir_party::cpu;

use super::{Wide, masks, widths};

/// The digits of some integers, the least significant first.
type Digits<'a> = Vec<&'a [u64]>;

fn factor(digit: &[u64]) -> Option<Factor<'_>> {
    Some(match digit {
        &[scalar] => Factor::Scalar(scalar),
        vector => Factor::Vector(vector),
    })
}

/// Two factors. A digit of the second is left out if it is public and zero.
type Pair<'a> = (Digits<'a>, Vec<Option<Factor<'a>>>);

impl Wide {
    /// Adds `other`, read as unsigned.
    pub fn add(&mut self, other: &Self) {
        self.add_with_sign(other, 0);
    }

    /// Subtracts `other`, read as unsigned.
    pub fn subtract(&mut self, other: &Self) {
        self.add_with_sign(other, 1);
    }

    /// The additive inverses.
    #[must_use]
    pub fn negated(&self) -> Self {
        let mut negated = Self::zero(self.len(), self.bits);
        negated.subtract(self);
        negated
    }

    /// `flip` is 0 to add, or 1 to subtract: that adds the complement, and one.
    fn add_with_sign(&mut self, other: &Self, flip: u64) {
        const RUN: usize = 1024;
        debug_assert_eq!(self.len(), other.len());
        let (len, complement) = (self.len(), flip * ((1 << DIGIT_BITS) - 1));
        for start in (0..len).step_by(RUN) {
            let mut carries = [flip; RUN];
            let terms = other.digits.iter().map(|digit| &digit[start..]);
            let terms = terms.chain(std::iter::repeat(&[0; RUN][..]));
            for ((plane, term), mask) in self.digits.iter_mut().zip(terms).zip(masks(self.bits)) {
                cpu::vectorized(
                    #[inline(always)]
                    || {
                        let words = plane[start..].iter_mut().zip(term);
                        for ((word, &term), carry) in words.zip(&mut carries) {
                            let sum = *word + (term ^ complement) + *carry;
                            (*word, *carry) = (sum & mask, sum >> DIGIT_BITS);
                        }
                    },
                );
            }
        }
    }

    /// Adds the running sums of signed steps. `steps` gives those of each digit.
    pub(crate) fn add_running_sums(&mut self, mut steps: impl FnMut(usize) -> Vec<i64>) {
        let mut carries = vec![0i64; self.len()];
        for (index, (plane, mask)) in self.digits.iter_mut().zip(masks(self.bits)).enumerate() {
            let mut running = 0;
            for ((word, step), carry) in plane.iter_mut().zip(steps(index)).zip(&mut carries) {
                running += i128::from(step);
                let sum = running + i128::from(*word as i64 + *carry);
                (*word, *carry) = (sum as u64 & mask, (sum >> DIGIT_BITS) as i64);
            }
        }
    }

    /// The sum of all the integers.
    #[must_use]
    pub fn total(&self) -> Self {
        self.carried(1, |plane| {
            vec![plane.iter().map(|&word| u128::from(word)).sum()]
        })
    }

    /// 64 sums. Sum j holds each integer whose public entry in `members` has bit j set.
    #[must_use]
    pub fn subset_sums(&self, members: &[u64]) -> Self {
        debug_assert_eq!(self.len(), members.len());
        self.carried(64, |plane| {
            // Sorting by each byte takes 8 additions for a word, not 64.
            let mut buckets = [[0u128; 256]; 8];
            for (&word, member) in plane.iter().zip(members) {
                for (buckets, byte) in buckets.iter_mut().zip(member.to_le_bytes()) {
                    buckets[usize::from(byte)] += u128::from(word);
                }
            }
            let sum = |j: usize| {
                let bytes = (0..256).filter(|byte| byte >> (j % 8) & 1 == 1);
                bytes.map(|byte| buckets[j / 8][byte]).sum()
            };
            (0..64).map(sum).collect()
        })
    }

    /// `len` integers, each digit of which is what `sums` makes of that digit of these.
    fn carried(&self, len: usize, sums: impl Fn(&[u64]) -> Vec<u128>) -> Self {
        let (mut wide, mut carries) = (Self::zero(len, self.bits), vec![0; len]);
        let planes = wide.digits.iter_mut().zip(self.digits.iter());
        for ((digits, plane), mask) in planes.zip(masks(self.bits)) {
            for ((digit, sum), carry) in digits.iter_mut().zip(sums(plane)).zip(&mut carries) {
                let sum = sum + *carry;
                (*digit, *carry) = (sum as u64 & mask, sum >> DIGIT_BITS);
            }
        }
        wide
    }

    /// The sum of the pairs' products, integer by integer. All are read as unsigned, and a right
    /// factor of length one is a scalar.
    pub fn sum_of_products(pairs: &[(&Self, &Self)], bits: u32) -> Self {
        let len = pairs.first().map_or(0, |(left, _)| left.len());
        let products = pairs
            .iter()
            .map(|(left, right)| (left.digits(), right.digits.iter().map(factor).collect()));
        Self::schoolbook(&[products.collect()], len, bits)
    }

    /// The public matrix `self`, given row by row, times the vector of `inputs`, each of which is
    /// many integers side by side. The rows' results follow one another.
    pub(crate) fn transform(&self, inputs: &[Digits], bits: u32) -> Self {
        let digit = |word: u64| (word != 0).then_some(Factor::Scalar(word));
        let entry = |at: usize| self.digits.iter().map(move |d| digit(d[at]));
        let row = |first: usize| {
            let entries = (first..).map(|at| entry(at).collect());
            inputs.iter().cloned().zip(entries).collect()
        };
        let rows: Vec<_> = (0..self.len()).step_by(inputs.len()).map(row).collect();
        Self::schoolbook(&rows, inputs[0][0].len(), bits)
    }

    /// The integers in runs of `len`, as inputs of [`Self::transform`].
    pub(crate) fn runs(&self, len: usize) -> Vec<Digits<'_>> {
        let run = |start| self.digits.iter().map(move |d| &d[start..start + len]);
        let starts = (0..self.len()).step_by(len);
        starts.map(|start| run(start).collect()).collect()
    }

    /// A run of `len` integers for each row, which is a sum of products.
    fn schoolbook(rows: &[Vec<Pair>], len: usize, bits: u32) -> Self {
        let mut wide = Self::unwritten(rows.len() * len, bits);
        let mut planes: Vec<_> = wide.digits.iter_mut().map(|d| d.chunks_mut(len)).collect();
        let mut sums = Vec::new();
        for products in rows {
            let outputs = planes.iter_mut().filter_map(Iterator::next);
            for (column, (words, bits)) in outputs.zip(widths(bits)).enumerate() {
                let terms = products.iter().flat_map(|(left, right)| {
                    let pair = move |i: usize| Some((*left.get(i)?, (*right.get(column - i)?)?));
                    (0..=column).filter_map(pair)
                });
                sums.push(Sum {
                    terms: terms.collect(),
                    bits,
                    lowest: column == 0,
                    words,
                });
            }
        }
        digits::evaluate(&mut sums);
        wide
    }
}
