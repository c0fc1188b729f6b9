//! Every protocol under [`Network::fuzz`]. The slow settings run only with `--include-ignored`.

use std::fs;

use serde_json::{Map, Value, json};
use weir_testkit::Network;

use crate::{Engines, dispatch};

/// At the smallest sizes, but for the keys in `own`.
fn fuzz(protocol: &str, quick_runs: usize, own: Value) {
    let mut keys = json!({
        "parties": 2, "threads": 1, "bits": 64, "count": 1, "preset": "default", "key_bits": 2048,
        "mac_bits": 64, "input_masks": 1, "covert": 2, "tuples": "all",
        "circuit": "adder:2", "offline": "ot", "variant": "short-256", "group_bits": 1024,
        "workload": "inner-product", "width": 1, "opening": "all",
    });
    let own: Map<_, _> = serde_json::from_value(own).expect("a mapping");
    own.into_iter().for_each(|(key, value)| keys[key] = value);
    let number = |key: &str| keys[key].as_u64().expect("a number") as usize;
    let network = Network::new(number("parties")).threads(number("threads"));
    let keys = serde_json::from_value(keys).expect("a mapping");
    network.fuzz(quick_runs, |network| {
        network.try_run(|party| dispatch::run(protocol, &keys, party, &Engines::native(true)))
    });
}

/// A test for each setting, with the runs that it gets by default: fewer where they are slow.
macro_rules! settings {
    ($($(#[$mark:meta])? $test:ident: $protocol:literal, $runs:literal, $keys:tt;)*) => {
        const FUZZED: &[&str] = &[$($protocol),*];
        $(#[test]
        $(#[$mark])?
        fn $test() {
            fuzz($protocol, $runs, json!($keys));
        })*
    };
}

// Where there are two threads, the count gives each a batch.
settings! {
    bmr: "bmr", 8, {};
    bmr_threads: "bmr", 4, {"threads": 2, "circuit": "and:300"};
    bmr_bgw: "bmr", 8, {"offline": "bgw", "parties": 3};
    bmr_dealer: "bmr", 8, {"offline": "dealer"};
    bmr_ddh: "bmr-ddh", 2, {"preset": "paper", "threads": 2};
    bmr_ddh_bgw: "bmr-ddh", 2, {"preset": "paper", "offline": "bgw", "parties": 3};
    bmr_rlwe: "bmr-rlwe", 4, {"threads": 2};
    bmr_rlwe_bgw: "bmr-rlwe", 4, {"offline": "bgw", "parties": 3};
    multipars: "multipars", 1, {"bits": 8, "mac_bits": 46};
    #[ignore = "slow"]
    multipars_threads: "multipars", 1, {"bits": 8, "mac_bits": 46, "threads": 2, "count": 21846};
    ole_ahe: "ole-ahe", 4, {"bits": 30, "threads": 2, "count": 32768};
    ole_ahe_active: "ole-ahe", 4, {"security": "active", "bits": 30, "threads": 2, "count": 8193};
    #[ignore = "slow"]
    ole_ahe_paper: "ole-ahe", 1, {"security": "active", "preset": "paper", "bits": 60};
    ole_pk: "ole-pk", 4, {"bits": 30, "threads": 2, "count": 16385};
    ole_pk_active: "ole-pk", 1, {"security": "active", "bits": 30, "threads": 2, "count": 16385};
    ole_sk: "ole-sk", 4, {"bits": 30, "threads": 2, "count": 16385};
    ole_sk_active: "ole-sk", 1, {"security": "active", "bits": 30, "threads": 2, "count": 16385};
    online: "online", 8, {"preprocessing": "spdz2k"};
    online_passive: "online", 8, {"preprocessing": "triple-ot", "opening": "nominated"};
    #[ignore = "slow"]
    online_threads: "online", 1, {"preprocessing": "spdz2k", "workload": "multiply", "threads": 2, "width": 16384, "count": 16384};
    spdz_active: "spdz", 1, {"security": "active", "preset": "paper", "bits": 32};
    spdz_covert: "spdz", 2, {"security": "covert", "preset": "paper", "bits": 32};
    #[ignore = "slow"]
    spdz_threads: "spdz", 1, {"security": "covert", "preset": "paper", "bits": 32, "threads": 2, "count": 16385};
    spdz2k: "spdz2k", 8, {};
    spdz2k_threads: "spdz2k", 2, {"threads": 2, "count": 300};
    triple_dgk: "triple-dgk", 2, {};
    triple_ot: "triple-ot", 8, {"threads": 2, "count": 300};
    triple_paillier: "triple-paillier", 2, {};
    #[ignore = "slow"]
    triple_paillier_threads: "triple-paillier", 1, {"threads": 2, "count": 200};
    triple_rlwe: "triple-rlwe", 4, {"bits": 8, "threads": 2, "count": 16385};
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
