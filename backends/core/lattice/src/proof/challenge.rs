//! The challenge matrix C, and products with it.

use weir_party::pipeline::split;
use weir_party::{Party, Prg, Result, Seed, cpu};
use zeroize::Zeroizing;

use super::{Shape, Targets, Witness};
use crate::{Coefficient, Evaluation, Limb, Poly, Ring};

/// The set that a challenge's entries come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Challenges {
    /// The 2N powers of X: few responses, but only twice the target is proved to have a preimage.
    Monomials,
    /// 0 and 1: many responses, for a tighter bound on a preimage of the target itself.
    Bits,
}

impl Challenges {
    pub(super) fn bits(self, degree: usize) -> u32 {
        match self {
            Self::Monomials => degree.ilog2() + 1,
            Self::Bits => 1,
        }
    }
}

/// For each statement and column, a power of X or nothing.
pub(super) struct Challenge {
    entries: Vec<Option<usize>>,
    columns: usize,
}

impl Challenge {
    pub(super) fn new(shape: &Shape, statements: usize, coin: &Seed, prover: usize) -> Self {
        let mut prg = Prg::derive(coin, "challenge", prover as u64);
        let entry = |word: u32| match shape.challenges {
            Challenges::Monomials => Some(word as usize % (2 * shape.degree)),
            Challenges::Bits => (word % 2 == 1).then_some(0),
        };
        let words: Vec<u32> = prg.vector(statements * shape.columns);
        Self {
            entries: words.into_iter().map(entry).collect(),
            columns: shape.columns,
        }
    }

    /// The columns in which `statement` counts, with its power of X.
    fn powers(&self, statement: usize) -> impl Iterator<Item = (usize, usize)> {
        let entries = self.entries[statement * self.columns..][..self.columns].iter();
        (0..).zip(entries).filter_map(|(j, k)| Some((j, (*k)?)))
    }

    /// One row of S·C, by column.
    pub(super) fn mix_row(&self, witnesses: &[Witness], row: usize, degree: usize) -> Rows {
        let mut sums = Zeroizing::new(vec![vec![0; degree]; self.columns]);
        for (statement, witness) in witnesses.iter().enumerate() {
            for (column, power) in self.powers(statement) {
                rotate(&mut sums[column], &witness[row], power, add_integers);
            }
        }
        sums
    }

    /// T·C by column and equation, on all threads.
    pub(super) fn mix(
        &self,
        party: &Party,
        ring: &Ring,
        equations: usize,
        targets: Targets,
    ) -> Result<Vec<Vec<Poly<Evaluation>>>> {
        let (statements, threads) = ((self.entries.len() / self.columns) as u64, party.threads());
        let parts = party.spawn(threads, |thread, _| {
            let mut sums = vec![vec![ring.zero(); equations]; self.columns];
            let mut target = ring.zero();
            for equation in 0..equations {
                for statement in split(statements, threads, thread).map(|index| index as usize) {
                    targets(statement, equation, &mut target)?;
                    self.add_target(ring, (statement, equation), &mut target, &mut sums);
                }
            }
            Ok(sums)
        })?;
        let total = parts.into_iter().reduce(|mut total, part| {
            for (sum, term) in total.iter_mut().flatten().zip(part.iter().flatten()) {
                ring.add(sum, term);
            }
            total
        });
        let forward = |sums: Vec<_>| sums.into_iter().map(|sum| ring.forward(sum)).collect();
        Ok(total.into_iter().flatten().map(forward).collect())
    }

    /// One transform back, after which each monomial is a mere rotation. It spoils `target`.
    fn add_target(
        &self,
        ring: &Ring,
        (statement, equation): (usize, usize),
        target: &mut Poly<Evaluation>,
        sums: &mut [Vec<Poly<Coefficient>>],
    ) {
        for (i, limb) in ring.limbs().iter().enumerate() {
            // Some relations' targets are zero modulo some primes. Targets are public.
            if target.limb(i).iter().all(|&residue| residue == 0) {
                continue;
            }
            limb.inverse(target.limb_mut(i));
            for (column, power) in self.powers(statement) {
                let add = |sum: &mut _, term: &_, minus| add_residues(limb, sum, term, minus);
                rotate(
                    sums[column][equation].limb_mut(i),
                    target.limb(i),
                    power,
                    add,
                );
            }
        }
    }

    /// For a single statement t: subtracts column `column` of t·C from `image`.
    pub(super) fn subtract_single(
        &self,
        ring: &Ring,
        column: usize,
        image: &mut [Poly<Evaluation>],
        target: &[Poly<Evaluation>],
    ) {
        let Some(power) = self.entries[column] else {
            return;
        };
        let mut monomial = vec![0; ring.degree()];
        monomial[power % ring.degree()] = if power < ring.degree() { -1 } else { 1 };
        let mut factor = ring.zero();
        ring.transform_small(&mut factor, &monomial);
        for (image, target) in image.iter_mut().zip(target) {
            ring.add_dot(image, &[(&factor, target)]);
        }
    }
}

/// Several polynomials with integer coefficients.
pub(super) type Rows = Zeroizing<Vec<Vec<i64>>>;

/// `sum` += X^`power`·`term`, where `add` adds slices, or subtracts them if its flag is set.
fn rotate<S, T>(sum: &mut [S], term: &[T], power: usize, add: impl Fn(&mut [S], &[T], bool)) {
    let (shift, negated) = (power % term.len(), power >= term.len());
    let (wrapped, shifted) = sum.split_at_mut(shift);
    let (low, high) = term.split_at(term.len() - shift);
    add(shifted, low, negated);
    add(wrapped, high, !negated);
}

fn add_integers(sum: &mut [i64], term: &[i32], minus: bool) {
    let sign = -i64::from(minus);
    cpu::vectorized(
        #[inline(always)]
        || {
            for (sum, &term) in sum.iter_mut().zip(term) {
                *sum = sum.wrapping_add((i64::from(term) ^ sign).wrapping_sub(sign));
            }
        },
    );
}

fn add_residues(limb: &Limb, sum: &mut [u64], term: &[u64], minus: bool) {
    // The kernels run on vectors only at multiples of 32.
    let body = sum.len() / 32 * 32;
    for part in [0..body, body..sum.len()] {
        let operation = if minus { Limb::subtract } else { Limb::add };
        operation(limb, &mut sum[part.clone()], &term[part]);
    }
}
