//! What garbling and evaluation ask of the function.

use bytemuck::{cast_slice, cast_slice_mut};
use rug::Integer;
use rug::integer::Order;
use weir_montgomery::random_bits;
use weir_party::{Outcome, Party, Prg, Result};

use super::fan_in::{self, Fraction};
use super::group::integer;
use super::{Ddh, security_bits};
use crate::homomorphic::{KeyHomomorphicPrf, Role};
use crate::scheme::{Block, Layout, Query};
use crate::sharing::{
    BigPrime, Bounds, Field, Multiplier, Products, Rounds, STATISTICAL_BITS, Transport,
};

impl KeyHomomorphicPrf for Ddh {
    type Field = BigPrime;
    /// The square of a label, or of one party's factor of it.
    type Part = Fraction;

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

    fn embed(&self, label: &[Block]) -> Vec<Fraction> {
        vec![Fraction {
            numerator: self
                .group
                .field
                .reduced(integer(cast_slice(label)).square()),
            denominator: 1.into(),
        }]
    }

    /// Equation 10.
    fn encrypt(
        &self,
        prg: &mut Prg,
        role: Role,
        queries: &[Query],
        messages: &[&[Fraction]],
        rows: &mut [Block],
    ) {
        let words: Vec<_> = messages
            .iter()
            .map(|message| self.group.to_words(&message[0].denominator))
            .collect();
        let generators = match role {
            Role::Party => &self.secret,
            Role::Dealer(_) => &self.public,
        };
        let factors: Vec<_> = words.iter().map(Vec::as_slice).collect();
        let denominators = self.apply(generators, queries, &factors);
        let numerators: Vec<_> = messages
            .iter()
            .map(|message| &message[0].numerator)
            .collect();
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
        products: &Products<Integer, i64>,
    ) -> Result<Vec<Integer>> {
        let (field, all) = (self.field(), [0..party.parties(), 0..party.parties()]);
        products.in_field(field, |of| {
            multiplier.integers(party, field, of, self.selection_bounds(), &all)
        })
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
        let scalar_bits = self.group.field.bits();
        let [short, full] = [self.key_bits, scalar_bits].map(|vector_bits| {
            Bounds {
                scalar_bits,
                vector_bits,
            }
            .ot_bytes()
        });
        match transport {
            Transport::Ot(_) if parties == 2 => short,
            Transport::Ot(Rounds::Growing) => short + full / 2,
            Transport::Ot(Rounds::Constant) => (2 * parties - 3) * full,
            Transport::Bgw => (parties - 1) * 8 * self.group.words * size_of::<u64>(),
        }
    }
}
