//! The loop behind [`crate::digits`].

use std::collections::BTreeMap;

use weir_party::cpu::{self, Level};

use super::{Lanes, MAX_LANES, Weight, prefetch_ahead};
use crate::digits::{DIGIT_BITS, Factor, Sum};

/// Evaluates `sums`, whose vectors all have one length. It does all of them for a few positions
/// at a time, so that terms which they share are read from memory once.
pub fn evaluate(sums: &mut [Sum]) {
    evaluate_at(cpu::level(), sums);
}

fn evaluate_at(level: Level, sums: &mut [Sum]) {
    let len = sums.first().map_or(0, |sum| sum.words.len());
    let level = if len < MAX_LANES {
        Level::Scalar
    } else {
        level
    };
    let (inputs, terms) = plan(sums);
    with_lanes!(level, L => {
        let mut operands = vec![L::splat(0).operand(); inputs.len()];
        for start in (0..len).step_by(L::COUNT) {
            // The last step overlaps the one before, and writes the same values again.
            let at = start.min(len - L::COUNT);
            for (operand, input) in operands.iter_mut().zip(&inputs) {
                prefetch_ahead(&input[at..][..L::COUNT]);
                *operand = L::load(&input[at..]).operand();
            }
            step::<L>(sums, &terms, &operands, at);
        }
    });
}

/// The terms of one sum, with each vector named by its place among the inputs.
#[derive(Default)]
struct Terms {
    scalars: Vec<(usize, Weight)>,
    vectors: Vec<(usize, usize)>,
}

/// The distinct vectors that `sums` read, and their terms.
fn plan<'a>(sums: &[Sum<'a>]) -> (Vec<&'a [u64]>, Vec<Terms>) {
    let mut inputs: Vec<&[u64]> = Vec::new();
    let mut places = BTreeMap::new();
    let mut place = |vector: &'a [u64]| {
        *places.entry(vector.as_ptr()).or_insert_with(|| {
            inputs.push(vector);
            inputs.len() - 1
        })
    };
    let terms = sums.iter().map(|sum| {
        let mut terms = Terms::default();
        for &(digits, factor) in &sum.terms {
            match factor {
                Factor::Scalar(digit) => terms.scalars.push((place(digits), Weight::new(digit))),
                Factor::Vector(vector) => terms.vectors.push((place(digits), place(vector))),
            }
        }
        terms
    });
    let terms = terms.collect();
    (inputs, terms)
}

#[inline(always)]
fn step<L: Lanes>(sums: &mut [Sum], terms: &[Terms], operands: &[L::Operand], at: usize) {
    let mut carry = L::splat(0);
    for (sum, terms) in sums.iter_mut().zip(terms) {
        let mut total = if sum.lowest { L::splat(0) } else { carry }.widen();
        for &(digits, scalar) in &terms.scalars {
            total = L::add_product(operands[digits], L::weight(scalar), total);
        }
        for &(digits, vector) in &terms.vectors {
            total = L::add_product(operands[digits], operands[vector], total);
        }
        let (low, high) = L::halves(total);
        carry = low.shr(DIGIT_BITS).add(high.shl(L::WORD - DIGIT_BITS));
        low.and(L::splat((1 << sum.bits) - 1))
            .store(&mut sum.words[at..]);
    }
}

#[cfg(test)]
mod tests {
    use rug::Integer;
    use weir_party::Prg;

    use super::*;

    #[test]
    fn every_level_sums_digits_exactly() {
        const LARGEST: u64 = (1 << DIGIT_BITS) - 1;
        let mut prg = Prg::from_seed(&[6; 32]);
        let [x, y] = [(); 2].map(|()| {
            let random = prg.vector::<u64>(35).into_iter().map(|word| word & LARGEST);
            random.chain([0, 1, LARGEST]).collect::<Vec<_>>()
        });
        for (level, repeats) in cpu::levels().flat_map(|level| [(level, 1), (level, 512)]) {
            let mut digits = [(); 3].map(|()| vec![0; x.len()]);
            let products = [(&x[..], Factor::Vector(&y)), (&y, Factor::Scalar(LARGEST))];
            let sums = digits.iter_mut().enumerate().map(|(index, words)| Sum {
                terms: products.repeat(if index == 0 { repeats } else { 0 }),
                bits: DIGIT_BITS,
                lowest: index == 0,
                words,
            });
            evaluate_at(level, &mut sums.collect::<Vec<_>>());
            for i in 0..x.len() {
                let join = |sum, digit: &Vec<u64>| (sum << DIGIT_BITS) + digit[i];
                let expected = Integer::from(x[i] + LARGEST) * y[i] * repeats as u64;
                assert_eq!(digits.iter().rfold(Integer::new(), join), expected);
            }
        }
    }
}
