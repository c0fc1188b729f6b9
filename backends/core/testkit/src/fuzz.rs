//! A protocol against a peer whose messages are damaged: no party may panic, hang or take the blame.
//!
//! `WEIR_FUZZ_RUNS=n` gives each protocol n runs. Enough of them try every damage from the first
//! and from the last message of each length, which stand for its decoders.

use std::collections::BTreeMap;
use std::env;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use weir_party::{Error, Prg, Result};

use crate::{Finished, Network};

/// Two parties that disagree about whose turn it is wait this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Damage {
    Random,
    Ones,
    Zeros,
    Shorter,
    Longer,
}

impl Damage {
    const ALL: [Self; 5] = [
        Self::Random,
        Self::Ones,
        Self::Zeros,
        Self::Shorter,
        Self::Longer,
    ];

    fn apply(self, message: &mut Vec<u8>, prg: &mut Prg) {
        match self {
            Self::Random => *message = prg.vector(message.len()),
            Self::Ones => message.fill(u8::MAX),
            Self::Zeros => message.fill(0),
            Self::Shorter if !message.is_empty() => message.truncate(message.len() - 1),
            Self::Shorter | Self::Longer => message.push(0),
        }
    }
}

/// A message between parties 0 and 1. Threads interleave, so its number on the link would vary.
#[derive(Clone, Copy, Debug)]
struct Target {
    from: usize,
    length: usize,
    /// How many of that length come before it.
    earlier: usize,
}

impl Network {
    /// Calls `run` on this network as it is, then with `quick_runs` seeded choices of damage.
    ///
    /// # Panics
    /// If the honest run fails, a party panics, or the damage ends a party without a peer's fault
    /// or a failed check as its cause.
    pub fn fuzz<T>(&self, quick_runs: usize, run: impl Fn(&Self) -> Vec<Result<Finished<T>>>) {
        let asked = env::var("WEIR_FUZZ_RUNS").map(|runs| runs.parse().expect("a number"));
        let targets = self.targets(&run).into_iter();
        let mut trials: Vec<_> = targets.flat_map(|t| Damage::ALL.map(|d| (t, d))).collect();
        assert!(!trials.is_empty());
        let mut prg = Prg::derive(&[7; 32], "trials", trials.len() as u64);
        for _ in 0..asked.unwrap_or(quick_runs).min(trials.len()) {
            let (target, damage) = trials.swap_remove(prg.below(trials.len() as u64) as usize);
            self.survives(target, damage, &run);
        }
    }

    fn targets<T>(&self, run: impl Fn(&Self) -> Vec<Result<Finished<T>>>) -> Vec<Target> {
        let counts = Arc::new(Mutex::new(BTreeMap::new()));
        let noted = Arc::clone(&counts);
        let network = self.clone().tamper(move |envelope, message| {
            if envelope.from + envelope.to == 1 {
                let key = (envelope.from, message.len());
                *noted.lock().entry(key).or_insert(0) += 1;
            }
        });
        for ended in run(&network) {
            ended.map(drop).expect("the honest run failed");
        }
        let ends = |(&(from, length), &count): (_, &usize)| {
            let places = (0..count).step_by((count - 1).max(1));
            places.map(move |earlier| Target {
                from,
                length,
                earlier,
            })
        };
        counts.lock().iter().flat_map(ends).collect()
    }

    /// Damages `target` and all that follows on its link, so that a passive party, which may not
    /// notice the first, decodes the rest too.
    fn survives<T>(
        &self,
        target: Target,
        damage: Damage,
        run: impl Fn(&Self) -> Vec<Result<Finished<T>>>,
    ) {
        println!("{damage:?} from {target:?}");
        let (victim, seen) = (1 - target.from, Arc::new(AtomicUsize::new(0)));
        let counter = Arc::clone(&seen);
        let network = self.clone().tamper(move |envelope, message| {
            if (envelope.from, envelope.to) != (target.from, victim) {
                return;
            }
            let counts = usize::from(message.len() == target.length);
            if counter.fetch_add(counts, Ordering::Relaxed) + counts > target.earlier {
                let index = envelope.index as u64;
                damage.apply(message, &mut Prg::derive(&[7; 32], "damage", index));
            }
        });
        let ended = run(&network.timeout(PATIENCE));
        let error = ended[victim].as_ref().err();
        let reached = seen.load(Ordering::Relaxed) > target.earlier;
        if reached && matches!(damage, Damage::Shorter | Damage::Longer) {
            let named = matches!(error, Some(&Error::Peer { party, .. }) if party == target.from);
            assert!(named, "a wrong length gave {error:?}");
        }
        assert!(
            error.is_none_or(|error| error.blame().is_some() || matches!(error, Error::Abort(_))),
            "a peer's fault passed for the party's own: {error:?}"
        );
    }
}
