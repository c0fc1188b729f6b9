//! The backend whose OT extension, Paillier and DGK are ABY's.

use std::process::ExitCode;

#[cfg(aby)]
fn main() -> ExitCode {
    weir_protocols::serve(&weir_aby::engines())
}

#[cfg(not(aby))]
fn main() -> ExitCode {
    eprintln!("this was built without ABY: install it, set ABY_ROOT, and build again");
    ExitCode::FAILURE
}
