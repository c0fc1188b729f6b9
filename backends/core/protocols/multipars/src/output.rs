//! What a run leaves: share columns modulo 2^(k + s), and the report of its parameters.

use weir_cyclotomic::{Wide, threads};
use weir_party::{Outcome, Party, Result};
use weir_shares::power_of_two_decimal;

use crate::parameters::{Parameters, Scheme};
use crate::setup::Session;
use crate::shared::{Shared, Triples};

/// Writes `shares` to the column `name`, from `row` on.
pub fn write(party: &Party, session: &Session, name: &str, row: u64, shares: &Wide) -> Result<()> {
    let widths = session.tables.parameters.widths;
    let bits = widths.output + widths.key;
    let column = party.column(name, bits.div_ceil(64) as usize)?;
    column.write(row, &shares.resized(bits).to_words())
}

pub fn write_shared(
    party: &Party,
    session: &Session,
    name: &str,
    row: u64,
    shared: &Shared,
) -> Result<()> {
    write(party, session, name, row, &shared.value)?;
    write(party, session, &format!("mac_{name}"), row, &shared.mac)
}

pub fn write_key(party: &Party, session: &Session) -> Result<()> {
    write(party, session, "mac_key", 0, &session.mac_key)
}

pub fn write_triples(party: &Party, session: &Session, row: u64, all: &[Triples]) -> Result<()> {
    let instance = |party: &Party, index: usize| {
        let row = row + (index * session.tables.packing.capacity()) as u64;
        let mut parts = ["a", "b", "c"].into_iter().zip(all[index].parts());
        parts.try_for_each(|(name, shared)| write_shared(party, session, name, row, shared))
    };
    threads::exchange(party, all.len(), usize::MAX, instance, |_, _, ()| Ok(())).map(drop)
}

pub fn outcome(parameters: &Parameters, produced: u64) -> Outcome {
    let (widths, schemes) = (parameters.widths, [&parameters.vole, &parameters.auth]);
    let drowning = schemes.map(Scheme::statistical_bits);
    let outcome = Outcome {
        produced,
        modulus: Some(power_of_two_decimal(widths.output as usize)),
        mac_modulus: Some(power_of_two_decimal((widths.output + widths.key) as usize)),
        security_bits: schemes
            .map(Scheme::security_bits)
            .into_iter()
            .fold(u32::MAX, u32::min),
        statistical_bits: Some(drowning.into_iter().fold(parameters.soundness, u32::min)),
        ..Outcome::default()
    };
    let outcome = outcome
        .with_parameter("proof_batch", parameters.batch())
        .with_parameter("proof_rows", parameters.vole.usage.ciphertext_proof.rows)
        .with_parameter("spare_bits", parameters.spare_bits());
    let describe = |outcome: Outcome, (name, scheme): (&str, &Scheme)| {
        outcome
            .with_parameter(&format!("{name}_index"), scheme.bgv.index)
            .with_parameter(&format!("{name}_plain_bits"), scheme.bgv.plain_bits)
            .with_parameter(&format!("{name}_modulus_bits"), scheme.bgv.modulus_bits)
            .with_parameter(&format!("{name}_switched_bits"), scheme.bgv.switched_bits)
    };
    ["vole", "auth"]
        .into_iter()
        .zip(schemes)
        .fold(outcome, describe)
}
