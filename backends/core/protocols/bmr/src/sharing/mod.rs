//! Arithmetic on additively shared values, with products by oblivious transfer or by BGW.

mod bgw;
mod fields;
mod integers;
mod multiplier;
mod signs;
mod strings;
#[cfg(test)]
mod tests;
mod vectors;
mod words;
mod zeros;

pub use bgw::Bgw;
pub use fields::{BigPrime, Bytes, Mersenne, Residues, reduce_once};
pub use integers::{Bounds, Holders};
use multiplier::Links;
pub use multiplier::{Multiplier, Rounds, Transport};
use weir_party::{Error, Party, Prg, Result};
pub use zeros::Zeros;

/// The statistical security of each masked value.
pub const STATISTICAL_BITS: u32 = 40;

/// What a party sends for one batch of gates, over all threads and peers. Each batch takes a fixed
/// number of rounds, so a larger one hides more latency and takes more memory.
const BATCH_BYTES: usize = 12 << 20;

/// How many items make a batch, if each costs `bytes` for each peer.
pub fn batch_size(party: &Party, bytes: usize) -> usize {
    (BATCH_BYTES / (bytes * party.threads() * (party.parties() - 1))).max(1)
}

/// A finite field, a slice of elements at a time.
pub trait Field: Sync {
    type Element: Clone + Default + Send;

    /// An element for each number below 2^55 in magnitude. Those from 0 to 255 differ.
    fn number(&self, value: i64) -> Self::Element;
    fn random(&self, prg: &mut Prg, count: usize) -> Vec<Self::Element>;
    fn add(&self, sum: &mut [Self::Element], terms: &[Self::Element]);
    fn subtract(&self, difference: &mut [Self::Element], terms: &[Self::Element]);
    fn add_multiple(
        &self,
        sum: &mut [Self::Element],
        factor: &Self::Element,
        terms: &[Self::Element],
    );
    /// The inverse of a public element that is not zero.
    fn invert(&self, value: &Self::Element) -> Self::Element;
    fn encode(&self, elements: &[Self::Element]) -> Vec<u8>;
    /// None unless `bytes` are exactly `count` elements.
    fn decode(&self, bytes: &[u8], count: usize) -> Option<Vec<Self::Element>>;

    fn product(&self, left: &Self::Element, right: &Self::Element) -> Self::Element {
        let mut product = [Self::Element::default()];
        self.add_multiple(&mut product, left, std::slice::from_ref(right));
        let [product] = product;
        product
    }

    fn receive(&self, party: &Party, peer: usize, count: usize) -> Result<Vec<Self::Element>> {
        let elements = self.decode(&party.receive_any(peer)?, count);
        elements.ok_or_else(|| Error::peer(peer, format!("did not send {count} field elements")))
    }

    /// Adds every peer's next message to `shares`.
    fn collect(&self, party: &Party, shares: &mut [Self::Element]) -> Result<()> {
        for peer in party.peers() {
            self.add(shares, &self.receive(party, peer, shares.len())?);
        }
        Ok(())
    }

    /// Replaces every party's `shares` by the values.
    fn open(&self, party: &Party, shares: &mut [Self::Element]) -> Result<()> {
        party.send_to_all(&self.encode(shares))?;
        self.collect(party, shares)
    }
}

/// A party's shares of the factors of many products, each of a scalar and a vector.
pub struct Products<'a, E, Scalar = E> {
    pub scalars: &'a [Scalar],
    /// The vectors, one after another.
    pub vectors: &'a [E],
    /// The length of a vector.
    pub width: usize,
    /// The number of each scalar's vector.
    pub vector_of: &'a dyn Fn(usize) -> usize,
}

impl<'a, E, Scalar> Products<'a, E, Scalar> {
    fn vector(&self, scalar: usize) -> &'a [E] {
        &self.vectors[(self.vector_of)(scalar) * self.width..][..self.width]
    }
}

impl<E> Products<'_, E, i64> {
    /// Gives `multiply` the same products, with their scalars as elements.
    pub fn in_field<T>(
        &self,
        field: &impl Field<Element = E>,
        multiply: impl FnOnce(&Products<E>) -> T,
    ) -> T {
        multiply(&Products {
            scalars: &Vec::from_iter(self.scalars.iter().map(|&share| field.number(share))),
            vectors: self.vectors,
            width: self.width,
            vector_of: self.vector_of,
        })
    }
}

impl<'a, E: Clone + Default> Products<'a, E> {
    /// The products of `left[i]` and `right[i]`.
    pub fn pairwise(left: &'a [E], right: &'a [E]) -> Self {
        Self {
            scalars: left,
            vectors: right,
            width: 1,
            vector_of: &|index| index,
        }
    }

    /// Adds the products of this party's own factors.
    fn add_own(&self, field: &impl Field<Element = E>, sums: &mut [E]) {
        for (index, sum) in sums.chunks_mut(self.width).enumerate() {
            field.add_multiple(sum, &self.scalars[index], self.vector(index));
        }
    }

    fn own(&self, field: &impl Field<Element = E>) -> Vec<E> {
        let mut products = vec![E::default(); self.scalars.len() * self.width];
        self.add_own(field, &mut products);
        products
    }
}
