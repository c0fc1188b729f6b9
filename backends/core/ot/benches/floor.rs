//! This machine's bulk AES-128 rate on each instruction set: the floor under every OT.

use std::hint::black_box;
use std::time::{Duration, Instant};

use weir_party::Prg;
use weir_party::blocks::{Path, paths};

/// Half of the smallest first-level cache.
const BLOCKS: usize = 1024;
const FILLS: usize = 64;

/// The least of many short timings, since other work only ever adds to one.
fn nanoseconds_per_block(path: Path) -> f64 {
    let (mut prg, mut blocks) = (Prg::on_path(&[1; 32], path), [0_u128; BLOCKS]);
    let (started, mut least) = (Instant::now(), Duration::MAX);
    while started.elapsed() < Duration::from_millis(300) {
        let before = Instant::now();
        (0..FILLS).for_each(|_| prg.fill(black_box(&mut blocks)));
        least = least.min(before.elapsed());
    }
    least.as_nanos() as f64 / (FILLS * BLOCKS) as f64
}

fn main() {
    println!("AES-128 in counter mode, on one core. `Portable` is the aes crate's own choice.");
    println!("{:<10}{:>12}{:>8}", "path", "ns a block", "GB/s");
    for path in paths() {
        let each = nanoseconds_per_block(path);
        println!("{path:<10}{each:>12.3}{:>8.1}", 16.0 / each);
    }
}
