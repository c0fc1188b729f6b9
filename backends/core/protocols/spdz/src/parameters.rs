//! The ring and its moduli, from bounds on the noise. docs/protocols/spdz.md derives each line.
//!
//! A bound is on a polynomial's largest value at a complex root of X^N + 1, in units of p.

use weir_lattice::sample::ERROR_VARIANCE;
use weir_lattice::{Integer, Modulus, primes, security};
use weir_party::{Error, Preset, Result};

use crate::commit::buckets::Buckets;
use crate::{Scheme, Security};

/// The statistical security of smudging and of the active EncCommit.
pub const STATISTICAL_BITS: u32 = 40;
/// h, the nonzero coefficients of a key share under `preset: paper`.
pub const PAPER_WEIGHT: usize = 64;
const PAPER_DEGREE_PER_BIT: usize = 256;
const PAPER_BATCH: usize = 12;
const LARGEST_BATCH: usize = 1024;
/// The hashes of that many runs fit in a peer's queue.
const MOST_RUNS: usize = 10_000;
/// Deviations that no search for a seed reaches.
const TAIL: f64 = 10.0;
const TERNARY_VARIANCE: f64 = 2.0 / 3.0;

#[derive(Clone)]
pub struct Parameters {
    pub scheme: Scheme,
    pub parties: usize,
    pub degree: usize,
    /// Those of q0, then those of p1.
    pub primes: Vec<u64>,
    /// How many make up q0.
    pub low_limbs: usize,
    /// How many a new ciphertext has.
    pub fresh_limbs: usize,
    /// The most ciphertexts under one active EncCommit.
    pub batch: usize,
    /// The bound on the noise of a ciphertext that is decrypted.
    pub noise: f64,
    /// The width of a smudging coefficient.
    pub smudge_bits: u32,
}

impl Parameters {
    pub fn choose(scheme: &Scheme, parties: usize) -> Result<Self> {
        let refuse = |cause: &str| Err(Error::Invalid(cause.into()));
        let paper = scheme.preset == Preset::Paper;
        if !(matches!(scheme.bits, 64 | 128) || paper && scheme.bits == 32) {
            return refuse("`bits` must be 64 or 128, or 32 under `preset: paper`");
        }
        if !(2..=MOST_RUNS).contains(&scheme.covert) {
            return refuse("`covert` must be from 2 to 10000");
        }
        if !(1..=LARGEST_BATCH).contains(&scheme.commit_batch.unwrap_or(1)) {
            return refuse("`commit_batch` must be from 1 to 1024");
        }
        if paper {
            return Self::at_degree(scheme, parties, PAPER_DEGREE_PER_BIT * scheme.bits);
        }
        let mut bits = 0;
        for degree in security::degrees().filter(|&degree| degree >= 1 << 14) {
            let candidate = Self::at_degree(scheme, parties, degree)?;
            bits = candidate.modulus_bits(candidate.primes.len());
            if bits <= security::max_modulus_bits(degree) {
                return Ok(candidate);
            }
        }
        Err(weir_lattice::Error::Insecure(bits).into())
    }

    /// Moduli that are correct at `degree`, whether or not it is secure.
    pub fn at_degree(scheme: &Scheme, parties: usize, degree: usize) -> Result<Self> {
        let paper = scheme.preset == Preset::Paper;
        let batch = if paper { PAPER_BATCH } else { LARGEST_BATCH };
        let batch = scheme.commit_batch.unwrap_or(batch);
        let (n, len, p) = (parties as f64, degree as f64, power(scheme.bits as u32));
        let sum_of_all = |variance: f64| TAIL * (n * len * variance).sqrt();
        let error = sum_of_all(ERROR_VARIANCE);
        let secret = sum_of_all(match paper {
            true => PAPER_WEIGHT as f64 / len,
            false => TERNARY_VARIANCE,
        });
        let honest = error * (sum_of_all(TERNARY_VARIANCE) + 1.0 + secret) + n * len;
        let fresh = match scheme.security {
            Security::Covert => honest,
            Security::Active => {
                let mask_bits = Buckets::widest_mask(batch, parties, degree)?;
                honest + n * len * power(mask_bits) * (error + 1.0 + secret)
            }
        };
        let switched = |divisor: f64| fresh / divisor + len / 2.0 * (1.0 + secret);
        let operand = len
            + match (paper, scheme.security) {
                (true, _) => switched(p * power(STATISTICAL_BITS)),
                (false, Security::Active) => switched(power(Modulus::FAST_BITS - 1)),
                (false, Security::Covert) => fresh,
            };
        // Half is the product's own. A quarter is left for the key switch's division.
        let noise = 2.0 * p * operand * operand;
        let hidden = if paper { noise } else { noise * len.sqrt() };
        let smudge_bits = hidden.log2().ceil() as u32 + STATISTICAL_BITS;

        let step = 2 * degree as u64;
        let least = Integer::from(parties + 1) << (smudge_bits + scheme.bits as u32);
        let mut primes = primes::exceeding(&least, step, &[])?;
        let low_limbs = primes.len();
        let lifted = len.sqrt() * primes::product(&primes).to_f64() / 2.0;
        let p1 = lifted * (1.0 + secret) * honest / (noise / 4.0);
        primes.extend(primes::largest(Modulus::FAST_BITS, step, 1, &primes)?);
        let rest = (p1 / primes[low_limbs] as f64).log2().ceil() as u32;
        let rest = Integer::from(1) << rest;
        primes.extend(primes::exceeding(&rest, step, &primes)?);
        Ok(Self {
            scheme: *scheme,
            parties,
            degree,
            low_limbs,
            fresh_limbs: match (paper, scheme.security) {
                (true, _) => primes.len(),
                (false, Security::Active) => low_limbs + 1,
                (false, Security::Covert) => low_limbs,
            },
            primes,
            batch,
            noise,
            smudge_bits,
        })
    }

    pub fn is_paper(&self) -> bool {
        self.scheme.preset == Preset::Paper
    }

    /// The width of the product of the first `limbs` primes.
    pub fn modulus_bits(&self, limbs: usize) -> u32 {
        primes::product(&self.primes[..limbs]).significant_bits()
    }

    pub fn security_bits(&self) -> u32 {
        match self.is_paper() {
            true => security::sparse_bits(self.degree, self.modulus_bits(self.primes.len())),
            false => security::SECURITY_BITS,
        }
    }

    /// How well smudging hides a whole decryption.
    pub fn smudging_security(&self) -> u32 {
        self.smudge_bits - (self.noise * (self.degree as f64).sqrt()).log2().ceil() as u32
    }
}

fn power(bits: u32) -> f64 {
    f64::from(bits).exp2()
}
