//! A block of operands in the first cache, and the weighted sums that are taken of them.
//!
//! Each sum is a short loop of its own over the block, which keeps the multipliers far busier than
//! one long step does.

use std::ops::Range;

use weir_party::cpu::Level;
use zeroize::Zeroizing;

use super::{Factor, Lanes, ModularSum, Reducer, Weight, load_ahead, prefetch};
use crate::Words;

/// Positions in a block.
pub(super) const BLOCK: usize = 256;

pub(super) type Row = [u64; BLOCK];

/// Runs `$body` with the commonest values of `$count` as constants, so that its loops unroll.
macro_rules! unrolled {
    ($count:ident => $body:expr) => {
        unrolled!(@ $count, $body, 1 2 3 4 5 6)
    };
    (@ $count:ident, $body:expr, $($value:literal)*) => {
        match $count {
            $($value => {
                let $count: usize = $value;
                $body
            })*
            _ => $body,
        }
    };
}
pub(super) use unrolled;

/// The blocks of `count` positions.
pub(super) fn blocks(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count)
        .step_by(BLOCK)
        .map(move |start| start..count.min(start + BLOCK))
}

/// Where a step starts in a [`Row`], in a form that needs no bounds check. A branch in a sum would
/// make the compiler keep its parts in memory.
#[inline(always)]
pub(super) fn position<L: Lanes>(step: usize) -> usize {
    step * L::COUNT % BLOCK
}

/// A modulus, with a constant term and the weight of each other term.
pub(crate) struct Target {
    pub(crate) reducer: Reducer,
    pub(crate) constant: u64,
    pub(crate) weights: Vec<Weight>,
}

/// Rows of operands, in the form that `level` gives them.
pub(super) struct Terms {
    pub(super) level: Level,
    /// Positions in a limb.
    count: usize,
    rows: Zeroizing<Words>,
    /// Operands below 2^32, which join each sum with no product, and then a sum on its way.
    spare: Zeroizing<Words>,
}

impl Terms {
    pub(super) fn new(level: Level, count: usize, rows: usize) -> Self {
        let [rows, spare] = [rows, 2].map(|rows| Zeroizing::new(Words::zeroed(rows * BLOCK)));
        Self {
            level,
            count,
            rows,
            spare,
        }
    }

    /// The rows, and the small operands.
    pub(super) fn parts(&mut self) -> (&mut [Row], &mut Row) {
        (
            self.rows.as_chunks_mut().0,
            &mut self.spare.as_chunks_mut().0[0],
        )
    }

    /// Sets a row to each of the `limbs`, times its factor if it has one.
    pub(super) fn load<'a>(
        &mut self,
        limbs: impl Iterator<Item = (&'a [u64], Option<&'a Factor>)>,
    ) {
        with_lanes!(self.level, L => {
            for (row, (limb, factor)) in self.parts().0.iter_mut().zip(limbs) {
                let factor = factor.copied();
                for (step, room) in row[..limb.len()].chunks_exact_mut(L::COUNT).enumerate() {
                    let x = load_ahead::<L>(limb, step * L::COUNT);
                    let operand = match &factor {
                        Some(factor) => x.scaled_operand(factor),
                        None => x.operand(),
                    };
                    L::store_operand(operand, room);
                }
            }
        });
    }

    /// Sets the `block` of each limb of `output` to its target's sum, and adds the old value if
    /// that is to be `kept`.
    pub(super) fn combine(
        &mut self,
        targets: &[Target],
        output: &mut [u64],
        block: Range<usize>,
        kept: bool,
    ) {
        let (count, level) = (self.count, self.level);
        let (rows, _) = self.rows.as_chunks::<BLOCK>();
        let ([small, sums], _) = self.spare.as_chunks_mut::<BLOCK>() else {
            return;
        };
        with_lanes!(level, L => for (i, target) in targets.iter().enumerate() {
            type Sum = <L as Lanes>::Modular;
            // Only the next limb is fetched: the limbs of one block share their cache sets.
            let next = if i + 1 < targets.len() { (i + 1) * count } else { BLOCK };
            let distance = 8 * (next as isize - (i * count) as isize);
            let own = &mut output[i * count..][..block.end][block.start..];
            let (reducer, terms) = (target.reducer, target.weights.len());
            let fitting = if terms <= Sum::capacity(&reducer) { terms } else { 0 };
            unrolled!(fitting => {
                let terms = if fitting > 0 { fitting } else { terms };
                let (rows, weights) = (&rows[..terms], &target.weights[..terms]);
                for (step, room) in own.chunks_exact(L::COUNT).enumerate() {
                    prefetch(room, distance);
                    let at = position::<L>(step);
                    let mut sum = Sum::of(&reducer, L::load_operand(&small[at..]));
                    for index in 0..terms {
                        let (a, b) = (L::load_operand(&rows[index][at..]), L::weight(weights[index]));
                        sum = match fitting {
                            0 => sum.add_product(&reducer, index, a, b),
                            _ => sum.add(a, b),
                        };
                    }
                    sum.unsettled(&reducer).store(&mut sums[at..]);
                }
            });
            let (p, constant) = (L::splat(reducer.modulus.value()), target.constant);
            for (room, sum) in own.chunks_exact_mut(L::COUNT).zip(sums.chunks_exact(L::COUNT)) {
                let mut residue = Sum::settle(&reducer, L::load(sum), constant);
                if kept {
                    residue = residue.add(L::load(room)).reduce_once(p);
                }
                residue.store(room);
            }
        });
    }
}
