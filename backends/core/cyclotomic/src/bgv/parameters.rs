//! A parameter set, and the primes that it stands for.

use rug::Integer;
use weir_lattice::{Modulus, Result, primes, security};

use super::Secret;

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
    /// None computes all of a reply modulo q₁.
    pub precision: Option<Precision>,
}

/// Lets a reply of one product be computed to little more than the bits that its switch keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Precision {
    /// The width of the centred plaintext that multiplies.
    pub factor_bits: u32,
    /// A coefficient differs from the exact reply's, in c₀ or c₁, with probability under 2^-this.
    pub guard_bits: u32,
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

    /// By how much the moduli of Enc′ and of the product must exceed q₀.
    ///
    /// Switching the key or the ciphertext first is off by ½, which its factor magnifies. An error
    /// ε moves the last rounding with probability 2ε, and there are two errors in each of two halves.
    fn headrooms(&self) -> Option<[Integer; 2]> {
        let (precision, expansion) = (self.precision?, Self::expansion(self.index));
        let enc: Integer = expansion.clone() / 2 + 1 + self.secret.error_bound();
        let product: Integer = (expansion / 2) << (precision.factor_bits - 1);
        let errors = [enc.clone(), product.max(enc)];
        Some(errors.map(|error| error << (precision.guard_bits + 3)))
    }

    /// The primes of q₁, and how many of the first serve q₀, Enc′ and the product.
    pub(super) fn primes(&self, step: u64) -> Result<(Vec<u64>, [usize; 3])> {
        let nearly = |bits: u32| Integer::from(31) << (bits - 5);
        let mut all = primes::exceeding(&nearly(self.switched_bits), step, &[])?;
        let (kept, mut bits) = (all.len(), self.modulus_bits - self.switched_bits);
        let headrooms = self.headrooms();
        // The widest primes make the product's headroom with the fewest, if the rest stay wide.
        let product = headrooms.as_ref().map_or(0, |[_, h]| h.significant_bits());
        let widest = product.div_ceil(Modulus::FAST_BITS);
        let rest = bits.saturating_sub(widest * Modulus::FAST_BITS);
        if rest >= NARROWEST_PRIME_BITS * rest.div_ceil(Modulus::FAST_BITS).max(1) {
            let primes = primes::largest(Modulus::FAST_BITS, step, widest as usize, &all)?;
            all.extend(primes);
            bits = rest;
        }
        if bits > 0 {
            all.extend(primes::exceeding(&nearly(bits), step, &all)?);
        }
        let count = |headroom: Integer| {
            let enough = |&count: &usize| primes::product(&all[kept..count]) >= headroom;
            (kept..all.len()).find(enough).unwrap_or(all.len())
        };
        let [enc, product] = headrooms.map_or([all.len(); 2], |h| h.map(count));
        Ok((all, [kept, enc, product]))
    }
}

/// Narrower primes of the transforms' form lie too far below their power of two.
const NARROWEST_PRIME_BITS: u32 = 32;
