//! Party 0 alters one message. Every party must abort, which releases no column.

use std::sync::Mutex;

use weir_ot::SoftSpoken;
use weir_party::{Commitment, Preset};
use weir_spdz2k::{Keys, run};
use weir_testkit::{Network, alter_each_message};

use crate::honest::check;

/// One batch, so that messages have fixed numbers.
pub const KEYS: Keys = Keys {
    bits: 64,
    mac_bits: 64,
    count: 1,
    input_masks: 0,
    preset: Preset::Default,
};

const ZEROS: usize = 0;
const KEY_TREES: usize = 6;
const COMMITMENTS: usize = 7;
const OT_CHOICES: usize = 8;
const PRODUCTS: usize = 9;
const COMBINATION_COIN: usize = 10;
const VOLE: usize = 11;
const VOLE_PROOF: usize = 13;
pub const RHO: usize = 14;
pub const SIGMA: usize = 15;
const MAC_CHECK_COIN: usize = 16;

/// Every party's reason to abort, when `alter` changes message `index` from party 0 to party 1.
fn verdict(parties: usize, index: usize, alter: fn(&mut [u8])) -> String {
    let network = Network::new(parties).tamper(move |envelope, message| {
        if (envelope.from, envelope.to, envelope.index) == (0, 1, index) {
            alter(message);
        }
    });
    let results = network.try_run(|party| run(party, &KEYS, &SoftSpoken));
    let reasons: Vec<_> = results
        .into_iter()
        .map(|result| result.expect_err("a party finished").to_string())
        .collect();
    reasons.join("; ")
}

#[track_caller]
fn assert_caught(parties: usize, index: usize, alter: fn(&mut [u8]), cause: &str) {
    let reasons = verdict(parties, index, alter);
    assert!(reasons.contains(cause), "{reasons}");
}

#[test]
fn a_bad_tree_for_the_mac_key() {
    assert_caught(
        2,
        KEY_TREES,
        |message| message[..32].fill(0),
        "party 0 sent inconsistent trees",
    );
}

#[test]
fn inconsistent_ot_choices() {
    assert_caught(
        2,
        OT_CHOICES,
        |message| message[0] ^= 1,
        "party 0 failed the OT extension's",
    );
}

#[test]
fn a_product_that_is_wrong_in_its_top_bit() {
    // The first triple's b differs by 2^63 in each of its 384 OTs.
    let alter = |message: &mut [u8]| message.chunks_mut(128 * 16).for_each(|row| row[7] ^= 128);
    assert_caught(3, PRODUCTS, alter, "the sacrifice found a wrong triple");
}

#[test]
fn a_coin_that_was_not_committed() {
    assert_caught(
        2,
        COMBINATION_COIN,
        |message| message[40] ^= 1,
        "party 0 opened a commitment",
    );
}

#[test]
fn a_vector_that_differs_between_digits_of_the_key() {
    let cause = "party 0 failed the vector OLE's";
    // An altered correction goes unseen only where the key's digit is zero.
    assert_caught(
        2,
        VOLE,
        |message| message.iter_mut().step_by(999).for_each(|byte| *byte ^= 1),
        cause,
    );
    assert_caught(2, VOLE_PROOF, |message| message[0] ^= 1, cause);
}

#[test]
fn a_sharing_of_zero_that_is_none() {
    assert_caught(
        2,
        ZEROS,
        |message| message[0] ^= 1,
        "inconsistent authentication",
    );
}

#[test]
fn false_openings_that_the_sacrifice_cannot_see() {
    assert_caught(2, SIGMA, |message| message[16] ^= 1, "the MAC check failed");
    assert_caught(
        3,
        SIGMA,
        |message| message[16] ^= 1,
        "inconsistent broadcast",
    );
}

#[test]
fn a_wrong_triple_whose_sigma_is_opened_as_zero() {
    // The relay plays a rushing cheater for both: each party hears the negative of its own σ.
    let (shares, both) = (
        Mutex::new([Vec::new(), Vec::new()]),
        std::sync::Barrier::new(2),
    );
    let network = Network::new(2).tamper(move |envelope, message| match envelope.index {
        PRODUCTS => message.chunks_mut(128 * 16).for_each(|row| row[7] ^= 128),
        SIGMA => {
            shares.lock().unwrap()[envelope.from].clone_from(message);
            both.wait();
            let own = shares.lock().unwrap()[envelope.to].clone();
            let negated = own
                .chunks(24)
                .map(|share| -weir_shares::Wide::<3>::from_bytes(share));
            *message = bytemuck::cast_slice(&negated.collect::<Vec<_>>()).to_vec();
        }
        _ => {}
    });
    for result in network.try_run(|party| run(party, &KEYS, &SoftSpoken)) {
        assert_eq!(result.unwrap_err().to_string(), "the MAC check failed");
    }
}

#[test]
fn different_coins_for_different_parties() {
    // Party 1 alone gets a contribution of zeros to the last coin, with a commitment to match.
    let network = Network::new(3).tamper(|envelope, message| {
        match (envelope.from, envelope.to, envelope.index) {
            (0, 1, COMMITMENTS) => {
                message[64..].copy_from_slice(&Commitment::of(0, &[0; 32], &[0; 32]).0)
            }
            (0, 1, MAC_CHECK_COIN) => message.fill(0),
            // What follows the comparison of coins must never be sent.
            (_, _, index) if index > MAC_CHECK_COIN + 1 => message.clear(),
            _ => {}
        }
    });
    for result in network.try_run(|party| run(party, &KEYS, &SoftSpoken)) {
        assert!(
            result
                .unwrap_err()
                .to_string()
                .starts_with("inconsistent broadcast")
        );
    }
}

#[test]
fn any_one_altered_message_aborts_the_run_or_changes_nothing() {
    let keys = Keys {
        input_masks: 10,
        ..KEYS
    };
    let aborted = alter_each_message(
        |party| run(party, &keys, &SoftSpoken),
        |parties| drop(check(parties, &keys)),
    );
    assert!(aborted >= 15, "{aborted}");
}
