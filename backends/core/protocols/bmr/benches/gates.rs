//! The cost of evaluating a gate of `and:100000`, against each scheme's primitive.
//!
//! `cargo bench -p weir-bmr` runs every line, and further words keep the lines that hold one. Each
//! line has a process of its own, which times the primitive just before and just after the scheme.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use rug::Integer;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use weir_lattice::{Limb, NativeRing, RingEngine};
use weir_party::{Keys, Phase, Prg};

const GATES: usize = 100_000;
/// Precedes the name of the one line that a process is to measure.
const ONE_LINE: &str = "--measure";

#[derive(Clone, Copy)]
enum Scheme {
    Aes,
    Rlwe { degree: usize },
    Ddh { group_bits: u32, key_bits: u32 },
}

struct Line {
    scheme: Scheme,
    parties: usize,
    threads: usize,
}

#[derive(Serialize, Deserialize)]
struct Measured {
    gate_seconds: f64,
    primitive_seconds: f64,
}

fn lines() -> Vec<Line> {
    let rlwe = |degree| Scheme::Rlwe { degree };
    let ddh = |(group_bits, key_bits)| Scheme::Ddh {
        group_bits,
        key_bits,
    };
    let flat = [rlwe(512), rlwe(1024), ddh((1024, 160))];
    let sizes = [
        (1024, 256),
        (1024, 500),
        (1536, 256),
        (2048, 256),
        (3072, 256),
    ];
    let baseline = [2, 10, 30, 60, 100, 200].map(|parties| (Scheme::Aes, parties, 1));
    let all = baseline
        .into_iter()
        .chain([(Scheme::Aes, 100, 2), (rlwe(512), 300, 1)]);
    all.chain(
        flat.into_iter()
            .flat_map(|scheme| [(scheme, 2, 1), (scheme, 1000, 1), (scheme, 1000, 2)]),
    )
    .chain(sizes.map(|size| (ddh(size), 1000, 1)))
    .map(|(scheme, parties, threads)| Line {
        scheme,
        parties,
        threads,
    })
    .collect()
}

fn main() {
    let mut words: Vec<String> = std::env::args().skip(1).collect();
    if words.first().is_some_and(|word| word == ONE_LINE) {
        let line = lines().into_iter().find(|line| line.name() == words[1]);
        return println!("{}", json!(line.expect("a line's name").measure()));
    }
    words.retain(|word| !word.starts_with('-'));
    let is_wanted = |line: &Line| words.is_empty() || words.iter().any(|w| line.name().contains(w));
    let mut baseline = Vec::new();
    for line in lines().into_iter().filter(is_wanted) {
        let found = line.measure_apart();
        print!(
            "{:<36} {:7.3} µs a gate = {:6.3} × {} of {:.3} µs",
            line.name(),
            found.gate_seconds * 1e6,
            found.gate_seconds / found.primitive_seconds,
            line.primitive(),
            found.primitive_seconds * 1e6,
        );
        match (
            line.scheme,
            line.threads,
            crossover(&baseline, found.gate_seconds),
        ) {
            (Scheme::Aes, 1, _) => baseline.push([line.parties as f64, found.gate_seconds]),
            (_, 1, Some(parties)) => print!("; ahead of bmr from {parties:.0} parties"),
            _ => {}
        }
        println!();
    }
}

/// The parties at which a gate of `bmr` takes `seconds`, by a power law through the nearest two points.
fn crossover(baseline: &[[f64; 2]], seconds: f64) -> Option<f64> {
    let mut pairs = baseline.windows(2);
    let last = pairs.next_back()?;
    let pair = pairs.find(|pair| pair[1][1] >= seconds).unwrap_or(last);
    let ([fewer, faster], [more, slower]) = (pair[0], pair[1]);
    Some(fewer * (more / fewer).powf((seconds / faster).log(slower / faster)))
}

impl Line {
    fn name(&self) -> String {
        let scheme = match self.scheme {
            Scheme::Aes => "bmr".into(),
            Scheme::Rlwe { degree } => format!("bmr-rlwe/{degree}"),
            Scheme::Ddh {
                group_bits,
                key_bits,
            } => format!("bmr-ddh/{group_bits}/{key_bits}"),
        };
        format!("{scheme} n={} threads={}", self.parties, self.threads)
    }

    fn primitive(&self) -> &str {
        match self.scheme {
            Scheme::Aes => "n² AES blocks",
            Scheme::Rlwe { .. } => "a transform",
            Scheme::Ddh { .. } => "mpz_powm",
        }
    }

    fn primitive_seconds(&self) -> f64 {
        match self.scheme {
            Scheme::Aes => aes_block_seconds() * self.parties.pow(2) as f64,
            Scheme::Rlwe { degree } => transform_seconds(degree),
            Scheme::Ddh {
                group_bits,
                key_bits,
            } => exponentiation_seconds(group_bits, key_bits),
        }
    }

    fn keys(&self) -> Value {
        let mut keys = match self.scheme {
            Scheme::Aes => json!({}),
            // With 300 parties the ring is the paper's. The other lines share that of 1,000.
            Scheme::Rlwe { degree } => json!({
                "preset": if degree == 512 { "paper" } else { "default" },
                "sized_for": if self.parties == 300 { 300 } else { 1000 },
            }),
            Scheme::Ddh {
                group_bits,
                key_bits,
            } => json!({
                "preset": "paper", "group_bits": group_bits, "variant": format!("short-{key_bits}"),
            }),
        };
        keys["circuit"] = format!("and:{GATES}").into();
        keys["offline"] = "dealer".into();
        keys["parties"] = self.parties.into();
        keys
    }

    fn measure_apart(&self) -> Measured {
        let mut process = Command::new(std::env::current_exe().expect("this program's path"));
        process
            .args([ONE_LINE, &self.name()])
            .stderr(Stdio::inherit());
        let output = process.output().expect("this program starts again");
        serde_json::from_slice(&output.stdout).expect("the line was measured")
    }

    fn measure(&self) -> Measured {
        let keys: Keys = serde_json::from_value(self.keys()).expect("keys are a mapping");
        let before = self.primitive_seconds();
        let network = weir_testkit::Network::new(1).threads(self.threads);
        let ended = network.run(|party| match self.scheme {
            Scheme::Aes => weir_bmr::run_aes(party, &keys.parse()?),
            Scheme::Ddh { .. } => weir_bmr::run_ddh(party, &keys.parse()?),
            Scheme::Rlwe { .. } => weir_bmr::run_rlwe(party, &keys.parse()?, &NativeRing),
        });
        Measured {
            gate_seconds: ended[0].figures.phases[&Phase::Online].seconds / GATES as f64,
            primitive_seconds: before.min(self.primitive_seconds()),
        }
    }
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

/// The faster of the forward transforms on 32-bit and on 64-bit residues.
fn transform_seconds(degree: usize) -> f64 {
    let prime = if degree == 512 { 1_051_649 } else { 12_289 };
    let wide = Limb::new(&NativeRing, degree, prime.into()).expect("the prime fits the degree");
    let narrow = NativeRing
        .narrow_transform(degree, prime)
        .expect("the prime is small");
    let mut residues = weir_lattice::Words::zeroed(degree);
    let wide = seconds(5000, || wide.forward(black_box(&mut residues)));
    let residues = &mut bytemuck::cast_slice_mut(&mut residues)[..degree];
    wide.min(seconds(5000, || narrow.fwd(black_box(residues))))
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
