//! Every native protocol by name, over the engines that a backend supplies.

mod dispatch;
mod engines;

use std::process::ExitCode;

pub use engines::{Engine, Engines, TripleProtocol};

/// Messages are large and short-lived, and the system's allocator would fault each one in anew.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The whole of a native backend's `main`.
pub fn serve(engines: &Engines) -> ExitCode {
    weir_party::process::serve(|protocol, keys, party| {
        let mut outcome = dispatch::run(protocol, keys, party, engines)?;
        engines.describe(&mut outcome);
        Ok(outcome)
    })
}
