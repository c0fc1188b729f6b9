//! The order of the steps. In turn t, party i owns the key for batch 2t + i.

use std::ops::Range;

use weir_lattice::proof::Witness;
use weir_party::pipeline::{lag, split, steps};
use weir_party::{Party, Result};

use super::{AheOle, Thread};
use crate::columns::Columns;

#[derive(Clone, Copy)]
enum Stage {
    Query,
    /// Takes the peer's query, and answers it at once.
    Respond,
    /// Takes the peer's query, and holds it until it is proved.
    Hold,
    /// Answers a query that was held.
    Answer,
    Open,
}

/// The queries under one proof, in order.
#[derive(Default)]
struct Queries {
    own: Vec<Vec<u8>>,
    witnesses: Vec<Witness>,
    theirs: Vec<Vec<u8>>,
}

struct Schedule<'a> {
    protocol: &'a AheOle<'a>,
    columns: &'a Columns<'a>,
}

pub fn run(party: &Party, protocol: &AheOle, columns: &Columns) -> Result<()> {
    use Stage::{Answer, Hold, Open, Query, Respond};

    let (schedule, turns) = (
        Schedule { protocol, columns },
        columns.batches().div_ceil(2),
    );
    let Some(proofs) = &protocol.proofs else {
        return schedule
            .stream(party, [Query, Respond, Open], 0..turns, &[])
            .map(drop);
    };
    for first in (0..turns).step_by(proofs.ciphertexts as usize) {
        let turns = first..turns.min(first + proofs.ciphertexts);
        let queries = schedule.stream(party, [Query, Hold], turns.clone(), &[])?;
        let own = (&queries.own[..], &queries.witnesses[..]);
        protocol.prove(party, &proofs.shape, own, &queries.theirs)?;
        schedule.stream(party, [Answer, Open], turns, &queries.theirs)?;
    }
    Ok(())
}

impl Schedule<'_> {
    /// Takes `turns` through `stages` on all threads. Returns the queries that a proof will need.
    fn stream<const STAGES: usize>(
        &self,
        party: &Party,
        stages: [Stage; STAGES],
        turns: Range<u64>,
        held: &[Vec<u8>],
    ) -> Result<Queries> {
        let (bfv, count) = (self.protocol.bfv, turns.end - turns.start);
        let threads = party.threads().min(count as usize);
        let lag = lag(bfv.ciphertext_bytes() + bfv.reply_bytes(), threads);
        let parts = party.spawn(threads, |index, party| {
            let (mut thread, mut queries) = (
                self.protocol.thread(party, self.columns),
                Queries::default(),
            );
            let own = split(count, threads, index);
            for (stage, step) in steps(stages, own.end - own.start, lag) {
                let place = own.start + step;
                let owner = match stage {
                    Stage::Query | Stage::Open => party.id(),
                    _ => self.protocol.peer,
                };
                let batch = 2 * (turns.start + place) + owner as u64;
                if batch >= self.columns.batches() {
                    continue;
                }
                match stage {
                    Stage::Query => self.query(&mut thread, batch, &mut queries)?,
                    Stage::Respond => thread.answer(batch, &thread.receive_query()?)?,
                    Stage::Hold => queries.theirs.push(thread.receive_query()?),
                    Stage::Answer => thread.answer(batch, &held[place as usize])?,
                    Stage::Open => thread.open(batch)?,
                }
            }
            Ok(queries)
        })?;
        let mut all = Queries::default();
        for part in parts {
            all.own.extend(part.own);
            all.witnesses.extend(part.witnesses);
            all.theirs.extend(part.theirs);
        }
        Ok(all)
    }

    fn query(&self, thread: &mut Thread, batch: u64, queries: &mut Queries) -> Result<()> {
        let query = thread.query(batch)?;
        thread.party.send(self.protocol.peer, &query)?;
        if self.protocol.proofs.is_some() {
            queries.own.push(query);
            queries.witnesses.push(thread.witness());
        }
        Ok(())
    }
}
