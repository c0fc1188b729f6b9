//! `triple-rlwe`: the protocol of [`crate::ahe`] on Ring-LWE encryption.

mod compact;
mod interpolation;
mod plaintext_crt;
mod table;
mod textbook;

use serde::Deserialize;
use weir_lattice::RingEngine;
use weir_lattice::bfv::STATISTICAL_BITS;
use weir_party::{Error, Outcome, Party, Phase, Preset, Result};

pub use self::compact::Compact;
pub use self::interpolation::Interpolation;
pub use self::plaintext_crt::PlaintextCrt;
pub use self::table::PaperInstance;
pub use self::textbook::NativeBfv;
use crate::ahe::{SMUDGING_BITS, make_triples};
use crate::{Ahe, TripleKeys};

/// A library's BFV, for the paper's parameters.
pub trait BfvEngine {
    /// The scheme for one plaintext prime. Its values, masks and plaintexts are residues modulo
    /// that prime, a word each.
    fn instance(&self, instance: &PaperInstance) -> Result<Box<dyn Ahe>>;
}

/// How values fill a plaintext.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Packing {
    /// The paper's Case II: every slot of an odd plaintext modulus, with smudging.
    #[default]
    Slots,
    /// Its Case I: a power of two as the plaintext modulus, in a prime cyclotomic ring.
    Interpolation,
}

/// The keys that `triple-rlwe` adds to [`TripleKeys`].
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct RlweKeys {
    /// How values fill a plaintext.
    #[serde(default)]
    pub packing: Packing,
}

/// `packing: interpolation`: BGV modulo a power of two on the backend's ring engine.
pub fn run_interpolation(
    party: &Party,
    keys: &TripleKeys,
    ring: &dyn RingEngine,
) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    keys.check()?;
    if keys.preset == Preset::Paper {
        let reason = "the paper has no parameters for `packing: interpolation`";
        return Err(Error::Unsupported(reason.into()));
    }
    let mut scheme = Interpolation::new(ring, keys.bits)?;
    let produced = make_triples(party, keys, &mut scheme)?;
    let parameters = scheme.parameters();
    Ok(outcome(keys, produced, STATISTICAL_BITS)
        .with_parameter("degree", parameters.dimension())
        .with_parameter("plaintext_bits", parameters.plain_bits)
        .with_parameter("ciphertext_bits", parameters.modulus_bits))
}

/// `preset: default`: compact BFV on the backend's ring engine.
pub fn run_default(party: &Party, keys: &TripleKeys, ring: &dyn RingEngine) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    keys.check()?;
    let mut scheme = Compact::new(ring, keys.bits)?;
    let produced = make_triples(party, keys, &mut scheme)?;
    let parameters = scheme.parameters();
    Ok(outcome(keys, produced, STATISTICAL_BITS)
        .with_parameter("degree", parameters.degree())
        .with_parameter("plaintext_bits", parameters.plain_bits())
        .with_parameter("ciphertext_bits", parameters.modulus_bits()))
}

/// `preset: paper`: Table 1's parameters and the plaintext CRT, on the backend's BFV.
pub fn run_paper(party: &Party, keys: &TripleKeys, bfv: &dyn BfvEngine) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    keys.check()?;
    let instances = PaperInstance::for_width(keys.bits)?;
    let mut scheme = PlaintextCrt::new(bfv, keys.bits, &instances)?;
    let produced = make_triples(party, keys, &mut scheme)?;
    let instance = &instances[0];
    Ok(outcome(keys, produced, instance.flooding_level())
        .with_parameter("degree", instance.degree)
        .with_parameter("instances", instances.len())
        .with_parameter("plaintext_bits", instance.plain_bits())
        .with_parameter("ciphertext_bits", instance.modulus_bits()))
}

fn outcome(keys: &TripleKeys, produced: u64, flooding_level: u32) -> Outcome {
    Outcome {
        statistical_bits: Some(flooding_level.min(SMUDGING_BITS)),
        ..keys.outcome(produced)
    }
}
