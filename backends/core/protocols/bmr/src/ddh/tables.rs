//! Section 4.3: precomputed powers of a generator, and products of their entries.

use std::array::from_fn;
use std::iter::successors;

use bytemuck::{cast_slice, cast_slice_mut};
use rug::Integer;
use rug::integer::Order;
use weir_montgomery::{LANES, Lanes, Residues};
use weir_party::cpu::vectorized;

use super::group::Group;
use crate::kernels::prefetch;
use crate::sharing::Field;

/// How a table's entries are found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// By address, which shows the exponent. An evaluator's keys are known to all parties.
    Indexed,
    /// By reading every entry of a position.
    Scanned,
}

/// h^(d·2^(w·i)) in Montgomery form, for every digit d of w bits and every position i.
pub struct Table {
    window: usize,
    positions: usize,
    /// The cache lines of an entry.
    lines: usize,
    entries: Vec<Lanes>,
}

impl Table {
    pub fn new(group: &Group, generator: Integer, exponent_bits: usize, window: usize) -> Self {
        let (positions, lines) = (exponent_bits.div_ceil(window), group.words / LANES);
        let square = |base: Integer, _| group.field.product(&base, &base);
        let next = |base: &Integer| Some((0..window).fold(base.clone(), square));
        let bases: Vec<_> = successors(Some(generator), next).take(positions).collect();

        let mut entries = vec![Lanes::default(); (positions * lines) << window];
        let parts = entries.chunks_mut((LANES * lines) << window);
        for (bases, part) in bases.chunks(LANES).zip(parts) {
            let (bases, mut powers) = (group.modulus.load(bases), group.modulus.one());
            for digit in 0..1 << window {
                for (position, power) in part.chunks_mut(lines << window).zip(group.join(&powers)) {
                    let entry = cast_slice_mut::<_, u64>(&mut position[digit * lines..][..lines]);
                    power.write_digits(entry, Order::Lsf);
                }
                powers = group.modulus.multiply(&powers, &bases);
            }
        }
        Self {
            window,
            positions,
            lines,
            entries,
        }
    }

    fn digit(&self, exponent: &[u64], position: usize) -> usize {
        let word = |index: usize| u128::from(exponent.get(index).copied().unwrap_or(0));
        let bit = position * self.window;
        let both = word(bit / 64) | word(bit / 64 + 1) << 64;
        (both >> (bit % 64)) as usize & ((1 << self.window) - 1)
    }

    fn entry(&self, position: usize, digit: usize) -> &[Lanes] {
        &self.entries[((position << self.window) + digit) * self.lines..][..self.lines]
    }

    fn scan(&self, position: usize, digit: usize, chosen: &mut [Lanes]) {
        chosen.fill(Lanes::default());
        vectorized(
            #[inline(always)]
            || {
                for candidate in 0..1 << self.window {
                    let mask = Lanes([digit as u64; LANES]).equal(candidate as u64);
                    for (chosen, &line) in chosen.iter_mut().zip(self.entry(position, candidate)) {
                        // Keeps the compiler from vectorising across lines instead of within them.
                        std::hint::black_box(());
                        chosen.take(mask, line);
                    }
                }
            },
        );
    }
}

/// `factor`·h^`exponent`, where h is the table's generator.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub table: &'a Table,
    pub exponent: &'a [u64],
    pub factor: &'a [u64],
}

impl<'a> Term<'a> {
    /// One entry for each position, then the factor, then ones.
    fn part<'b>(
        &self,
        group: &'b Group,
        index: usize,
        scanned: Option<&'b mut [Lanes]>,
    ) -> &'b [u64]
    where
        'a: 'b,
    {
        if index >= self.table.positions {
            return if index == self.table.positions {
                self.factor
            } else {
                &group.one
            };
        }
        let digit = self.table.digit(self.exponent, index);
        cast_slice(match scanned {
            Some(chosen) => {
                self.table.scan(index, digit, chosen);
                chosen
            }
            None => self.table.entry(index, digit),
        })
    }
}

/// The values of one to eight terms. Lanes that are to spare take a share of the terms' parts.
pub fn evaluate(group: &Group, terms: &[Term], access: Access) -> impl Iterator<Item = Integer> {
    let spread = terms.len().next_power_of_two();
    let (helpers, modulus) = (LANES / spread, &group.modulus);
    let place = |step: usize, lane: usize| {
        let term = terms[(lane % spread).min(terms.len() - 1)];
        (term, step * helpers + lane / spread)
    };
    let indexed = |step: usize| -> [&[u64]; LANES] {
        from_fn(|lane| {
            let (term, index) = place(step, lane);
            term.part(group, index, None)
        })
    };
    let mut chosen = vec![Lanes::default(); group.words];
    let mut parts = |step: usize| {
        if access == Access::Indexed {
            indexed(step + 1).into_iter().for_each(prefetch);
            return modulus.split(indexed(step));
        }
        let mut rooms = chosen.chunks_mut(group.words / LANES);
        modulus.split(from_fn(|lane| {
            let (term, index) = place(step, lane);
            term.part(group, index, rooms.next())
        }))
    };

    let longest = terms.iter().map(|term| term.table.positions + 1).max();
    let mut product = parts(0);
    for step in 1..longest.unwrap_or(0).div_ceil(helpers) {
        product = modulus.multiply(&product, &parts(step));
    }
    for distance in [4, 2, 1].into_iter().filter(|&distance| distance >= spread) {
        let swap = |digit: &Lanes| Lanes(from_fn(|lane| digit.0[lane ^ distance]));
        product = modulus.multiply(&product, &product.iter().map(swap).collect::<Residues>());
    }
    group.join(&product).into_iter().take(terms.len())
}
