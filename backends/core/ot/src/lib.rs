//! Oblivious transfer, from base OTs to products of secret numbers.
//!
//! Protocols use random OTs through [`OtEngine`]. [`SoftSpoken`] is Weir's engine, and its
//! [`Extension`] also gives correlated OTs. docs/protocols/ot.md has the security argument.

pub mod base;
mod chunks;
mod consistency;
mod engine;
mod extension;
mod four;
mod gilboa;
mod kernels;
mod pads;
mod session;
mod trees;

pub use engine::{OtEngine, OtLink, OtSession, ROW, Row, Variant};
pub use extension::Extension;
pub use gilboa::{Corrections, Gilboa};
pub use kernels::FixedKeyHash;
pub use pads::Stretcher;
pub use session::{Session, SoftSpoken};

const _: () = assert!(
    cfg!(target_endian = "little"),
    "words are sent as they lie in memory"
);
