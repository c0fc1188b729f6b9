//! Section 4: F_k(h) = h^k among the quadratic residues, and f(key, e) = (2·key + e)².
//!
//! A label is the integer 2·key + e.

mod fan_in;
mod group;
mod tables;
#[cfg(test)]
mod tests;

use bytemuck::{cast_slice, cast_slice_mut};
use rug::Integer;
use rug::integer::Order;
use weir_party::{Error, Outcome, Party, Preset, Prg, Result, Seed};

use self::fan_in::Fraction;
use self::group::{Group, integer};
use self::tables::Table;
use crate::homomorphic::{EXTERNAL_SHARE_BITS, KeyHomomorphicPrf, Points, Role};
use crate::keys::{DdhKeys, Variant};
use crate::scheme::{Block, Layout, Query, ROWS};
use crate::sharing::{
    BigPrime, Bounds, Field, Multiplier, Products, STATISTICAL_BITS, Transport, random_integer,
};

/// A joint key is so much wider than an individual one. As in the paper, that serves 1,023 parties.
const JOINT_BITS: u32 = 10;

pub struct Ddh {
    group: Group,
    seed: Seed,
    /// The width of an individual key.
    key_bits: u32,
    /// By point, for the generators that have a table.
    tables: Vec<Option<Table>>,
}

impl Ddh {
    pub fn new(keys: &DdhKeys, seed: &Seed, points: &Points) -> Result<Self> {
        let group = Group::new(keys.group_bits, true)?;
        let key_bits = match keys.variant {
            // Then 2·key + e < p/2, and a square has one root in that range.
            Variant::RandomOracle | Variant::Precomputed => keys.group_bits - 3 - JOINT_BITS,
            Variant::Short160 => 160,
            Variant::Short256 => 256,
            Variant::Short500 => 500,
        };
        let mut prf = Self {
            group,
            seed: *seed,
            key_bits,
            tables: Vec::new(),
        };
        if prf.security_bits() < 128 && keys.circuit.preset != Preset::Paper {
            let reason = "groups below 3072 bits and keys of 160 bits need `preset: paper`";
            return Err(Error::Unsupported(reason.into()));
        }
        let bits = prf.label_bits() as usize;
        let windows = tables::windows(&prf.group, points.uses().unwrap_or_default(), bits);
        let table = |point: usize| {
            let window = windows[point / ROWS]?;
            Some(Table::new(&prf.group, &prf.generator(point), bits, window))
        };
        prf.tables = (0..ROWS * windows.len()).map(table).collect();
        Ok(prf)
    }

    /// Pollard's kangaroo finds a key in the square root of its range.
    fn security_bits(&self) -> u32 {
        self.group.security_bits.min(self.key_bits / 2)
    }

    /// The width of a joint label, and of the sum of two joint keys.
    fn label_bits(&self) -> u32 {
        self.key_bits + JOINT_BITS + 1
    }

    /// H(`point`): a hash, squared.
    fn generator(&self, point: usize) -> Integer {
        let mut hasher = blake3::Hasher::new_keyed(&self.seed);
        hasher
            .update(b"generator")
            .update(&(point as u64).to_le_bytes());
        let mut words = vec![0_u64; self.group.words];
        hasher.finalize_xof().fill(cast_slice_mut(&mut words));
        self.group.field.reduced(integer(&words).square())
    }

    /// F(x) · factor for each query. Only `public` keys may choose table entries.
    fn apply(&self, queries: &[Query], factors: &[&[u64]], public: bool) -> Vec<Integer> {
        let key = |label: &[Block]| integer(cast_slice(label)) >> 1;
        let exponents: Vec<Integer> = queries
            .iter()
            .map(|query| key(query.labels[0]) + key(query.labels[1]))
            .collect();
        let table_of = |index: usize| {
            self.tables
                .get(queries[index].point)?
                .as_ref()
                .filter(|_| public)
        };
        let (tabled, direct): (Vec<usize>, Vec<usize>) =
            (0..queries.len()).partition(|&index| table_of(index).is_some());

        let digits: Vec<Vec<u64>> = tabled
            .iter()
            .map(|&index| exponents[index].to_digits(Order::Lsf))
            .collect();
        let list = |(&index, digits): (&usize, _)| {
            let entries = table_of(index)
                .into_iter()
                .flat_map(|table| table.factors(digits, self.group.words));
            [factors[index]].into_iter().chain(entries).collect()
        };
        let lists: Vec<Vec<&[u64]>> = tabled
            .iter()
            .zip(digits.iter().map(Vec::as_slice))
            .map(list)
            .collect();
        let mut results = vec![Integer::new(); queries.len()];
        for (&index, product) in tabled.iter().zip(self.group.products(&lists)) {
            results[index] = product;
        }

        let base_and_exponent = |&index: &usize| {
            (
                self.generator(queries[index].point),
                exponents[index].clone(),
            )
        };
        let (bases, exponents): (Vec<_>, Vec<_>) = direct.iter().map(base_and_exponent).unzip();
        let bits = if public {
            self.label_bits()
        } else {
            self.key_bits + 1
        };
        for (&index, power) in direct
            .iter()
            .zip(self.group.powers(&bases, &exponents, bits))
        {
            results[index] = self.group.field.product(&power, &integer(factors[index]));
        }
        results
    }

    /// f⁻¹, or None for what is no square of a label.
    fn roots(&self, squares: Vec<Integer>) -> Vec<Option<Integer>> {
        let (prime, bits) = (self.group.prime(), self.group.field.bits());
        let in_range = |root: &Integer| root.significant_bits() <= self.label_bits();
        if 2 * self.label_bits() < bits {
            // Observation 7: the square did not wrap.
            let root = |square: Integer| {
                let (root, rest) = square.sqrt_rem(Integer::new());
                Some(root).filter(|root| rest == 0 && in_range(root))
            };
            return squares.into_iter().map(root).collect();
        }
        let exponents = vec![(prime.clone() + 1) >> 2; squares.len()];
        let smaller = |root: Integer| Some(Integer::from(prime - &root).min(root)).filter(in_range);
        self.group
            .powers(&squares, &exponents, bits)
            .into_iter()
            .map(smaller)
            .collect()
    }

    /// The factors of equation 13: a share of an external value, and a difference of labels.
    fn selection_bounds(&self) -> Bounds {
        Bounds {
            scalar_bits: EXTERNAL_SHARE_BITS,
            vector_bits: self.key_bits + 1,
            holder: None,
        }
    }
}

impl KeyHomomorphicPrf for Ddh {
    type Field = BigPrime;
    /// The square of a label, or of one party's factor of it.
    type Message = Fraction;

    fn layout(&self) -> Layout {
        let products = if self.tables.is_empty() {
            2 * self.label_bits()
        } else {
            self.label_bits() / 6
        };
        Layout {
            label: self.label_bits().div_ceil(Block::BITS) as usize,
            row: self.group.words / 2,
            gate_nanos: products as usize * self.group.words.pow(2) / 8,
        }
    }

    fn describe(&self) -> Outcome {
        let outcome = Outcome {
            security_bits: self.security_bits(),
            statistical_bits: Some(STATISTICAL_BITS),
            ..Outcome::default()
        };
        outcome.with_parameter("key_bits", self.key_bits)
    }

    fn draw_label(&self, prg: &mut Prg, role: Role, external: bool, label: &mut [Block]) {
        let key = random_integer(prg, self.key_bits + role.summands().ilog2());
        (key * 2_u32 + u32::from(external)).write_digits::<u64>(cast_slice_mut(label), Order::Lsf);
    }

    fn is_individual_label(&self, label: &[Block]) -> bool {
        integer(cast_slice(label)).significant_bits() <= self.key_bits + 1
    }

    fn add_label(&self, sum: &mut [Block], label: &[Block]) {
        let mut carry = false;
        for (sum, &term) in sum.iter_mut().zip(label) {
            (*sum, carry) = sum.carrying_add(term, carry);
        }
    }

    fn external(&self, label: &[Block]) -> bool {
        label[0] & 1 == 1
    }

    fn embed(&self, label: &[Block]) -> Fraction {
        Fraction {
            numerator: self
                .group
                .field
                .reduced(integer(cast_slice(label)).square()),
            denominator: 1.into(),
        }
    }

    /// Equation 10.
    fn encrypt(
        &self,
        _: &mut Prg,
        role: Role,
        queries: &[Query],
        messages: &[&Fraction],
        rows: &mut [Block],
    ) {
        let words: Vec<_> = messages
            .iter()
            .map(|message| self.group.to_words(&message.denominator))
            .collect();
        let factors: Vec<_> = words.iter().map(Vec::as_slice).collect();
        let denominators = self.apply(queries, &factors, matches!(role, Role::Dealer(_)));
        let numerators: Vec<_> = messages.iter().map(|message| &message.numerator).collect();
        let rows = cast_slice_mut::<_, u64>(rows).chunks_mut(self.group.words);
        for (row, quotient) in rows.zip(self.group.quotients(&numerators, &denominators)) {
            quotient.write_digits(row, Order::Lsf);
        }
    }

    fn decrypt(&self, queries: &[Query], rows: &[&[Block]], labels: &mut [Block]) -> bool {
        let rows: Vec<&[u64]> = rows.iter().map(|row| cast_slice(row)).collect();
        let roots = self.roots(self.apply(queries, &rows, true));
        let intact = roots.iter().all(Option::is_some);
        for (label, root) in labels.chunks_mut(self.layout().label).zip(roots) {
            root.unwrap_or_default()
                .write_digits::<u64>(cast_slice_mut(label), Order::Lsf);
        }
        intact
    }

    fn is_row(&self, row: &[Block]) -> bool {
        integer(cast_slice(row)) < *self.group.prime()
    }

    fn combine_rows(&self, sum: &mut [Block], share: &[Block]) {
        let product = self
            .group
            .field
            .product(&integer(cast_slice(sum)), &integer(cast_slice(share)));
        product.write_digits::<u64>(cast_slice_mut(sum), Order::Lsf);
    }

    fn field(&self) -> &BigPrime {
        &self.group.field
    }

    fn lift(&self, label: &[Block]) -> Vec<Integer> {
        vec![integer(cast_slice(label))]
    }

    fn multiply(
        &self,
        party: &Party,
        multiplier: &mut Multiplier,
        products: &Products<Integer>,
    ) -> Result<Vec<Integer>> {
        multiplier.integers(party, self.field(), products, self.selection_bounds())
    }

    fn embed_shares(
        &self,
        party: &Party,
        multiplier: &mut Multiplier,
        shares: Vec<Integer>,
    ) -> Result<Vec<Fraction>> {
        let (field, share_bits) = (self.field(), self.selection_bounds().share_bits() + 1);
        let factors = fan_in::to_factors(party, multiplier, field, shares, share_bits)?;
        let squared = |factor: Fraction| Fraction {
            numerator: field.reduced(factor.numerator.square()),
            denominator: field.reduced(factor.denominator.square()),
        };
        Ok(factors.into_iter().map(squared).collect())
    }

    fn bytes_per_row(&self, transport: Transport, parties: usize) -> usize {
        let bits = self.group.field.bits();
        let bounds = Bounds {
            scalar_bits: bits,
            vector_bits: if parties == 2 { self.key_bits } else { bits },
            holder: None,
        };
        let product = match transport {
            Transport::Ot => bounds.ot_bytes(),
            Transport::Bgw => 8 * self.group.words * size_of::<u64>(),
        };
        (2 * parties - 3) * product
    }
}
