//! Tuple production. Nothing here is checked yet. A batch is the slots of one plaintext.

use weir_party::{Error, Result};
use weir_shares::{Domain, Wide};

use crate::session::{Hidden, Shares, Worker};

/// The slots that a batch of bits sets aside for values that are zero.
pub const SPARE_BITS: usize = 4;

/// Input masks, a batch at a time.
pub struct Masks<const W: usize> {
    /// This party's own, in the clear.
    pub own: Vec<Wide<W>>,
    /// By owner.
    pub shared: Vec<Shares<W>>,
}

impl<const W: usize> Worker<'_, W> {
    /// The columns of triples (`K` = 3) or of square pairs (`K` = 2), the product last.
    pub fn products<const K: usize>(&mut self, batches: usize) -> Result<[Shares<W>; K]> {
        let (session, mut values) = (self.session, self.random(K * batches));
        let (factors, masks) = values.split_at_mut((K - 1) * batches);
        self.reshare(masks, |index, leads| {
            let pair = [index, (K - 2) * batches + index].map(|at| &factors[at].ciphertext);
            session.multiply(pair, leads)
        })?;
        let shares = self.authenticate(values)?;
        Ok(std::array::from_fn(|column| {
            shares[column * batches..][..batches].concat()
        }))
    }

    /// Bits (a/√(a²) + 1)/2, where a is random and a² is opened.
    pub fn bits(&mut self, batches: usize) -> Result<Shares<W>> {
        let (session, values) = (self.session, self.random(batches));
        let squares = self.decrypt(batches, |index, leads| {
            session.multiply([&values[index].ciphertext; 2], leads)
        })?;
        let mut bits = Vec::new();
        for (values, squares) in self.authenticate(values)?.into_iter().zip(squares) {
            bits.extend(self.signs_as_bits(values, &session.bgv.roots.slots(squares))?);
        }
        Ok(bits)
    }

    /// One batch of bits, from the slots in which a is not zero.
    pub fn signs_as_bits(&self, values: Shares<W>, squares: &[Wide<W>]) -> Result<Shares<W>> {
        let (bgv, field) = (self.session.bgv, self.session.bgv.field);
        let (half, wanted) = (field.invert(Wide::from(2)), squares.len() - SPARE_BITS);
        let offset = self.session.constant(self.party, half);
        let bit = |(value, &square)| {
            let factor = field.mul(bgv.roots.inverse_square_root(square)?, half);
            Some(field.add_shares(field.scale(value, factor), offset))
        };
        let slots = values.into_iter().zip(squares);
        let nonzero = slots.filter(|&(_, &square)| !field.is_zero(square));
        let bits: Option<Shares<W>> = nonzero.take(wanted).map(bit).collect();
        bits.filter(|bits| bits.len() == wanted)
            .ok_or_else(|| Error::Abort("the decryption of a square was wrong".into()))
    }

    /// Each party's committed messages are its masks.
    pub fn masks(&mut self, batches: usize) -> Result<Vec<Masks<W>>> {
        let (bgv, parties) = (self.session.bgv, self.party.parties());
        let taken = self.stock.split_off([0, batches]).owned.into_iter();
        let (own, ciphertexts): (Vec<_>, Vec<_>) =
            taken.map(|it| (it.plaintext, it.ciphertexts)).unzip();
        let ciphertexts: Vec<_> = ciphertexts.into_iter().flatten().collect();
        let shares = self.share(ciphertexts.len(), |index, _| ciphertexts[index].clone())?;
        let hide = |(share, ciphertext)| Hidden { share, ciphertext };
        let values = shares.into_iter().zip(ciphertexts).map(hide).collect();
        let mut shared = self.authenticate(values)?.into_iter();
        let batch = |own| Masks {
            own: bgv.roots.slots(own),
            shared: shared.by_ref().take(parties).collect(),
        };
        Ok(own.into_iter().map(batch).collect())
    }
}
