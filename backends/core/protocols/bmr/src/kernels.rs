//! Inner loops. Those on plain slices are vectorised by the compiler, for the level of the machine.

use weir_party::cpu::vectorized;

/// Starts to load `values` into the cache.
#[inline]
pub fn prefetch<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let start: *const i8 = values.as_ptr().cast();
        for offset in (0..size_of_val(values) + start.addr() % 64).step_by(64) {
            // SAFETY: SSE is part of x86-64, and a prefetch of any address has no visible effect.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(offset)) };
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = values;
}

/// The sums of two small vectors, modulo `prime`.
pub fn sum_to_residues([left, right]: [&[i16]; 2], prime: u64, residues: &mut [u32]) {
    vectorized(
        #[inline(always)]
        || {
            for ((residue, &left), &right) in residues.iter_mut().zip(left).zip(right) {
                let sum = i32::from(left.wrapping_add(right));
                *residue = (sum + (prime as i32 & sum >> 31)) as u32;
            }
        },
    );
}

/// Each difference modulo `prime`, centred, divided by `scale` and rounded.
///
/// The prime is below 2^24, and quotients up to `largest` in magnitude are right.
pub fn round_difference(
    (left, right): (&[u64], &[u32]),
    [prime, scale, largest]: [u64; 3],
    quotients: &mut [i16],
) {
    let (prime, offset) = (prime as u32, (scale * largest + scale / 2) as u32);
    let shift = 31 + scale.ilog2();
    let reciprocal = (1_u64 << shift).div_ceil(scale) as u32;
    vectorized(
        #[inline(always)]
        || {
            for ((quotient, &left), &right) in quotients.iter_mut().zip(left).zip(right) {
                let shifted = (left as u32).wrapping_sub(right).wrapping_add(offset);
                let positive = shifted.min(shifted.wrapping_add(prime));
                let reduced = positive.min(positive.wrapping_sub(prime));
                let raised = (u64::from(reduced) * u64::from(reciprocal)) >> shift;
                *quotient = (raised as i16).wrapping_sub(largest as i16);
            }
        },
    );
}

/// `sum` += `weight` · `terms`, all of them small.
pub fn add_small_multiple(sum: &mut [i64], weight: i32, terms: &[i64]) {
    vectorized(
        #[inline(always)]
        || {
            for (sum, &term) in sum.iter_mut().zip(terms) {
                *sum = sum.wrapping_add(i64::from(weight) * i64::from(term as i32));
            }
        },
    );
}

/// Each of `from` at another width.
#[inline]
pub fn convert<A: Copy, B>(from: &[A], to: &mut [B], convert: impl Fn(A) -> B) {
    vectorized(
        #[inline(always)]
        || {
            for (to, &from) in to.iter_mut().zip(from) {
                *to = convert(from);
            }
        },
    );
}
