//! Compact BFV, for one round of products by plaintexts. docs/lattice.md has the derivations.
//!
//! The plaintext modulus p is a prefix of q = p·Δ. A ciphertext is (c₀, a) with
//! c₀ + a·s = Δ·m + e, and travels as a's seed and c₀'s slots. A reply is a sum of products that
//! is re-randomised, flooded, and rounded to a few bits more than p. Plaintexts are polynomials
//! of [`Bfv::plain`] in evaluation form, so products act slot by slot.

mod decrypt;
mod encrypt;
mod evaluate;
mod lift;
mod parameters;
mod reply;
mod rounding;
#[cfg(test)]
mod tests;

use weir_party::{Prg, Seed};
use zeroize::Zeroizing;

pub use self::parameters::{Parameters, STATISTICAL_BITS, TAIL};
use self::rounding::Rounding;
use crate::{BaseConverter, Error, Evaluation, Poly, Result, Ring, RingEngine, Words, sample};

/// Residues handled at a time between transforms, so that they stay in the first cache.
const CHUNK: usize = sample::CHUNK;

/// The rings and tables of one set of parameters.
pub struct Bfv {
    parameters: Parameters,
    ring: Ring,
    plain: Ring,
    /// From p to Δ.
    lift: Box<dyn BaseConverter>,
    /// For c₀ and c₁ of a reply.
    roundings: [Rounding; 2],
}

/// A uniform ternary s.
pub struct SecretKey {
    coefficients: Zeroizing<Vec<i64>>,
    negated: Zeroizing<Poly<Evaluation>>,
}

impl SecretKey {
    /// The coefficients of s, for proofs about it.
    pub fn coefficients(&self) -> &[i64] {
        &self.coefficients
    }
}

/// A decoded ciphertext. A public key is one that encrypts zero.
pub struct Ciphertext {
    /// Δ·m + e − a·s.
    pub c0: Poly<Evaluation>,
    /// The expansion of the seed.
    pub a: Poly<Evaluation>,
}

/// One thread's randomness and working memory.
pub struct Worker<'a> {
    bfv: &'a Bfv,
    prg: Prg,
    /// The error of the last encryption.
    error: Zeroizing<Words>,
    small: Zeroizing<Words>,
    limb: Zeroizing<Words>,
    chunks: Words,
    /// A reply before it is rounded. At other times the first holds coefficients modulo p.
    sums: [Zeroizing<Poly<Evaluation>>; 2],
}

impl Bfv {
    /// Builds the tables on `engine`.
    pub fn new(engine: &dyn RingEngine, parameters: Parameters) -> Result<Self> {
        let primes = [parameters.plain_primes(), parameters.scale_primes()].concat();
        let ring = Ring::new(engine, parameters.degree(), &primes)?;
        let kept = parameters.plain_primes().len();
        let (plain, scale) = (ring.subring(0..kept)?, ring.subring(kept..primes.len())?);
        let [first, second] =
            (parameters.spare_bits()).map(|bits| Rounding::new(&plain, &scale, bits));
        Ok(Self {
            lift: engine.converter(&plain.primes(), &scale.primes())?,
            roundings: [first?, second?],
            parameters,
            ring,
            plain,
        })
    }

    /// The parameters.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The ring modulo q.
    pub fn ring(&self) -> &Ring {
        &self.ring
    }

    /// The ring modulo p.
    pub fn plain(&self) -> &Ring {
        &self.plain
    }

    /// The length of a ciphertext or a public key.
    pub fn ciphertext_bytes(&self) -> usize {
        size_of::<Seed>() + self.ring.packed_bytes()
    }

    /// The length of a reply.
    pub fn reply_bytes(&self) -> usize {
        self.roundings.iter().map(Rounding::packed_bytes).sum()
    }

    /// Checks and expands a ciphertext or a public key.
    pub fn decode(&self, bytes: &[u8]) -> Result<Ciphertext> {
        let (mut expansion, packed) = self.open(bytes)?;
        let (mut c0, mut a) = (self.ring.zero(), self.ring.zero());
        self.ring.unpack(packed, &mut c0)?;
        self.ring.set_uniform(&mut a, &mut expansion);
        Ok(Ciphertext { c0, a })
    }

    /// A worker that draws its secrets from `prg`.
    pub fn worker(&self, prg: Prg) -> Worker<'_> {
        let degree = self.ring.degree();
        let limb = || Zeroizing::new(Words::zeroed(degree));
        Worker {
            bfv: self,
            prg,
            error: limb(),
            small: limb(),
            limb: limb(),
            chunks: Words::zeroed(0),
            sums: [(); 2].map(|()| Zeroizing::new(self.ring.zero())),
        }
    }

    /// The stream that expands to a ciphertext's a, and its packed c₀.
    fn open<'a>(&self, bytes: &'a [u8]) -> Result<(Prg, &'a [u8])> {
        let (expected, found) = (self.ciphertext_bytes(), bytes.len());
        let parts = bytes.split_first_chunk().filter(|_| expected == found);
        let (seed, packed) = parts.ok_or(Error::Length { expected, found })?;
        Ok((Prg::from_seed(seed), packed))
    }
}
