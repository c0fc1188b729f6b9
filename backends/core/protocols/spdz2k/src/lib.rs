//! SPDZ2k's preprocessing (Cramer, Damgård, Escudero, Scholl, Xing, Crypto 2018): triples and
//! input masks modulo 2^k with MACs, against any number of active parties.
//!
//! Shares are `Wide<N>`, which holds k + s bits. Authentication and the checks work in `Wide<M>`,
//! a word wider. docs/protocols/spdz2k.md has the security argument.

mod authenticate;
mod batch;
mod coins;
mod leaves;
mod multiply;
mod parameters;
mod triples;
mod vole;
mod zeros;

use weir_ot::{OtEngine, Session};
use weir_party::{Outcome, Party, Phase, Prg, Result};
use weir_shares::{Combinations, MacCheck, PowerOfTwo, Wide, power_of_two_decimal, write_key};

use crate::authenticate::{Authenticator, check_consistency};
pub use crate::parameters::Keys;
use crate::parameters::Parameters;
use crate::triples::Worker;
use crate::zeros::Zeros;

/// Makes `count` triples, rounded up to a multiple of 128, and `input_masks` masks for each party.
pub fn run(party: &Party, keys: &Keys, engine: &dyn OtEngine) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    let parameters = Parameters::new(keys)?;
    match parameters.share_bits.div_ceil(64) {
        1 => preprocess::<1, 2>(party, &parameters, engine),
        2 => preprocess::<2, 3>(party, &parameters, engine),
        _ => preprocess::<3, 4>(party, &parameters, engine),
    }?;
    let outcome = Outcome {
        produced: parameters.triples,
        modulus: Some(power_of_two_decimal(keys.bits)),
        mac_modulus: Some(power_of_two_decimal(parameters.share_bits)),
        security_bits: 128,
        statistical_bits: Some(parameters.statistical_bits()),
        ..Outcome::default()
    };
    Ok(outcome
        .with_parameter("tau", parameters.tau)
        .with_parameter("check_bits", parameters.check_bits)
        .with_parameter("softspoken_k", parameters.variant.field_bits))
}

fn preprocess<const N: usize, const M: usize>(
    party: &Party,
    parameters: &Parameters,
    engine: &dyn OtEngine,
) -> Result<()> {
    let key = Prg::from_os().random::<u64>() >> (64 - parameters.mac_bits);
    let mut zeros = Zeros::connect(party)?;
    let products = engine.connect(party, parameters.variant)?;
    let macs = Session::connect(party, parameters.variant, key.into())?;

    party.begin(Phase::Offline)?;
    let unchecked = party.spawn(party.threads(), |thread, party| {
        let link = |peer| Ok((peer, products.link(party, peer, thread as u32)?));
        let links = party.peers().map(link).collect::<Result<_>>()?;
        let authenticator = Authenticator::new(party, parameters, &macs, key, thread)?;
        Worker::<N, M>::new(
            party,
            parameters,
            links,
            authenticator,
            zeros.of_thread(thread),
        )?
        .run(thread)
    })?;

    // A failed check reveals the key. So there is one of each for all threads, one after the other.
    let (ring, key) = (
        &PowerOfTwo::<M>::new(parameters.check_bits),
        Wide::from(key),
    );
    let (mut inputs, mut openings) = (Combinations::default(), MacCheck::default());
    for (thread_inputs, thread_openings) in unchecked {
        inputs.merge(thread_inputs);
        openings.merge(thread_openings);
    }
    check_consistency(party, ring, key, &inputs, &mut zeros)?;
    openings.finish(party, ring, key)?;
    write_key(
        party,
        &PowerOfTwo::<N>::new(parameters.share_bits),
        key.resize(),
    )
}
