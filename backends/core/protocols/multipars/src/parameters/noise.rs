//! From what proofs guarantee to the noise of a reply, and from that to the moduli.

use weir_cyclotomic::bgv::{self, Precision, Secret};
use weir_cyclotomic::proof::{Challenges, Shape};
use weir_lattice::{Integer, security};
use weir_party::Preset;

use crate::Keys;

/// The least statistical security of one drowned ciphertext under the default preset.
const DROWNING_BITS: u32 = 41;

/// Computing a reply to a limited precision costs at most half of what drowning may.
const GUARD_BITS: u32 = 2;

/// What a BGV instance is used for: one proven ciphertext times one plaintext.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub plain_bits: u32,
    pub reply_bits: u32,
    /// The width of the centred plaintext that multiplies.
    pub factor_bits: u32,
    /// None if keys are trusted.
    pub key_proof: Option<Shape>,
    pub ciphertext_proof: Shape,
}

/// A BGV instance.
#[derive(Clone, Copy, Debug)]
pub struct Scheme {
    pub usage: Usage,
    pub bgv: bgv::Parameters,
}

impl Usage {
    /// The instance that serves this use, with statistical security `soundness`.
    pub fn scheme(self, keys: &Keys, soundness: u32) -> Scheme {
        let secret = secret(keys.preset, soundness);
        let per_ciphertext = DROWNING_BITS + self.ciphertext_proof.index.ilog2() + 1;
        let level = soundness.max(per_ciphertext);
        let drowning_bits = match keys.preset {
            Preset::Default => self.reply_noise(secret).significant_bits() + level,
            Preset::Paper => self.plain_bits + self.published_drowning(soundness),
        };
        let bgv = with_moduli(&self, keys, secret, drowning_bits, level + GUARD_BITS);
        Scheme { usage: self, bgv }
    }

    /// A bound on all the noise that drowning must hide, if key and ciphertext are as bad as
    /// their proofs allow.
    fn reply_noise(&self, secret: Secret) -> Integer {
        let (proof, error) = (&self.ciphertext_proof, secret.error_bound());
        let expansion = bgv::Parameters::expansion(proof.index);
        let key = |bound: u32| (self.key_proof).map_or(bound.into(), |key| key.extracted(bound));
        // e·v − sk·e₁
        let keyed = |v: Integer, e1: Integer| (key(error) * v + key(1) * e1) * &expansion;
        let received = keyed(proof.extracted(1), proof.extracted(error));
        let received = received + proof.extracted(error + 1) + 1;
        let product = (received * &expansion) << (self.factor_bits - 1);
        (product + keyed(1.into(), error.into()) + 1) << self.plain_bits
    }

    /// log B by the formula of section 7.2, with the slacks of Theorems 4 and 5 and appendix G.
    pub(super) fn published_drowning(&self, soundness: u32) -> u32 {
        let proof = &self.ciphertext_proof;
        let (phi, rows) = ((proof.index - 1) as f64, proof.rows as f64);
        let (growth, batch, trusted_key) = match proof.challenges {
            Challenges::Ring => {
                let batch = (proof.batch as f64).max(4.0 * rows);
                (phi, batch, f64::from(64 + soundness) / phi)
            }
            Challenges::Integers { .. } => (1.0, 1.0, 1.0),
        };
        let headroom = |parts: f64, rows: f64| match proof.rejection_sampling {
            true => parts * phi * rows * 256.0,
            false => 2f64.powi(80),
        };
        let key = (self.key_proof).map_or(trusted_key, |key| 2.0 * headroom(2.0, key.rows as f64));
        let ciphertext = 2.0 * growth * growth * batch * headroom(3.0, rows);
        let rest = phi * phi * key * ciphertext * 10.0;
        soundness + self.factor_bits + 1 + rest.log2().ceil() as u32
    }
}

impl Scheme {
    /// Computational security. For sparse keys it is scaled from the paper's estimates.
    pub fn security_bits(&self) -> u32 {
        match self.bgv.secret {
            Secret::Ternary => security::SECURITY_BITS,
            Secret::Sparse { .. } => {
                security::sparse_bits(self.bgv.dimension(), self.bgv.modulus_bits)
            }
        }
    }

    /// The statistical security of one whole drowned ciphertext. The drowning noise may be 1/32
    /// narrower than its power of two, and a coefficient may differ from the exact reply's.
    pub fn statistical_bits(&self) -> u32 {
        let range = self.bgv.drowning_bits + 1;
        let guard = self
            .bgv
            .precision
            .map_or(range, |p| p.guard_bits.min(range));
        let shift: Integer = self.usage.reply_noise(self.bgv.secret) * 32 / 31;
        let shift = (shift + (Integer::from(1) << (range - guard))) * self.bgv.dimension() as u64;
        range.saturating_sub(shift.significant_bits())
    }
}

fn secret(preset: Preset, soundness: u32) -> Secret {
    match preset {
        Preset::Default => Secret::Ternary,
        Preset::Paper => Secret::Sparse {
            weight: 64 + soundness as usize,
        },
    }
}

/// Noise of at most 2^`drowning_bits` stays below q₁/4.
fn with_moduli(
    usage: &Usage,
    keys: &Keys,
    secret: Secret,
    drowning_bits: u32,
    guard_bits: u32,
) -> bgv::Parameters {
    let index = usage.ciphertext_proof.index;
    let modulus_bits = drowning_bits + 2;
    bgv::Parameters {
        index,
        plain_bits: usage.plain_bits,
        reply_bits: usage.reply_bits,
        drowning_bits,
        modulus_bits,
        switched_bits: match keys.modulus_switching {
            true => usage.reply_bits + bgv::Parameters::switching_margin(index, secret),
            false => modulus_bits,
        },
        secret,
        precision: Some(Precision {
            factor_bits: usage.factor_bits,
            guard_bits,
        }),
    }
}
