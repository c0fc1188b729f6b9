//! One row of the challenge matrix W, times witnesses or ciphertexts.

use rug::Integer;
use weir_lattice::Limb;
use weir_lattice::digits::DIGIT_BITS;
use weir_party::{Prg, cpu};

use super::{Challenges, Shape};
use crate::Wide;

/// One challenge for each statement.
pub struct Row {
    space: Challenges,
    /// An integer, or the i of w_i.
    pub entries: Vec<u64>,
}

impl Row {
    pub fn sample(prg: &mut Prg, shape: &Shape, statements: usize) -> Self {
        let size = match shape.challenges {
            Challenges::Ring => shape.index as u64,
            Challenges::Integers { bits } => 1 << bits,
        };
        Self {
            space: shape.challenges,
            entries: (0..statements).map(|_| prg.below(size)).collect(),
        }
    }

    /// Adds Σ wᵤ·`terms[u]` to `sum`. The terms are centred, and of any width.
    pub fn add_combination(&self, sum: &mut Wide, terms: &[&Wide]) {
        let (len, bits) = (sum.len(), sum.bits());
        if self.space == Challenges::Ring {
            return sum.add_running_sums(|digit| {
                self.steps(len, terms.iter().map(|term| signed_digit(term, digit)))
            });
        }
        let signs: Vec<Wide> = terms.iter().map(|term| term.signs()).collect();
        let inputs = terms.iter().copied().chain(&signs).map(Wide::digits);
        let weights = self.entries.iter().map(|&entry| Integer::from(entry));
        let negative = weights
            .clone()
            .zip(terms)
            .map(|(w, term)| -w << term.bits());
        let weights = Wide::from_integers(&weights.chain(negative).collect::<Vec<_>>(), bits);
        sum.add(&weights.transform(&inputs.collect::<Vec<_>>(), bits));
    }

    /// Subtracts Σ wᵤ·`terms[u]` from `sum`. All are public padded planes of `len` residues.
    pub fn subtract_combination(&self, limb: &Limb, len: usize, sum: &mut [u64], terms: &[&[u64]]) {
        let p = limb.modulus().value();
        if self.space == Challenges::Ring {
            let steps = self.steps(len, terms.iter().map(|term| Some((&term[..len], 0))));
            return subtract_running_sums(p, sum, &steps, terms.len());
        }
        let weights = self.entries.iter().map(|entry| (p - entry % p) % p);
        let terms = weights.zip(terms.iter().copied());
        limb.combine(sum, 1, &terms.filter(|t| t.0 != 0).collect::<Vec<_>>());
    }

    /// Algorithm 1, for all terms at once: coefficient j of w_i·f exceeds the one before it by
    /// f\[j\] − f\[j − i\]. The exponent 0, which a shift passes over, has no coefficient.
    fn steps<'a>(&self, len: usize, terms: impl Iterator<Item = Option<Signed<'a>>>) -> Vec<i64> {
        let mut steps = vec![0; len];
        for (term, &i) in terms.zip(&self.entries).filter(|&(_, &i)| i > 0) {
            let (Some((term, sign)), i) = (term, i as usize) else {
                continue;
            };
            steps[i - 1] += (term[i - 1] ^ sign) as i64 - sign as i64;
            add_differences(&mut steps[..i - 1], term, &term[len + 1 - i..], sign);
            add_differences(&mut steps[i..], &term[i..], term, sign);
        }
        steps
    }
}

/// Words, and the bit in them whose weight is negative, if any.
type Signed<'a> = (&'a [u64], u64);

fn signed_digit(integers: &Wide, index: usize) -> Option<Signed<'_>> {
    let top = (integers.bits() - 1).checked_sub(index as u32 * DIGIT_BITS)?;
    let sign = if top < DIGIT_BITS { 1 << top } else { 0 };
    Some((integers.digit(index), sign))
}

fn add_differences(sums: &mut [i64], added: &[u64], removed: &[u64], sign: u64) {
    cpu::vectorized(
        #[inline(always)]
        || {
            for ((sum, &added), &removed) in sums.iter_mut().zip(added).zip(removed) {
                *sum += (added ^ sign) as i64 - (removed ^ sign) as i64;
            }
        },
    );
}

/// Each step is below `terms`·p in magnitude.
fn subtract_running_sums(p: u64, residues: &mut [u64], steps: &[i64], terms: usize) {
    let reduce_once = |x: u64| x.min(x.wrapping_sub(p));
    let (reciprocal, lift) = (u128::from(u64::MAX / p), terms as i64 * p as i64);
    let mut running = 0;
    for (residue, step) in residues.iter_mut().zip(steps) {
        let step = (lift - step) as u64;
        let quotient = ((u128::from(step) * reciprocal) >> 64) as u64;
        running = reduce_once(running + reduce_once(step - quotient * p));
        *residue = reduce_once(*residue + running);
    }
}
