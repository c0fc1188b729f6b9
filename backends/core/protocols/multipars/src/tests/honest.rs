use weir_party::{Phase, Preset};
use weir_testkit::Network;

use super::*;
use crate::KeyGeneration;

fn run(network: Network, keys: &Keys) -> Vec<Finished<Outcome>> {
    let tables = toy_tables(keys);
    let parties = network.run(|party| honest_run(party, keys, &tables));
    assert_right(keys, &parties);
    parties
}

fn bytes_sent(keys: &Keys) -> u64 {
    let (tables, network) = (toy_tables(keys), Network::new(2));
    let parties = network.run(|party| {
        let session = honest_session(party, &tables)?;
        party.begin(Phase::Offline)?;
        crate::preprocess(party, keys, &session)
    });
    assert_right(keys, &parties);
    parties[0].figures.phases[&Phase::Offline].bytes
}

#[test]
fn every_width_gives_right_triples() {
    for (bits, mac_bits) in [(1, 46), (32, 64), (50, 50), (64, 64), (99, 47), (128, 64)] {
        let keys = Keys {
            bits,
            mac_bits,
            ..toy_keys()
        };
        run(Network::new(2), &keys);
    }
}

#[test]
fn more_parties_and_threads_give_right_triples_and_masks() {
    let keys = Keys {
        count: 600,
        input_masks: 3000,
        ..toy_keys()
    };
    run(Network::new(3).threads(2), &keys);
    run(Network::new(5), &toy_keys());
}

#[test]
fn the_paper_preset_runs_with_either_key_generation() {
    for keygen in [KeyGeneration::Secure, KeyGeneration::Dealer] {
        let keys = Keys {
            bits: 32,
            mac_bits: 32,
            preset: Preset::Paper,
            keygen,
            ..toy_keys()
        };
        run(Network::new(2), &keys);
    }
}

#[test]
fn modulus_switching_and_rejection_sampling_each_save_traffic() {
    let unswitched = Keys {
        modulus_switching: false,
        ..toy_keys()
    };
    let unrejected = Keys {
        rejection_sampling: false,
        ..toy_keys()
    };
    // A proof that is tried again sends only a few hashes more.
    let best = bytes_sent(&toy_keys());
    assert!(bytes_sent(&unswitched) > best * 5 / 4);
    assert!(bytes_sent(&unrejected) > best * 11 / 10);
}
