//! Weir's lattice engines on Microsoft SEAL.

mod bfv;
mod bridge;
mod ring;

use weir_protocols::{Engine, Engines};

pub use bfv::{BfvKeys, SealBfv};
pub use ring::SealRing;

/// SEAL's engines, and Weir's where SEAL has none.
pub fn engines() -> Engines {
    let mut engines = Engines::native(false);
    engines.ring = Engine::own(Box::new(SealRing));
    engines.bfv = Engine::own(Box::new(SealBfv));
    engines
        .libraries
        .push(("seal", bridge::version().to_owned()));
    engines
}
