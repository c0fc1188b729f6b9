//! Shapes uniform words in place. The compiler vectorises these loops for each level.

use weir_party::cpu;

/// Masks the words, and tells whether all are then below `bound`.
pub(crate) fn keep_bits(words: &mut [u64], mask: u64, bound: u64) -> bool {
    with_lanes!(cpu::level(), L => {
        let mut signs = u64::MAX;
        for word in words.iter_mut() {
            *word &= mask;
            signs &= word.wrapping_sub(bound);
        }
        signs >> 63 == 1
    })
}

pub(crate) fn ternary(words: &mut [u64]) {
    with_lanes!(cpu::level(), L => {
        for word in words.iter_mut() {
            *word = ((*word >> 2).wrapping_mul(3) >> 62).wrapping_sub(1);
        }
    });
}

pub(crate) fn binomial(words: &mut [u64], bound: u32) {
    let unused = 64 - 2 * bound;
    with_lanes!(cpu::level(), L => {
        for word in words.iter_mut() {
            *word = u64::from((*word >> unused).count_ones()).wrapping_sub(bound.into());
        }
    });
}
