//! The loop behind [`crate::digits`].

use weir_party::cpu::{self, Level};

use super::{Lanes, MAX_LANES};
use crate::digits::{DIGIT_BITS, Factor, Output, Sum};

/// How many positions ahead memory is fetched. There are more vectors than the processor's own
/// prefetcher follows.
const LOOKAHEAD: usize = 3 * MAX_LANES;
/// Words in a cache line.
const LINE: usize = 8;

/// Evaluates `sums`, whose vectors all have one length. It does all of them for a few positions
/// at a time, so that terms which they share are read from memory once.
pub fn evaluate(sums: &mut [Sum]) {
    let len = sums.first().map_or(0, |sum| sum.words.len());
    let level = match len {
        MAX_LANES.. => cpu::level(),
        _ => Level::Scalar,
    };
    let streams = streams(sums);
    with_lanes!(level, L => {
        for start in (0..len).step_by(L::COUNT) {
            prefetch(&streams, start + LOOKAHEAD, L::COUNT);
            // The last step overlaps the one before, and writes the same values again.
            step::<L>(sums, start.min(len - L::COUNT));
        }
    });
}

/// Where each distinct vector of `sums` starts.
fn streams(sums: &[Sum]) -> Vec<*const u64> {
    let mut starts = Vec::new();
    for sum in sums {
        starts.push(sum.words.as_ptr());
        for (digits, factor) in &sum.terms {
            starts.push(digits.as_ptr());
            if let Factor::Vector(vector) = factor {
                starts.push(vector.as_ptr());
            }
        }
    }
    starts.sort_unstable();
    starts.dedup();
    starts
}

#[inline(always)]
fn prefetch(streams: &[*const u64], at: usize, count: usize) {
    #[cfg(target_arch = "x86_64")]
    for start in streams {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        for line in 0..count / LINE {
            // SAFETY: a prefetch never faults, whatever its address, and x86-64 always has SSE.
            unsafe { _mm_prefetch(start.wrapping_add(at + line * LINE).cast(), _MM_HINT_T0) };
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (streams, at, count);
}

#[inline(always)]
fn step<L: Lanes>(sums: &mut [Sum], at: usize) {
    let mut carry = L::splat(0);
    for sum in sums {
        let result = match &sum.output {
            &Output::Digit { bits, lowest } => {
                let mut total = if lowest { L::splat(0) } else { carry }.widen();
                for &term in &sum.terms {
                    total = add_term::<L>(total, term, at);
                }
                let (low, high) = L::halves(total);
                carry = low.shr(DIGIT_BITS).add(high.shl(L::WORD - DIGIT_BITS));
                low.and(L::splat((1 << bits) - 1))
            }
            Output::Residue(reduction) => {
                let mut total = L::splat(0).widen();
                for (index, &term) in sum.terms.iter().enumerate() {
                    total = add_term::<L>(reduction.0.make_room::<L>(total, index), term, at);
                }
                reduction.0.reduce(total)
            }
        };
        result.store(&mut sum.words[at..]);
    }
}

#[inline(always)]
fn add_term<L: Lanes>(total: L::Wide, (digits, factor): (&[u64], Factor), at: usize) -> L::Wide {
    let digits = L::load(&digits[at..]);
    match factor {
        Factor::Scalar(scalar) => digits.mul_add(L::splat(scalar), total),
        Factor::Vector(vector) => digits.mul_add(L::load(&vector[at..]), total),
    }
}
