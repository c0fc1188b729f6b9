//! The choice of a protocol for each kind of product.

use rug::Integer;
use weir_ot::{OtEngine, OtLink, SoftSpoken, Variant};
use weir_party::{Party, Result};

use super::{
    Bgw, BigPrime, Bounds, Holders, Mersenne, Products, Residues, integers, signs, vectors, words,
};

/// How the rounds of one batch depend on the number of parties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounds {
    /// Not at all, as in the paper.
    Constant,
    /// They grow. That saves most of the traffic, and so of the batches.
    Growing,
}

/// What products rest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Ot(Rounds),
    Bgw,
}

/// Random OTs with each peer, in rising order.
pub type Links = Vec<(usize, Box<dyn OtLink>)>;

/// One thread's means to multiply. Its results are fresh additive shares, scalar by scalar.
pub enum Multiplier {
    Ot(Links, Rounds),
    Bgw(Bgw),
}

impl Multiplier {
    /// Runs the setup, and gives one multiplier for each thread.
    pub fn connect(party: &Party, transport: Transport) -> Result<Vec<Self>> {
        let Transport::Ot(rounds) = transport else {
            return Ok(Bgw::connect(party)?.into_iter().map(Self::Bgw).collect());
        };
        let session = SoftSpoken.connect(party, Variant::SOFTSPOKEN)?;
        let links = |thread| {
            let link = |peer| Ok((peer, session.link(party, peer, thread as u32)?));
            Ok(Self::Ot(
                party.peers().map(link).collect::<Result<_>>()?,
                rounds,
            ))
        };
        (0..party.threads()).map(links).collect()
    }

    /// The largest coalition from which products are hidden.
    pub fn most_corrupt(&self, party: &Party) -> usize {
        match self {
            Self::Ot(..) => party.parties() - 1,
            Self::Bgw(_) => Bgw::degree(party),
        }
    }

    pub fn rounds(&self) -> Rounds {
        match self {
            Self::Ot(_, rounds) => *rounds,
            Self::Bgw(_) => Rounds::Constant,
        }
    }

    /// Products of pairs modulo 2^61 − 1.
    pub fn words(&mut self, party: &Party, left: &[u64], right: &[u64]) -> Result<Vec<u64>> {
        match self {
            Self::Ot(links, _) => words::multiply(party, links, left, right),
            Self::Bgw(bgw) => bgw.multiply(party, &Mersenne, &Products::pairwise(left, right)),
        }
    }

    /// Products of bits, shared over the integers, and long vectors modulo a small prime.
    pub fn vectors(
        &mut self,
        party: &Party,
        field: &Residues,
        products: &Products<u64, i64>,
    ) -> Result<Vec<u64>> {
        match self {
            Self::Ot(links, Rounds::Growing) => signs::multiply(party, links, field, products),
            Self::Ot(links, Rounds::Constant) => {
                products.in_field(field, |of| vectors::multiply(party, links, field, of))
            }
            Self::Bgw(bgw) => products.in_field(field, |of| bgw.multiply(party, field, of)),
        }
    }

    /// Products modulo a large prime, with vectors of length 1.
    pub fn integers(
        &mut self,
        party: &Party,
        field: &BigPrime,
        products: &Products<Integer>,
        bounds: Bounds,
        holders: &Holders,
    ) -> Result<Vec<Integer>> {
        match self {
            Self::Ot(links, _) => integers::multiply(party, links, products, bounds, holders),
            Self::Bgw(bgw) => bgw.multiply(party, field, products),
        }
    }
}
