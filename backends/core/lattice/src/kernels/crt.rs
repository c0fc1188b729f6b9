//! From residues to the integer x = Σ yⱼ·Q/qⱼ − v·Q, where yⱼ = \[xⱼ·(Q/qⱼ)⁻¹\] and
//! v = ⌊Σ yⱼ/qⱼ + u⌋. The sum is taken in fixed point, so every level gives the same v.

use std::ops::Range;

use super::terms::{Row, Target, Terms, blocks, position, unrolled};
use super::{Factor, Lanes, Weight, level, load_ahead};
use crate::Modulus;

pub(crate) const MAX_LIMBS: usize = 48;
pub(crate) const DIGIT_BITS: u32 = 52;
/// So that [`MAX_LIMBS`] fractions of this many bits sum to one digit.
pub(crate) const MAX_SPARE: u32 = 46;
/// The offset u, over 2^64, that centres x.
pub(crate) const HALF: u64 = 1 << 63;

/// The moduli that residues come in.
#[derive(Clone)]
pub(crate) struct Basis {
    /// Each qⱼ, with (Q/qⱼ)⁻¹.
    pub(crate) inverses: Vec<(Modulus, Factor)>,
    /// Row k holds digit k of each 1/qⱼ, rounded up to 52 bits a row and `spare` more.
    pub(crate) reciprocals: Vec<Vec<Weight>>,
    /// The leading zeros that all 1/qⱼ have, at most [`MAX_SPARE`].
    pub(crate) spare: u32,
}

/// Integers in residues.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) limbs: &'a [u64],
    /// Whether the limbs hold each yⱼ, and not xⱼ.
    pub(crate) scaled: bool,
    /// The u of each integer, over 2^64.
    pub(crate) dither: Option<&'a [u64]>,
    /// The same for all, if there is no dither.
    pub(crate) offset: u64,
}

impl<'a> Input<'a> {
    /// Centred, unless there is a dither.
    pub(crate) fn new(limbs: &'a [u64], scaled: bool, dither: Option<&'a [u64]>) -> Self {
        Self {
            limbs,
            scaled,
            dither,
            offset: HALF,
        }
    }
}

impl Basis {
    /// (Q/qⱼ)⁻¹.
    pub(crate) fn inverse(&self, j: usize) -> u64 {
        self.inverses[j].1.value.word
    }

    /// Calls `step` on each block, with the yⱼ in the first rows of its terms.
    ///
    /// V = ⌊2^`bits`·Σ yⱼ/qⱼ + u⌋ is in the next row if `bits` is None, where it is v. Otherwise it
    /// is in the small words, and `bits` is at most [`Self::spare`].
    fn each_block(
        &self,
        input: Input,
        targets: &[Target],
        bits: Option<u32>,
        mut step: impl FnMut(&mut Terms, Range<usize>),
    ) {
        let count = input.limbs.len() / self.inverses.len();
        let sources = self.inverses.iter().map(|&(modulus, _)| modulus);
        let moduli = sources.chain(targets.iter().map(|target| target.reducer.modulus));
        let widest = moduli.map(Modulus::bits).max().unwrap_or(0);
        let mut terms = Terms::new(level(count, widest), self.inverses.len() + 1);
        for block in blocks(count) {
            self.decompose(input, block.clone(), bits, &mut terms);
            step(&mut terms, block);
        }
    }

    fn decompose(&self, input: Input, block: Range<usize>, bits: Option<u32>, terms: &mut Terms) {
        let (sources, point) = (self.inverses.len(), self.spare - bits.unwrap_or(0));
        let limbs = input.limbs.chunks_exact(input.limbs.len() / sources);
        let factors = self
            .inverses
            .iter()
            .map(|(_, inverse)| (!input.scaled).then_some(inverse));
        terms.load(limbs.map(|limb| &limb[block.clone()]).zip(factors));
        with_lanes!(terms.level, L => {
            let (rows, small) = terms.parts();
            unrolled!(sources => for at in (0..block.len() / L::COUNT).map(position::<L>) {
                let (mut digit, mut sum) = (L::splat(0), L::splat(0).widen());
                for digits in &self.reciprocals {
                    let (rows, digits) = (&rows[..sources], &digits[..sources]);
                    (digit, sum) = L::carry(add_row::<L>(sum, rows, at, digits));
                }
                let offset = match input.dither {
                    Some(words) => load_ahead(words, block.start + at),
                    None => L::splat(input.offset),
                };
                let carry = digit.add(offset.shl(point).shr(12)).shr(DIGIT_BITS);
                let top = L::halves(sum).0.add(offset.shr(1).shr(63 - point));
                let whole = top.add(carry).shr(point);
                match bits {
                    Some(_) => whole.store(&mut small[at..]),
                    None => L::store_operand(whole.operand(), &mut rows[sources][at..]),
                }
            })
        });
    }

    /// Writes x modulo each target.
    pub(crate) fn convert(&self, input: Input, targets: &[Target], output: &mut [u64]) {
        self.each_block(input, targets, None, |terms, block| {
            terms.combine(targets, output, block, false);
        });
    }

    /// Writes the low `bits` bits of V. Sets each limb of `output` to V plus its target's sum of the yⱼ,
    /// plus its old value if that is to be `kept`.
    pub(crate) fn round(
        &self,
        input: Input,
        (bits, low): (u32, &mut [u64]),
        targets: &[Target],
        (output, kept): (&mut [u64], bool),
    ) {
        self.each_block(input, targets, Some(bits), |terms, block| {
            for (low, whole) in low[block.clone()].iter_mut().zip(terms.small.iter()) {
                *low = whole & ((1 << bits) - 1);
            }
            terms.combine(targets, output, block, kept);
        });
    }

    /// Writes v.
    pub(crate) fn overflow(&self, input: Input, output: &mut [u64]) {
        self.each_block(input, &[], Some(0), |terms, block| {
            output[block.clone()].copy_from_slice(&terms.small[..block.len()]);
        });
    }

    /// Writes the low words of x. Row k of `weights` holds digit k of each term's weight.
    pub(crate) fn join(&self, input: Input, weights: &[Vec<Weight>], words: &mut [u64]) {
        let width = words.len() * self.inverses.len() / input.limbs.len().max(1);
        self.each_block(input, &[], None, |terms, block| {
            with_lanes!(terms.level, L => for at in (0..block.len() / L::COUNT).map(position::<L>) {
                let (rows, words) = (&*terms.parts().0, &mut words[(block.start + at) * width..]);
                let (mut sum, mut word) = (L::splat(0).widen(), L::splat(0));
                for (digits, start) in weights.iter().zip((0..).step_by(DIGIT_BITS as usize)) {
                    let (digit, rest) = L::carry(add_row::<L>(sum, rows, at, digits));
                    let (index, shift) = (start as usize / 64, start % 64);
                    (sum, word) = (rest, word.or(Lanes::shl(digit, shift)));
                    if shift + DIGIT_BITS >= 64 {
                        word.scatter(words, width, index);
                        word = Lanes::shr(digit, 64 - shift);
                    }
                }
            });
        });
    }
}

#[inline(always)]
fn add_row<L: Lanes>(mut sum: L::Wide, rows: &[Row], at: usize, digits: &[Weight]) -> L::Wide {
    for (row, &digit) in rows.iter().zip(digits) {
        sum = L::add_product(L::load_operand(&row[at..]), L::weight(digit), sum);
    }
    sum
}
