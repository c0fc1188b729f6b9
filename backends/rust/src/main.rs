//! The backend with Weir's own engines.

use weir_protocols::{Engines, serve};

fn main() -> std::process::ExitCode {
    serve(&Engines::native(true))
}
