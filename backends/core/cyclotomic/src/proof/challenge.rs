//! One row of the challenge matrix W, times witnesses or ciphertexts.

use weir_party::{Prg, cpu};

use super::{Challenges, Shape};
use crate::convolution::Convolution;
use crate::{Planes, Wide};

/// One challenge for each statement.
pub struct Row {
    space: Challenges,
    /// An integer, or the i of w_i.
    entries: Vec<u64>,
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

    /// Adds Σ wᵤ·`terms[u]` to `sum`. All have the same width.
    pub fn add_combination(&self, sum: &mut Wide, terms: &[&Wide]) {
        let len = sum.len();
        match self.space {
            Challenges::Ring => sum.add_running_sums(|digit| {
                self.steps(len, terms.iter().map(|term| term.digit(digit)))
            }),
            Challenges::Integers { bits } => {
                let inputs: Vec<_> = terms.iter().map(|term| term.digits()).collect();
                let weights = Wide::from_words(&self.entries, bits);
                sum.add(&weights.transform(&inputs, sum.bits()));
            }
        }
    }

    /// Subtracts Σ wᵤ·`terms[u]` from `sum`. All are public.
    pub fn subtract_combination(&self, ring: &Convolution, sum: &mut Planes, terms: &[&Planes]) {
        for (j, channel) in ring.channels.iter().enumerate() {
            let p = channel.limb.modulus().value();
            if self.space == Challenges::Ring {
                let steps = self.steps(sum.len(), terms.iter().map(|term| term.plane(j)));
                subtract_running_sums(p, sum.plane_mut(j), &steps, terms.len());
            } else {
                let weights = self.entries.iter().map(|entry| (p - entry % p) % p);
                let planes = terms.iter().map(|term| term.padded(j..j + 1));
                let terms: Vec<_> = weights.zip(planes).filter(|term| term.0 != 0).collect();
                channel.limb.combine(sum.padded_mut(j..j + 1), 1, &terms);
            }
        }
    }

    /// Algorithm 1, for all terms at once: coefficient j of w_i·f exceeds the one before it by
    /// f\[j\] − f\[j − i\]. The exponent 0, which a shift passes over, has no coefficient.
    fn steps<'a>(&self, len: usize, terms: impl Iterator<Item = &'a [u64]>) -> Vec<i64> {
        let mut steps = vec![0; len];
        for (term, &i) in terms.zip(&self.entries).filter(|&(_, &i)| i > 0) {
            let i = i as usize;
            steps[i - 1] += term[i - 1] as i64;
            add_differences(&mut steps[..i - 1], term, &term[len + 1 - i..]);
            add_differences(&mut steps[i..], &term[i..], term);
        }
        steps
    }
}

fn add_differences(sums: &mut [i64], added: &[u64], removed: &[u64]) {
    cpu::vectorized(
        #[inline(always)]
        || {
            for ((sum, &added), &removed) in sums.iter_mut().zip(added).zip(removed) {
                *sum += added as i64 - removed as i64;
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
