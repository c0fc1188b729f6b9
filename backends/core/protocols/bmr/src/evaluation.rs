//! Evaluates a garbled circuit level by level. Threads share out the gates of a level.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use parking_lot::RwLock;
use weir_circuit::{Gate, Schedule};
use weir_party::pipeline::split;
use weir_party::{Error, Party, Result};

use crate::scheme::{Block, Query, ROWS, Scheme};

/// Gates that a scheme decrypts in one call.
const BATCH: usize = 64;
/// Below this, waiting for the other threads costs more than they save.
const SHARED_STEP_NANOS: usize = 20_000;

/// A joint label in each slot.
pub struct Labels {
    blocks: Vec<Block>,
    width: usize,
}

impl Labels {
    pub fn new(slots: usize, width: usize) -> Self {
        let blocks = vec![0; slots * width];
        Self { blocks, width }
    }

    #[inline]
    pub fn get(&self, slot: usize) -> &[Block] {
        &self.blocks[slot * self.width..][..self.width]
    }

    #[inline]
    pub fn get_mut(&mut self, slot: usize) -> &mut [Block] {
        &mut self.blocks[slot * self.width..][..self.width]
    }

    /// A free XOR gate, on three different slots.
    #[inline]
    pub fn xor(&mut self, slots: [usize; 3]) {
        let ranges = slots.map(|slot| slot * self.width..(slot + 1) * self.width);
        if let Ok([left, right, output]) = self.blocks.get_disjoint_mut(ranges) {
            for ((output, left), right) in output.iter_mut().zip(left).zip(right) {
                *output = *left ^ *right;
            }
        }
    }
}

/// Takes the labels of the input wires to those of the output wires.
pub fn evaluate(
    party: &Party,
    schedule: &Schedule,
    scheme: &impl Scheme,
    table: &[Block],
    labels: Labels,
) -> Result<Labels> {
    let evaluator = Evaluator {
        schedule,
        scheme,
        table,
        labels: RwLock::new(labels),
    };
    let gate_nanos = scheme.layout().gate_nanos;
    let is_wide =
        |gates: &Range<usize>| gates.len() > 1 && gates.len() * gate_nanos >= SHARED_STEP_NANOS;
    let any_wide = schedule.steps.iter().any(|step| is_wide(&step.garbled));
    let threads = if any_wide { party.threads() } else { 1 };
    let meeting = Meeting::new(threads);
    let intact = party.spawn(threads, |thread, _| {
        let _attendance = Attendance(&meeting);
        let (mut outputs, mut intact) = (Vec::new(), true);
        for step in &schedule.steps {
            if threads > 1 && is_wide(&step.garbled) {
                let own = split(step.garbled.len() as u64, threads, thread);
                let first = step.garbled.start;
                let own = first + own.start as usize..first + own.end as usize;
                meeting.wait()?;
                intact &= evaluator.decrypt(own.clone(), &mut outputs);
                meeting.wait()?;
                evaluator.store(own, &outputs, &[]);
                meeting.wait()?;
            } else if thread == 0 {
                for own in batches(step.garbled.clone()) {
                    intact &= evaluator.decrypt(own.clone(), &mut outputs);
                    evaluator.store(own, &outputs, &[]);
                }
            }
            if thread == 0 && !step.free.is_empty() {
                evaluator.store(0..0, &[], &schedule.free[step.free.clone()]);
            }
        }
        Ok(intact)
    })?;
    match intact.contains(&false) {
        true => Err(Error::Abort("a garbled gate did not decrypt".into())),
        false => Ok(evaluator.labels.into_inner()),
    }
}

fn batches(gates: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = gates.end;
    gates
        .step_by(BATCH)
        .map(move |first| first..end.min(first + BATCH))
}

struct Evaluator<'a, S> {
    schedule: &'a Schedule,
    scheme: &'a S,
    table: &'a [Block],
    labels: RwLock<Labels>,
}

impl<S: Scheme> Evaluator<'_, S> {
    /// Equation 7, for gates that do not depend on each other.
    fn decrypt(&self, gates: Range<usize>, outputs: &mut Vec<Block>) -> bool {
        let (labels, layout) = (self.labels.read(), self.scheme.layout());
        outputs.resize(outputs.len().max(gates.len() * layout.label), 0);
        let blank = Query {
            point: 0,
            labels: [&[]; 2],
        };
        let (mut queries, mut rows) = ([blank; BATCH], [&self.table[..0]; BATCH]);
        let mut intact = true;
        for (batch, outputs) in batches(gates).zip(outputs.chunks_mut(BATCH * layout.label)) {
            let count = batch.len();
            for (index, gate) in batch.enumerate() {
                let [left, right, _] = self.schedule.slots_of(&self.schedule.garbled[gate]);
                let labels = [labels.get(left), labels.get(right)];
                let [alpha, beta] = labels.map(|label| usize::from(self.scheme.external(label)));
                let row = 2 * alpha + beta;
                let point = self.scheme.point(gate, row);
                queries[index] = Query { point, labels };
                rows[index] = &self.table[(ROWS * gate + row) * layout.row..][..layout.row];
            }
            let outputs = &mut outputs[..count * layout.label];
            intact &= self
                .scheme
                .decrypt(&queries[..count], &rows[..count], outputs);
        }
        intact
    }

    /// Stores the outputs of garbled `gates`, then runs `free` ones.
    fn store(&self, gates: Range<usize>, outputs: &[Block], free: &[Gate]) {
        let mut labels = self.labels.write();
        let outputs = outputs.chunks_exact(labels.width);
        for (gate, output) in self.schedule.garbled[gates].iter().zip(outputs) {
            let slot = self.schedule.slots[gate.output as usize];
            labels.get_mut(slot as usize).copy_from_slice(output);
        }
        for gate in free {
            labels.xor(self.schedule.slots_of(gate));
        }
    }
}

/// A barrier that polls, since a level may take less time than waking a sleeping thread.
struct Meeting {
    threads: usize,
    arrivals: AtomicUsize,
    abandoned: AtomicBool,
}

impl Meeting {
    const POLLING: Duration = Duration::from_micros(500);
    const NAP: Duration = Duration::from_micros(50);

    fn new(threads: usize) -> Self {
        Self {
            threads,
            arrivals: AtomicUsize::new(0),
            abandoned: AtomicBool::new(false),
        }
    }

    fn wait(&self) -> Result<()> {
        let all = (self.arrivals.fetch_add(1, Ordering::AcqRel) + 1).next_multiple_of(self.threads);
        let since = Instant::now();
        while self.arrivals.load(Ordering::Acquire) < all {
            match since.elapsed() {
                _ if self.abandoned.load(Ordering::Relaxed) => return Err(Error::Cancelled),
                waited if waited < Self::POLLING => std::thread::yield_now(),
                _ => std::thread::sleep(Self::NAP),
            }
        }
        Ok(())
    }
}

/// Frees the others when this thread panics.
struct Attendance<'a>(&'a Meeting);

impl Drop for Attendance<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.abandoned.store(true, Ordering::Relaxed);
        }
    }
}
