//! BGV over Z\[X\]/Φ_m for a prime m, with a power of two as its plaintext modulus.
//!
//! A polynomial lists its m − 1 coefficients in the power basis X, X², ..., X^(m−1): as [`Wide`]
//! integers, or as [`Planes`] of residues. Products are zero-padded power-of-two transforms on a
//! [`weir_lattice::RingEngine`]. docs/cyclotomic.md has the derivations.

pub mod bgv;
mod convolution;
pub mod packing;
mod planes;
pub mod proof;
mod residues;
mod spare;
pub mod threads;
mod wide;

pub use planes::Planes;
pub use wide::Wide;
