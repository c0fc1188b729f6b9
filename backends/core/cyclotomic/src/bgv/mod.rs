//! Linearly homomorphic BGV with plaintext modulus 2^T (section 3 of the Multipars paper).
//!
//! A ciphertext (c₀, c₁) has the noise c₀ − sk·c₁, whose low T bits are the plaintext.

mod encryption;
mod evaluation;
mod image;
mod keys;
mod parameters;
mod reply;
mod switching;
#[cfg(test)]
mod tests;

use weir_lattice::{Modulus, Result, RingEngine, primes, wire};

pub use self::encryption::{EncryptionKey, Opening};
pub use self::evaluation::{DrowningKey, Multiplicand, Product};
pub(crate) use self::image::Preimage;
pub use self::keys::{PublicKey, Secret, SecretKey};
pub use self::parameters::{Parameters, Precision};
use self::switching::Switch;
use crate::Planes;
use crate::convolution::{Convolution, Quotient};
use crate::residues::Joiner;

/// The residues of c₀ and c₁, modulo q₁ or q₀.
pub type Ciphertext = [Planes; 2];

/// Which modulus a polynomial has.
#[derive(Clone, Copy)]
pub enum Level {
    /// q₁.
    Fresh,
    /// q₀.
    Switched,
}

/// The scheme, with the tables of one parameter set.
pub struct Bgv {
    parameters: Parameters,
    /// The primes of q₀, then those of p₁ = q₁/q₀.
    ring: Convolution,
    /// From q₁ to the modulus of Enc′, from q₁ to that of the product, and from there to q₀.
    to_drowning: Switch,
    to_product: Switch,
    to_reply: Switch,
    /// Multiplies by p₁, which the switches divided by.
    decoder: Joiner,
}

impl Bgv {
    /// Finds the primes and builds their tables.
    pub fn new(engine: &dyn RingEngine, parameters: Parameters) -> Result<Self> {
        let (quotient, bits) = (
            Quotient::Cyclotomic(parameters.index),
            parameters.reply_bits,
        );
        let (primes, [kept, drowning, product]) = parameters.primes(quotient.prime_step())?;
        let ring = Convolution::new(engine, quotient, &primes)?;
        let switch = |from, to| Switch::new(engine, &ring.moduli[..from], to, bits);
        Ok(Self {
            parameters,
            to_drowning: switch(primes.len(), drowning)?,
            to_product: switch(primes.len(), product)?,
            to_reply: switch(product, kept)?,
            decoder: Joiner::new(
                &ring.moduli[..kept],
                &primes::product(&primes[kept..]),
                bits,
            )?,
            ring,
        })
    }

    /// Room for a polynomial modulo the first `count` primes.
    pub(crate) fn polynomial(&self, count: usize) -> Planes {
        Planes::unwritten(count, self.parameters.dimension())
    }

    /// What it was built from.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    pub(crate) fn ring(&self) -> &Convolution {
        &self.ring
    }

    fn moduli(&self, level: Level) -> &[Modulus] {
        match level {
            Level::Fresh => &self.ring.moduli,
            Level::Switched => &self.ring.moduli[..self.to_reply.kept],
        }
    }

    /// The length of one encoded polynomial.
    pub fn polynomial_bytes(&self, level: Level) -> usize {
        Planes::encoded_bytes(self.moduli(level), self.parameters.dimension())
    }

    /// Bit-packs `polynomials`, one after another.
    pub fn encode(&self, level: Level, polynomials: &[Planes]) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(polynomials.len() * self.polynomial_bytes(level));
        for polynomial in polynomials {
            polynomial.encode(self.moduli(level), &mut bytes);
        }
        bytes
    }

    /// Takes one range-checked polynomial off the start of `bytes`.
    pub fn decode_polynomial(&self, level: Level, bytes: &mut &[u8]) -> Result<Planes> {
        Planes::decode(self.moduli(level), self.parameters.dimension(), bytes)
    }

    /// The range-checked residues modulo prime j of polynomial `half` of the fresh ones in `bytes`.
    pub(crate) fn decode_plane(
        &self,
        bytes: &[u8],
        [half, j]: [usize; 2],
        plane: &mut [u64],
    ) -> Result<()> {
        let earlier = Planes::encoded_bytes(&self.ring.moduli[..j], plane.len());
        let rest = bytes.get(half * self.polynomial_bytes(Level::Fresh) + earlier..);
        wire::unpack(self.ring.moduli[j], rest.unwrap_or_default(), plane).map(drop)
    }

    /// Takes one ciphertext off the start of `bytes`.
    pub fn decode(&self, level: Level, bytes: &mut &[u8]) -> Result<Ciphertext> {
        let first = self.decode_polynomial(level, bytes)?;
        Ok([first, self.decode_polynomial(level, bytes)?])
    }
}
