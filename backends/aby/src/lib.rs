//! Weir's engines on the user's installation of ABY. They link only when `ABY_ROOT` is set.

mod bridge;
mod ciphers;
mod ot;
mod triples;

use weir_protocols::{Engine, Engines};

pub use ciphers::AbyCiphers;
pub use ot::AbyOt;
pub use triples::make_triples;

/// ABY's engines, and Weir's where ABY has no sound one.
pub fn engines() -> Engines {
    let mut engines = Engines::native(false);
    engines.ot = Engine::own(Box::new(AbyOt));
    engines.ciphers = Engine::own(Box::new(AbyCiphers));
    engines.paper_triple_ot = Some(make_triples);
    engines
}
