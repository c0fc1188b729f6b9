//! The switch of an emulated network: it holds each frame for as long as the real network would.
//!
//! It reads one line of JSON, a [`Layout`], prints `ready`, and runs until its input closes.

mod layout;
mod model;
mod wire;

use std::io::{self, Write};
use std::process::{self, ExitCode};
use std::thread;

use layout::{Layout, Nanos};
use model::Model;
use wire::Wire;

/// The longest that arrivals wait in the kernel's ring, which must not fill.
const LONGEST_NAP: Nanos = 1_000_000;
/// The shortest time between two turns, which bounds the cost of waking.
const SHORTEST_TICK: Nanos = 50_000;

fn run() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let layout = Layout::parse(&line)?;
    let mut wire = Wire::open(layout.frame_bytes, layout.ring_frames)?;
    let mut model = Model::new(&layout);
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(0);
    });
    let priority = wire::wake_promptly();
    writeln!(io::stdout(), "ready {priority}")?;

    let tick = (model.lookahead() / 100).clamp(SHORTEST_TICK, LONGEST_NAP);
    let nap = model.lookahead().clamp(tick, LONGEST_NAP);
    loop {
        let now = wire::now();
        wire.receive(|frame| {
            if let Some((source, target)) = layout.ports_of(frame.ethernet()) {
                model.enter(
                    source,
                    target,
                    frame.wire_bytes(),
                    frame.arrival,
                    frame.to_vec(),
                );
            }
        });
        while let Some((target, frame)) = model.leave(now) {
            wire.send(layout.ports[target].interface, &frame)?;
        }
        // Arrivals carry the kernel's timestamp, so they need not wake a line that wakes soon anyway.
        match model.next_due().map(|due| due.max(now + tick)) {
            Some(due) if due <= now + nap => wire::sleep_until(due),
            due => wire.wait_for_frame(due),
        }
    }
}

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("weir-delay-line: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
