//! What a proof shows, and the three moves of one row of it.
//!
//! Every relation says that a linear map takes a short preimage to a public image. A preimage is
//! (sk, e) for a key and (v, e₁, 2^T·e₀ + m) for a ciphertext. Where m must encode a message, a
//! response holds that message in place of m, and the verifier encodes it.

use weir_lattice::Result;
use weir_party::Prg;

use super::Shape;
use super::challenge::Row;
use crate::bgv::{Bgv, Opening, PublicKey, SecretKey};
use crate::packing::Packing;
use crate::{Planes, Wide};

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
    /// A ciphertext's randomness, and the message that its plaintext encodes.
    Ciphertext(&'a Opening, &'a Wide),
}

/// One kind of statement, which every party proves to all others.
pub struct Claim<'a> {
    /// What is shown.
    pub relation: Relation<'a>,
    /// The proof's sizes.
    pub shape: Shape,
    /// The scheme of keys and ciphertexts.
    pub bgv: &'a Bgv,
    /// Every party's key.
    pub keys: &'a [PublicKey],
    /// Every party's statements: b, or a ciphertext. This party's own are not read.
    pub statements: Vec<Vec<&'a [Planes]>>,
    /// This party's witnesses.
    pub witnesses: Vec<Witness<'a>>,
}

/// A witness, mask or response: a preimage, then any message.
pub type Parts = Vec<Wide>;

/// Where a ciphertext's parts keep 2^T·e₀ + m, and the message.
const NOISY_PLAINTEXT: usize = 2;
const MESSAGE: usize = 3;

/// The hash of an image, which stands for it in the commitment.
pub type Digest = [u8; 32];

impl Claim<'_> {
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
    fn layout(&self) -> Vec<(usize, u32)> {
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
    fn assemble(&self, mut parts: Parts) -> Parts {
        let plaintext = match self.relation {
            Relation::SecretKey => return parts,
            Relation::Plaintext => parts.remove(MESSAGE),
            Relation::Diagonal => self.bgv.constant(&parts[MESSAGE]),
            Relation::Message(packing) => packing.pack(&parts[MESSAGE]),
        };
        let noise = parts[NOISY_PLAINTEXT].shifted_up(self.plain_bits());
        parts[NOISY_PLAINTEXT] = noise.with_low_bits(&plaintext);
        parts
    }

    /// The inverse of [`Self::assemble`].
    fn disassemble(&self, mut parts: Parts) -> Parts {
        if let Relation::Plaintext = self.relation {
            parts.push(parts[NOISY_PLAINTEXT].resized(self.plain_bits()));
        }
        if let Some(noisy) = parts.get_mut(NOISY_PLAINTEXT) {
            *noisy = noisy.shifted_down(self.plain_bits());
        }
        parts
    }

    fn image(&self, prover: usize, parts: &Parts) -> Vec<Planes> {
        let key = &self.keys[prover];
        match &parts[..] {
            [v, error, noisy, ..] => self.bgv.ciphertext_image(key, v, error, noisy).into(),
            _ => vec![self.bgv.key_image(&key.a, &parts[0], &parts[1])],
        }
    }

    /// Each witness, as wide as the masks.
    pub(super) fn widened_witnesses(&self) -> Vec<Parts> {
        let widths: Vec<u32> = self.layout().into_iter().map(|(_, bits)| bits).collect();
        let widen = |witness: &Witness| match *witness {
            Witness::Key(key) => vec![
                key.secret.sign_extended(widths[0]),
                key.error.sign_extended(widths[1]),
            ],
            Witness::Ciphertext(opening, message) => {
                let noisy_bits = widths[NOISY_PLAINTEXT] + self.plain_bits();
                let mut parts = vec![
                    opening.ephemeral.sign_extended(widths[0]),
                    opening.error.sign_extended(widths[1]),
                    opening.noisy_plaintext.sign_extended(noisy_bits),
                ];
                if !matches!(self.relation, Relation::Plaintext) {
                    parts.push(message.resized(self.plain_bits()));
                }
                parts
            }
        };
        self.witnesses.iter().map(widen).collect()
    }

    /// The first move: a uniform mask, and the hash of its image A.
    pub(super) fn mask(&self, prover: usize) -> (Parts, Digest) {
        let mut prg = Prg::from_os();
        let sample = |(len, bits)| Wide::random(&mut prg, len, bits);
        let mask = self.assemble(self.layout().into_iter().map(sample).collect());
        let digest = hash(&self.image(prover, &mask));
        (mask, digest)
    }

    /// The third move: mask + W·witness, encoded, unless rejection sampling withholds it.
    pub(super) fn respond(&self, mask: &Parts, row: &Row, witnesses: &[Parts]) -> Option<Vec<u8>> {
        let mut response = mask.clone();
        for (index, part) in response.iter_mut().enumerate() {
            let terms: Vec<_> = witnesses.iter().map(|parts| &parts[index]).collect();
            row.add_combination(part, &terms);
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

    pub(super) fn response_bytes(&self) -> usize {
        let bytes = |(len, bits)| Wide::encoded_bytes(len, bits);
        self.layout().into_iter().map(bytes).sum()
    }

    /// The hash of A = D − W·C, which the prover must have committed to.
    pub(super) fn recompute(&self, prover: usize, row: &Row, mut bytes: &[u8]) -> Result<Digest> {
        let decode = |(len, bits)| Wide::decode(len, bits, &mut bytes);
        let response = self.layout().into_iter().map(decode);
        let mut image = self.image(prover, &self.assemble(response.collect::<Result<_>>()?));
        for (half, polynomial) in image.iter_mut().enumerate() {
            let terms: Vec<_> = self.statements[prover].iter().map(|c| &c[half]).collect();
            row.subtract_combination(self.bgv.ring(), polynomial, &terms);
        }
        Ok(hash(&image))
    }
}

fn hash(image: &[Planes]) -> Digest {
    let mut hasher = blake3::Hasher::new();
    for polynomial in image {
        hasher.update(bytemuck::cast_slice(
            polynomial.padded(0..polynomial.count()),
        ));
    }
    hasher.finalize().into()
}
