//! Statements with their proofs, and the hash of the first message A.
//!
//! Images are computed a prime at a time, for all rows. They then share the key's transforms and
//! the decoded statements, and no whole image is ever held.

use weir_lattice::Result;

use super::Shape;
use super::challenge::Row;
use super::relation::{Form, Relation, Witness};
use crate::bgv::{Bgv, Preimage, PublicKey};

/// The rows whose images are held at once.
const ROWS_AT_ONCE: usize = 12;

/// Statements that every party proves to all others.
pub struct Claim<'a> {
    /// What is shown, by proofs of which sizes. Either all are about keys, or none is.
    pub proofs: Vec<(Relation<'a>, Shape)>,
    /// The scheme of keys and ciphertexts.
    pub bgv: &'a Bgv,
    /// Every party's key.
    pub keys: &'a [PublicKey],
    /// Every party's encoded statements: b, or a ciphertext. This party's own are not read.
    pub statements: Vec<Vec<&'a [u8]>>,
    /// This party's witnesses.
    pub witnesses: Vec<Witness<'a>>,
}

/// The hash of the images modulo one prime, which stands for them in the commitment.
pub type Digest = [u8; 32];

impl<'a> Claim<'a> {
    /// The rows of all the proofs.
    pub(super) fn forms(&self) -> Vec<Form<'a>> {
        let rows = |&(relation, shape): &(_, Shape)| {
            let bgv = self.bgv;
            std::iter::repeat_n(
                Form {
                    relation,
                    shape,
                    bgv,
                },
                shape.rows,
            )
        };
        self.proofs.iter().flat_map(rows).collect()
    }

    /// The hash of A modulo prime j: the images of masks, or those of responses less W·C.
    pub(super) fn digest(
        &self,
        prover: usize,
        j: usize,
        preimages: &[Preimage],
        challenge: Option<&[Row]>,
    ) -> Result<Digest> {
        let (bgv, ring) = (self.bgv, self.bgv.ring());
        let (channel, len) = (&ring.channels[j], bgv.parameters().dimension());
        let about_keys = matches!(self.proofs[..], [(Relation::SecretKey, _), ..]);
        let halves = &self.keys[prover].0[usize::from(about_keys)..];
        let mut spectra = ring.room(halves.len());
        for (half, spectrum) in halves.iter().zip(spectra.iter_mut()) {
            channel.forward(half.plane(j), spectrum);
        }
        let key: Vec<_> = spectra.iter().collect();

        let mut hasher = blake3::Hasher::new();
        let mut scratch = [(); 2].map(|()| ring.room(1));
        for (turn, rows) in preimages.chunks(ROWS_AT_ONCE).enumerate() {
            let mut images: Vec<_> = key.iter().map(|_| bgv.polynomial(rows.len())).collect();
            for (row, preimage) in rows.iter().enumerate() {
                let planes = images.iter_mut().map(|half| half.padded_mut(row..row + 1));
                preimage.write_image(channel, &key, &mut scratch, planes);
            }
            if let Some(challenge) = challenge {
                let statements = &self.statements[prover];
                let mut terms = bgv.polynomial(statements.len());
                for (half, images) in images.iter_mut().enumerate() {
                    for (bytes, plane) in statements.iter().zip(terms.iter_mut()) {
                        bgv.decode_plane(bytes, [half, j], plane)?;
                    }
                    let terms: Vec<_> =
                        (0..terms.count()).map(|u| terms.padded(u..u + 1)).collect();
                    for (row, weights) in (0..rows.len()).zip(&challenge[turn * ROWS_AT_ONCE..]) {
                        let image = images.padded_mut(row..row + 1);
                        weights.subtract_combination(&channel.limb, len, image, &terms);
                    }
                }
            }
            for half in &images {
                hasher.update(bytemuck::cast_slice(half.padded(0..rows.len())));
            }
        }
        Ok(hasher.finalize().into())
    }
}
