//! Damaged messages, as they reach SEAL through each engine.

use weir_party::Preset;
use weir_seal::{SealBfv, SealRing};
use weir_testkit::Network;
use weir_triples::{TripleKeys, rlwe};

/// Two batches, so that each thread has one and each party owns a key.
fn keys(preset: Preset) -> TripleKeys {
    let (bits, count) = (8, 8193);
    TripleKeys {
        bits,
        count,
        preset,
    }
}

#[test]
fn bfv() {
    let keys = keys(Preset::Paper);
    Network::new(2).threads(2).fuzz(4, |network| {
        network.try_run(|party| rlwe::run_paper(party, &keys, &SealBfv))
    });
}

#[test]
fn ring() {
    let keys = keys(Preset::Default);
    Network::new(2).threads(2).fuzz(4, |network| {
        network.try_run(|party| rlwe::run_default(party, &keys, &SealRing))
    });
}
