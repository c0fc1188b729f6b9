//! The cost of evaluating a gate of `and:100000` on one thread, against each scheme's primitive.
//!
//! `cargo bench -p weir-bmr` runs every line, and a further word keeps the lines that hold it. The
//! primitive is timed just before and just after its scheme, and the faster time counts.

use std::hint::black_box;
use std::time::Instant;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use rug::Integer;
use serde_json::{Value, json};
use weir_lattice::{Limb, NativeRing};
use weir_party::{Keys, Phase, Prg};

const GATES: usize = 100_000;

fn main() {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let line = |name: String, keys: Value, unit: &str, primitive: &dyn Fn() -> f64| {
        if filter.as_ref().is_none_or(|word| name.contains(word)) {
            let (before, gate) = (primitive(), gate_seconds(&name, keys));
            let primitive = before.min(primitive());
            let (micros, ratio) = (gate * 1e6, gate / primitive);
            println!(
                "{name:<32} {micros:8.3} µs a gate = {ratio:6.3} × {unit} of {:.3} µs",
                primitive * 1e6
            );
        }
    };
    for parties in [2, 10, 100, 300] {
        let primitive = || aes_block_seconds() * (parties * parties) as f64;
        line(
            format!("bmr n={parties}."),
            json!({"parties": parties}),
            "n² AES blocks",
            &primitive,
        );
    }
    for (parties, sized_for) in [(2, 300), (300, 300), (2, 1000), (1000, 1000)] {
        let keys = json!({"parties": parties, "sized_for": sized_for});
        let name = format!("bmr-rlwe paper n={parties}/{sized_for}");
        line(name, keys, "a transform", &|| transform_seconds(512));
    }
    for parties in [2, 1000] {
        let keys = json!({"parties": parties, "sized_for": 1000, "preset": "default"});
        line(
            format!("bmr-rlwe default n={parties}/1000"),
            keys,
            "a transform",
            &|| transform_seconds(1024),
        );
    }
    let sizes = [
        (1024, 160),
        (1024, 256),
        (1024, 500),
        (1536, 256),
        (2048, 256),
        (3072, 256),
    ];
    let crowds = sizes.map(|(group, key)| (group, key, 1000));
    for (group, key, parties) in crowds.into_iter().chain([(3072, 256, 2)]) {
        let keys =
            json!({"parties": parties, "group_bits": group, "variant": format!("short-{key}")});
        let name = format!("bmr-ddh {group}/{key} n={parties}");
        line(name, keys, "mpz_powm", &|| {
            exponentiation_seconds(group, key)
        });
    }
}

fn gate_seconds(name: &str, mut keys: Value) -> f64 {
    keys["circuit"] = format!("and:{GATES}").into();
    keys["offline"] = "dealer".into();
    keys["preset"] = keys["preset"].as_str().unwrap_or("paper").into();
    let keys: Keys = serde_json::from_value(keys).expect("keys are a mapping");
    let ended = weir_testkit::run(1, |party| match name.split(' ').next() {
        Some("bmr") => weir_bmr::run_aes(party, &keys.parse()?),
        Some("bmr-ddh") => weir_bmr::run_ddh(party, &keys.parse()?),
        _ => weir_bmr::run_rlwe(party, &keys.parse()?, &NativeRing),
    });
    ended[0].figures.phases[&Phase::Online].seconds / GATES as f64
}

/// The least mean over several rounds of `count` calls.
fn seconds(count: u32, mut work: impl FnMut()) -> f64 {
    let round = |_| {
        let start = Instant::now();
        (0..count).for_each(|_| work());
        start.elapsed().as_secs_f64() / f64::from(count)
    };
    (0..10).map(round).fold(f64::INFINITY, f64::min)
}

/// Bulk AES in the first-level cache: the faster of the `aes` crate and Weir's counter mode.
fn aes_block_seconds() -> f64 {
    let (cipher, mut prg) = (aes::Aes128Enc::new(&[0; 16].into()), Prg::from_os());
    let (mut blocks, mut words) = (vec![aes::Block::default(); 1024], vec![0_u128; 1024]);
    let by_crate = seconds(1000, || cipher.encrypt_blocks(black_box(&mut blocks)));
    by_crate.min(seconds(1000, || prg.fill(black_box(&mut words)))) / 1024.0
}

fn transform_seconds(degree: usize) -> f64 {
    let prime = if degree == 512 { 1_051_649 } else { 12_289 };
    let limb = Limb::new(&NativeRing, degree, prime).expect("the prime fits the degree");
    let mut residues = weir_lattice::Words::zeroed(degree);
    seconds(5000, || limb.forward(black_box(&mut residues)))
}

fn exponentiation_seconds(group_bits: u32, key_bits: u32) -> f64 {
    let mut prg = Prg::from_os();
    let mut odd = |bits: u32| {
        let random = Integer::from_digits(&prg.vector::<u64>(48), rug::integer::Order::Lsf);
        random.keep_bits(bits) | Integer::from(1) << (bits - 1) | 1_u32
    };
    let (modulus, base, exponent) = (odd(group_bits), odd(group_bits - 1), odd(key_bits));
    seconds(20, || {
        drop(black_box(base.clone().pow_mod(&exponent, &modulus)))
    })
}
