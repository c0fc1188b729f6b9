//! Whole runs of every scheme, and what their messages must not show.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use weir_circuit::Circuit;
use weir_lattice::NativeRing;
use weir_party::{Error, Keys, Outcome, Party, Phase, Result};
use weir_testkit::{Envelope, Network};

use crate::sharing::{Rounds, Transport};

pub const OT: Transport = Transport::Ot(Rounds::Growing);
pub const PAPER_OT: Transport = Transport::Ot(Rounds::Constant);
const SCHEMES: [&str; 3] = ["aes", "ddh", "rlwe"];

/// Small parameters, with `changes`.
pub fn keys(changes: Value) -> Keys {
    let mut keys = json!({
        "parties": 2, "circuit": "adder:4", "inputs": {"0": "0xb", "1": "7"}, "offline": "dealer",
        "preset": "paper", "variant": "short-160", "group_bits": 1024,
    });
    for (key, value) in changes.as_object().unwrap() {
        keys[key] = value.clone();
    }
    serde_json::from_value(keys).unwrap()
}

fn run(scheme: &str, party: &Party, keys: &Keys) -> Result<Outcome> {
    match scheme {
        "aes" => crate::run_aes(party, &keys.parse()?),
        "ddh" => crate::run_ddh(party, &keys.parse()?),
        _ => crate::run_rlwe(party, &keys.parse()?, &NativeRing),
    }
}

/// The output of all parties, and their rounds.
fn outputs(scheme: &str, network: &Network, changes: Value) -> (String, u32) {
    let keys = keys(changes);
    let ended = network.run(|party| run(scheme, party, &keys));
    assert!(
        ended
            .iter()
            .all(|end| end.output.outputs == ended[0].output.outputs)
    );
    let rounds = ended.iter().map(|end| end.figures.rounds).max().unwrap();
    (ended[0].output.outputs.join(" "), rounds)
}

/// Every message, in the order of each direction.
pub type Transcript = Arc<Mutex<Vec<(Envelope, Vec<u8>)>>>;

pub fn recorded(parties: usize) -> (Network, Transcript) {
    let transcript = Transcript::default();
    let log = Arc::clone(&transcript);
    let record = move |envelope, bytes: &mut Vec<u8>| log.lock().push((envelope, bytes.clone()));
    (Network::new(parties).tamper(record), transcript)
}

pub fn sent(transcript: &Transcript, from: usize, to: usize) -> Vec<Vec<u8>> {
    let all = transcript.lock();
    let own = all
        .iter()
        .filter(|(envelope, _)| (envelope.from, envelope.to) == (from, to));
    own.map(|(_, bytes)| bytes.clone()).collect()
}

#[test]
fn every_scheme_computes_in_every_offline_mode() {
    let modes = [
        ("dealer", 2),
        ("dealer", 3),
        ("ot", 2),
        ("ot", 3),
        ("ot", 4),
        ("bgw", 3),
        ("bgw", 4),
        ("bgw", 5),
    ];
    for scheme in SCHEMES {
        for (offline, parties) in modes {
            let network = Network::new(parties).threads(1 + parties % 2);
            let changes = json!({"parties": parties, "offline": offline, "circuit": "comparison:2", "inputs": {"0": "2", "1": "3"}});
            assert_eq!(
                outputs(scheme, &network, changes).0,
                "0x1",
                "{scheme} {offline} {parties}"
            );
        }
        for parties in [2, 4] {
            let changes = json!({
                "parties": parties, "offline": "ot", "preset": "default", "variant": "short-256", "group_bits": 3072,
            });
            assert_eq!(
                outputs(scheme, &Network::new(parties), changes).0,
                "0x2",
                "{scheme}"
            );
        }
    }
}

#[test]
fn every_ddh_variant_computes_in_every_group() {
    for variant in [
        "random-oracle",
        "precomputed",
        "short-160",
        "short-256",
        "short-500",
    ] {
        for group_bits in [1024, 1536, 2048, 3072] {
            let changes = json!({
                "variant": variant, "group_bits": group_bits, "circuit": "and:3", "parties": 1000,
                "inputs": {"0": "1", "1": "0"},
            });
            assert_eq!(
                outputs("ddh", &Network::new(1), changes).0,
                "0x4",
                "{variant} {group_bits}"
            );
        }
        for (offline, parties) in [("ot", 2), ("ot", 3), ("bgw", 3)] {
            let changes = json!({
                "variant": variant, "offline": offline, "parties": parties, "circuit": "adder:2",
                "inputs": {"0": "3", "1": "3"},
            });
            assert_eq!(
                outputs("ddh", &Network::new(parties), changes).0,
                "0x2",
                "{variant} {offline}"
            );
        }
    }
}

#[test]
fn one_evaluator_shares_wide_levels_among_threads() {
    let bits: Vec<bool> = (0..256)
        .map(|bit| [0x1f_u128, 0xabcd][bit / 128] >> (bit % 128) & 1 == 1)
        .collect();
    let expected = crate::values::to_hex(&Circuit::load("and:800").unwrap().evaluate(&bits)[0]);
    for (scheme, parties) in [("aes", 101), ("ddh", 1000), ("rlwe", 1000)] {
        let changes = json!({"parties": parties, "circuit": "and:800", "inputs": {"0": "0x1f", "1": "0xabcd"}});
        assert_eq!(
            outputs(scheme, &Network::new(1).threads(3), changes).0,
            expected,
            "{scheme}"
        );
    }
}

#[test]
fn rounds_do_not_depend_on_the_depth() {
    for scheme in SCHEMES {
        for (offline, parties) in [("ot", 2), ("bgw", 3)] {
            let rounds = |circuit: &str| {
                let changes = json!({"parties": parties, "offline": offline, "circuit": circuit});
                outputs(scheme, &Network::new(parties), changes).1
            };
            assert_eq!(rounds("adder:4"), rounds("adder:12"), "{scheme} {offline}");
        }
    }
}

#[test]
fn a_circuit_of_several_batches_computes_on_several_threads() {
    for scheme in ["ddh", "rlwe"] {
        let run = |circuit: &str| {
            let changes = json!({"parties": 3, "offline": "ot", "circuit": circuit});
            outputs(scheme, &Network::new(3).threads(2), changes)
        };
        let ((product, rounds), (_, rounds_of_one)) = (run("multiplier:6"), run("adder:4"));
        assert_eq!(product, format!("{:#x}", 0xb * 7 % 64), "{scheme}");
        assert!(rounds > rounds_of_one, "{scheme}: only one batch");
    }
}

#[test]
fn bmr_garbles_more_gates_than_share_their_pads() {
    let changes = json!({"offline": "ot", "circuit": "multiplier:16", "inputs": {"0": "0xabcd", "1": "0x9876"}});
    let product = outputs("aes", &Network::new(2), changes).0;
    assert_eq!(product, format!("{:#x}", 0xabcd_u16.wrapping_mul(0x9876)));
}

#[test]
fn the_first_online_round_masks_the_inputs() {
    for scheme in SCHEMES {
        for (offline, parties) in [("dealer", 2), ("ot", 2), ("bgw", 3)] {
            let (network, transcript) = recorded(parties);
            let changes = json!({"parties": parties, "offline": offline, "circuit": "and:1", "inputs": {"0": "0", "1": "0"}});
            outputs(scheme, &network, changes);
            let messages = sent(&transcript, 1, 0);
            let externals = &messages[messages.len() - 2];
            let ones: u32 = externals.iter().map(|byte| byte.count_ones()).sum();
            assert!(
                externals.len() == 16 && (24..=104).contains(&ones),
                "{scheme} {offline}: {ones}"
            );
        }
    }
}

#[test]
fn opening_the_outputs_masks_does_not_show_an_inputs() {
    // The XOR of two values. Party 1 gives zero, so its external values are its hidden bits.
    let gates = (0..128).map(|bit| format!("2 1 {bit} {} {} XOR\n", bit + 128, bit + 256));
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = format!("128 384\n2 128 128\n1 128\n{}", String::from_iter(gates));
    std::fs::write(&file, text).unwrap();
    for offline in ["ot", "bgw"] {
        let (network, transcript) = recorded(3);
        let changes = json!({"parties": 3, "offline": offline, "circuit": file.path(), "inputs": {"0": "5", "1": "0"}});
        assert_eq!(outputs("aes", &network, changes).0, "0x5");
        let messages = sent(&transcript, 1, 2);
        let [offline @ .., hidden_bits, _keys] = &messages[..] else {
            panic!("too few messages")
        };
        assert!(hidden_bits.len() == 16 && !offline.contains(hidden_bits));
    }
}

#[test]
fn the_online_phase_takes_two_rounds_and_shows_one_key_for_each_input_wire() {
    for (scheme, key_bytes) in SCHEMES.into_iter().zip([16, 32, 1024]) {
        let (network, transcript) = recorded(3);
        let keys = keys(json!({"parties": 3, "offline": "bgw"}));
        let ended = network.run(|party| run(scheme, party, &keys));
        for (party, input_bytes) in [1, 1, 0].into_iter().enumerate() {
            let messages = sent(&transcript, party, (party + 1) % 3);
            let lengths: Vec<usize> = messages.iter().map(Vec::len).collect();
            assert!(lengths.ends_with(&[input_bytes, 8 * key_bytes]), "{scheme}");
            let online = &ended[party].figures.phases[&Phase::Online];
            assert_eq!(online.bytes as usize, 2 * (input_bytes + 8 * key_bytes));
        }
    }
}

#[test]
fn a_key_out_of_range_is_blamed_on_its_sender() {
    for scheme in ["ddh", "rlwe"] {
        let (network, transcript) = recorded(2);
        outputs(scheme, &network, json!({}));
        let last = sent(&transcript, 1, 0).len() - 1;
        let network = Network::new(2).tamper(move |envelope, bytes| {
            if (envelope.from, envelope.index) == (1, last) {
                bytes.fill(0x7f);
            }
        });
        let ended = network.try_run(|party| run(scheme, party, &keys(json!({}))));
        assert!(
            matches!(ended[0], Err(Error::Peer { party: 1, .. })),
            "{scheme}"
        );
    }
}

#[test]
fn unfit_jobs_are_refused_with_the_cause() {
    let refusal = |scheme, changes: [Value; 2]| {
        let ended =
            Network::new(2).try_run(|party| run(scheme, party, &keys(changes[party.id()].clone())));
        ended[0].as_ref().err().unwrap().to_string()
    };
    let both = |scheme, changes: Value| refusal(scheme, [changes.clone(), changes]);
    assert!(both("aes", json!({"offline": "bgw"})).contains("3 to 64 parties"));
    assert!(both("ddh", json!({"preset": "default"})).contains("preset: paper"));
    assert_eq!(
        both("aes", json!({"inputs": {"0": "0x10"}})),
        "party 0's input is no number of 4 bits"
    );
    assert_eq!(
        refusal("aes", [json!({}), json!({"circuit": "multiplier:4"})]),
        "party 1 has another circuit"
    );
}
