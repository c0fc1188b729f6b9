//! Oblivious linear evaluation from Ring-LWE (Baum, Escudero, Pedrouzo-Ulloa, Scholl and
//! Troncoso-Pastoriza, SCN 2020).
//!
//! Bob holds u and Alice holds v. They end with α + β = u·v modulo m, slot by slot.
//! docs/protocols/ole.md has the bounds and the security arguments.

mod ahe;
mod columns;
mod hss;
mod key_pair;
mod modulus;
mod polys;
#[cfg(test)]
mod testing;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use weir_party::{Error, Party, Preset, Result};

pub use ahe::run as run_ahe;
pub use hss::{Variant, run as run_one_round};

/// How far a corrupt party may stray.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    /// It follows the protocol.
    #[default]
    Passive,
    /// It may send anything.
    Active,
}

/// The keys of all three protocols.
#[derive(Clone, Deserialize)]
pub struct OleKeys {
    /// The width of the modulus m.
    pub bits: u32,
    /// How many products.
    pub count: u64,
    /// The adversary.
    #[serde(default)]
    pub security: Security,
    /// Whose parameters.
    #[serde(default)]
    pub preset: Preset,
    /// Set if any party has inputs of its own. It then names this party's file, if it has one.
    #[serde(default)]
    pub inputs: Option<BTreeMap<String, PathBuf>>,
}

impl OleKeys {
    fn check(&self, party: &Party) -> Result<()> {
        let refusal = if party.parties() != 2 {
            "an OLE has two parties"
        } else if !(30..=128).contains(&self.bits) {
            "`bits` must be from 30 to 128"
        } else if !(1..=1 << 40).contains(&self.count) {
            "`count` must be from 1 to 2^40"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(refusal.into()))
    }

    fn is_active(&self) -> bool {
        self.security == Security::Active
    }

    fn batches(&self, degree: usize) -> u64 {
        self.count.div_ceil(degree as u64)
    }
}
