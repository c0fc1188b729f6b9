//! The record of what each thread did: CPU time, sizes and dependencies, never contents.

use serde::Serialize;

use crate::Phase;

/// One step of one thread.
#[derive(Clone, Debug, Serialize)]
pub struct TraceEvent {
    /// The thread's substream. Its n-th message to a peer is the n-th that the peer receives on it.
    pub stream: u64,
    /// The thread's CPU time from its start to the end of this step.
    pub cpu_nanos: u64,
    /// What it did.
    #[serde(flatten)]
    pub step: TraceStep,
}

/// What a thread did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "step", rename_all = "lowercase")]
#[expect(missing_docs, reason = "the fields' names say all")]
pub enum TraceStep {
    /// Left the barrier before a phase.
    Begin { phase: Phase },
    /// Sent a message.
    Send { peer: usize, bytes: usize },
    /// Took a message.
    Receive { peer: usize, bytes: usize },
    /// Started threads, and waited for them.
    Spawn { streams: Vec<u64> },
    /// Ended its work, or its phase.
    End,
}

/// Takes a party's trace, from any of its threads.
pub trait TraceSink: Send + Sync {
    /// Records one step.
    fn record(&self, event: TraceEvent);
}
