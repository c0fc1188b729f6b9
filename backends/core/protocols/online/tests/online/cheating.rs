//! Whatever a cheater alters, no honest party ends with an output.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::{Value, json};
use weir_online::run;
use weir_testkit::{Envelope, Network};

use crate::dealer::{Dealer, FIELD, RING, reactive_circuit};

/// The parties' errors. None may succeed.
fn errors(network: &Network, dealer: Dealer, keys: &Value) -> String {
    let keys = dealer.keys(keys.clone());
    let ended = network.try_run(|party| run(party, &keys, &dealer));
    let error = |ended: weir_party::Result<_>| ended.expect_err("a party ended well").to_string();
    ended.into_iter().map(error).collect()
}

/// How many messages party 1 sends to party 0 in an honest run.
fn messages(network: Network, dealer: Dealer, keys: &Value) -> usize {
    let (keys, count) = (dealer.keys(keys.clone()), Arc::new(AtomicUsize::new(0)));
    let counter = count.clone();
    let count_message = move |at: Envelope, _: &mut Vec<u8>| {
        counter.fetch_add(usize::from((at.from, at.to) == (1, 0)), SeqCst);
    };
    network
        .tamper(count_message)
        .run(|party| run(party, &keys, &dealer));
    count.load(SeqCst)
}

fn flipping(network: Network, index: usize) -> Network {
    network.tamper(move |at, message| {
        message[0] ^= u8::from(
            at == Envelope {
                from: 1,
                to: 0,
                index,
            },
        );
    })
}

#[test]
fn an_error_in_any_message_aborts() {
    let comparison = json!({"workload": "comparison", "count": 1, "value_bits": 3});
    for (dealer, parties, threads, keys) in [
        (FIELD, 2, 1, json!({"workload": reactive_circuit()})),
        (RING, 2, 1, json!({"workload": reactive_circuit()})),
        (FIELD, 2, 1, comparison),
        (RING, 2, 3, json!({"count": 12})),
        (FIELD, 3, 1, json!({})),
        (RING, 3, 1, json!({"opening": "nominated"})),
    ] {
        let network = || Network::new(parties).threads(threads);
        let count = messages(network(), dealer, &keys);
        assert!(count > 12);
        for index in 0..count {
            errors(&flipping(network(), index), dealer, &keys);
        }
    }
}

#[test]
fn an_error_in_a_tuple_or_a_mac_aborts() {
    let keys = json!({"workload": reactive_circuit()});
    let shared = [
        "a",
        "b",
        "c",
        "mac_a",
        "mac_b",
        "mac_c",
        "mask_0",
        "mac_mask_1",
        "mac_key",
    ];
    let cases = shared
        .into_iter()
        .flat_map(|name| [(FIELD, name), (RING, name)]);
    for (dealer, name) in cases.chain([(FIELD, "square_a"), (FIELD, "mac_square_b")]) {
        let dealer = Dealer {
            fault: Some(name),
            ..dealer
        };
        assert!(
            errors(&Network::new(2), dealer, &keys).contains("MAC check failed"),
            "{name}"
        );
    }
    let dealer = Dealer {
        fault: Some("bit"),
        ..FIELD
    };
    let keys = json!({"workload": "comparison", "count": 1, "value_bits": 3});
    assert!(errors(&Network::new(2), dealer, &keys).contains("MAC check failed"));
}

#[test]
fn a_false_opening_is_caught_before_any_share_of_an_output_leaves() {
    // Three outputs are the only message of 24 bytes.
    let keys = json!({"workload": {"circuit": [
        {"input": [0, 1]}, {"input": [1, 1]}, {"mul": [0, 1]},
        {"output": 2}, {"output": 2}, {"output": 2},
    ]}});
    for (is_cheating, expected) in [(false, 2), (true, 0)] {
        let outputs = Arc::new(AtomicUsize::new(0));
        let counter = outputs.clone();
        let network = Network::new(2).tamper(move |_, message| {
            counter.fetch_add(usize::from(message.len() == 24), SeqCst);
            message[0] ^= u8::from(is_cheating && message.len() == 16);
        });
        let keys = FIELD.keys(keys.clone());
        let ended = network.try_run(|party| run(party, &keys, &FIELD));
        assert_eq!(
            (ended[0].is_err(), outputs.load(SeqCst)),
            (is_cheating, expected)
        );
    }
}

#[test]
fn a_false_opening_is_caught_after_it_was_folded() {
    // The products are never used, so only the record of their openings can give it away.
    for (threads, products) in [(1, 1 << 17), (2, 1 << 17), (2, 1 << 18)] {
        let mut gates = vec![json!({"input": [0, 1 << 10]}), json!({"input": [1, 1]})];
        gates.extend(vec![json!({"mul": [0, 1]}); products >> 10]);
        gates.push(json!({"output": 1}));
        let keys = json!({"workload": {"circuit": gates}});
        let network = Network::new(2).threads(threads).tamper(|at, message| {
            message[0] ^= u8::from(at.index > 1 && message.len() >= 1 << 20);
        });
        assert!(errors(&network, FIELD, &keys).contains("MAC check failed"));
    }
}

#[test]
fn an_input_that_differs_between_receivers_is_caught_though_it_is_never_opened() {
    let keys =
        json!({"workload": {"circuit": [{"input": [0, 1]}, {"input": [1, 1]}, {"output": 0}]}});
    assert!(errors(&flipping(Network::new(3), 1), FIELD, &keys).contains("inconsistent broadcast"));
}

#[test]
fn a_share_out_of_range_names_its_sender() {
    let network = Network::new(2).tamper(|at, message| {
        if (at.from, at.index) == (1, 1) {
            message.fill(0xff);
        }
    });
    assert!(errors(&network, FIELD, &json!({})).contains("party 1 sent a share out of range"));
}
