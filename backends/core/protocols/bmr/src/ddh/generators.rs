//! The generators h, and their powers by table or by plain exponentiation.

use bytemuck::cast_slice_mut;
use rug::Integer;
use weir_montgomery::LANES;
use weir_party::Seed;

use super::group::{Group, integer};
use super::tables::{self, Access, Table, Term};
use crate::scheme::ROWS;
use crate::sharing::Field;

/// `factor`·H(`point`)^`exponent`.
pub struct Power<'a> {
    pub point: usize,
    pub exponent: Vec<u64>,
    pub factor: &'a [u64],
}

/// What a set of tables is for.
#[derive(Clone, Copy)]
pub struct Purpose {
    pub access: Access,
    /// No exponent is wider.
    pub exponent_bits: usize,
    /// The most memory for all tables.
    pub budget_bytes: usize,
}

pub struct Generators {
    seed: Seed,
    purpose: Purpose,
    /// By point, for the generators that have a table.
    tables: Vec<Option<Table>>,
}

impl Generators {
    /// `uses` counts the gates of each colour.
    pub fn new(group: &Group, seed: &Seed, uses: &[usize], purpose: Purpose) -> Self {
        let windows = windows(group, uses, purpose);
        let table = |point: usize| {
            let (window, bits) = (windows[point / ROWS]?, purpose.exponent_bits);
            Some(Table::new(
                group,
                generator(group, seed, point),
                bits,
                window,
            ))
        };
        Self {
            seed: *seed,
            purpose,
            tables: (0..ROWS * windows.len()).map(table).collect(),
        }
    }

    /// The value of each power.
    pub fn raise(&self, group: &Group, powers: &[Power]) -> Vec<Integer> {
        let (mut tabled, mut direct) = (Vec::new(), Vec::new());
        for (index, power) in powers.iter().enumerate() {
            let (exponent, factor) = (&power.exponent[..], power.factor);
            match self.tables.get(power.point) {
                Some(Some(table)) => tabled.push((
                    index,
                    Term {
                        table,
                        exponent,
                        factor,
                    },
                )),
                _ => direct.push(index),
            }
        }
        let mut values = vec![Integer::new(); powers.len()];
        for batch in tabled.chunks(LANES) {
            let terms: Vec<Term> = batch.iter().map(|&(_, term)| term).collect();
            let found = tables::evaluate(group, &terms, self.purpose.access);
            for (&(index, _), value) in batch.iter().zip(found) {
                values[index] = value;
            }
        }

        let base_and_exponent = |&index: &usize| {
            let Power {
                point, exponent, ..
            } = &powers[index];
            (generator(group, &self.seed, *point), integer(exponent))
        };
        let (bases, exponents): (Vec<_>, Vec<_>) = direct.iter().map(base_and_exponent).unzip();
        let found = group.powers(&bases, &exponents, self.purpose.exponent_bits);
        for (index, power) in direct.into_iter().zip(found) {
            values[index] = group.field.product(&power, &integer(powers[index].factor));
        }
        values
    }
}

/// H(`point`): a hash, squared.
pub fn generator(group: &Group, seed: &Seed, point: usize) -> Integer {
    let mut hasher = blake3::Hasher::new_keyed(seed);
    hasher.update(b"generator");
    hasher.update(&(point as u64).to_le_bytes());
    let mut words = vec![0_u64; group.words];
    hasher.finalize_xof().fill(cast_slice_mut(&mut words));
    group.field.reduced(integer(&words).square())
}

/// The window for each colour's four tables, or none: the fewest products within the budget.
///
/// An entry costs a product. That price rises until the tables that are worth it fit.
fn windows(group: &Group, uses: &[usize], purpose: Purpose) -> Vec<Option<usize>> {
    // A garbler takes all four rows of a gate, and past five bits its scans cost more than they save.
    let (rows, widest) = match purpose.access {
        Access::Indexed => (1, 12),
        Access::Scanned => (ROWS, 5),
    };
    let bits = purpose.exponent_bits;
    let entries = |window: usize| (ROWS * bits.div_ceil(window)) << window;
    let mut price: f64 = 1.0;
    loop {
        let best = |&gates: &usize| {
            let cost = |window: Option<usize>| match window {
                // GMP's squarings between the positions cost about two products a bit.
                Some(window) => {
                    let products = rows * gates * bits.div_ceil(window) + 2 * ROWS * bits;
                    products as f64 + price * entries(window) as f64
                }
                None => (rows * gates * bits) as f64 * 1.3,
            };
            let candidates = (1..=widest).map(Some).chain([None]);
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
        if total * group.words * size_of::<u64>() <= purpose.budget_bytes {
            return windows;
        }
        price *= 1.25;
    }
}
