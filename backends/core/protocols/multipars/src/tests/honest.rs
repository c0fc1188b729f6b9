use std::sync::{Arc, Mutex};

use weir_party::{Phase, Preset};
use weir_testkit::Network;

use super::*;
use crate::KeyGeneration;
use crate::parameters::LONG_RUN;
use crate::vole::{Factor, send_factors};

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

/// A proof with integer challenges bounds only 2^E times a ciphertext. A simple cheater fails it
/// too, so no abort shows that the plaintext proof runs beside it: the responses do.
#[test]
fn every_proof_sends_all_its_rows() {
    for count in [1, LONG_RUN] {
        let tables = toy_tables(&Keys {
            count,
            ..toy_keys()
        });
        let lengths = Arc::new(Mutex::new(Vec::new()));
        let relays = Arc::clone(&lengths);
        let network = Network::new(2).tamper(move |envelope, message| {
            if envelope.from == 0 && message.len() > 32 {
                relays.lock().unwrap().push(message.len());
            }
        });
        network.run(|party| {
            let session = honest_session(party, &tables)?;
            send_factors(party, &session, &Factor::sample(party, &session, 1)?).map(drop)
        });
        let lengths = lengths.lock().unwrap();
        let runs = lengths.chunk_by(|a, b| a == b).map(<[usize]>::len);
        let rows: Vec<_> = runs.filter(|&rows| rows > 1).collect();
        // 257^6 and 137^7 are the least powers above 2^46.
        match count {
            1 => assert_eq!(rows, [6, 7, 7, 2, 6, 3]),
            _ => assert_eq!(rows, [46, 46, 46, 6, 3]),
        }
    }
}
