//! The table from a protocol's name to its family's entry point.

use weir_party::{Error, Keys, Outcome, Party, Result};

use crate::Engines;

pub fn run(protocol: &str, _keys: &Keys, _party: &Party, _engines: &Engines) -> Result<Outcome> {
    Err(Error::Unsupported(format!("no protocol `{protocol}`")))
}
