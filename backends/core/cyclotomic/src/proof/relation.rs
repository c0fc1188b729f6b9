//! What a proof shows, and what one row of it sends.
//!
//! Every relation says that a linear map takes a short preimage to a public image. A preimage is
//! (sk, e) for a key and (v, e₁, 2^T·e₀ + m) for a ciphertext. Where m must encode a message, a
//! response holds that message in place of m, and the verifier encodes it.

use std::borrow::Cow;

use weir_lattice::Result;
use weir_party::Prg;

use super::Shape;
use super::challenge::Row;
use crate::Wide;
use crate::bgv::{Bgv, Opening, Preimage, SecretKey};
use crate::packing::Packing;

/// What is known of a statement whose proof passed.
#[derive(Clone, Copy)]
pub enum Relation<'a> {
    /// ZKPoSKK: b = a·sk + 2^T·e for short sk and e.
    SecretKey,
    /// ZKPoPK: the ciphertext has short randomness.
    Plaintext,
    /// ZKPoPK with flag = Diag: also, with challenges of E + 1 bits, 2^E times its plaintext is a
    /// constant.
    Diagonal,
    /// ZKPoMK: with challenges of E + 1 bits, 2^E times the plaintext is a packing.
    Message(&'a Packing),
}

/// The prover's secret for one statement.
pub enum Witness<'a> {
    /// For [`Relation::SecretKey`].
    Key(&'a SecretKey),
    /// A ciphertext's randomness, and the unsigned message that its plaintext encodes.
    Ciphertext(&'a Opening, &'a Wide),
}

impl Witness<'_> {
    /// Part `index`, to be read as centred. A zero on top keeps the message unsigned.
    fn part(&self, index: usize) -> Cow<'_, Wide> {
        Cow::Borrowed(match (self, index) {
            (Self::Key(key), _) => [&*key.secret, &*key.error][index],
            (Self::Ciphertext(_, message), MESSAGE) => {
                return Cow::Owned(message.resized(message.bits() + 1));
            }
            (Self::Ciphertext(own, _), _) => {
                [&own.ephemeral, &own.error, &own.noisy_plaintext][index]
            }
        })
    }
}

/// A mask or response: a preimage, then any message.
pub struct Parts(Vec<Wide>);

/// Where a ciphertext's parts keep 2^T·e₀ + m, and the message.
const NOISY_PLAINTEXT: usize = 2;
const MESSAGE: usize = 3;

impl Parts {
    pub fn preimage(&self, bgv: &Bgv) -> Preimage<'_> {
        match &self.0[..] {
            [v, error, noisy, ..] => Preimage::of_ciphertext(bgv, v, error, noisy),
            parts => Preimage::of_key(bgv, &parts[0], &parts[1]),
        }
    }
}

/// The form of one row's mask and response.
#[derive(Clone, Copy)]
pub struct Form<'a> {
    pub relation: Relation<'a>,
    pub shape: Shape,
    pub bgv: &'a Bgv,
}

impl Form<'_> {
    fn plain_bits(&self) -> u32 {
        self.bgv.parameters().plain_bits
    }

    /// The honest bounds of sk and e, or of v, e₁ and e₀ with m's carry.
    fn bounds(&self) -> Vec<u32> {
        let error = self.bgv.parameters().secret.error_bound();
        match self.relation {
            Relation::SecretKey => vec![1, error],
            _ => vec![1, error, error + 1],
        }
    }

    /// The length and width of each part of a response as it is sent: those that have a bound,
    /// then the message, which for [`Relation::Plaintext`] is m.
    pub fn layout(&self) -> Vec<(usize, u32)> {
        let dimension = self.bgv.parameters().dimension();
        let message = match self.relation {
            Relation::SecretKey => None,
            Relation::Plaintext => Some(dimension),
            Relation::Diagonal => Some(1),
            Relation::Message(packing) => Some(packing.capacity()),
        };
        let short = |bound| (dimension, self.shape.response_bits(bound));
        let message = message.map(|len| (len, self.plain_bits()));
        let short = self.bounds().into_iter().map(short);
        short.chain(message).collect()
    }

    /// From parts as they are sent to the preimage that they stand for.
    fn assemble(&self, mut parts: Vec<Wide>) -> Parts {
        let plaintext = match self.relation {
            Relation::SecretKey => return Parts(parts),
            Relation::Plaintext => parts.remove(MESSAGE),
            Relation::Diagonal => self.bgv.constant(&parts[MESSAGE]),
            Relation::Message(packing) => packing.pack(&parts[MESSAGE]),
        };
        let noise = parts[NOISY_PLAINTEXT].shifted_up(self.plain_bits());
        parts[NOISY_PLAINTEXT] = noise.with_low_bits(&plaintext);
        Parts(parts)
    }

    /// The inverse of [`Self::assemble`].
    fn disassemble(&self, mut parts: Vec<Wide>) -> Vec<Wide> {
        if let Relation::Plaintext = self.relation {
            parts.push(parts[NOISY_PLAINTEXT].resized(self.plain_bits()));
        }
        if let Some(noisy) = parts.get_mut(NOISY_PLAINTEXT) {
            *noisy = noisy.shifted_down(self.plain_bits());
        }
        parts
    }

    /// A uniform mask.
    pub fn mask(&self) -> Parts {
        let mut prg = Prg::from_os();
        let sample = |(len, bits)| Wide::random(&mut prg, len, bits);
        self.assemble(self.layout().into_iter().map(sample).collect())
    }

    /// mask + W·witness, encoded, unless rejection sampling withholds it.
    pub fn respond(&self, mask: &Parts, row: &Row, witnesses: &[Witness]) -> Option<Vec<u8>> {
        let mut response = mask.0.clone();
        for (index, part) in response.iter_mut().enumerate() {
            let terms: Vec<_> = witnesses.iter().map(|own| own.part(index)).collect();
            row.add_combination(part, &terms.iter().map(|term| &**term).collect::<Vec<_>>());
        }
        let response = self.disassemble(response);
        let bounded = response.iter().zip(self.bounds());
        let safe = bounded.fold(true, |safe, (part, bound)| {
            safe & self.shape.may_reveal(part, bound)
        });
        let mut bytes = Vec::with_capacity(self.response_bytes());
        response.iter().for_each(|part| part.encode(&mut bytes));
        safe.then_some(bytes)
    }

    pub fn response_bytes(&self) -> usize {
        let bytes = |(len, bits)| Wide::encoded_bytes(len, bits);
        self.layout().into_iter().map(bytes).sum()
    }

    /// The preimage in a peer's response.
    pub fn decode(&self, mut bytes: &[u8]) -> Result<Parts> {
        let decode = |(len, bits)| Wide::decode(len, bits, &mut bytes);
        let parts: Result<_> = self.layout().into_iter().map(decode).collect();
        let Parts(mut parts) = self.assemble(parts?);
        parts.truncate(MESSAGE);
        Ok(Parts(parts))
    }
}
