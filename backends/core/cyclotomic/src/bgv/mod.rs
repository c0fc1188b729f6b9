//! Linearly homomorphic BGV with plaintext modulus 2^T (section 3 of the Multipars paper).
//!
//! A ciphertext (c₀, c₁) has the noise c₀ − sk·c₁, whose low T bits are the plaintext.

mod encryption;
mod evaluation;
mod keys;
#[cfg(test)]
mod tests;

use rug::Integer;
use weir_lattice::{BaseConverter, Modulus, Result, RingEngine, primes, security};

pub use self::encryption::Opening;
pub use self::evaluation::Product;
pub use self::keys::{PublicKey, Secret, SecretKey};
use crate::Planes;
use crate::convolution::{Convolution, Quotient};
use crate::residues::Joiner;

/// A parameter set. Its maker answers for noise and security.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    /// The prime m.
    pub index: usize,
    /// T.
    pub plain_bits: u32,
    /// How many low bits of a product's plaintext can be decrypted, at most T. The rest drown.
    pub reply_bits: u32,
    /// Drowning makes the noise uniform within ±2^this, above the reply's bits.
    pub drowning_bits: u32,
    /// log q₁, the modulus of keys and fresh ciphertexts.
    pub modulus_bits: u32,
    /// log q₀, the modulus of products. If it is that of q₁, they are not switched.
    pub switched_bits: u32,
    /// The distribution of secrets.
    pub secret: Secret,
}

impl Parameters {
    /// φ(m), the coefficients of a polynomial.
    pub fn dimension(&self) -> usize {
        self.index - 1
    }

    /// Whether a ternary key has the security of the standard's table. Between its rows, the bits
    /// of modulus per dimension are those of the row below, which are the fewer.
    pub fn is_within_standard(&self) -> bool {
        let dimension = self.dimension();
        let row = security::degrees().filter(|&row| row <= dimension).last();
        row.is_some_and(|row| {
            let allowed = security::max_modulus_bits(row) as usize * dimension / row;
            self.secret == Secret::Ternary && self.modulus_bits as usize <= allowed
        })
    }

    /// A bound on ‖f·g‖∞ / (‖f‖∞·‖g‖∞) in the power basis.
    pub fn expansion(index: usize) -> Integer {
        Integer::from(2 * (index - 1))
    }

    /// The bits that q₀ needs beyond the reply's, if noise is below q₁/4 before the switch.
    ///
    /// Rounding adds ρ₀ − ρ₁·sk, with ρ uniform in ±1/2. For a dense key that has variance φ/9,
    /// and exceeds 11 deviations with probability 2^-86. Two more allow for the moduli, which
    /// are up to 1/16 below their powers of two.
    pub fn switching_margin(index: usize, secret: Secret) -> u32 {
        let rounding = match secret {
            Secret::Ternary => 13 * (index.isqrt() + 1) / 3,
            Secret::Sparse { weight } => weight + 1,
        };
        rounding.next_power_of_two().ilog2() + 2
    }
}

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
    kept: usize,
    dropped_product: Integer,
    /// From p₁ to q₀.
    switch: Option<Box<dyn BaseConverter>>,
    /// Multiplies by p₁, which the switch divided by.
    decoder: Joiner,
}

impl Bgv {
    /// Finds the primes and builds their tables.
    pub fn new(engine: &dyn RingEngine, parameters: Parameters) -> Result<Self> {
        let quotient = Quotient::Cyclotomic(parameters.index);
        let step = quotient.prime_step();
        let nearly = |bits: u32| Integer::from(31) << (bits - 5);
        let kept = primes::exceeding(&nearly(parameters.switched_bits), step, &[])?;
        let (dropped, switch) = match parameters.modulus_bits - parameters.switched_bits {
            0 => (Vec::new(), None),
            bits => {
                let dropped = primes::exceeding(&nearly(bits), step, &kept)?;
                let switch = engine.converter(&dropped, &kept)?;
                (dropped, Some(switch))
            }
        };
        let ring = Convolution::new(engine, quotient, &[&kept[..], &dropped].concat())?;
        let (kept, dropped_product) = (kept.len(), primes::product(&dropped));
        let decoder = Joiner::new(
            &ring.moduli[..kept],
            &dropped_product,
            parameters.reply_bits,
        )?;
        Ok(Self {
            parameters,
            ring,
            kept,
            dropped_product,
            switch,
            decoder,
        })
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
            Level::Switched => &self.ring.moduli[..self.kept],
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

    /// Takes one ciphertext off the start of `bytes`.
    pub fn decode(&self, level: Level, bytes: &mut &[u8]) -> Result<Ciphertext> {
        let first = self.decode_polynomial(level, bytes)?;
        Ok([first, self.decode_polynomial(level, bytes)?])
    }
}
