//! Section 4.4.2 for large numbers.
//!
//! One OT for each bit of a 3072-bit factor, each with a 3072-bit string, would move 1.2 MB. So the
//! receiver learns the integer x·y + mask modulo many 32-bit primes, which moves 51 kB. The mask is
//! 40 bits wider than the product.

use std::ops::Range;
use std::sync::LazyLock;

use rug::Integer;
use weir_lattice::primes;
use weir_montgomery::random_bits;
use weir_party::{Party, Prg, Result};

use super::words::{Request, answer};
use super::{Links, Products, STATISTICAL_BITS};
use crate::session::MAX_GARBLERS;

/// The parties that hold shares of the scalars, and of the other factors. The rest pass zeros, and
/// under OT one that holds neither may stay away.
pub type Holders = [Range<usize>; 2];

/// What is publicly known about the shares of the factors.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// No share of a scalar is wider.
    pub scalar_bits: u32,
    /// No share of the other factor is wider.
    pub vector_bits: u32,
}

impl Bounds {
    fn mask_bits(self) -> u32 {
        self.scalar_bits + self.vector_bits + 1 + STATISTICAL_BITS
    }

    /// No share of a product is wider.
    pub fn share_bits(self) -> u32 {
        self.mask_bits() + 1 + MAX_GARBLERS.ilog2()
    }

    /// What one product makes a party send to a peer, at most.
    pub fn ot_bytes(self) -> usize {
        (self.mask_bits() as usize / 32 + 2) * (32 * 8 + 4)
    }
}

/// Shares of the products over the integers.
pub fn multiply(
    party: &Party,
    links: &mut Links,
    products: &Products<Integer>,
    bounds: Bounds,
    [receivers, senders]: &Holders,
) -> Result<Vec<Integer>> {
    let base = Base::new(bounds.mask_bits() + 2);
    let others = || (0..products.scalars.len()).map(|index| &products.vector(index)[0]);
    let own = products.scalars.iter().zip(others());
    let mut shares: Vec<Integer> = own.map(|(x, y)| (x * y).into()).collect();

    let scalars;
    let mut requests = Vec::new();
    if receivers.contains(&party.id()) {
        scalars = base.split(products.scalars.iter());
        for (peer, link) in links.iter_mut().filter(|(peer, _)| senders.contains(peer)) {
            requests.push((
                *peer,
                Request::send(party, &mut **link, &scalars, &base.primes)?,
            ));
        }
    }

    let (mut prg, mut factors) = (Prg::from_os(), None);
    let is_answered = |peer| senders.contains(&party.id()) && receivers.contains(&peer);
    for link in links.iter_mut().filter(|(peer, _)| is_answered(*peer)) {
        let factors = factors.get_or_insert_with(|| base.split(others()));
        let draw = |_| random_bits(&mut prg, bounds.mask_bits() as usize);
        let masks: Vec<Integer> = (0..shares.len()).map(draw).collect();
        answer(
            party,
            link,
            [factors, &base.split(masks.iter())],
            &base.primes,
        )?;
        shares
            .iter_mut()
            .zip(masks)
            .for_each(|(share, mask)| *share -= mask);
    }

    for (peer, request) in requests {
        let residues = request.finish(party, peer)?;
        for (share, residues) in shares.iter_mut().zip(residues.chunks(base.primes.len())) {
            *share += base.join(residues);
        }
    }
    Ok(shares)
}

/// The largest primes below 2^32, with a product of more than some number of bits.
struct Base {
    primes: Vec<u64>,
    product: Integer,
    /// Each is 1 modulo its prime, and 0 modulo the others.
    units: Vec<Integer>,
}

impl Base {
    fn new(bits: u32) -> Self {
        static PRIMES: LazyLock<Vec<u64>> =
            LazyLock::new(|| primes::largest(32, 2, 256, &[]).unwrap_or_default());
        // Together they fall short of 32 bits each by less than one bit.
        let primes = PRIMES[..(bits as usize + 1).div_ceil(32)].to_vec();
        let product = primes::product(&primes);
        let unit = |&prime: &u64| {
            let others = Integer::from(&product / prime);
            let inverse = others.clone().invert(&prime.into()).unwrap_or_default();
            others * inverse
        };
        Self {
            units: primes.iter().map(unit).collect(),
            primes,
            product,
        }
    }

    fn split<'a>(&self, values: impl Iterator<Item = &'a Integer>) -> Vec<u32> {
        let residues = |value: &'a Integer| self.primes.iter().map(move |&p| value.mod_u(p as u32));
        values.flat_map(residues).collect()
    }

    /// The integer of least magnitude with these residues.
    fn join(&self, residues: &[u64]) -> Integer {
        let mut sum = Integer::new();
        for (unit, &residue) in self.units.iter().zip(residues) {
            sum += unit * residue;
        }
        sum.div_rem_round(self.product.clone()).1
    }
}
