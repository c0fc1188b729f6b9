//! Garbled circuits for many passive parties (Ben-Efraim, Lindell and Omri, Asiacrypt 2017).
//!
//! `aes` is the BMR baseline. `homomorphic` is the paper's garbling over a key-homomorphic PRF,
//! which `ddh` and `rlwe` instantiate. All share one `online` phase. docs/protocols/bmr.md has the
//! steps, the parameters and the departures from the paper.

mod aes;
mod ddh;
mod dealer;
mod evaluation;
mod homomorphic;
mod kernels;
mod keys;
mod online;
mod rlwe;
mod scheme;
mod session;
mod sharing;
mod table;
#[cfg(test)]
mod tests;
mod values;

pub use keys::{CircuitKeys, DdhKeys, Offline, RlweKeys, Variant};
use weir_lattice::RingEngine;
use weir_party::{Outcome, Party, Result};

use self::homomorphic::{Homomorphic, Points};
use self::session::Session;

/// `bmr`: fixed-key AES with free XOR, n² blocks for each AND gate.
pub fn run_aes(party: &Party, keys: &CircuitKeys) -> Result<Outcome> {
    let session = Session::begin(party, keys, true)?;
    session.run(party, &aes::Aes::new(keys.parties, &session.seed))
}

/// `bmr-ddh`: one exponentiation for each gate.
pub fn run_ddh(party: &Party, keys: &DdhKeys) -> Result<Outcome> {
    let session = Session::begin(party, &keys.circuit, false)?;
    let points = match keys.variant {
        Variant::RandomOracle => Points::Fresh,
        _ => Points::reused(&session.circuit, &session.schedule),
    };
    let prf = ddh::Ddh::new(keys, &session.seed, &points)?;
    session.run(party, &Homomorphic { prf, points })
}

/// `bmr-rlwe`: one ring product for each gate.
pub fn run_rlwe(party: &Party, keys: &RlweKeys, engine: &dyn RingEngine) -> Result<Outcome> {
    let session = Session::begin(party, &keys.circuit, false)?;
    let points = Points::reused(&session.circuit, &session.schedule);
    let parameters = rlwe::Parameters::derive(keys, session.schedule.garbled.len())?;
    let prf = rlwe::Rlwe::new(parameters, engine, &session.seed, &points)?;
    session.run(party, &Homomorphic { prf, points })
}
