//! What a party tells the harness, one JSON object per line.

use std::io::Write;

use serde::Serialize;

use crate::{Error, Figures, Outcome, Phase, Symptom};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum Event {
    Phase {
        phase: Phase,
    },
    Result {
        #[serde(flatten)]
        outcome: Box<Outcome>,
        #[serde(flatten)]
        figures: Figures,
        peak_rss_bytes: Option<u64>,
    },
    Unsupported {
        reason: String,
    },
    Error {
        reason: String,
        blame: Option<usize>,
        symptom: Option<Symptom>,
    },
}

impl Event {
    pub fn result(outcome: Outcome, figures: Figures) -> Self {
        Self::Result {
            outcome: Box::new(outcome),
            figures,
            peak_rss_bytes: peak_rss_bytes(),
        }
    }

    pub fn error(error: &Error) -> Self {
        Self::Error {
            reason: error.to_string(),
            blame: error.blame(),
            symptom: match error {
                Error::Lost { symptom, .. } => Some(*symptom),
                _ => None,
            },
        }
    }

    pub fn print(&self) {
        // With the harness gone, there is nobody to tell.
        let _ = writeln!(std::io::stdout(), "{}", serde_json::json!(self));
    }
}

/// `getrusage` would also count the process that this one was forked from.
fn peak_rss_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}
