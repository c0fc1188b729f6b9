//! The time of one transform on each instruction set: the floor of every lattice protocol.

use std::process::Command;
use std::time::Instant;

use weir_lattice::{Limb, NativeRing, Result, Words, primes, sample};
use weir_party::{Prg, cpu};

/// Wider primes need more reductions on the way.
const WIDTHS: [u32; 2] = [44, 50];
const SAMPLES: usize = 101;
/// Residues transformed in one sample.
const WORK: usize = 1 << 17;

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    // A process has one level, so each gets its own.
    if std::env::var_os("WEIR_SIMD").is_some() {
        return Ok(print_level()?);
    }
    println!("| level | N | bits | forward, µs | inverse, µs |\n| --- | --- | --- | --- | --- |");
    for level in cpu::levels() {
        let mut child = Command::new(std::env::current_exe()?);
        if !child.env("WEIR_SIMD", level.name()).status()?.success() {
            return Err(format!("the level {} failed", level.name()).into());
        }
    }
    Ok(())
}

fn print_level() -> Result<()> {
    for (degree, bits) in (10..=16).flat_map(|log| WIDTHS.map(|bits| (1 << log, bits))) {
        let prime = primes::largest(bits, 2 * degree as u64, 1, &[])?[0];
        let limb = Limb::new(&NativeRing, degree, prime)?;
        let mut residues = Words::zeroed(degree);
        sample::uniform(&mut Prg::from_seed(&[0; 32]), limb.modulus(), &mut residues);
        let forward = microseconds(WORK / degree, || limb.forward(&mut residues));
        let inverse = microseconds(WORK / degree, || limb.inverse(&mut residues));
        let level = cpu::level().name();
        println!("| `{level}` | {degree} | {bits} | {forward:.2} | {inverse:.2} |");
    }
    Ok(())
}

/// The median time of one call.
fn microseconds(calls: usize, mut call: impl FnMut()) -> f64 {
    let mut times = [(); SAMPLES].map(|()| {
        let start = Instant::now();
        (0..calls).for_each(|_| call());
        start.elapsed()
    });
    times.sort_unstable();
    times[SAMPLES / 2].as_secs_f64() * 1e6 / calls as f64
}
