//! One thread's arithmetic on shares: products, squares and random bits.

use weir_party::{Party, Result};
use weir_shares::Share;
use weir_stored::Kind;

use crate::algebra::{Algebra, Shared};
use crate::keys::MAX_WIDTH;
use crate::openings::Openings;
use crate::supply::Supply;
use crate::{Opening, Sharing};

/// What all threads of a party have in common. Not `Debug`: it holds the key.
pub struct Context<D: Algebra> {
    /// The ring of shares.
    pub domain: D,
    /// How values are shared.
    pub sharing: Sharing,
    /// The width of the modulus of values.
    pub bits: usize,
    /// This party's share of the MAC key, and zero without MACs.
    pub(crate) key: D::Element,
    pub(crate) has_square_pairs: bool,
    pub(crate) opening: Opening,
}

impl<D: Algebra> Context<D> {
    pub(crate) fn has_macs(&self) -> bool {
        self.sharing != Sharing::Passive
    }

    /// The value that a public element stands for.
    pub fn value(&self, element: D::Element) -> u128 {
        self.domain.residue(element) & u128::MAX >> (128 - self.bits)
    }
}

/// One thread of one party. It opens masked values alone: outputs are the
/// [`Session`](crate::Session)'s.
pub struct Machine<'a, D: Algebra> {
    /// The thread's channel.
    pub party: &'a Party,
    /// The domain and the key.
    pub context: &'a Context<D>,
    pub(crate) supply: Supply<D>,
    pub(crate) openings: Openings<D>,
}

impl<D: Algebra> Machine<'_, D> {
    /// Shares of a public value.
    #[inline(always)]
    pub fn constant(&self, value: D::Element) -> Shared<D> {
        let is_first = self.party.id() == 0;
        Share {
            value: if is_first { value } else { Default::default() },
            mac: self.context.domain.mul(self.context.key, value),
        }
    }

    /// Replaces each of `left` by its product with one of `right`, in one round.
    pub fn multiply(&mut self, left: &mut [Shared<D>], right: &[Shared<D>]) -> Result<()> {
        self.round(left, right, &mut [])
    }

    /// [`multiply`](Self::multiply), which also squares each of `bases` in the same round.
    /// Past 2^20 of either, it takes more rounds.
    pub fn round(
        &mut self,
        left: &mut [Shared<D>],
        right: &[Shared<D>],
        bases: &mut [Shared<D>],
    ) -> Result<()> {
        debug_assert_eq!(left.len(), right.len());
        // Two openings a product and one a square must fit one message.
        const STEP: usize = MAX_WIDTH;
        let mut products = left.chunks_mut(STEP).zip(right.chunks(STEP));
        let mut squares = bases.chunks_mut(STEP / 2);
        loop {
            match (products.next(), squares.next()) {
                (None, None) => return Ok(()),
                (factors, bases) => {
                    let (left, right) = factors.unwrap_or_default();
                    self.beaver(left, right, bases.unwrap_or_default())?;
                }
            }
        }
    }

    /// `count` shared bits, which nobody knows.
    pub fn random_bits(&mut self, count: usize) -> Result<Vec<Shared<D>>> {
        let mut bits = Vec::with_capacity(count);
        self.supply.parts(Kind::Bits, count)?[0].zip(0..count, |_, bit| bits.push(bit))?;
        Ok(bits)
    }

    /// Opens values that are masked already. They are unchecked until the next output.
    pub fn open_masked(&mut self, shares: &[Shared<D>]) -> Result<Vec<D::Element>> {
        let mut values = Vec::with_capacity(shares.len());
        for shares in shares.chunks(MAX_WIDTH) {
            let first = self.openings.recent.len();
            self.openings.recent.extend_from_slice(shares);
            self.open_from(first)?;
            values.extend(self.openings.recent[first..].iter().map(|it| it.value));
            self.trim()?;
        }
        Ok(values)
    }

    pub(crate) fn trim(&mut self) -> Result<()> {
        let context = self.context;
        (self.openings).trim(self.party, &context.domain, context.has_macs())
    }

    fn open_from(&mut self, first: usize) -> Result<()> {
        let context = self.context;
        (self.openings).open(self.party, &context.domain, context.opening, first)
    }

    /// With ε = x − a and δ = y − b open, x·y = c + δ·a + ε·y, and x² = a² + ε·(x + a).
    /// Neither has a public term, so neither needs the key.
    fn beaver(&mut self, x: &mut [Shared<D>], y: &[Shared<D>], z: &mut [Shared<D>]) -> Result<()> {
        let (domain, first) = (&self.context.domain, self.openings.recent.len());
        let masked = self.openings.extend(2 * x.len() + z.len());
        let (epsilons, rest) = masked.split_at_mut(x.len());
        let (deltas, square_epsilons) = rest.split_at_mut(x.len());
        if !x.is_empty() {
            let triples = self.supply.parts(Kind::Triples, x.len())?;
            triples[0].zip(x.iter_mut().zip(epsilons), |(x, epsilon), a| {
                (*epsilon, *x) = (domain.sub_shares(*x, a), a);
            })?;
            triples[1].zip(y.iter().zip(deltas), |(&y, delta), b| {
                *delta = domain.sub_shares(y, b);
            })?;
        }
        if !z.is_empty() {
            let pairs = self.supply.parts(Kind::Squares, z.len())?;
            pairs[0].zip(z.iter_mut().zip(square_epsilons), |(z, epsilon), a| {
                (*epsilon, *z) = (domain.sub_shares(*z, a), domain.add_shares(*z, a));
            })?;
        }

        self.open_from(first)?;

        let (epsilons, rest) = self.openings.recent[first..].split_at(x.len());
        let (deltas, square_epsilons) = rest.split_at(x.len());
        if !x.is_empty() {
            let products = &mut self.supply.parts(Kind::Triples, x.len())?[2];
            let terms = x.iter_mut().zip(y).zip(epsilons.iter().zip(deltas));
            products.zip(terms, |((a, &y), (epsilon, delta)), c| {
                let linear = domain.combine(&[*a, y], &[delta.value, epsilon.value]);
                *a = domain.add_shares(c, linear);
            })?;
        }
        if !z.is_empty() {
            let squares = &mut self.supply.parts(Kind::Squares, z.len())?[1];
            squares.zip(
                z.iter_mut().zip(square_epsilons),
                |(sum, epsilon), square| {
                    *sum = domain.add_shares(square, domain.scale(*sum, epsilon.value));
                },
            )?;
        }
        self.trim()
    }
}
