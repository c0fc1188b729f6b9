//! The experiment's keys. None is `Debug`, since they hold inputs.

use std::collections::BTreeMap;

use serde::Deserialize;
use weir_party::Preset;

/// The keys of all three protocols.
#[derive(Clone, Deserialize)]
pub struct CircuitKeys {
    /// How many parties garble. With a dealer, one process may stand for them all.
    pub parties: usize,
    /// A generator's name or a file's path.
    pub circuit: String,
    /// By party, the input values that this process knows. The others are random.
    pub inputs: Option<BTreeMap<String, String>>,
    /// Who garbles.
    pub offline: Offline,
    /// Whose parameters to use.
    #[serde(default)]
    pub preset: Preset,
}

/// How the garbled circuit is made.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Offline {
    /// By all parties, with oblivious transfer. All but one may be corrupt.
    Ot,
    /// By all parties, with Shamir sharing. A minority may be corrupt.
    Bgw,
    /// By party 0, which learns every input. It serves measurements of the online phase.
    Dealer,
}

/// The keys of `bmr-ddh`.
#[derive(Clone, Deserialize)]
pub struct DdhKeys {
    /// The common keys.
    #[serde(flatten)]
    pub circuit: CircuitKeys,
    /// Generators and exponents.
    pub variant: Variant,
    /// The width of the safe prime.
    pub group_bits: u32,
}

/// The paper's versions of the DDH scheme.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Variant {
    /// Section 4.2: a hashed generator for every row, full exponents, modular square roots.
    RandomOracle,
    /// Section 4.3: few generators with tables of their powers.
    Precomputed,
    /// Tables, keys of 160 bits, and integer square roots.
    #[serde(rename = "short-160")]
    Short160,
    /// The same with 256 bits.
    #[serde(rename = "short-256")]
    Short256,
    /// The same with 500 bits.
    #[serde(rename = "short-500")]
    Short500,
}

/// The keys of `bmr-rlwe`.
#[derive(Clone, Deserialize)]
pub struct RlweKeys {
    /// The common keys.
    #[serde(flatten)]
    pub circuit: CircuitKeys,
    /// Takes parameters that would serve this many parties, if that is more than there are.
    pub sized_for: Option<usize>,
}
