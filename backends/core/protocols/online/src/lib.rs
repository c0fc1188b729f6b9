//! The online phase of SPDZ (Damgård, Keller, Larraia, Pastro, Scholl, Smart, ESORICS 2013), on
//! tuples modulo a prime, modulo 2^k with MACs, or without MACs.
//!
//! A [`Machine`] is one thread's arithmetic, and a [`Session`] adds threads and checked outputs.
//! [`spend`] gives a session to any [`Program`]. docs/protocols/online.md has the security argument.

mod algebra;
mod input;
mod keys;
mod machine;
mod needs;
mod openings;
mod sample;
mod session;
mod source;
mod supply;
mod workloads;

use weir_party::{Outcome, Party, Phase, Result};
pub use weir_stored::{Amounts, Kind};

pub use crate::algebra::{Algebra, Shared, Sharing};
pub use crate::keys::{Keys, Opening, Preprocessing, StoredRun, Workload};
pub use crate::machine::{Context, Machine};
pub use crate::needs::Needs;
pub use crate::sample::{SampleKeys, sample};
pub use crate::session::Session;
pub use crate::source::{Maker, Program, spend};
pub use crate::workloads::Circuit;
use crate::workloads::{Comparison, InnerProduct, Multiply};

/// Runs `online`.
pub fn run(party: &Party, keys: &Keys, maker: &dyn Maker) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    keys.validate(party.parties())?;
    let (produced, outcome) = match &keys.workload {
        Workload::Multiply => {
            let chains = Multiply::new(keys, party.threads());
            (chains.products(), spend(party, keys, maker, &chains)?)
        }
        Workload::InnerProduct => (keys.count, spend(party, keys, maker, &InnerProduct(keys))?),
        Workload::Comparison => {
            let comparison = Comparison::new(keys)?;
            let mut outcome = spend(party, keys, maker, &comparison)?;
            outcome.statistical_bits = outcome.statistical_bits.min(Some(Comparison::MASK_BITS));
            (keys.count, outcome)
        }
        Workload::Circuit(circuit) => {
            let plan = circuit.plan(party, keys)?;
            (plan.products().max(1), spend(party, keys, maker, &plan)?)
        }
    };
    Ok(Outcome {
        produced,
        ..outcome
    })
}
