//! What a library must do to serve as the engine of Paillier or DGK.
//!
//! Keys, packing, masks and the wire format lie above these traits, so engines interoperate.

use rug::Integer;
use weir_montgomery::{LANES, Lanes, Modulus, Residues, powers};
use weir_party::{Prg, Result};

use crate::{dgk, paillier};

/// Turns keys into the objects that compute with them.
///
/// `uses` is about how many numbers the object will encrypt, for an engine that makes tables.
pub trait Ciphers: Send + Sync {
    /// Computes with this party's Paillier key.
    fn paillier_owner(&self, key: &paillier::SecretKey, uses: u64) -> Result<Box<dyn Owner>>;
    /// Computes with a peer's Paillier key.
    fn paillier_evaluator(
        &self,
        key: &paillier::PublicKey,
        uses: u64,
    ) -> Result<Box<dyn Evaluator>>;
    /// Computes with this party's DGK key.
    fn dgk_owner(&self, key: &dgk::SecretKey, uses: u64) -> Result<Box<dyn Owner>>;
    /// Computes with a peer's DGK key.
    fn dgk_evaluator(&self, key: &dgk::PublicKey, uses: u64) -> Result<Box<dyn Evaluator>>;
}

/// The holder of a secret key. Slices hold a multiple of eight numbers.
pub trait Owner: Send + Sync {
    /// One fresh ciphertext for each plaintext.
    fn encrypt(&self, plaintexts: &[Integer], prg: &mut Prg) -> Vec<Integer>;
    /// The plaintexts, unless some number is seen to be no ciphertext.
    fn decrypt(&self, ciphertexts: &[Integer]) -> Option<Vec<Integer>>;
}

/// The holder of a public key.
pub trait Evaluator: Send + Sync {
    /// For each mask, a fresh encryption of it plus one of the `sums`.
    ///
    /// Even the key's owner learns no more from it than its plaintext.
    fn evaluate(&self, sums: &Sums, masks: &[Integer], prg: &mut Prg) -> Vec<Integer>;
}

/// A multiple of eight sums of `scalar·plaintext`, one after the other.
pub struct Sums<'a> {
    /// The encrypted factor of each term.
    pub ciphertexts: &'a [Integer],
    /// The clear factor of each term, which is secret.
    pub scalars: &'a [u64],
    /// Scalars are below `2^scalar_bits`.
    pub scalar_bits: usize,
    /// Terms in each sum.
    pub terms: usize,
}

impl Sums<'_> {
    /// Encryptions of the sums, eight at a time. Their randomness still depends on the scalars.
    pub(crate) fn evaluate<'a>(&'a self, modulus: &'a Modulus) -> impl Iterator<Item = Residues> {
        let size = LANES * self.terms;
        let groups = self.ciphertexts.chunks(size).zip(self.scalars.chunks(size));
        groups.map(move |(ciphertexts, scalars)| {
            let term = |index: usize| {
                let bases = modulus.load(ciphertexts[index..].iter().step_by(self.terms));
                let scalars = std::array::from_fn(|lane| scalars[lane * self.terms + index]);
                (bases, vec![Lanes(scalars)])
            };
            let terms: Vec<_> = (0..self.terms).map(term).collect();
            powers::product(modulus, &terms, self.scalar_bits)
        })
    }
}

/// Weir's engine: eight numbers at a time on AVX-512 IFMA or AVX2, else on GMP.
pub struct NativeCiphers;

impl Ciphers for NativeCiphers {
    fn paillier_owner(&self, key: &paillier::SecretKey, uses: u64) -> Result<Box<dyn Owner>> {
        Ok(Box::new(paillier::NativeOwner::new(key, uses)))
    }

    fn paillier_evaluator(
        &self,
        key: &paillier::PublicKey,
        uses: u64,
    ) -> Result<Box<dyn Evaluator>> {
        Ok(Box::new(paillier::NativeEvaluator::new(key, uses)))
    }

    fn dgk_owner(&self, key: &dgk::SecretKey, uses: u64) -> Result<Box<dyn Owner>> {
        Ok(Box::new(dgk::NativeOwner::new(key, uses)))
    }

    fn dgk_evaluator(&self, key: &dgk::PublicKey, uses: u64) -> Result<Box<dyn Evaluator>> {
        Ok(Box::new(dgk::NativeEvaluator::new(key, uses)))
    }
}
