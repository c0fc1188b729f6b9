//! Section 4: F_k(h) = h^k among the quadratic residues, and f(key, e) = (2·key + e)².
//!
//! A label is the integer 2·key + e.

mod fan_in;
mod generators;
mod group;
mod prf;
mod tables;
#[cfg(test)]
mod tests;

use bytemuck::cast_slice;
use rug::Integer;
use weir_party::{Error, Preset, Result, Seed};

use self::generators::{Generators, Power, Purpose};
use self::group::Group;
use self::tables::Access;
use crate::homomorphic::{EXTERNAL_SHARE_BITS, Points};
use crate::keys::{DdhKeys, Offline, Variant};
use crate::scheme::{Block, Query, ROWS};
use crate::sharing::Bounds;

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
