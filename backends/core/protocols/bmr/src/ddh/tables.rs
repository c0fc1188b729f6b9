//! Section 4.3: precomputed powers of the generators.

use rug::Integer;
use rug::integer::Order;

use super::group::Group;
use crate::scheme::ROWS;
use crate::sharing::Field;

/// The most memory for all tables.
const BUDGET_BYTES: usize = 64 << 20;
const MAX_WINDOW: usize = 12;

/// h^(d·2^(w·i)) for every digit d from 1, and every position i, with a window of w bits.
pub struct Table {
    window: usize,
    positions: usize,
    entries: Vec<u64>,
}

impl Table {
    pub fn new(group: &Group, generator: &Integer, exponent_bits: usize, window: usize) -> Self {
        let (positions, digits) = (exponent_bits.div_ceil(window), (1 << window) - 1);
        let mut entries = vec![0; positions * digits * group.words];
        let mut base = generator.clone();
        for position in entries.chunks_mut(digits * group.words) {
            let mut power = group.to_factor(&base);
            for entry in position.chunks_mut(group.words) {
                power.write_digits(entry, Order::Lsf);
                power *= &base;
                power %= group.prime();
            }
            for _ in 0..window {
                base = group.field.product(&base, &base);
            }
        }
        Self {
            window,
            positions,
            entries,
        }
    }

    /// The entries whose product is h^`exponent`. Their addresses show the exponent.
    pub fn factors<'a>(
        &'a self,
        exponent: &'a [u64],
        words: usize,
    ) -> impl Iterator<Item = &'a [u64]> {
        let digits = (1 << self.window) - 1;
        let word = |index: usize| u128::from(exponent.get(index).copied().unwrap_or(0));
        (0..self.positions).filter_map(move |position| {
            let bit = position * self.window;
            let digit =
                ((word(bit / 64) | word(bit / 64 + 1) << 64) >> (bit % 64)) as usize & digits;
            let entry = position * digits + digit.checked_sub(1)?;
            Some(&self.entries[entry * words..][..words])
        })
    }
}

/// The window for each colour's four tables, or none: the least work within the budget.
///
/// Memory gets a price, which rises until the tables that are worth it fit.
pub fn windows(group: &Group, uses: &[usize], exponent_bits: usize) -> Vec<Option<usize>> {
    let entries = |window: usize| ROWS * exponent_bits.div_ceil(window) * ((1 << window) - 1);
    // In products of an evaluation. Entries are made by GMP, but before the online phase.
    let mut price: f64 = 1.0;
    loop {
        let best = |&uses: &usize| {
            let cost = |window: Option<usize>| match window {
                Some(window) => {
                    (uses * exponent_bits.div_ceil(window)) as f64 + price * entries(window) as f64
                }
                None => (2 * uses * exponent_bits) as f64,
            };
            let candidates = (1..=MAX_WINDOW).map(Some).chain([None]);
            candidates
                .min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
                .flatten()
        };
        let windows: Vec<_> = uses.iter().map(best).collect();
        let total: usize = windows
            .iter()
            .flatten()
            .map(|&window| entries(window))
            .sum();
        if total * group.words * size_of::<u64>() <= BUDGET_BYTES {
            return windows;
        }
        price *= 1.25;
    }
}
