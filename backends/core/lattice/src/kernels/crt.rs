//! From residues to the integer x = Σ yⱼ·Q/qⱼ − v·Q, where yⱼ = \[xⱼ·(Q/qⱼ)⁻¹\] and
//! v = ⌊Σ yⱼ/qⱼ + u⌋. The sum is taken in fixed point, so every level gives the same v.

use std::ops::Range;

use super::terms::{Row, Target, Terms, blocks, position, unrolled};
use super::{Factor, Lanes, Weight, level, load_ahead, prefetch_ahead};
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

/// What becomes of V = ⌊2^k·Σ yⱼ/qⱼ + u⌋, which is v for k = 0.
enum Whole<'a> {
    /// v is the term after the yⱼ.
    Term,
    /// v is written out.
    Written(&'a mut [u64]),
    /// For this k, at most [`Basis::spare`], V joins each sum and its low k bits are written out.
    Scaled(u32, &'a mut [u64]),
}

impl Basis {
    /// Calls `step` on each block, with the yⱼ in the first rows of its terms and `whole` placed.
    fn each_block(
        &self,
        input: Input,
        targets: &[Target],
        mut whole: Whole,
        mut step: impl FnMut(&mut Terms, Range<usize>),
    ) {
        let count = input.limbs.len() / self.inverses.len();
        let sources = self.inverses.iter().map(|&(modulus, _)| modulus);
        let moduli = sources.chain(targets.iter().map(|target| target.reducer.modulus));
        let widest = moduli.map(Modulus::bits).max().unwrap_or(0);
        let mut terms = Terms::new(level(count, widest), count, self.inverses.len() + 1);
        for block in blocks(count) {
            self.decompose(input, block.clone(), &mut whole, &mut terms);
            step(&mut terms, block);
        }
    }

    fn decompose(&self, input: Input, block: Range<usize>, whole: &mut Whole, terms: &mut Terms) {
        let sources = self.inverses.len();
        let (point, mask, mut output) = match whole {
            Whole::Term => (self.spare, 0, None),
            Whole::Written(output) => (self.spare, u64::MAX, Some(&mut **output)),
            Whole::Scaled(bits, low) => (self.spare - *bits, (1 << *bits) - 1, Some(&mut **low)),
        };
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
                let row = match &mut output {
                    Some(output) => {
                        let room = &mut output[block.start + at..][..L::COUNT];
                        prefetch_ahead(room);
                        whole.and(L::splat(mask)).store(room);
                        &mut *small
                    }
                    None => &mut rows[sources],
                };
                L::store_operand(whole.operand(), &mut row[at..]);
            })
        });
    }

    /// Writes x modulo each target.
    pub(crate) fn convert(&self, input: Input, targets: &[Target], output: &mut [u64]) {
        self.each_block(input, targets, Whole::Term, |terms, block| {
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
        self.each_block(input, targets, Whole::Scaled(bits, low), |terms, block| {
            terms.combine(targets, output, block, kept);
        });
    }

    /// Writes v.
    pub(crate) fn overflow(&self, input: Input, output: &mut [u64]) {
        self.each_block(input, &[], Whole::Written(output), |_, _| ());
    }

    /// Writes the low words of x. Row k of `weights` holds digit k of each term's weight.
    pub(crate) fn join(&self, input: Input, weights: &[Vec<Weight>], words: &mut [u64]) {
        let width = words.len() * self.inverses.len() / input.limbs.len().max(1);
        self.each_block(input, &[], Whole::Term, |terms, block| {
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
