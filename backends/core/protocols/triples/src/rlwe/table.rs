//! Table 1 of the paper. It gives the width of q; the widths of q's four primes are ours.

use weir_lattice::bfv::TAIL;
use weir_lattice::primes;
use weir_party::{Error, Result};

const DEGREE: usize = 8192;

/// One row: ℓ, the width of each pᵢ, e, the widths of q's primes, and how many a reply keeps.
const ROWS: [(u32, u32, usize, [u32; 4], usize); 4] = [
    (8, 30, 2, [50, 40, 40, 20], 1),
    (16, 38, 2, [50, 50, 50, 20], 1),
    (32, 54, 2, [60, 60, 60, 38], 2),
    (64, 44, 4, [58, 56, 56, 20], 1),
];

/// BFV's parameters for one plaintext prime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PaperInstance {
    /// The ring's degree, and the number of slots.
    pub degree: usize,
    /// The plaintext prime.
    pub plain: u64,
    /// The primes of q. Encryption divides by the last, which only the public key keeps.
    pub primes: [u64; 4],
    /// How many of the primes a reply keeps.
    pub reply_limbs: usize,
    /// The flood is a centred integer of this width: about a quarter of Δ on either side.
    pub flood_bits: u32,
}

impl PaperInstance {
    /// The instances of the first row that holds `bits` bits.
    pub fn for_width(bits: u32) -> Result<Vec<Self>> {
        let row = ROWS.into_iter().find(|row| bits <= row.0);
        let (_, plain_bits, count, widths, reply_limbs) =
            row.ok_or_else(|| Error::Invalid("Table 1 ends at 64 bits".into()))?;
        let mut primes = [0; 4];
        for (i, width) in widths.into_iter().enumerate() {
            primes[i] = primes::largest(width, 2 * DEGREE as u64, 1, &primes)?[0];
        }
        let instance = |plain| Self {
            degree: DEGREE,
            plain,
            primes,
            reply_limbs,
            flood_bits: widths[..3].iter().sum::<u32>() - plain_bits - 1,
        };
        let plain = primes::largest(plain_bits, 2 * DEGREE as u64, count, &primes)?;
        Ok(plain.into_iter().map(instance).collect())
    }

    /// The width of the plaintext prime.
    pub fn plain_bits(&self) -> u32 {
        self.plain.ilog2() + 1
    }

    /// The width of q.
    pub fn modulus_bits(&self) -> u32 {
        primes::product(&self.primes).significant_bits()
    }

    /// The bound on a reply's noise before flooding. A fresh ciphertext's noise is the rounding of
    /// its two halves and of its message, and each of two is multiplied by up to t/2.
    pub fn noise_bound(&self) -> f64 {
        let degree = self.degree as f64;
        TAIL * (2.0 * degree * (degree + 2.0) / 12.0).sqrt() * self.plain as f64 / 2.0
    }

    /// Flooding hides the noise of a whole ciphertext to within 2 to the minus this.
    pub fn flooding_level(&self) -> u32 {
        (f64::from(self.flood_bits) - (self.noise_bound() * self.degree as f64).log2()) as u32
    }
}
