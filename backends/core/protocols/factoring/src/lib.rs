//! `triple-paillier` and `triple-dgk`: the triple protocol on ciphers that rest on factoring.
//!
//! docs/protocols/paillier-dgk.md has the parameters and the security argument.

mod cipher;
pub mod dgk;
mod integers;
pub mod paillier;
mod parameters;
mod scheme;

use serde::Deserialize;
use weir_party::{Outcome, Party, Phase, Result};
use weir_triples::TripleKeys;
use weir_triples::ahe::{SMUDGING_BITS, make_triples};

pub use cipher::{Ciphers, Evaluator, NativeCiphers, Owner, Sums};
pub use integers::random_bits;
pub use parameters::{Cipher, Parameters};
pub use rug::Integer;
pub use scheme::Scheme;

/// The keys of both protocols.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Keys {
    /// Those of every triple protocol.
    #[serde(flatten)]
    pub triples: TripleKeys,
    /// The width of each party's modulus n.
    pub key_bits: usize,
}

/// Figure 2 of Rathee, Schneider and Shukla, on `cipher`.
pub fn run(party: &Party, keys: &Keys, cipher: Cipher, engine: &dyn Ciphers) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    let parameters = Parameters::new(cipher, keys)?;
    let produced = make_triples(party, &keys.triples, &mut Scheme::new(parameters, engine))?;
    let outcome = Outcome {
        security_bits: parameters.security_bits,
        statistical_bits: Some(SMUDGING_BITS),
        ..keys.triples.outcome(produced)
    };
    Ok(outcome.with_parameter("pack_size", parameters.pack_size()))
}
