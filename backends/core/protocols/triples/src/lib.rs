//! Passive multiplication triples modulo 2^ℓ, after Rathee, Schneider and Shukla (CANS 2019).

pub mod ahe;
pub mod ot;
pub mod rlwe;
mod shares;

pub use ahe::{Ahe, AheWorker, Layout};
pub use rlwe::{BfvEngine, NativeBfv, PaperInstance};
pub use shares::{TripleColumns, TripleKeys};
