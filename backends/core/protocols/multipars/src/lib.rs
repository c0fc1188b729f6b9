//! Multipars (Hasler, Reisert, Rivinius and Küsters, PoPETs 2024): authenticated triples modulo
//! 2^k, secure against all but one of any number of parties.
//!
//! Each figure of the paper is one module. docs/protocols/multipars.md has the parameters, the
//! noise bounds and every departure from the paper.

mod auth;
mod check;
mod inputs;
mod keys;
mod output;
mod parameters;
mod setup;
mod shared;
#[cfg(test)]
mod tests;
mod triple;
mod truncate;
mod vole;

use weir_lattice::RingEngine;
use weir_party::{Outcome, Party, Phase, Result, pipeline};

pub use self::keys::{KeyGeneration, Keys};
use self::parameters::Parameters;
use self::setup::{Secrets, Session, Tables};

/// Runs `multipars`.
pub fn run(party: &Party, keys: &Keys, engine: &dyn RingEngine) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    let parameters = Parameters::choose(keys, party.parties(), party.threads())?;
    let tables = Tables::new(engine, parameters)?;
    let session = Session::establish(party, &tables, Secrets::sample(&tables))?;
    party.begin(Phase::Offline)?;
    preprocess(party, keys, &session)
}

fn preprocess(party: &Party, keys: &Keys, session: &Session) -> Result<Outcome> {
    let parameters = &session.tables.parameters;
    let capacity = parameters.slots.capacity() as u64;
    let instances = keys.count.div_ceil(capacity);
    let batches = instances.div_ceil(parameters.batch() as u64) as usize;
    output::write_key(party, session)?;
    for batch in 0..batches {
        let batch = pipeline::split(instances, batches, batch);
        let factors = vole::Factor::sample(party, session, batch.clone().count())?;
        let triples = triple::triple(party, session, factors)?;
        output::write_triples(party, session, batch.start * capacity, &triples)?;
    }
    inputs::input_masks(party, session, keys.input_masks)?;
    Ok(output::outcome(parameters, instances * capacity))
}
