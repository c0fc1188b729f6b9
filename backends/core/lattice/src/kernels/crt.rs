//! From residues to the integer x = Σ yⱼ·Q/qⱼ − v·Q, where yⱼ = \[xⱼ·(Q/qⱼ)⁻¹\] and
//! v = ⌊Σ yⱼ/qⱼ + u⌋. The sum is taken in fixed point, so every level gives the same v.

use weir_party::cpu::Level;

use super::{Factor, Lanes, ModularSum, Reducer, level};
use crate::Modulus;

pub(crate) const MAX_LIMBS: usize = 48;
pub(crate) const DIGIT_BITS: u32 = 52;
/// The offset u, over 2^64, that centres x.
pub(crate) const HALF: u64 = 1 << 63;

/// The moduli that residues come in.
#[derive(Clone)]
pub(crate) struct Basis {
    /// Each qⱼ, with (Q/qⱼ)⁻¹.
    pub(crate) inverses: Vec<(Modulus, Factor)>,
    /// Row k holds digit k of each 1/qⱼ, rounded up. There are two rows or more, the lowest first.
    pub(crate) reciprocals: Vec<Vec<u64>>,
}

/// A modulus, with the weight of each term in it.
pub(crate) struct Target {
    pub(crate) reducer: Reducer,
    pub(crate) weights: Vec<u64>,
}

impl Target {
    #[inline(always)]
    pub(super) fn combine<L: Lanes>(&self, terms: &[L]) -> L {
        let mut sum = L::Modular::of(L::splat(0));
        for (index, (&term, &weight)) in terms.iter().zip(&self.weights).enumerate() {
            sum = sum.add_product(&self.reducer, index, term, L::splat(weight));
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

    /// Sets `terms` to each yⱼ and then v, for the integers that start `residues`' limbs.
    #[inline(always)]
    fn decompose<L: Lanes>(&self, residues: &[u64], count: usize, offset: L, terms: &mut [L]) {
        for (j, (term, &(modulus, inverse))) in terms.iter_mut().zip(&self.inverses).enumerate() {
            let p = modulus.value();
            let product = L::load(&residues[j * count..]).mul_factor(inverse, p);
            *term = product.reduce_once(L::splat(p));
        }
        let mut sum = L::splat(0).widen();
        for (k, row) in self.reciprocals.iter().enumerate() {
            sum = match self.reciprocals.len() - k {
                2 => offset.shl(52).shr(12).mul_add(L::splat(1), sum),
                1 => offset.shr(12).mul_add(L::splat(1), sum),
                _ => sum,
            };
            (_, sum) = L::carry(add_row(sum, terms, row));
        }
        (terms[self.inverses.len()], _) = L::halves(sum);
    }
}

#[inline(always)]
fn add_row<L: Lanes>(mut sum: L::Wide, terms: &[L], row: &[u64]) -> L::Wide {
    for (term, &digit) in terms.iter().zip(row) {
        sum = term.mul_add(L::splat(digit), sum);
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
        let mut terms = vec![L::splat(0); basis.inverses.len() + 1];
        for at in (0..count).step_by(L::COUNT) {
            basis.decompose(&input[at..], count, offset(dither, at), &mut terms);
            for (i, target) in targets.iter().enumerate() {
                target.combine(&terms).store(&mut output[i * count + at..]);
            }
        }
    });
}

/// Writes v.
pub(crate) fn overflow(basis: &Basis, input: &[u64], dither: Option<&[u64]>, output: &mut [u64]) {
    let (count, level) = basis.plan(input, &[]);
    with_lanes!(level, L => {
        let mut terms = vec![L::splat(0); basis.inverses.len() + 1];
        for at in (0..count).step_by(L::COUNT) {
            basis.decompose(&input[at..], count, offset(dither, at), &mut terms);
            terms[basis.inverses.len()].store(&mut output[at..]);
        }
    });
}

/// Writes the low words of x. Row k of `weights` holds digit k of each term's weight.
pub(crate) fn join(
    basis: &Basis,
    weights: &[Vec<u64>],
    offset: u64,
    input: &[u64],
    words: &mut [u64],
) {
    let (count, level) = basis.plan(input, &[]);
    let width = words.len() / count.max(1);
    with_lanes!(level, L => {
        let mut terms = vec![L::splat(0); basis.inverses.len() + 1];
        for at in (0..count).step_by(L::COUNT) {
            basis.decompose(&input[at..], count, L::splat(offset), &mut terms);
            let (mut sum, mut word) = (L::splat(0).widen(), L::splat(0));
            for (row, start) in weights.iter().zip((0..).step_by(DIGIT_BITS as usize)) {
                let (digit, rest) = L::carry(add_row(sum, &terms, row));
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
