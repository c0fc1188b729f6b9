//! Section 4: F_k(h) = h^k among the quadratic residues, and f(key, e) = (2·key + e)².
//!
//! A label is the integer 2·key + e.

mod fan_in;
mod generators;
mod group;
mod tables;
#[cfg(test)]
mod tests;

use bytemuck::{cast_slice, cast_slice_mut};
use rug::Integer;
use rug::integer::Order;
use weir_montgomery::random_bits;
use weir_party::{Error, Outcome, Party, Preset, Prg, Result, Seed};

use self::fan_in::Fraction;
use self::generators::{Generators, Power, Purpose};
use self::group::{Group, integer};
use self::tables::Access;
use crate::homomorphic::{EXTERNAL_SHARE_BITS, KeyHomomorphicPrf, Points, Role};
use crate::keys::{DdhKeys, Offline, Variant};
use crate::scheme::{Block, Layout, Query, ROWS};
use crate::sharing::{BigPrime, Bounds, Field, Multiplier, Products, STATISTICAL_BITS, Transport};

/// A joint key is so much wider than an individual one. As in the paper, that serves 1,023 parties.
const JOINT_BITS: u32 = 10;
/// An evaluator's tables take the first of these and a quarter of the garbled circuit, up to the second.
const PUBLIC_TABLE_BYTES: [usize; 2] = [24 << 20, 64 << 20];
const SECRET_TABLE_BYTES: usize = 12 << 20;

pub struct Ddh {
    group: Group,
    /// The width of an individual key.
    key_bits: u32,
    /// For joint keys, which an evaluator or a dealer has.
    public: Generators,
    /// For individual keys.
    secret: Generators,
    has_tables: bool,
}

impl Ddh {
    pub fn new(keys: &DdhKeys, seed: &Seed, points: &Points) -> Result<Self> {
        let group = Group::new(keys.group_bits)?;
        let key_bits = match keys.variant {
            // Then 2·key + e < p/2, and a square has one root in that range.
            Variant::RandomOracle | Variant::Precomputed => keys.group_bits - 3 - JOINT_BITS,
            Variant::Short160 => 160,
            Variant::Short256 => 256,
            Variant::Short500 => 500,
        };
        if security_bits(&group, key_bits) < 128 && keys.circuit.preset != Preset::Paper {
            let reason = "groups below 3072 bits and keys of 160 bits need `preset: paper`";
            return Err(Error::Unsupported(reason.into()));
        }
        let uses = points.uses().unwrap_or_default();
        let garbled_bytes = uses.iter().sum::<usize>() * ROWS * group.words * size_of::<u64>();
        let [least, most] = PUBLIC_TABLE_BYTES;
        let public = Purpose {
            access: Access::Indexed,
            exponent_bits: (key_bits + JOINT_BITS + 1) as usize,
            budget_bytes: most.min(least + garbled_bytes / 4),
        };
        let secret = Purpose {
            access: Access::Scanned,
            exponent_bits: key_bits as usize + 1,
            budget_bytes: SECRET_TABLE_BYTES,
        };
        let own_uses = if keys.circuit.offline == Offline::Dealer {
            &[]
        } else {
            uses
        };
        Ok(Self {
            public: Generators::new(&group, seed, uses, public),
            secret: Generators::new(&group, seed, own_uses, secret),
            has_tables: !uses.is_empty(),
            group,
            key_bits,
        })
    }

    /// The width of a joint label, and of the sum of two joint keys.
    fn label_bits(&self) -> u32 {
        self.key_bits + JOINT_BITS + 1
    }

    /// F(x) · factor for each query.
    fn apply(
        &self,
        generators: &Generators,
        queries: &[Query],
        factors: &[&[u64]],
    ) -> Vec<Integer> {
        let power = |(query, &factor): (&Query, _)| Power {
            point: query.point,
            exponent: sum_of_keys(query.labels),
            factor,
        };
        let powers: Vec<Power> = queries.iter().zip(factors).map(power).collect();
        generators.raise(&self.group, &powers)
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
            .powers(&squares, &exponents, bits as usize)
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

/// Pollard's kangaroo finds a key in the square root of its range.
fn security_bits(group: &Group, key_bits: u32) -> u32 {
    group.security_bits.min(key_bits / 2)
}

/// The sum of two labels' keys, as words.
fn sum_of_keys(labels: [&[Block]; 2]) -> Vec<u64> {
    let key_word = |label: &[Block], index: usize| {
        let words: &[u64] = cast_slice(label);
        words[index] >> 1 | words.get(index + 1).map_or(0, |above| above << 63)
    };
    let (mut sum, mut carry) = (vec![0; 2 * labels[0].len()], false);
    for (index, word) in sum.iter_mut().enumerate() {
        let [left, right] = labels.map(|label| key_word(label, index));
        (*word, carry) = left.carrying_add(right, carry);
    }
    sum
}

impl KeyHomomorphicPrf for Ddh {
    type Field = BigPrime;
    /// The square of a label, or of one party's factor of it.
    type Message = Fraction;

    fn layout(&self) -> Layout {
        let products = if self.has_tables {
            self.label_bits() / 6
        } else {
            2 * self.label_bits()
        };
        Layout {
            label: self.label_bits().div_ceil(Block::BITS) as usize,
            row: self.group.words / 2,
            gate_nanos: products as usize * self.group.words.pow(2) / 8,
        }
    }

    fn describe(&self) -> Outcome {
        let outcome = Outcome {
            security_bits: security_bits(&self.group, self.key_bits),
            statistical_bits: Some(STATISTICAL_BITS),
            ..Outcome::default()
        };
        outcome.with_parameter("key_bits", self.key_bits)
    }

    fn draw_label(&self, prg: &mut Prg, role: Role, external: bool, label: &mut [Block]) {
        let key = random_bits(prg, (self.key_bits + role.summands().ilog2()) as usize);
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
        prg: &mut Prg,
        role: Role,
        queries: &[Query],
        messages: &[&Fraction],
        rows: &mut [Block],
    ) {
        let words: Vec<_> = messages
            .iter()
            .map(|message| self.group.to_words(&message.denominator))
            .collect();
        let generators = match role {
            Role::Party => &self.secret,
            Role::Dealer(_) => &self.public,
        };
        let factors: Vec<_> = words.iter().map(Vec::as_slice).collect();
        let denominators = self.apply(generators, queries, &factors);
        let numerators: Vec<_> = messages.iter().map(|message| &message.numerator).collect();
        let rows = cast_slice_mut::<_, u64>(rows).chunks_mut(self.group.words);
        for (row, quotient) in rows.zip(self.group.quotients(prg, &numerators, &denominators)) {
            quotient.write_digits(row, Order::Lsf);
        }
    }

    fn decrypt(&self, queries: &[Query], rows: &[&[Block]], labels: &mut [Block]) -> bool {
        let rows: Vec<&[u64]> = rows.iter().map(|row| cast_slice(row)).collect();
        let roots = self.roots(self.apply(&self.public, queries, &rows));
        let intact = roots.iter().all(Option::is_some);
        for (label, root) in labels.chunks_mut(self.layout().label).zip(roots) {
            root.unwrap_or_default()
                .write_digits::<u64>(cast_slice_mut(label), Order::Lsf);
        }
        intact
    }

    fn is_row(&self, row: &[Block]) -> bool {
        let element = integer(cast_slice(row));
        element != 0 && element < *self.group.prime()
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
