//! From a plaintext modulus and a noise bound to a ciphertext modulus.

use rug::Integer;

use crate::{Error, Result, primes, sample, security};

/// Flooding hides a whole reply's noise to within 2^-`STATISTICAL_BITS`.
pub const STATISTICAL_BITS: u32 = 40;

/// A sub-Gaussian value passes this many deviations with probability below 2^-64.
pub const TAIL: f64 = 9.5;

/// Bits that a reply's c₀ keeps beyond p. Flooding and rounding then take half of the room for
/// noise, and the rounding of c₁ has the other half.
const C0_SPARE_BITS: u32 = 2;

/// The dither of a blinded reply's c₁ is this many bits narrower than a step of its rounding.
pub(super) const DITHER_BITS: u32 = 2;

/// Parameters that are in the security table, and leave room to flood their noise bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    degree: usize,
    plain_primes: Vec<u64>,
    scale_primes: Vec<u64>,
    noise_bound: Integer,
}

impl Parameters {
    /// For replies whose noise, before flooding, is at most `noise_bound` in each coefficient.
    pub fn new(degree: usize, plain_primes: &[u64], noise_bound: Integer) -> Result<Self> {
        let scale = least_scale(degree, &noise_bound);
        let scale_primes = primes::exceeding(&scale, 2 * degree as u64, plain_primes)?;
        let parameters = Self {
            degree,
            plain_primes: plain_primes.to_vec(),
            scale_primes,
            noise_bound,
        };
        match parameters.modulus_bits() {
            bits if bits <= security::max_modulus_bits(degree) => Ok(parameters),
            bits => Err(Error::Insecure(bits)),
        }
    }

    /// A publication's primes, which need not be in the security table but must flood the noise.
    pub fn published(
        degree: usize,
        plain_primes: &[u64],
        scale_primes: &[u64],
        noise_bound: Integer,
    ) -> Result<Self> {
        if primes::product(scale_primes) <= least_scale(degree, &noise_bound) {
            return Err(Error::Basis(scale_primes.to_vec()));
        }
        Ok(Self {
            degree,
            plain_primes: plain_primes.to_vec(),
            scale_primes: scale_primes.to_vec(),
            noise_bound,
        })
    }

    /// The smallest ring with a plaintext modulus above `plain_bound`, for blinded replies that sum
    /// `products` honest ciphertexts.
    pub fn blinded(plain_bound: &Integer, products: usize) -> Result<Self> {
        let mut found = Err(Error::Insecure(plain_bound.significant_bits()));
        for degree in security::degrees() {
            found = found.or_else(|_| {
                let plain = primes::exceeding(plain_bound, 2 * degree as u64, &[])?;
                let p = primes::product(&plain);
                // In quarters of p², the blinded multiplier weighs 9 and not 1, and E·s less than 5.
                let noise = Self::honest_noise(degree, &p, products + 13);
                // The dither is Δ/2^(k + 2) wide, and hides E, whose mean magnitude is below 21p/8.
                let error = (p * 21u32) << (c1_spare_bits(degree) + DITHER_BITS);
                Self::new(degree, &plain, noise + (error >> (3 + C0_SPARE_BITS)))
            });
        }
        found
    }

    /// The bound on Σ eₖ·mₖ + e·u + e′·s over `products` ciphertexts with honest errors, for any
    /// multipliers mₖ modulo `plain_modulus`.
    pub fn honest_noise(degree: usize, plain_modulus: &Integer, products: usize) -> Integer {
        let squares = plain_modulus.clone().square() * products as u64 / 4u32 + 3u32;
        let factor = (TAIL * TAIL * sample::ERROR_VARIANCE * degree as f64).ceil() as u64;
        (squares * factor).sqrt() + 1u32
    }

    /// N, which is also the number of slots.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The primes of p.
    pub fn plain_primes(&self) -> &[u64] {
        &self.plain_primes
    }

    /// The primes of Δ = q/p.
    pub fn scale_primes(&self) -> &[u64] {
        &self.scale_primes
    }

    /// The largest noise that flooding hides.
    pub fn noise_bound(&self) -> &Integer {
        &self.noise_bound
    }

    /// The width of p.
    pub fn plain_bits(&self) -> u32 {
        primes::product(&self.plain_primes).significant_bits()
    }

    /// The width of q.
    pub fn modulus_bits(&self) -> u32 {
        let modulus = primes::product(&self.plain_primes) * primes::product(&self.scale_primes);
        modulus.significant_bits()
    }

    /// The bits beyond p that a reply's c₀ and c₁ keep.
    pub fn spare_bits(&self) -> [u32; 2] {
        [C0_SPARE_BITS, c1_spare_bits(self.degree)]
    }
}

fn c1_spare_bits(degree: usize) -> u32 {
    // N errors of rounding and of dither, each times a ternary coefficient.
    let variance = (1.0 + 0.25_f64.powi(DITHER_BITS as i32)) / 12.0;
    ((4.0 * TAIL * (degree as f64 * variance).sqrt()) as u64).ilog2() + 1
}

/// The flood is Δ/4 wide. One part in 128 pays for the chance that the bound fails.
fn least_scale(degree: usize, noise_bound: &Integer) -> Integer {
    let flood = (noise_bound.clone() * degree as u64 * 129u32) << (STATISTICAL_BITS - 7);
    flood << C0_SPARE_BITS
}
