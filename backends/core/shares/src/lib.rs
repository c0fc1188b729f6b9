//! Additive shares with MACs under a shared key, as in SPDZ and SPDZ2k.
//!
//! Shares x_i and m_i of a value satisfy Σ m_i = α·Σ x_i in some [`Domain`], where α = Σ α_i.

mod columns;
mod combinations;
mod domain;
mod field;
mod mac_check;
mod wide;

pub use columns::{MaskColumns, ShareColumns, TripleColumns, write_key};
pub use combinations::Combinations;
pub use domain::{Domain, PowerOfTwo, Share, power_of_two_decimal, ring_statistical_bits};
pub use field::PrimeField;
pub use mac_check::{
    MacCheck, check_opened, open, receive_opening, receive_sum, send_opening, single_check,
};
pub use wide::Wide;
