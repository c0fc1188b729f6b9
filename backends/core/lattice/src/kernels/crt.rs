//! From residues to the integer x = Σ yⱼ·Q/qⱼ − v·Q, where yⱼ = \[xⱼ·(Q/qⱼ)⁻¹\] and
//! v = ⌊Σ yⱼ/qⱼ + u⌋. The sum is taken in fixed point, so every level gives the same v.

use weir_party::cpu::Level;

use super::{Factor, Lanes, ModularSum, Reducer, Weight, level};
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

/// A modulus, with the weight of each term in it.
pub(crate) struct Target {
    pub(crate) reducer: Reducer,
    pub(crate) weights: Vec<Weight>,
}

impl Target {
    #[inline(always)]
    pub(super) fn combine<L: Lanes>(&self, first: L, terms: &[L::Operand]) -> L {
        let mut sum = L::Modular::of(&self.reducer, first);
        for (index, (&term, &weight)) in terms.iter().zip(&self.weights).enumerate() {
            sum = sum.add_product(&self.reducer, index, term, L::weight(weight));
        }
        sum.residue(&self.reducer)
    }
}

impl Basis {
    /// The number of integers in `residues`, and the level that suits them and `targets`.
    fn plan(&self, residues: &[u64], targets: &[Target]) -> (usize, Level) {
        let count = residues.len() / self.inverses.len();
        let sources = self.inverses.iter().map(|&(modulus, _)| modulus);
        let moduli = sources.chain(targets.iter().map(|target| target.reducer.modulus));
        let bits = moduli.map(Modulus::bits).max().unwrap_or(0);
        (count, level(count, bits))
    }

    /// Room for each yⱼ and then v.
    #[inline(always)]
    fn terms<L: Lanes>(&self) -> Vec<L::Operand> {
        vec![L::splat(0).operand(); self.inverses.len() + 1]
    }

    /// Sets `terms` for the integers that start `residues`' limbs, and returns v.
    #[inline(always)]
    fn decompose<L: Lanes>(
        &self,
        residues: &[u64],
        count: usize,
        offset: L,
        terms: &mut [L::Operand],
    ) -> L {
        for (j, (term, (_, inverse))) in terms.iter_mut().zip(&self.inverses).enumerate() {
            *term = L::load(&residues[j * count..]).scaled_operand(inverse);
        }
        let (mut digit, mut sum) = (L::splat(0), L::splat(0).widen());
        for row in &self.reciprocals {
            (digit, sum) = L::carry(add_row::<L>(sum, terms, row));
        }
        let carry = digit.add(offset.shl(self.spare).shr(12)).shr(DIGIT_BITS);
        let top = L::halves(sum).0.add(offset.shr(1).shr(63 - self.spare));
        let overflow = top.add(carry).shr(self.spare);
        terms[self.inverses.len()] = overflow.operand();
        overflow
    }
}

#[inline(always)]
fn add_row<L: Lanes>(mut sum: L::Wide, terms: &[L::Operand], row: &[Weight]) -> L::Wide {
    for (&term, &digit) in terms.iter().zip(row) {
        sum = L::add_product(term, L::weight(digit), sum);
    }
    sum
}

#[inline(always)]
fn offset<L: Lanes>(dither: Option<&[u64]>, at: usize) -> L {
    match dither {
        Some(words) => L::load(&words[at..]),
        None => L::splat(HALF),
    }
}

/// Writes x modulo each target.
pub(crate) fn convert(
    basis: &Basis,
    targets: &[Target],
    input: &[u64],
    dither: Option<&[u64]>,
    output: &mut [u64],
) {
    let (count, level) = basis.plan(input, targets);
    with_lanes!(level, L => {
        let mut terms = basis.terms::<L>();
        for at in (0..count).step_by(L::COUNT) {
            basis.decompose(&input[at..], count, offset::<L>(dither, at), &mut terms);
            for (i, target) in targets.iter().enumerate() {
                target.combine(L::splat(0), &terms).store(&mut output[i * count + at..]);
            }
        }
    });
}

/// Writes v.
pub(crate) fn overflow(basis: &Basis, input: &[u64], dither: Option<&[u64]>, output: &mut [u64]) {
    let (count, level) = basis.plan(input, &[]);
    with_lanes!(level, L => {
        let mut terms = basis.terms::<L>();
        for at in (0..count).step_by(L::COUNT) {
            let overflow = basis.decompose(&input[at..], count, offset::<L>(dither, at), &mut terms);
            overflow.store(&mut output[at..]);
        }
    });
}

/// Writes the low words of x. Row k of `weights` holds digit k of each term's weight.
pub(crate) fn join(
    basis: &Basis,
    weights: &[Vec<Weight>],
    offset: u64,
    input: &[u64],
    words: &mut [u64],
) {
    let (count, level) = basis.plan(input, &[]);
    let width = words.len() / count.max(1);
    with_lanes!(level, L => {
        let mut terms = basis.terms::<L>();
        for at in (0..count).step_by(L::COUNT) {
            basis.decompose(&input[at..], count, L::splat(offset), &mut terms);
            let (mut sum, mut word) = (L::splat(0).widen(), L::splat(0));
            for (row, start) in weights.iter().zip((0..).step_by(DIGIT_BITS as usize)) {
                let (digit, rest) = L::carry(add_row::<L>(sum, &terms, row));
                let (index, shift) = (start as usize / 64, start % 64);
                (sum, word) = (rest, word.or(Lanes::shl(digit, shift)));
                if shift + DIGIT_BITS >= 64 {
                    word.scatter(&mut words[at * width..], width, index);
                    word = Lanes::shr(digit, 64 - shift);
                }
            }
        }
    });
}
