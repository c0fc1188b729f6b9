//! Every native protocol by name, over the engines that a backend supplies.

mod dispatch;
mod engines;
#[cfg(test)]
mod fuzz;
mod preprocessing;

use std::ffi::{c_int, c_long};
use std::process::ExitCode;

pub use engines::{Engine, Engines, TripleProtocol};

/// Messages are large and short-lived, and the system's allocator would fault each one in anew.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// SAFETY: this is the signature in mimalloc.h, and the function takes any option and value.
unsafe extern "C" {
    safe fn mi_option_set(option: c_int, value: c_long);
}

/// `mi_option_purge_delay`, which has this number in mimalloc 2 and 3.
const PURGE_DELAY: c_int = 15;
const NEVER: c_long = -1;

/// The whole of a native backend's `main`.
pub fn serve(engines: &Engines) -> ExitCode {
    // A batch that takes seconds would otherwise fault all its memory in again.
    mi_option_set(PURGE_DELAY, NEVER);
    weir_party::process::serve(|protocol, keys, party| {
        let mut outcome = dispatch::run(protocol, keys, party, engines)?;
        engines.describe(&mut outcome);
        Ok(outcome)
    })
}
