//! Time, CPU time and payload of each phase.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;

/// A part of a run that is measured apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// Work that does not grow with the count: parameters, keys, base OTs.
    Setup,
    /// Making triples, tuples, OLEs or a garbled circuit.
    Offline,
    /// Spending them.
    Online,
}

/// One party's cost of one phase.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct PhaseFigures {
    /// From the barrier to this party's end.
    pub seconds: f64,
    /// Of all threads, TLS included, the share sink apart.
    pub cpu_seconds: f64,
    /// Payload sent.
    pub bytes: u64,
}

/// One party's cost of a run.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// The phases that ran.
    pub phases: BTreeMap<Phase, PhaseFigures>,
    /// The longest chain of messages that ends at this party.
    pub rounds: u32,
}

#[derive(Default)]
pub(crate) struct Meter {
    bytes: AtomicU64,
    sink_nanos: AtomicU64,
    running: Mutex<Option<(Phase, Instant, Duration)>>,
    totals: Mutex<BTreeMap<Phase, PhaseFigures>>,
}

impl Meter {
    pub fn start(&self, phase: Phase) {
        let cpu = cpu_time(ClockId::ProcessCPUTime);
        *self.running.lock() = Some((phase, Instant::now(), cpu));
    }

    /// Adds the running phase, if any, to its total.
    pub fn stop(&self) {
        let Some((phase, started, cpu_before)) = self.running.lock().take() else {
            return;
        };
        let sink = Duration::from_nanos(self.sink_nanos.swap(0, Relaxed));
        let cpu = cpu_time(ClockId::ProcessCPUTime) - cpu_before;
        let mut totals = self.totals.lock();
        let total = totals.entry(phase).or_default();
        total.seconds += started.elapsed().as_secs_f64();
        total.cpu_seconds += cpu.saturating_sub(sink).as_secs_f64();
        total.bytes += self.bytes.swap(0, Relaxed);
    }

    pub fn count_sent(&self, bytes: usize) {
        self.bytes.fetch_add(bytes as u64, Relaxed);
    }

    /// Runs `work` without charging its CPU time to the protocol.
    pub fn as_sink<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = thread_cpu_time();
        let result = work();
        let spent = thread_cpu_time() - before;
        self.sink_nanos.fetch_add(spent.as_nanos() as u64, Relaxed);
        result
    }

    pub fn totals(&self) -> BTreeMap<Phase, PhaseFigures> {
        self.totals.lock().clone()
    }
}

pub(crate) fn thread_cpu_time() -> Duration {
    cpu_time(ClockId::ThreadCPUTime)
}

fn cpu_time(clock: ClockId) -> Duration {
    Duration::try_from(clock_gettime(clock)).unwrap_or_default()
}
