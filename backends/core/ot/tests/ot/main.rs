//! The crate's steps between parties: right outputs, and what must stay hidden.

mod base;
mod cheating;
mod extension;
mod gilboa;

use std::sync::Arc;

use parking_lot::Mutex;
use weir_testkit::Network;

/// A network that keeps what party 0 sends to party 1.
fn tapped() -> (Network, Arc<Mutex<Vec<Vec<u8>>>>) {
    let log = Arc::new(Mutex::new(Vec::new()));
    let tap = Arc::clone(&log);
    let network = Network::new(2).tamper(move |envelope, message| {
        if envelope.from == 0 {
            tap.lock().push(message.clone());
        }
    });
    (network, log)
}

/// Whether no 16-byte block repeats, and ones are within 7 deviations of half.
fn looks_random(bytes: &[u8]) -> bool {
    let blocks = bytes.as_chunks::<16>().0;
    let distinct: std::collections::HashSet<_> = blocks.iter().collect();
    let ones: f64 = bytes.iter().map(|byte| f64::from(byte.count_ones())).sum();
    let bits = 8.0 * bytes.len() as f64;
    distinct.len() == blocks.len() && (ones - bits / 2.0).abs() < 3.5 * bits.sqrt()
}
