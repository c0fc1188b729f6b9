//! SPDZ's preprocessing (Damgård, Keller, Larraia, Pastro, Scholl, Smart, ESORICS 2013): triples,
//! square pairs, bits and input masks with MACs in a prime field, against all but one party.
//!
//! Figure 1 is `keygen`, Figure 2 is `commit::covert`, and Figure 3 is [`weir_shares::MacCheck`].
//! docs/protocols/spdz.md has the parameters, the bounds and every departure from the paper.

mod bgv;
mod commit;
mod keygen;
mod keys;
mod parameters;
mod plan;
mod reshare;
mod roots;
mod sacrifice;
mod seeds;
mod session;
mod stream;
#[cfg(test)]
mod tests;
mod tuples;

use weir_lattice::RingEngine;
use weir_party::{Outcome, Party, Phase, Prg, Result};

use self::bgv::Bgv;
pub use self::keys::{Amounts, Keys, Scheme, Security, Tuples};
use self::parameters::Parameters;
use self::session::Session;

/// Runs `spdz`.
pub fn run(party: &Party, keys: &Keys, engine: &dyn RingEngine) -> Result<Outcome> {
    let parameters = begin(party, &keys.scheme)?;
    let mut rows = keys.amounts().in_whole_batches(parameters.degree);
    if keys.tuples == Tuples::All {
        let least = rows.triples.min(rows.bits);
        (rows.triples, rows.squares, rows.bits) = (least, least, least);
    }
    make(party, parameters, rows, engine)
}

/// Runs the setup and offline phases, and writes checked tuples to the party's columns.
///
/// Triples, squares and bits round up to whole batches. The outcome's parameters have their rows.
pub fn preprocess(
    party: &Party,
    scheme: &Scheme,
    amounts: Amounts,
    engine: &dyn RingEngine,
) -> Result<Outcome> {
    let parameters = begin(party, scheme)?;
    let rows = amounts.in_whole_batches(parameters.degree);
    make(party, parameters, rows, engine)
}

fn begin(party: &Party, scheme: &Scheme) -> Result<Parameters> {
    party.begin(Phase::Setup)?;
    Parameters::choose(scheme, party.parties())
}

fn make(
    party: &Party,
    parameters: Parameters,
    rows: Amounts,
    engine: &dyn RingEngine,
) -> Result<Outcome> {
    match parameters.scheme.bits {
        128 => make_in(party, &Bgv::<2>::new(engine, parameters)?, rows),
        _ => make_in(party, &Bgv::<1>::new(engine, parameters)?, rows),
    }
}

fn make_in<const W: usize>(party: &Party, bgv: &Bgv<W>, rows: Amounts) -> Result<Outcome> {
    let session = Session::establish(party, bgv, Prg::from_os())?;
    party.begin(Phase::Offline)?;
    plan::execute(party, &session, rows)?;
    Ok(plan::outcome(bgv, rows))
}
