//! The protocols that make tuples for `online` in the same run.

use serde_json::{Map, Value};
use weir_online::{Amounts, Kind, Maker, Sharing};
use weir_party::{Error, Keys, Outcome, Party, Result};

use crate::{Engines, dispatch};

/// The run's keys hold those of its preprocessing, but for how much to make.
pub struct SameRun<'a> {
    pub keys: &'a Keys,
    pub engines: &'a Engines,
}

impl Maker for SameRun<'_> {
    fn sharing(&self, protocol: &str) -> Result<Sharing> {
        match protocol {
            "spdz" => Ok(Sharing::Field),
            "multipars" | "spdz2k" => Ok(Sharing::Ring),
            _ if protocol.starts_with("triple-") => Ok(Sharing::Passive),
            _ => Err(Error::Unsupported(format!("`{protocol}` makes no tuples"))),
        }
    }

    fn make(&self, party: &Party, protocol: &str, amounts: &Amounts) -> Result<Outcome> {
        let amount = |kind| amounts.get(&kind).copied().unwrap_or(0);
        let owners = (0..party.parties()).map(Kind::Masks);
        let input_masks = owners.map(amount).fold(0, u64::max);
        if protocol == "spdz" {
            let amounts = weir_spdz::Amounts {
                triples: amount(Kind::Triples),
                squares: amount(Kind::Squares),
                bits: amount(Kind::Bits),
                input_masks,
            };
            let ring = self.engines.ring.get();
            return weir_spdz::preprocess(party, &self.keys.parse()?, amounts, ring);
        }
        let mut keys: Map<String, Value> = self.keys.parse()?;
        keys.insert("count".into(), amount(Kind::Triples).max(1).into());
        keys.insert("input_masks".into(), input_masks.into());
        let keys = serde_json::from_value(keys.into());
        let keys = keys.map_err(|cause| Error::Invalid(format!("invalid keys: {cause}")))?;
        dispatch::run(protocol, &keys, party, self.engines)
    }
}
