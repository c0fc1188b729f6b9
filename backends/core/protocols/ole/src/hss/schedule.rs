//! The order of the steps: a stream in a passive run, and a proof at a time in an active one.

use std::collections::VecDeque;
use std::ops::Range;

use parking_lot::Mutex;
use weir_party::pipeline::{lag, split, steps};
use weir_party::{Party, Preset, Result};

use super::tower::{Rounding, Tower};
use super::{Batch, Kept, OneRound, Role, Worker};
use crate::columns::{Columns, Cursor};

#[derive(Clone, Copy)]
enum Stage {
    Send,
    Receive,
}

struct Schedule<'a> {
    tower: &'a Tower,
    protocol: &'a dyn OneRound,
    columns: &'a Columns<'a>,
    /// Finished batches' memory, by role. The system would have to clear and map new pages.
    spares: [Mutex<Vec<Kept>>; 2],
}

/// A batch whose two messages have crossed.
struct Crossed {
    batch: Batch,
    kept: Kept,
    message: Vec<u8>,
}

pub fn run(party: &Party, tower: &Tower, protocol: &dyn OneRound, columns: &Columns) -> Result<()> {
    let schedule = Schedule {
        tower,
        protocol,
        columns,
        spares: Default::default(),
    };
    let batches = columns.batches();
    let Some(proofs) = &tower.parameters.proofs else {
        return schedule.passive(party, 0..batches);
    };
    (0..batches)
        .step_by(proofs.batches as usize)
        .try_for_each(|first| schedule.active(party, first..batches.min(first + proofs.batches)))
}

impl Schedule<'_> {
    fn passive(&self, party: &Party, batches: Range<u64>) -> Result<()> {
        let rounding = Rounding::agree(party, self.tower)?;
        let finish = |crossed: Crossed, worker: &mut Worker, cursor: &mut Cursor| {
            let own = (crossed.batch, crossed.kept);
            self.finish(own, &crossed.message, &rounding, worker, cursor)
        };
        self.cross(party, batches, &finish).map(drop)
    }

    /// No share is computed, let alone stored, before the peer's messages are proved.
    fn active(&self, party: &Party, batches: Range<u64>) -> Result<()> {
        let (mut own, mut witnesses, mut messages) = (vec![], vec![], vec![]);
        for mut crossed in self.cross(party, batches.clone(), &|crossed, _, _| Ok(crossed))? {
            witnesses.push(std::mem::take(&mut crossed.kept.witness));
            own.push((crossed.batch, crossed.kept));
            messages.push(crossed.message);
        }
        (self.protocol).prove(party, batches.start, &witnesses, &messages)?;
        for ((_, kept), witness) in own.iter_mut().zip(witnesses) {
            kept.witness = witness;
        }
        let rounding = Rounding::agree(party, self.tower)?;
        let threads = party.threads().min(own.len());
        let proved = Mutex::new(own.into_iter().zip(messages));
        let finished = party.spawn(threads, |_, _| {
            let (mut worker, mut cursor) = (self.tower.worker(), self.columns.cursor());
            std::iter::from_fn(|| proved.lock().next()).try_for_each(|(own, message)| {
                self.finish(own, &message, &rounding, &mut worker, &mut cursor)
            })
        });
        finished.map(drop)
    }

    /// Exchanges the messages of `batches` on all threads. Returns what `then` makes of each.
    fn cross<T: Send>(
        &self,
        party: &Party,
        batches: Range<u64>,
        then: &(impl Fn(Crossed, &mut Worker, &mut Cursor) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        let count = batches.end - batches.start;
        let (peer, threads) = (1 - party.id(), party.threads().min(count as usize));
        let lag = lag(self.protocol.message_bytes(Role::Bob), threads);
        let parts = party.spawn(threads, |thread, party| {
            let (mut worker, mut cursor) = (self.tower.worker(), self.columns.cursor());
            let (mut waiting, mut results) = (VecDeque::new(), Vec::new());
            let own = split(count, threads, thread);
            for (stage, index) in steps([Stage::Send, Stage::Receive], own.end - own.start, lag) {
                let batch = self.batch(party, batches.start + own.start + index);
                if let Stage::Send = stage {
                    waiting.push_back(self.send(party, batch, &mut worker, &mut cursor)?);
                } else if let Some(kept) = waiting.pop_front() {
                    let bytes = self.protocol.message_bytes(batch.role.other());
                    let message = party.receive(peer, bytes)?;
                    let crossed = Crossed {
                        batch,
                        kept,
                        message,
                    };
                    results.push(then(crossed, &mut worker, &mut cursor)?);
                }
            }
            Ok(results)
        })?;
        Ok(parts.into_iter().flatten().collect())
    }

    fn send(
        &self,
        party: &Party,
        batch: Batch,
        worker: &mut Worker,
        cursor: &mut Cursor,
    ) -> Result<Kept> {
        let spare = self.spares[batch.role as usize].lock().pop();
        let mut kept = spare.unwrap_or_default();
        cursor.input(batch.number, &mut worker.slots)?;
        let message = self.protocol.encrypt(batch, &mut kept, worker);
        party.send(1 - party.id(), &message)?;
        kept.witness = worker.sampler.take_witness();
        Ok(kept)
    }

    fn finish(
        &self,
        (batch, mut kept): (Batch, Kept),
        message: &[u8],
        rounding: &Rounding,
        worker: &mut Worker,
        cursor: &mut Cursor,
    ) -> Result<()> {
        (self.protocol).finish(batch, message, &mut kept, rounding, worker)?;
        cursor.output(batch.number, &worker.slots)?;
        kept.witness.clear();
        self.spares[batch.role as usize].lock().push(kept);
        Ok(())
    }

    /// Bob works and sends more, so the parties take turns where no proof fixes their roles.
    fn batch(&self, party: &Party, number: u64) -> Batch {
        let take_turns = !self.tower.is_active() && self.tower.parameters.preset == Preset::Default;
        let turn = if take_turns { number as usize } else { 0 };
        let role = Role::of(party.id() + turn);
        Batch { number, role }
    }
}
