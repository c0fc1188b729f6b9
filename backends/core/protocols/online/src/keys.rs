//! The experiment's keys, as the harness hands them over.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use weir_party::{Error, Result};

use crate::workloads::Circuit;

/// The most multiplications of one thread in one round.
pub(crate) const MAX_WIDTH: usize = 1 << 20;

/// The keys of `online`. Not `Debug`: they name this party's inputs.
#[derive(Clone, Deserialize)]
pub struct Keys {
    /// The width of the modulus of values.
    pub bits: usize,
    /// Where the tuples come from.
    pub preprocessing: Preprocessing,
    /// What to compute.
    pub workload: Workload,
    /// Multiplications, terms or comparisons in all.
    pub count: u64,
    /// How many of them one thread has under way at once.
    pub width: usize,
    /// The width of compared values.
    pub value_bits: Option<usize>,
    /// Who receives the shares of an opened value.
    pub opening: Opening,
    /// This party's file of inputs, under its number.
    pub inputs: Option<BTreeMap<String, PathBuf>>,
}

/// Where the tuples come from.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum Preprocessing {
    /// This protocol makes them, in the same run.
    Protocol(String),
    /// An earlier run has made them.
    Stored(StoredRun),
}

/// What an earlier run said of its tuples.
#[derive(Clone, Deserialize)]
pub struct StoredRun {
    /// This party's shares.
    pub folder: PathBuf,
    /// Tells these tuples from those of every other run.
    pub name: String,
    /// The modulus of values, in decimal.
    pub modulus: String,
    /// The modulus of shares and MACs, if there are MACs.
    pub mac_modulus: Option<String>,
    /// Computational security.
    pub security_bits: u32,
    /// Statistical security.
    pub statistical_bits: Option<u32>,
}

/// What to compute.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Workload {
    /// Chains of multiplications, as in the paper's Table 3.
    Multiply,
    /// The inner product of party 0's and party 1's inputs.
    InnerProduct,
    /// For each row, whether party 0's input is below party 1's.
    Comparison,
    /// A user's own.
    Circuit(Circuit),
}

/// Who receives the shares of an opened value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opening {
    /// Everyone: one hop, and n·(n − 1) messages.
    All,
    /// One party, who sends back the sum: two hops, and 2·(n − 1) messages.
    Nominated,
}

impl Keys {
    pub(crate) fn validate(&self, parties: usize) -> Result<()> {
        let fault = if parties < 2 {
            "`parties` must be 2 or more"
        } else if !(1..=128).contains(&self.bits) {
            "`bits` must be from 1 to 128"
        } else if !(1..=1 << 40).contains(&self.count) {
            "`count` must be from 1 to 2^40"
        } else if !(1..=MAX_WIDTH).contains(&self.width) {
            "`width` must be from 1 to 2^20"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(fault.into()))
    }
}
