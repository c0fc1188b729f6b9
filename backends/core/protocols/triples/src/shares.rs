//! What every triple protocol shares: its keys, its columns and its outcome.

use serde::Deserialize;
use weir_party::{Column, Error, Outcome, Party, Preset, Result};

/// The keys of a passive triple protocol.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct TripleKeys {
    /// The width ℓ, from 1 to 64.
    pub bits: u32,
    /// Triples wanted.
    pub count: u64,
    /// Whose parameters to run with.
    pub preset: Preset,
}

impl TripleKeys {
    const MAX_COUNT: u64 = 1 << 40;

    /// Refuses a width or a count out of range.
    pub fn check(&self) -> Result<()> {
        if !(1..=64).contains(&self.bits) {
            return Err(Error::Invalid("bits must be from 1 to 64".into()));
        }
        if !(1..=Self::MAX_COUNT).contains(&self.count) {
            return Err(Error::Invalid("count must be from 1 to 2^40".into()));
        }
        Ok(())
    }

    /// The outcome of `produced` triples, at 128 bits of computational security.
    pub fn outcome(&self, produced: u64) -> Outcome {
        Outcome {
            produced,
            modulus: Some((1_u128 << self.bits).to_string()),
            security_bits: 128,
            ..Outcome::default()
        }
    }
}

/// A party's shares of a, b and c.
pub struct TripleColumns {
    columns: [Column; 3],
    mask: u64,
}

impl TripleColumns {
    /// The columns for triples of `bits` bits.
    pub fn new(party: &Party, bits: u32) -> Result<Self> {
        let [a, b, c] = ["a", "b", "c"].map(|name| party.column(name, 1));
        Ok(Self {
            columns: [a?, b?, c?],
            mask: u64::MAX >> (64 - bits),
        })
    }

    /// Reduces a and b modulo 2^ℓ, in place, and writes them.
    pub fn write_factors(&self, first_row: u64, [a, b]: [&mut [u64]; 2]) -> Result<()> {
        self.write(0, first_row, a)?;
        self.write(1, first_row, b)
    }

    /// Reduces c modulo 2^ℓ, in place, and writes it.
    pub fn write_products(&self, first_row: u64, c: &mut [u64]) -> Result<()> {
        self.write(2, first_row, c)
    }

    fn write(&self, column: usize, first_row: u64, shares: &mut [u64]) -> Result<()> {
        if self.mask != u64::MAX {
            shares.iter_mut().for_each(|share| *share &= self.mask);
        }
        self.columns[column].write(first_row, shares)
    }
}
