//! The degree and the moduli m | p | q.

use weir_lattice::proof::{STATISTICAL_BITS, Shape};
use weir_lattice::{Integer, primes, security};
use weir_party::{Error, Preset, Result};

use super::bounds::{Errors, Proofs};
use super::{Role, Variant};
use crate::OleKeys;
use crate::modulus::{PRIME_STEP, paper_primes, plain_primes};

/// The setup of `ole-sk` rounds once, to p, with twice a batch's error.
const SETUP_BATCHES: u64 = 2;

/// The paper's moduli may give a wrong product with probability up to 2^-this, and no more.
const LEAST_STATISTICAL_BITS: u32 = 30;

pub struct Parameters {
    pub variant: Variant,
    pub preset: Preset,
    pub degree: usize,
    /// Those of m, then of p/m, then of q/p.
    pub primes: [Vec<u64>; 3],
    pub security_bits: u32,
    /// Present in an active run.
    pub proofs: Option<Proofs>,
    /// Lemma 1: a rounding fails with probability at most this, over the divisor.
    total_errors: Errors,
}

impl Parameters {
    pub fn choose(variant: Variant, keys: &OleKeys) -> Result<Self> {
        if variant == Variant::Homomorphic && (keys.preset == Preset::Paper || !keys.is_active()) {
            let reason = "replies are proved in an active run of the default preset alone";
            return Err(Error::Invalid(reason.into()));
        }
        if keys.preset == Preset::Paper {
            return Self::table_2a(variant, keys);
        }
        for degree in security::degrees().filter(|&degree| degree >= 8192) {
            let parameters =
                Self::at_degree(variant, keys, degree, proof_batches(variant, degree))?;
            let modulus = primes::product(&parameters.primes.concat());
            if modulus.significant_bits() <= security::max_modulus_bits(degree) {
                return Ok(parameters);
            }
        }
        Err(Error::Unsupported(
            "no secure ring holds these moduli".into(),
        ))
    }

    /// The least moduli for `degree`, secure or not, with up to `per_proof` batches under a proof.
    pub fn at_degree(
        variant: Variant,
        keys: &OleKeys,
        degree: usize,
        per_proof: u64,
    ) -> Result<Self> {
        let mut parameters = Self::without_divisors(variant, keys, degree, per_proof)?;
        let Errors { to_p, to_m } = parameters.total_errors;
        let levels = [(1, to_m), (2, to_p)].into_iter();
        for (level, total_error) in levels.filter(|&(_, error)| error > 0.0) {
            let least =
                Integer::from_f64(total_error).unwrap_or_default() << (STATISTICAL_BITS + 1);
            let taken = parameters.primes.concat();
            parameters.primes[level] = primes::exceeding(&least, PRIME_STEP, &taken)?;
        }
        Ok(parameters)
    }

    /// The proof of the ciphertexts of `role`.
    pub fn shape(&self, role: Role) -> Result<&Shape> {
        let shape = self.proofs.as_ref().map(|proofs| proofs.shape(role));
        shape.ok_or_else(|| Error::Invalid("passive parameters allow no proof".into()))
    }

    /// How unlikely it is that any rounding in the run fails, up to the level that we aim for.
    pub fn statistical_bits(&self) -> u32 {
        let divisor = |level: usize| primes::product(&self.primes[level]).to_f64();
        let failure = self.total_errors.to_m / divisor(1) + self.total_errors.to_p / divisor(2);
        STATISTICAL_BITS.min(-failure.log2() as u32)
    }

    fn table_2a(variant: Variant, keys: &OleKeys) -> Result<Self> {
        const DEGREE: usize = 16384;
        let mut parameters =
            Self::without_divisors(variant, keys, DEGREE, proof_batches(variant, DEGREE))?;
        let (m, p, q, security_bits) = match keys.bits {
            60 => (1, 4, 6, 159),
            _ => (2, 6, 8, 116),
        };
        let primes = paper_primes(q)?;
        parameters.primes = [0..m, m..p, p..q].map(|limbs| primes[limbs].to_vec());
        parameters.security_bits = security_bits;
        if parameters.statistical_bits() < LEAST_STATISTICAL_BITS {
            let reason = "the paper's moduli are too small for this count and adversary";
            return Err(Error::Unsupported(reason.into()));
        }
        Ok(parameters)
    }

    fn without_divisors(
        variant: Variant,
        keys: &OleKeys,
        degree: usize,
        per_proof: u64,
    ) -> Result<Self> {
        let batches = keys.batches(degree);
        let per_proof = batches.div_ceil(batches.div_ceil(per_proof));
        let proofs = (keys.is_active()).then(|| Proofs::new(variant, degree, keys.bits, per_proof));
        let errors = match &proofs {
            Some(proofs) => proofs.errors(),
            None => Errors::passive(variant, degree, keys.bits),
        };
        let coefficients = |batches: u64| batches as f64 * degree as f64;
        Ok(Self {
            variant,
            preset: keys.preset,
            degree,
            primes: [plain_primes(keys.bits, keys.preset)?, vec![], vec![]],
            security_bits: security::SECURITY_BITS,
            proofs,
            total_errors: Errors {
                to_p: coefficients(batches + SETUP_BATCHES) * errors.to_p,
                to_m: coefficients(batches) * errors.to_m,
            },
        })
    }
}

/// A proof's batches stay in memory until it is checked, and more of them add slack. Each variant
/// holds about 300 MB at 120 bits.
fn proof_batches(variant: Variant, degree: usize) -> u64 {
    let products = match variant {
        Variant::PublicKey => 1 << 20,
        Variant::Homomorphic => 1 << 21,
        Variant::SecretKey => 1 << 22,
    };
    (products / degree as u64).min(256)
}
