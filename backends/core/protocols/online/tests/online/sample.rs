//! The sample of a production run.

use serde_json::json;
use weir_online::{Amounts, Kind, Sharing, sample};
use weir_party::{Outcome, Result};
use weir_testkit::{Finished, Network};

use crate::dealer::{Dealer, FIELD, PASSIVE, RING};
use crate::stored::Store;

const ROWS: u64 = 20;
const COUNT: u64 = 12;

fn amounts(dealer: &Dealer) -> Amounts {
    let kinds = [
        Kind::Triples,
        Kind::Masks(0),
        Kind::Masks(1),
        Kind::Squares,
        Kind::Bits,
    ];
    let made = match dealer.sharing {
        Sharing::Passive => 1,
        Sharing::Ring => 3,
        Sharing::Field => 5,
    };
    kinds[..made].iter().map(|&kind| (kind, ROWS)).collect()
}

fn attempt(network: &Network, dealer: &Dealer, store: &Store) -> Vec<Result<Finished<Outcome>>> {
    network.try_run(|party| {
        let stored = json!({
            "folder": store.folder(party.id()), "name": "run", "security_bits": 128,
            "modulus": dealer.outcome().modulus, "mac_modulus": dealer.outcome().mac_modulus,
        });
        let keys = json!({"bits": dealer.bits, "count": COUNT, "preprocessing": stored});
        sample(party, &serde_json::from_value(keys).expect("valid keys"))
    })
}

fn run(dealer: &Dealer, store: &Store) -> Result<Outcome, String> {
    let first = attempt(&Network::new(2), dealer, store).remove(0);
    Ok(first.map_err(|cause| cause.to_string())?.output)
}

#[test]
fn fuzzed_messages_name_their_sender_or_a_check() {
    for dealer in [PASSIVE, RING, FIELD] {
        Network::new(2).fuzz(6, |network| {
            let store = Store::dealt(&dealer, &amounts(&dealer), |_| {});
            attempt(network, &dealer, &store)
        });
    }
}

#[test]
fn a_sample_spends_at_most_its_count_of_every_kind() {
    let all = json!({"triples": 12, "squares": 12, "bits": 12, "masks_0": 12, "masks_1": 12});
    for (dealer, checked, used) in [
        (PASSIVE, 12, json!({"triples": 12})),
        (RING, 3, json!({"triples": 12, "masks_0": 3, "masks_1": 3})),
        (FIELD, 12, all),
    ] {
        let store = Store::dealt(&dealer, &amounts(&dealer), |_| {});
        assert_eq!(run(&dealer, &store).map(|it| it.produced), Ok(checked));
        assert_eq!(store.record(1)["used"], used);
    }
}

#[test]
fn a_wrong_share_or_mac_fails_the_sample() {
    for (dealer, column, cause) in [
        (PASSIVE, "c", "wrong triple"),
        (RING, "mac_a", "MAC"),
        (RING, "mac_c", "MAC"),
        (RING, "own_mask", "not its owner's"),
        (FIELD, "mac_b", "MAC"),
        (FIELD, "mac_bit", "MAC"),
        (FIELD, "mac_key", "MAC"),
    ] {
        let fault = Some(column);
        let store = Store::dealt(&Dealer { fault, ..dealer }, &amounts(&dealer), |_| {});
        let refusal = run(&dealer, &store).map(drop).unwrap_err();
        assert!(refusal.contains(cause), "{column}: {refusal}");
    }
}

#[test]
fn a_wrong_relation_fails_the_sample_despite_right_macs() {
    for (column, cause) in [
        ("c", "wrong triple"),
        ("square_b", "wrong square"),
        ("bit", "neither 0 nor 1"),
    ] {
        let store = Store::dealt(&FIELD, &amounts(&FIELD), |columns| {
            for prefix in ["", "mac_"] {
                let other = columns[&format!("{prefix}mask_0")].clone();
                columns.insert(format!("{prefix}{column}"), other);
            }
        });
        let refusal = run(&FIELD, &store).map(drop).unwrap_err();
        assert!(refusal.contains(cause), "{column}: {refusal}");
    }
}
