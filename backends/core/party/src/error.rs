//! Why a run ends early. No message may hold a secret: they reach logs and reports.

use std::fmt::Display;
use std::io::ErrorKind;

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
    /// A peer sent what no honest party sends.
    #[error("party {party} {cause}")]
    Peer {
        /// The party at fault.
        party: usize,
        /// What it did, as the rest of a sentence.
        cause: String,
    },
    /// A peer fell silent or left. It may itself be the victim of another.
    #[error("party {party} {cause}")]
    Lost {
        /// The party that is missed.
        party: usize,
        /// How that showed.
        symptom: Symptom,
        /// The same in words, as the rest of a sentence.
        cause: String,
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

/// How the loss of a peer showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Symptom {
    /// The wait for it ran out.
    Timeout,
    /// Its connection closed.
    Disconnect,
}

impl Error {
    /// Blames `party`; `cause` continues the sentence "party 1 ...".
    pub fn peer(party: usize, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self::Peer { party, cause }
    }

    pub(crate) fn lost(party: usize, symptom: Symptom, cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self::Lost {
            party,
            symptom,
            cause,
        }
    }

    /// What a failure on the link to `party` says about that party.
    pub(crate) fn on_link(party: usize, cause: &std::io::Error) -> Self {
        match cause.kind() {
            ErrorKind::InvalidData => Self::peer(party, format!("sent invalid data: {cause}")),
            ErrorKind::WouldBlock | ErrorKind::TimedOut => {
                Self::lost(party, Symptom::Timeout, "stopped taking messages")
            }
            _ => Self::lost(party, Symptom::Disconnect, "closed its connection"),
        }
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
            Self::Peer { party, .. } | Self::Lost { party, .. } => Some(*party),
            _ => None,
        }
    }
}
