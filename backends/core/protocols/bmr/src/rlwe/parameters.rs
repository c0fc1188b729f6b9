//! The ring for a number of parties and gates, with a failure probability below 2^-40.

use weir_lattice::{Integer, sample, security};
use weir_party::{Error, Preset, Result};

use crate::keys::RlweKeys;
use crate::session::MAX_PARTIES;

/// The paper's ring. Its prime serves 100,000 gates and 300 parties.
const PAPER_DEGREE: usize = 512;
const PAPER_PRIME: u64 = 1_051_649;
/// A centred binomial on ±20 has variance 10, where the paper's Gaussian has 64/2π = 10.2.
const PAPER_NOISE_BOUND: u32 = 20;
/// The smallest degree of the security table. It allows 27 bits, and 1,000 parties need 23.
const DEFAULT_DEGREE: usize = 1024;

const MAX_FAILURE: f64 = 1.0 / (1_u64 << 40) as f64;

#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    pub degree: usize,
    pub prime: u64,
    /// Each party's keys and noise are centred binomial on ± this.
    pub noise_bound: u32,
    /// The probability that some gate of the circuit does not decrypt, at most.
    pub failure: f64,
}

impl Parameters {
    /// The smallest prime that fails rarely enough. The paper's preset starts from the paper's.
    pub fn derive(keys: &RlweKeys, gates: usize) -> Result<Self> {
        let parties = keys.circuit.parties.max(keys.sized_for.unwrap_or(0));
        if parties > MAX_PARTIES {
            return Err(Error::Unsupported(format!(
                "more than {MAX_PARTIES} parties"
            )));
        }
        Ok(Self::smallest(keys.circuit.preset, parties, gates))
    }

    pub fn smallest(preset: Preset, parties: usize, gates: usize) -> Self {
        let (degree, prime, noise_bound) = match preset {
            Preset::Paper => (PAPER_DEGREE, PAPER_PRIME, PAPER_NOISE_BOUND),
            Preset::Default => (
                DEFAULT_DEGREE,
                2 * DEFAULT_DEGREE as u64 + 1,
                sample::ERROR_BOUND,
            ),
        };
        let tails = binomial_tails(noise_bound as usize * parties);
        let beyond = |bound: u64| tails.get(bound as usize).copied().unwrap_or(0.0);
        let mut candidate = Self {
            degree,
            prime,
            noise_bound,
            failure: 1.0,
        };
        loop {
            let coefficient = beyond(candidate.largest_key()) + beyond((candidate.scale() - 1) / 2);
            candidate.failure = coefficient * (degree * gates) as f64;
            let is_prime = || Integer::from(candidate.prime - 1).next_prime() == candidate.prime;
            if candidate.failure < MAX_FAILURE && is_prime() {
                return candidate;
            }
            candidate.prime += 2 * degree as u64;
        }
    }

    /// ⌈√p⌉, by which a label is multiplied. Noise below half of it rounds away.
    pub fn scale(&self) -> u64 {
        self.prime.isqrt() + 1
    }

    /// The largest magnitude of a joint key's coefficient that survives the scaling.
    pub fn largest_key(&self) -> u64 {
        (self.prime / self.scale() - 1) / 2
    }

    /// The table's level. Below its first row, an estimate in proportion to degree / log p.
    pub fn security_bits(&self) -> u32 {
        let allowed = security::max_modulus_bits(DEFAULT_DEGREE) as usize * self.degree;
        let used = (self.prime.ilog2() as usize + 1) * DEFAULT_DEGREE;
        (security::SECURITY_BITS as usize * allowed.min(used) / used) as u32
    }
}

/// For each t, the probability that a centred binomial on ±`bound` exceeds t in magnitude.
fn binomial_tails(bound: usize) -> Vec<f64> {
    let mut weights = vec![1.0];
    for value in 0..bound {
        weights.push(weights[value] * (bound - value) as f64 / (bound + value + 1) as f64);
    }
    let mut tails = vec![0.0; bound + 1];
    for value in (0..bound).rev() {
        tails[value] = tails[value + 1] + 2.0 * weights[value + 1];
    }
    let total = 1.0 + tails[0];
    tails.into_iter().map(|tail| tail / total).collect()
}
