//! What a run is asked for.

use serde::Deserialize;
use weir_party::Preset;

/// The adversary that EncCommit withstands. Key generation is covert under both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Security {
    /// A cheater escapes with probability 1/c.
    Covert,
    /// A cheater escapes with probability 2^-40.
    Active,
}

/// How tuples are made.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Scheme {
    /// The width of the prime.
    pub bits: usize,
    /// Which EncCommit runs.
    pub security: Security,
    /// c, the runs of a covert cut and choose.
    pub covert: usize,
    /// Whose parameters and messages.
    pub preset: Preset,
    /// The most ciphertexts under one active EncCommit, if not the preset's.
    pub commit_batch: Option<usize>,
}

/// How many tuples of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amounts {
    /// Multiplication triples.
    pub triples: u64,
    /// Square pairs.
    pub squares: u64,
    /// Shared bits.
    pub bits: u64,
    /// Input masks, for each party.
    pub input_masks: u64,
}

/// The kind of tuple that `count` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tuples {
    /// Multiplication triples.
    Triples,
    /// Square pairs.
    Squares,
    /// Shared bits.
    Bits,
    /// Input masks, for each party.
    Inputs,
    /// As many triples as squares and bits.
    All,
}

/// The keys of `spdz`.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Keys {
    /// How tuples are made.
    #[serde(flatten)]
    pub scheme: Scheme,
    /// Which are made.
    pub tuples: Tuples,
    /// How many, at least.
    pub count: u64,
    /// Input masks for each party, beside them.
    pub input_masks: u64,
}

impl Keys {
    pub(crate) fn amounts(&self) -> Amounts {
        let of = |kind| match self.tuples == kind || self.tuples == Tuples::All {
            true => self.count,
            false => 0,
        };
        Amounts {
            triples: of(Tuples::Triples),
            squares: of(Tuples::Squares),
            bits: of(Tuples::Bits),
            input_masks: match self.tuples {
                Tuples::Inputs => self.count,
                _ => self.input_masks,
            },
        }
    }
}
