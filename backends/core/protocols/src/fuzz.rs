//! Every protocol against a peer whose messages are damaged: no party may panic.
//!
//! `WEIR_FUZZ_RUNS=n` gives each setting n runs. Enough of them try every damage on the first
//! message of each length, which stands for its decoder.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{env, fs};

use serde_json::{Map, Value, json};
use weir_party::{Error, Keys, Party, Prg, Result};
use weir_testkit::{Envelope, Network};

use crate::{Engines, dispatch};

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

struct Setting {
    protocol: &'static str,
    parties: usize,
    keys: Keys,
}

impl Setting {
    /// The smallest sizes, but for the keys in `own`.
    fn new(protocol: &'static str, own: Value) -> Self {
        let mut keys = json!({
            "parties": 2, "bits": 64, "count": 1, "preset": "default", "key_bits": 2048,
            "mac_bits": 64, "input_masks": 1, "covert": 2, "tuples": "all",
            "circuit": "adder:2", "offline": "ot", "variant": "short-256", "group_bits": 1024,
            "workload": "inner-product", "width": 1, "opening": "all",
        });
        let own: Map<_, _> = serde_json::from_value(own).expect("a mapping");
        own.into_iter().for_each(|(key, value)| keys[key] = value);
        Self {
            protocol,
            parties: keys["parties"].as_u64().expect("a number") as usize,
            keys: serde_json::from_value(keys).expect("a mapping"),
        }
    }

    fn run(&self, party: &Party) -> Result<()> {
        dispatch::run(self.protocol, &self.keys, party, &Engines::native(true)).map(drop)
    }

    /// The first message of each length, between parties 0 and 1, in an honest run.
    fn targets(&self) -> Vec<Envelope> {
        let (note, noted) = mpsc::channel();
        let network = Network::new(self.parties).tamper(move |envelope, message| {
            note.send((message.len(), envelope)).expect("a listener");
        });
        network.run(|party| self.run(party));
        let mut firsts = BTreeMap::new();
        for (length, envelope) in noted.try_iter() {
            if envelope.from + envelope.to == 1 {
                firsts.entry((envelope.from, length)).or_insert(envelope);
            }
        }
        firsts.into_values().collect()
    }

    /// Damages `target` and all that follows on its link, so that a passive party, which may not
    /// notice the first, decodes the rest too.
    fn survives(&self, target: Envelope, damage: Damage) {
        println!("{}: {damage:?} from {target:?}", self.protocol);
        let reached = Arc::new(AtomicBool::new(false));
        let relayed = Arc::clone(&reached);
        let network = Network::new(self.parties).tamper(move |envelope, message| {
            let Envelope { from, to, index } = envelope;
            if (from, to) == (target.from, target.to) && index >= target.index {
                relayed.store(true, Ordering::Relaxed);
                damage.apply(message, &mut Prg::derive(&[7; 32], "damage", index as u64));
            }
        });
        let ended = network.timeout(PATIENCE).try_run(|party| self.run(party));
        let error = ended[target.to].as_ref().err();
        if reached.load(Ordering::Relaxed) && matches!(damage, Damage::Shorter | Damage::Longer) {
            let named = matches!(error, Some(&Error::Peer { party, .. }) if party == target.from);
            assert!(named, "a wrong length gave {error:?}");
        }
        let blames_a_peer = |error: &Error| error.blame().is_some();
        assert!(
            error.is_none_or(|error| blames_a_peer(error) || matches!(error, Error::Abort(_))),
            "a peer's fault passed for the party's own: {error:?}"
        );
    }

    fn fuzz(&self, quick_runs: usize) {
        let asked = env::var("WEIR_FUZZ_RUNS").map(|runs| runs.parse().expect("a number"));
        let targets = self.targets().into_iter();
        let mut trials: Vec<_> = targets.flat_map(|t| Damage::ALL.map(|d| (t, d))).collect();
        assert!(!trials.is_empty());
        let mut prg = Prg::derive(&[7; 32], "trials", trials.len() as u64);
        for _ in 0..asked.unwrap_or(quick_runs).min(trials.len()) {
            let (target, damage) = trials.swap_remove(prg.below(trials.len() as u64) as usize);
            self.survives(target, damage);
        }
    }
}

/// A test for each setting, with the runs that it gets by default: fewer where they are slow.
macro_rules! settings {
    ($($test:ident: $protocol:literal, $runs:literal, $keys:tt;)*) => {
        const FUZZED: &[&str] = &[$($protocol),*];
        $(#[test]
        fn $test() {
            Setting::new($protocol, json!($keys)).fuzz($runs);
        })*
    };
}

settings! {
    bmr: "bmr", 8, {};
    bmr_bgw: "bmr", 8, {"offline": "bgw", "parties": 3};
    bmr_dealer: "bmr", 8, {"offline": "dealer"};
    bmr_ddh: "bmr-ddh", 2, {"preset": "paper"};
    bmr_ddh_bgw: "bmr-ddh", 2, {"preset": "paper", "offline": "bgw", "parties": 3};
    bmr_rlwe: "bmr-rlwe", 4, {};
    bmr_rlwe_bgw: "bmr-rlwe", 4, {"offline": "bgw", "parties": 3};
    multipars: "multipars", 1, {"bits": 8, "mac_bits": 46};
    ole_ahe: "ole-ahe", 4, {};
    ole_ahe_active: "ole-ahe", 1, {"security": "active"};
    ole_pk: "ole-pk", 4, {};
    ole_pk_active: "ole-pk", 1, {"security": "active"};
    ole_sk: "ole-sk", 4, {};
    ole_sk_active: "ole-sk", 1, {"security": "active"};
    online: "online", 8, {"preprocessing": "spdz2k"};
    online_passive: "online", 8, {"preprocessing": "triple-ot", "opening": "nominated"};
    spdz_active: "spdz", 1, {"security": "active", "preset": "paper", "bits": 32};
    spdz_covert: "spdz", 2, {"security": "covert", "preset": "paper", "bits": 32};
    spdz2k: "spdz2k", 8, {};
    triple_dgk: "triple-dgk", 2, {};
    triple_ot: "triple-ot", 8, {};
    triple_paillier: "triple-paillier", 2, {};
    triple_rlwe: "triple-rlwe", 4, {};
    triple_rlwe_interpolation: "triple-rlwe", 4, {"packing": "interpolation"};
    triple_rlwe_paper: "triple-rlwe", 2, {"preset": "paper"};
}

#[test]
fn every_declared_protocol_has_a_setting() {
    let families = fs::read_dir(env!("CARGO_MANIFEST_DIR")).expect("the crate's folder");
    let read = |family: fs::DirEntry| fs::read_to_string(family.path().join("protocols.yaml"));
    let declared: String = families.flatten().flat_map(read).collect();
    let unindented = declared
        .lines()
        .filter(|line| !line.starts_with([' ', '#']));
    let names: Vec<_> = unindented
        .filter_map(|line| line.strip_suffix(':'))
        .collect();
    assert!(names.contains(&"bmr"));
    for name in names {
        assert!(FUZZED.contains(&name), "`{name}` is not fuzzed");
    }
}
