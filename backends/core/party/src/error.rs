//! Why a run ends early. No message may hold a secret: they reach logs and reports.

use std::fmt::Display;

/// The result of any step of a run.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run ends early.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The job, or a file that it names, is not valid.
    #[error("{0}")]
    Invalid(String),
    /// The job is valid, but this backend cannot run it.
    #[error("{0}")]
    Unsupported(String),
    /// A peer left, or sent what no honest party sends.
    #[error("party {party} {cause}")]
    Peer {
        /// The party at fault.
        party: usize,
        /// What it did, as the rest of a sentence.
        cause: String,
    },
    /// A peer's message did not come. That peer may itself be waiting for another.
    #[error("party {party} sent nothing that was due for {seconds} s")]
    Silent {
        /// The party waited for.
        party: usize,
        /// How long.
        seconds: f64,
    },
    /// A check failed that does not show who cheated.
    #[error("{0}")]
    Abort(String),
    /// Another thread of this party failed, and holds the real cause.
    #[error("another thread of this party failed")]
    Cancelled,
    /// The operating system refused.
    #[error("cannot {action}: {source}")]
    Io {
        /// What was tried, as the rest of a sentence.
        action: String,
        /// The system's answer.
        source: std::io::Error,
    },
}

impl Error {
    /// Blames `party`; `cause` continues the sentence "party 1 ...".
    pub fn peer(party: usize, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self::Peer { party, cause }
    }

    /// For `map_err`; `action` continues the sentence "cannot ...".
    pub fn io(action: impl Display) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io {
            action: action.to_string(),
            source,
        }
    }

    /// The party at fault, where one is known.
    pub fn blame(&self) -> Option<usize> {
        match self {
            Self::Peer { party, .. } | Self::Silent { party, .. } => Some(*party),
            _ => None,
        }
    }
}
