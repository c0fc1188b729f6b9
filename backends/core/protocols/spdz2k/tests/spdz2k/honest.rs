use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use weir_ot::SoftSpoken;
use weir_party::{Outcome, Phase, Preset};
use weir_shares::Wide;
use weir_spdz2k::{Keys, run};
use weir_testkit::{Finished, Network};

use crate::cheating::{KEYS, RHO, SIGMA};

/// Checks every relation. Returns c − a·b for each triple.
pub fn check(parties: &[Finished<Outcome>], keys: &Keys) -> Vec<Wide<3>> {
    let bits = keys.bits.max(keys.mac_bits) + keys.mac_bits;
    let read = |party: &Finished<Outcome>, name: &str| -> Vec<Wide<3>> {
        party.columns[name]
            .chunks(bits.div_ceil(64))
            .map(Wide::from_words)
            .collect()
    };
    let sum = |name: &str| {
        let columns: Vec<_> = parties.iter().map(|party| read(party, name)).collect();
        let row = |row| {
            columns
                .iter()
                .map(|column: &Vec<_>| column[row])
                .sum::<Wide<3>>()
        };
        (0..columns[0].len())
            .map(|index| row(index) & Wide::ones(bits))
            .collect::<Vec<_>>()
    };
    let key = sum("mac_key")[0];
    let open = |name: &str| {
        let values = sum(name);
        let macs: Vec<_> = values
            .iter()
            .map(|&value| (value * key) & Wide::ones(bits))
            .collect();
        assert!(
            sum(&format!("mac_{name}")) == macs,
            "the MAC of {name} under {keys:?}"
        );
        assert_eq!(
            values
                .iter()
                .map(|value| value.0)
                .collect::<HashSet<_>>()
                .len(),
            values.len()
        );
        values
    };
    for (owner, party) in parties.iter().enumerate().filter(|_| keys.input_masks > 0) {
        let (name, own) = (format!("mask_{owner}"), read(party, "own_mask"));
        assert!(
            own.len() as u64 == keys.input_masks && open(&name) == own && read(party, &name) != own
        );
    }
    let [a, b, c] = ["a", "b", "c"].map(open);
    assert_eq!(a.len() as u64, keys.count.next_multiple_of(128));
    let errors: Vec<_> = (0..a.len())
        .map(|row| (c[row] - a[row] * b[row]) & Wide::ones(bits))
        .collect();
    assert!(
        errors
            .iter()
            .all(|&error| error & Wide::ones(keys.bits) == Wide::ZERO),
        "{keys:?}"
    );
    errors
}

#[test]
fn every_width_gives_right_triples_and_masks() {
    for (parties, threads, bits, mac_bits, count, input_masks, preset) in [
        (2, 1, 64, 64, 600, 0, Preset::Default),
        (3, 2, 1, 46, 1, 1, Preset::Default),
        (2, 1, 128, 64, 1, 4100, Preset::Default),
        (2, 2, 77, 55, 200, 3, Preset::Default),
        (2, 1, 32, 32, 1, 5, Preset::Paper),
    ] {
        let keys = Keys {
            bits,
            mac_bits,
            count,
            input_masks,
            preset,
        };
        let network = Network::new(parties).threads(threads);
        check(&network.run(|party| run(party, &keys, &SoftSpoken)), &keys);
    }
}

#[test]
fn openings_and_the_upper_bits_of_c_are_masked() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let tap = Arc::clone(&log);
    let network = Network::new(2).tamper(move |envelope, message| {
        tap.lock().unwrap().push((envelope.index, message.clone()));
    });
    let parties = network.run(|party| run(party, &KEYS, &SoftSpoken));
    assert!(
        check(&parties, &KEYS)
            .iter()
            .all(|&error| error != Wide::ZERO)
    );
    let sent = parties
        .iter()
        .map(|party| party.figures.phases[&Phase::Offline].bytes);
    assert!(sent.sum::<u64>() < 20_000 * 128);
    assert_eq!(parties[0].output.statistical_bits, Some(55));

    let log = log.lock().unwrap();
    for (_, message) in log.iter().filter(|(index, _)| [RHO, SIGMA].contains(index)) {
        // Unmasked, the top word of t·a would be small: under a half with probability 0.85.
        let high = message.chunks(24).filter(|share| share[23] >= 128).count();
        assert!((30..=98).contains(&high));
    }
}

#[test]
fn widths_out_of_range_are_refused() {
    for keys in [
        Keys {
            mac_bits: 45,
            ..KEYS
        },
        Keys {
            mac_bits: 65,
            ..KEYS
        },
        Keys { bits: 129, ..KEYS },
    ] {
        let results = Network::new(2).try_run(|party| run(party, &keys, &SoftSpoken));
        assert!(
            results[0]
                .as_ref()
                .unwrap_err()
                .to_string()
                .contains("bits must be from")
        );
    }
}
