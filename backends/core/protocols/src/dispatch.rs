//! The table from a protocol's name to its family's entry point.

use weir_factoring::Cipher;
use weir_ole::Variant;
use weir_party::{Error, Keys, Outcome, Party, Preset, Result};
use weir_triples::{TripleKeys, rlwe};

use crate::Engines;
use crate::preprocessing::SameRun;

pub fn run(protocol: &str, keys: &Keys, party: &Party, engines: &Engines) -> Result<Outcome> {
    let factoring =
        |cipher| weir_factoring::run(party, &keys.parse()?, cipher, engines.ciphers.get());
    match protocol {
        "bmr" => weir_bmr::run_aes(party, &keys.parse()?),
        "bmr-ddh" => weir_bmr::run_ddh(party, &keys.parse()?),
        "bmr-rlwe" => weir_bmr::run_rlwe(party, &keys.parse()?, engines.ring.get()),
        "triple-dgk" => factoring(Cipher::Dgk),
        "triple-paillier" => factoring(Cipher::Paillier),
        "triple-rlwe" => triple_rlwe(party, &keys.parse()?, keys.parse()?, engines),
        "triple-ot" => triple_ot(party, &keys.parse()?, engines),
        "multipars" => weir_multipars::run(party, &keys.parse()?, engines.ring.get()),
        "spdz" => weir_spdz::run(party, &keys.parse()?, engines.ring.get()),
        "spdz2k" => weir_spdz2k::run(party, &keys.parse()?, engines.checked_ot.get()),
        "online" => weir_online::run(party, &keys.parse()?, &SameRun { keys, engines }),
        "sample" => weir_online::sample(party, &keys.parse()?),
        "ole-pk" => weir_ole::run_one_round(
            party,
            Variant::PublicKey,
            &keys.parse()?,
            engines.ring.get(),
        ),
        "ole-sk" => weir_ole::run_one_round(
            party,
            Variant::SecretKey,
            &keys.parse()?,
            engines.ring.get(),
        ),
        "ole-ahe" => weir_ole::run_ahe(party, &keys.parse()?, engines.ring.get()),
        _ => Err(Error::Unsupported(format!("no protocol `{protocol}`"))),
    }
}

fn triple_ot(party: &Party, keys: &TripleKeys, engines: &Engines) -> Result<Outcome> {
    match (keys.preset, engines.paper_triple_ot) {
        (Preset::Paper, Some(own)) => own(party, keys),
        _ => weir_triples::ot::run(party, keys, engines.ot.get()),
    }
}

fn triple_rlwe(
    party: &Party,
    keys: &TripleKeys,
    own: rlwe::RlweKeys,
    engines: &Engines,
) -> Result<Outcome> {
    if own.packing == rlwe::Packing::Interpolation {
        return rlwe::run_interpolation(party, keys, engines.ring.get());
    }
    match keys.preset {
        Preset::Default => rlwe::run_default(party, keys, engines.ring.get()),
        Preset::Paper => rlwe::run_paper(party, keys, engines.bfv.get()),
    }
}
