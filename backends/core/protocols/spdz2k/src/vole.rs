//! Vector OLE with one peer: shares of α·x, for one party's key α and the other's vector x.
//!
//! Each digit δ of α punctures one tree of seeds. The holder of x knows every leaf r_j, and so
//! u = Σ r_j and v = Σ j·r_j. The key's holder knows Σ (δ − j)·r_j = δ·u − v, which has no term in
//! the leaf that it lacks. The correction x − u turns that into w = δ·x − v.

use weir_ot::Session;
use weir_party::{Error, Party, Prg, Result};
use weir_shares::{Domain, PowerOfTwo, Wide};

use crate::leaves::{LANES, LeafSums};
use crate::parameters::Parameters;

/// Both directions with one peer, on one thread.
pub(crate) struct Vole<const M: usize> {
    pub peer: usize,
    key: u64,
    digit_bits: usize,
    /// For each digit, the ring in which its products matter: they are shifted up afterwards.
    rings: Vec<PowerOfTwo<M>>,
    /// Every leaf of the peer's key.
    whole: Vec<Prg>,
    /// The leaves of this party's key, with a stand-in for leaf δ of each digit δ.
    punctured: Vec<Prg>,
    sums: Box<LeafSums<M>>,
    message: Vec<u8>,
}

/// Digit after digit, this party's shares of its products with one vector. The vector's last entry
/// is random, and masks the check.
pub(crate) struct Unchecked<const M: usize>(Vec<Wide<M>>);

/// Σ χ_h·x_h over all entries but the last, plus the last.
pub(crate) fn masked_combination<const M: usize>(vector: &[Wide<M>], weights: &[u64]) -> Wide<M> {
    let Some((&mask, entries)) = vector.split_last() else {
        return Wide::ZERO;
    };
    entries
        .iter()
        .zip(weights)
        .map(|(&entry, &weight)| entry * weight)
        .sum::<Wide<M>>()
        + mask
}

impl<const M: usize> Vole<M> {
    /// `session` has `key` as its offset.
    pub(crate) fn new(
        parameters: &Parameters,
        session: &Session,
        key: u64,
        peer: usize,
        thread: usize,
    ) -> Result<Self> {
        let (digit_bits, digits) = (parameters.variant.field_bits, parameters.digits());
        let ring = |digit| PowerOfTwo::new(parameters.check_bits - digit * digit_bits);
        let [whole, punctured] = session.leaf_streams(peer, thread as u32, digits)?;
        Ok(Self {
            peer,
            key,
            digit_bits,
            rings: (0..digits).map(ring).collect(),
            whole,
            punctured,
            sums: Box::new(LeafSums::new(1 << digit_bits)),
            message: Vec::new(),
        })
    }

    /// Inputs `vector`, in one message. Adds this party's shares of α·x to `products`.
    pub(crate) fn send(
        &mut self,
        party: &Party,
        vector: &[Wide<M>],
        products: &mut [Wide<M>],
    ) -> Result<Unchecked<M>> {
        let mut shares = Vec::with_capacity(self.rings.len() * vector.len());
        let mut corrections = [Wide::ZERO; LANES];
        self.message.clear();
        for (index, leaves) in self.whole.chunks_mut(1 << self.digit_bits).enumerate() {
            let place = 1_u64 << (index * self.digit_bits);
            for (entries, products) in vector.chunks(LANES).zip(products.chunks_mut(LANES)) {
                self.sums.advance(leaves, products.len());
                shares.extend((0..entries.len()).map(|lane| {
                    let [u, v] = self.sums.lane(lane);
                    corrections[lane] = entries[lane] - u;
                    products[lane] += v * place;
                    v
                }));
                Wide::append_all(
                    &corrections[..entries.len()],
                    self.rings[index].bytes(),
                    &mut self.message,
                );
            }
        }
        party.send(self.peer, &self.message)?;
        Ok(Unchecked(shares))
    }

    /// Multiplies the peer's vector by this party's key. Adds this party's shares to `products`.
    pub(crate) fn receive(
        &mut self,
        party: &Party,
        products: &mut [Wide<M>],
    ) -> Result<Unchecked<M>> {
        let message = party.receive(self.peer, self.message_bytes(products.len()))?;
        let mut shares = Vec::with_capacity(self.rings.len() * products.len());
        let mut corrections = &message[..];
        for index in 0..self.rings.len() {
            let (digit, bytes) = (self.digit(index), self.rings[index].bytes());
            let place = 1_u64 << (index * self.digit_bits);
            let leaves = &mut self.punctured[index << self.digit_bits..][..1 << self.digit_bits];
            for products in products.chunks_mut(LANES) {
                self.sums.advance(leaves, products.len());
                shares.extend(products.iter_mut().enumerate().map(|(lane, product)| {
                    // Both sums count the stand-in for the missing leaf, which cancels in δ·u − v.
                    let [u, v] = self.sums.lane(lane);
                    let share = (u + Wide::from_bytes(&corrections[lane * bytes..])) * digit - v;
                    *product += share * place;
                    share
                }));
                corrections = &corrections[products.len() * bytes..];
            }
        }
        Ok(Unchecked(shares))
    }

    /// Shows that every digit got the same `vector`: sends one combination of it and of each v.
    pub(crate) fn prove(
        &self,
        party: &Party,
        vector: &[Wide<M>],
        sent: &Unchecked<M>,
        weights: &[u64],
    ) -> Result<()> {
        let mut proof = self.rings[0].encode([masked_combination(vector, weights)]);
        for (shares, ring) in self.digits(sent) {
            ring.append_bytes(masked_combination(shares, weights), &mut proof);
        }
        party.send(self.peer, &proof)
    }

    /// Checks w + v = δ·x on that combination, for every digit.
    pub(crate) fn verify(
        &self,
        party: &Party,
        received: &Unchecked<M>,
        weights: &[u64],
    ) -> Result<()> {
        let mut at = self.rings[0].bytes();
        let proof = party.receive(self.peer, at + self.message_bytes(1))?;
        let (x, mut differences) = (Wide::<M>::from_bytes(&proof), 0);
        for (index, (shares, ring)) in self.digits(received).enumerate() {
            let (v, w) = (
                Wide::from_bytes(&proof[at..]),
                masked_combination(shares, weights),
            );
            let difference = ring.reduce(v + w - x * self.digit(index));
            differences = difference
                .0
                .iter()
                .fold(differences, |any, word| any | word);
            at += ring.bytes();
        }
        match differences {
            0 => Ok(()),
            _ => Err(Error::peer(
                self.peer,
                "failed the vector OLE's consistency check",
            )),
        }
    }

    pub(crate) fn message_bytes(&self, length: usize) -> usize {
        length * self.rings.iter().map(Domain::bytes).sum::<usize>()
    }

    fn digits<'a>(
        &'a self,
        shares: &'a Unchecked<M>,
    ) -> impl Iterator<Item = (&'a [Wide<M>], &'a PowerOfTwo<M>)> {
        shares
            .0
            .chunks(shares.0.len() / self.rings.len())
            .zip(&self.rings)
    }

    fn digit(&self, index: usize) -> u64 {
        self.key >> (index * self.digit_bits) & ((1 << self.digit_bits) - 1)
    }
}
