//! Vector OLE with one peer: shares of α·x, for one party's key α and the other's vector x.
//!
//! Each digit δ of α punctures one tree of seeds. The holder of x knows every leaf r_j, and so
//! u = Σ r_j and v = Σ j·r_j. The key's holder knows Σ (δ − j)·r_j = δ·u − v, which has no term in
//! the leaf that it lacks. The correction x − u turns that into w = δ·x − v.

use weir_ot::Session;
use weir_party::{Error, Party, Prg, Result};
use weir_shares::{Domain, PowerOfTwo, Wide};

use crate::leaves::{LANES, sum_leaves};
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
    /// The leaves of this party's key, with leaf j of a digit δ at index j ⊕ δ.
    punctured: Vec<Prg>,
    streams: Vec<[u64; LANES]>,
}

/// For each digit, this party's shares of its products with one vector. Its last entry is random,
/// and masks the check.
pub(crate) struct Unchecked<const M: usize>(Vec<Vec<Wide<M>>>);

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
            streams: vec![[0; LANES]; 1 << digit_bits],
        })
    }

    /// Inputs `vector`, in one message.
    pub(crate) fn send(&mut self, party: &Party, vector: &[Wide<M>]) -> Result<Unchecked<M>> {
        let mut message = Vec::with_capacity(self.message_bytes(vector.len()) + 8 * M);
        let mut digits = Vec::new();
        for (leaves, ring) in self.whole.chunks_mut(1 << self.digit_bits).zip(&self.rings) {
            let mut shares = Vec::with_capacity(vector.len());
            for entries in vector.chunks(LANES) {
                let [u, v] = &sum_leaves::<M>(leaves, 0, &mut self.streams);
                let mut corrections = [Wide::ZERO; LANES];
                for (lane, &entry) in entries.iter().enumerate() {
                    corrections[lane] = entry - u.lane(lane);
                }
                Wide::append_all(&corrections[..entries.len()], ring.bytes(), &mut message);
                shares.extend((0..entries.len()).map(|lane| v.lane(lane)));
            }
            digits.push(shares);
        }
        party.send(self.peer, &message)?;
        Ok(Unchecked(digits))
    }

    /// Multiplies the peer's vector of `length` entries by this party's key.
    pub(crate) fn receive(&mut self, party: &Party, length: usize) -> Result<Unchecked<M>> {
        let message = party.receive(self.peer, self.message_bytes(length))?;
        let (mut at, mut digits) = (0, Vec::new());
        for index in 0..self.rings.len() {
            let (digit, bytes) = (self.digit(index), self.rings[index].bytes());
            let leaves = &mut self.punctured[index << self.digit_bits..][..1 << self.digit_bits];
            let mut shares = Vec::with_capacity(length);
            while shares.len() < length {
                // Both sums count a stand-in for the missing leaf, which cancels in δ·u − v.
                let [u, v] = &sum_leaves::<M>(leaves, digit, &mut self.streams);
                let (lanes, corrections) = (LANES.min(length - shares.len()), &message[at..]);
                let correction = |lane| Wide::from_bytes(&corrections[lane * bytes..]);
                shares.extend(
                    (0..lanes).map(|lane| (u.lane(lane) + correction(lane)) * digit - v.lane(lane)),
                );
                at += lanes * bytes;
            }
            digits.push(shares);
        }
        Ok(Unchecked(digits))
    }

    /// Adds this party's shares of α·x to `sums`.
    pub(crate) fn add_products(&self, unchecked: &Unchecked<M>, sums: &mut [Wide<M>]) {
        for (index, shares) in unchecked.0.iter().enumerate() {
            let place = 1_u64 << (index * self.digit_bits);
            sums.iter_mut()
                .zip(shares)
                .for_each(|(sum, &share)| *sum += share * place);
        }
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
        for (shares, ring) in sent.0.iter().zip(&self.rings) {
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
        for (index, (shares, ring)) in received.0.iter().zip(&self.rings).enumerate() {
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

    fn digit(&self, index: usize) -> u64 {
        self.key >> (index * self.digit_bits) & ((1 << self.digit_bits) - 1)
    }
}
