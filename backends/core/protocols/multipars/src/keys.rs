//! The experiment's keys.

use serde::Deserialize;
use weir_party::{Error, Preset, Result};

/// Whether keys come with proofs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KeyGeneration {
    /// Each party proves that its keys are well formed.
    #[default]
    Secure,
    /// Keys are trusted to be well formed, as if a dealer had made them.
    Dealer,
}

/// The keys of `multipars`. protocols.yaml declares the same limits.
#[derive(Clone, Debug, Deserialize)]
#[serde(default)]
pub struct Keys {
    /// k.
    pub bits: u32,
    /// s.
    pub mac_bits: u32,
    /// The fewest triples to make.
    pub count: u64,
    /// The input masks to make for each party.
    pub input_masks: u64,
    /// Whose parameters.
    pub preset: Preset,
    /// Whether keys come with proofs.
    pub keygen: KeyGeneration,
    /// U, the most ciphertexts under one proof. 4V if none.
    pub proof_batch: Option<usize>,
    /// Whether replies shrink before they are sent.
    pub modulus_switching: bool,
    /// Whether proofs are those of Figure 17, or of Figure 15.
    pub rejection_sampling: bool,
}

impl Default for Keys {
    fn default() -> Self {
        Self {
            bits: 64,
            mac_bits: 64,
            count: 1,
            input_masks: 0,
            preset: Preset::Default,
            keygen: KeyGeneration::Secure,
            proof_batch: None,
            modulus_switching: true,
            rejection_sampling: true,
        }
    }
}

impl Keys {
    pub(crate) fn validate(&self) -> Result<()> {
        let published = [(32, 32), (64, 64), (128, 64)].contains(&(self.bits, self.mac_bits));
        let fault = if !(1..=128).contains(&self.bits) {
            "`bits` must be from 1 to 128"
        } else if self.preset == Preset::Paper && !published {
            "the paper's (`bits`, `mac_bits`) are (32, 32), (64, 64) and (128, 64)"
        } else if self.preset == Preset::Default && !(46..=64).contains(&self.mac_bits) {
            "`mac_bits` must be from 46 to 64: fewer give under 40 bits of statistical security"
        } else if self.proof_batch.is_some_and(|u| !(1..=64).contains(&u)) {
            "`proof_batch` must be from 1 to 64"
        } else if self.count.max(self.input_masks) > 1 << 40 {
            "`count` and `input_masks` must be at most 2^40"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(fault.into()))
    }
}
