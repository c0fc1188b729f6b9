//! The keys, and the widths that follow from them.

use serde::Deserialize;
use weir_ot::{ROW, Variant};
use weir_party::{Error, Preset, Result};
use weir_shares::ring_statistical_bits;

/// The keys of `spdz2k`.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Keys {
    /// The width k, from 1 to 128.
    pub bits: usize,
    /// The width s of each party's MAC key, up to 64.
    pub mac_bits: usize,
    /// Triples wanted.
    pub count: u64,
    /// Input masks wanted for each party.
    #[serde(default)]
    pub input_masks: u64,
    /// `paper` has one OT for each bit of the key, and IKNP's messages.
    pub preset: Preset,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameters {
    /// s.
    pub mac_bits: usize,
    /// k + s, where k is raised to s if it is smaller.
    pub share_bits: usize,
    /// The ring of authentication and of the sacrifice. Its upper bits are dropped afterwards.
    pub check_bits: usize,
    /// Bits that are combined into one triple and its victim: 4s + 2k.
    pub tau: usize,
    pub variant: Variant,
    pub triples: u64,
    pub masks: u64,
}

impl Parameters {
    pub(crate) fn new(keys: &Keys) -> Result<Self> {
        let s = keys.mac_bits;
        let (least_s, spare_bits, variant) = match keys.preset {
            Preset::Default => (46, 64, Variant::SOFTSPOKEN),
            Preset::Paper => (32, s, Variant::IKNP),
        };
        if !(1..=128).contains(&keys.bits) {
            return Err(Error::Invalid("bits must be from 1 to 128".into()));
        }
        if !(least_s..=64).contains(&s) {
            return Err(Error::Invalid(format!(
                "mac_bits must be from {least_s} to 64 under this preset"
            )));
        }
        let triples = keys.count.checked_next_multiple_of(ROW as u64);
        let k = keys.bits.max(s);
        Ok(Self {
            mac_bits: s,
            share_bits: k + s,
            check_bits: k + s + spare_bits,
            tau: 4 * s + 2 * k,
            variant: variant.checked(),
            triples: triples.ok_or_else(|| Error::Invalid("count is too large".into()))?,
            masks: keys.input_masks,
        })
    }

    /// Digits of the MAC key, each with its own tree of seeds.
    pub(crate) fn digits(&self) -> usize {
        self.mac_bits.div_ceil(self.variant.field_bits)
    }

    /// The weaker of the MAC check and the vector OLE's check.
    pub(crate) fn statistical_bits(&self) -> u32 {
        let pairs = self.digits() * (self.digits() - 1) / 2;
        let per_pair = self.check_bits - self.share_bits + 2 - self.variant.field_bits;
        let vole = per_pair as u32 - pairs.next_power_of_two().ilog2();
        vole.min(ring_statistical_bits(self.mac_bits))
    }
}
