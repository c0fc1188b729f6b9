//! The kinds of tuple, and their columns.

use std::collections::BTreeMap;
use std::fmt;

/// What a tuple is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// (a, b, a·b).
    Triples,
    /// (a, a²).
    Squares,
    /// A value that is 0 or 1.
    Bits,
    /// A value that this party knows.
    Masks(usize),
}

/// A number for each kind of tuple: how many, or from which row on.
pub type Amounts = BTreeMap<Kind, u64>;

impl Kind {
    /// The columns of one tuple's shares. With MACs, each has a twin `mac_NAME`.
    pub fn columns(self) -> Vec<String> {
        match self {
            Self::Triples => ["a", "b", "c"].map(String::from).into(),
            Self::Squares => ["square_a", "square_b"].map(String::from).into(),
            Self::Bits => vec!["bit".into()],
            Self::Masks(owner) => vec![format!("mask_{owner}")],
        }
    }

    /// Its name in the record.
    pub(crate) fn key(self) -> String {
        match self {
            Self::Triples => "triples".into(),
            Self::Squares => "squares".into(),
            Self::Bits => "bits".into(),
            Self::Masks(owner) => format!("masks_{owner}"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Triples => write!(out, "triples"),
            Self::Squares => write!(out, "square pairs"),
            Self::Bits => write!(out, "shared bits"),
            Self::Masks(owner) => write!(out, "input masks of party {owner}"),
        }
    }
}
