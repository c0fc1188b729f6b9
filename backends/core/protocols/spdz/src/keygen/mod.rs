//! Figure 1: distributed key generation by cut and choose.

pub mod run;

use std::cell::RefCell;

use weir_lattice::{Evaluation, Poly};
use weir_party::{Error, Party, Prg, Result, Seed, pipeline};
use zeroize::Zeroizing;

use self::run::{Authors, Run, STAGES, add_up};
use crate::bgv::{Bgv, Ciphertext};
use crate::seeds::{CommittedSeeds, digest};
use crate::stream::{check_each, exchange_each, on_threads};

/// One party's result.
pub struct KeyShare {
    /// s_i.
    pub secret: Zeroizing<Poly<Evaluation>>,
    /// (b, a).
    pub public: Ciphertext,
    /// A ciphertext whose c0 − s·c1 is p1·s² plus noise.
    pub switching: Ciphertext,
}

/// The hashes of one stage of one run. Only they are kept, so that memory does not grow with c.
struct Heard {
    by_party: Vec<[u8; 32]>,
    sum: [u8; 32],
}

/// A run that this party has taken part in.
struct Played<'a> {
    own: Authors<'a>,
    run: Run,
    heard: Vec<Heard>,
}

pub fn generate<const W: usize>(party: &Party, bgv: &Bgv<W>, prg: &mut Prg) -> Result<KeyShare> {
    let committed = CommittedSeeds::commit(party, bgv.parameters.scheme.covert, prg)?;
    let seeds = Zeroizing::new(committed.own().to_vec());
    cut_and_choose(party, bgv, committed, &seeds)
}

/// Steps 3 to 16, in which this party follows `seeds`.
pub fn cut_and_choose<const W: usize>(
    party: &Party,
    bgv: &Bgv<W>,
    mut committed: CommittedSeeds,
    seeds: &[Seed],
) -> Result<KeyShare> {
    let together = pipeline::lag(2 * bgv.top.packed_bytes(), party.threads()) as usize;
    let transcripts = on_threads(party, seeds.len(), |party, runs| {
        let mut transcripts = Vec::new();
        for seeds in seeds[runs].chunks(together) {
            transcripts.extend(
                play(party, bgv, seeds, None)?
                    .into_iter()
                    .map(|run| run.heard),
            );
        }
        Ok(transcripts)
    })?;
    for heard in transcripts.iter().flatten() {
        (committed.broadcast).note(party, heard.by_party.as_flattened());
    }

    let (closed, opened) = committed.open_all_but_one(party)?;
    check_each(party, opened.len(), |index| {
        let (number, seeds) = &opened[index];
        replay(bgv, seeds, &transcripts[*number])
    })?;

    let (seed, before) = (&seeds[closed..=closed], Some(&transcripts[closed][..]));
    let Played { own, run, .. } = play(party, bgv, seed, before)?.remove(0);
    Ok(KeyShare {
        secret: own.secret,
        public: run.public,
        switching: run.switching,
    })
}

/// Steps 3 to 11, for one run of each of `seeds`, side by side. A run that was played `before` must
/// repeat each stage before the next is answered.
fn play<'a, const W: usize>(
    party: &Party,
    bgv: &Bgv<W>,
    seeds: &'a [Seed],
    before: Option<&[Heard]>,
) -> Result<Vec<Played<'a>>> {
    let start = |seed| Played {
        own: Authors::new(bgv, seed),
        run: Run::new(bgv),
        heard: Vec::new(),
    };
    let runs: Vec<_> = seeds.chunks(1).map(start).map(RefCell::new).collect();
    for stage in STAGES {
        let make = |index: usize| {
            let Played { own, run, .. } = &*runs[index].borrow();
            Ok(run.contribution(bgv, stage, own))
        };
        let take = |index: usize, messages: Vec<Vec<u8>>| {
            let Played { run, heard, .. } = &mut *runs[index].borrow_mut();
            let by_party: Vec<_> = messages.iter().map(|message| digest(message)).collect();
            let first = before.map(|transcript| &transcript[stage as usize]);
            if let Some(first) = first.filter(|first| first.by_party != by_party) {
                return Err(accuse(&by_party, first, "changed its closed run"));
            }
            let sum = add_up(bgv, stage, &messages)?;
            heard.push(Heard {
                by_party,
                sum: digest(&sum),
            });
            run.absorb(bgv, stage, &sum)
        };
        exchange_each(party, 0..runs.len(), 2 * bgv.top.packed_bytes(), make, take)?;
    }
    Ok(runs.into_iter().map(RefCell::into_inner).collect())
}

/// Step 15. A run's key depends on the sums of the messages alone, and each sum is linear in the
/// parties' secrets. So one party's work checks them all, unless there is a cheater to be found.
fn replay<const W: usize>(bgv: &Bgv<W>, seeds: &[Seed], transcript: &[Heard]) -> Result<()> {
    let (mut run, all) = (Run::new(bgv), Authors::new(bgv, seeds));
    for (stage, heard) in STAGES.into_iter().zip(transcript) {
        let sum = run.contribution(bgv, stage, &all);
        if digest(&sum) != heard.sum {
            let due = |seed| digest(&run.contribution(bgv, stage, &Authors::new(bgv, seed)));
            let due: Vec<_> = seeds.chunks(1).map(due).collect();
            return Err(accuse(&due, heard, "did not follow its seed"));
        }
        run.absorb(bgv, stage, &sum)?;
    }
    Ok(())
}

/// Names a party that differs in the first stage that does. In later ones honest parties would too.
fn accuse(hashes: &[[u8; 32]], heard: &Heard, fault: &str) -> Error {
    let fault = format!("{fault} in key generation");
    match (hashes.iter().zip(&heard.by_party)).position(|(due, heard)| due != heard) {
        Some(cheater) => Error::peer(cheater, fault),
        None => Error::Abort(format!("some party {fault}")),
    }
}
