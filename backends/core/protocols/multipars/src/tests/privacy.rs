//! Masks and coins whose absence no output would show.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use weir_cyclotomic::Wide;
use weir_testkit::Network;

use super::*;
use crate::auth::auth;
use crate::check::{check_macs, wide_mask};
use crate::shared::{Shared, Triples, product};
use crate::triple::wide_triples;
use crate::truncate::truncate;
use crate::vole::{Factor, multiply, send_factors};

/// Whether every bit position is set in some of the integers and clear in others.
fn varies_in_every_bit(integers: &Wide) -> bool {
    (0..integers.bits()).all(|bit| {
        let bits = integers.shifted_down(bit).resized(1).to_words();
        bits.contains(&0) && bits.contains(&1)
    })
}

/// A network of two, and party 0's messages of one `length` on it.
fn watched(length: usize) -> (Network, Arc<Mutex<Vec<Vec<u8>>>>) {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let relays = Arc::clone(&seen);
    let network = Network::new(2).tamper(move |envelope, message| {
        if envelope.from == 0 && message.len() == length {
            relays.lock().unwrap().push(message.clone());
        }
    });
    (network, seen)
}

fn zeros(len: usize, bits: u32) -> Shared {
    let (value, mac) = (Wide::zero(len, bits), Wide::zero(len, bits));
    Shared { value, mac }
}

/// Products with zero come back as shares of zero that are uniform from bit 0 on, the δ bits of
/// the tweak included: those are where a fractional a would show the low bits of b.
#[test]
fn vole_replies_are_masked() {
    let tables = toy_tables(&toy_keys());
    let parties = Network::new(2).run(|party| {
        let session = honest_session(party, &tables)?;
        let proven = send_factors(party, &session, &Factor::sample(party, &session, 1)?)?;
        let b = zeros(tables.packing.capacity(), tables.parameters.widths.wide());
        let [_, with_value, with_mac] = multiply(party, &session, proven, &[b])?.remove(0);
        Ok([with_value, with_mac])
    });
    for (first, second) in parties[0].output.iter().zip(&parties[1].output) {
        assert!(varies_in_every_bit(first) && first.negated() == *second);
    }
}

#[test]
fn auth_replies_are_masked() {
    let tables = toy_tables(&toy_keys());
    Network::new(2).run(|party| {
        let session = honest_session(party, &tables)?;
        let Shared { value, mut mac } = auth(party, &session, 1, |pieces| pieces.own)?.remove(0);
        mac.subtract(&product(&value, &session.mac_key));
        assert!(varies_in_every_bit(&mac));
        Ok(())
    });
}

/// One instance leaves too little room for the masks, and seven leave enough.
#[test]
fn the_check_after_truncation_has_a_fresh_mask_for_each_sum() {
    let slots = Slots::of(TOY_INDEX).unwrap();
    let parameters = Parameters::derive(&toy_keys(), slots, 7, |_| true).unwrap();
    let tables = Tables::new(&NativeRing, parameters).unwrap();
    Network::new(2).run(|party| {
        let session = honest_session(party, &tables)?;
        for instances in [1, 7] {
            let factors = Factor::sample(party, &session, instances)?;
            let (wide, masks) = wide_triples(party, &session, factors)?;
            let vectors = wide.iter().map(|triples| &triples.b).chain([&masks]);
            let words: Vec<_> = vectors
                .flat_map(|x| x.value.resized(64).to_words())
                .collect();
            assert_eq!(words.len(), instances * slots.capacity() + 46);
            assert_eq!(words.iter().collect::<HashSet<_>>().len(), words.len());
            assert!(varies_in_every_bit(&masks.value));
        }
        Ok(())
    });
}

#[test]
fn the_opened_combination_is_masked_in_every_bit() {
    let tables = toy_tables(&toy_keys());
    let widths = tables.parameters.widths;
    let (network, opened) = watched(widths.wide().div_ceil(8) as usize);
    network.run(|party| {
        let session = honest_session(party, &tables)?;
        let authenticated = auth(party, &session, 1, |pieces| pieces.sum())?.remove(0);
        (0..40).try_for_each(|i| {
            let mask = wide_mask(&authenticated, 3 * i, widths);
            check_macs(party, &session, &[&zeros(4, widths.wide())], &mask)
        })
    });
    // Each y is followed by its z.
    let opened = opened.lock().unwrap();
    let bytes = opened.iter().step_by(2).flat_map(|y| {
        let padded = y.iter().copied().chain(std::iter::repeat(0));
        padded.take(y.len().next_multiple_of(8))
    });
    let bytes: Vec<u8> = bytes.collect();
    let words: Vec<u64> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u64::from_le_bytes(word))
        .collect();
    assert!(varies_in_every_bit(&Wide::from_words(
        &words,
        widths.wide()
    )));
}

#[test]
fn each_key_and_each_check_has_fresh_coins() {
    let tables = toy_tables(&toy_keys());
    let (widths, len) = (tables.parameters.widths, tables.packing.capacity());
    let combination = widths.wide().div_ceil(8) as usize;
    let subset_sums = 3 * Wide::encoded_bytes(len, 1) + Wide::encoded_bytes(64, widths.truncated());
    let mut uniform_halves = Vec::new();
    for length in [combination, subset_sums] {
        let (network, seen) = watched(length);
        let mut parties = network.run(|party| {
            let mut session = honest_session(party, &tables)?;
            let (wide, _) = wide_triples(party, &session, Factor::sample(party, &session, 1)?)?;
            for _ in 0..2 {
                let [a, b, c] = wide[0].parts().map(Shared::clone);
                check_macs(party, &session, &[&a], &zeros(1, widths.wide()))?;
                truncate(party, &session, vec![Triples { a, b, c }])?;
            }
            let [_, a] = session.public_keys.remove(0).0;
            Ok(a)
        });
        uniform_halves.push(parties.remove(0).output);
        let seen = seen.lock().unwrap();
        assert!(seen.len() >= 2 && seen.iter().collect::<HashSet<_>>().len() == seen.len());
    }
    assert!(uniform_halves[0] != uniform_halves[1]);
}
