//! Arithmetic in Z_q\[X\]/(X^N + 1), with q a product of word-sized primes.
//!
//! A [`RingEngine`] supplies transforms, products and base conversion. Primes, slot order, seed
//! expansion and wire encoding are fixed above it, so parties on different engines interoperate.
//! [`Ring`] works on whole polynomials, and [`Limb`] on one prime's residues, for loops that keep
//! their data in cache. docs/lattice.md has the derivations.

pub mod bfv;
mod conversion;
mod crt;
pub mod digits;
mod engine;
mod error;
mod kernels;
mod limb;
mod modulus;
mod native;
mod poly;
pub mod primes;
pub mod proof;
mod ring;
pub mod sample;
pub mod security;
mod slot_order;
pub mod wire;

pub use conversion::{Conversion, Rescaling};
pub use crt::{Crt, Sign};
pub use engine::{BaseConverter, LimbEngine, NarrowTransform, RingEngine};
pub use error::{Error, Result};
pub use limb::Limb;
pub use modulus::Modulus;
pub use native::NativeRing;
pub use poly::{Coefficient, Evaluation, Poly, Words};
pub use ring::Ring;
pub use rug::Integer;
