//! From preprocessing, fresh or stored, to a session that spends it.

use std::sync::Arc;

use weir_party::{Error, Outcome, Party, Phase, Result};
use weir_shares::{PowerOfTwo, PrimeField};
use weir_stored::{Amounts, Kind, Stored};

use crate::algebra::{Algebra, exponent};
use crate::machine::{Context, Machine};
use crate::openings::Openings;
use crate::supply::{Reader, Supply};
use crate::{Keys, Needs, Preprocessing, Session, Sharing};

/// The protocols that can make tuples in the same run.
pub trait Maker {
    /// The kind of share that `protocol` makes.
    fn sharing(&self, protocol: &str) -> Result<Sharing>;

    /// Runs `protocol`, and leaves at least `amounts` in the party's columns.
    fn make(&self, party: &Party, protocol: &str, amounts: &Amounts) -> Result<Outcome>;
}

/// A computation in any domain.
pub trait Program {
    /// What it will spend. It may refuse a kind of share.
    fn needs(&self, party: &Party, sharing: Sharing) -> Result<Needs>;

    /// Computes, and returns the outputs.
    fn run<D: Algebra>(&self, session: &mut Session<D>) -> Result<Vec<u128>>;
}

/// Tuples that are ready, or that an earlier run claims to be.
struct Source {
    sharing: Sharing,
    has_square_pairs: bool,
    amounts: Amounts,
    stored: Option<(Stored, String)>,
}

/// Makes or reserves what `program` needs, then runs it as the online phase. The outcome is the
/// preprocessing's, with the outputs and the numbers of tuples spent.
pub fn spend(
    party: &Party,
    keys: &Keys,
    maker: &dyn Maker,
    program: &impl Program,
) -> Result<Outcome> {
    let (source, mut outcome) = prepare(party, keys, maker, program)?;
    let spent = |wanted: fn(&Kind) -> bool| -> u64 {
        let kinds = source.amounts.iter().filter(|(kind, _)| wanted(kind));
        kinds.map(|(_, count)| count).sum()
    };
    outcome = outcome
        .with_parameter("spent_triples", spent(|kind| *kind == Kind::Triples))
        .with_parameter("spent_squares", spent(|kind| *kind == Kind::Squares))
        .with_parameter("spent_bits", spent(|kind| *kind == Kind::Bits))
        .with_parameter("spent_masks", spent(|kind| matches!(kind, Kind::Masks(_))));

    let modulus = outcome.mac_modulus.as_ref().or(outcome.modulus.as_ref());
    let modulus = modulus.map_or("", String::as_str);
    let outputs = if source.sharing == Sharing::Field {
        match keys.bits {
            ..=64 => source.run(party, keys, field::<1>(keys.bits, modulus)?, program),
            _ => source.run(party, keys, field::<2>(keys.bits, modulus)?, program),
        }
    } else {
        match exponent(modulus)? {
            bits @ ..=64 => source.run(party, keys, PowerOfTwo::<1>::new(bits), program),
            bits @ ..=128 => source.run(party, keys, PowerOfTwo::<2>::new(bits), program),
            bits => source.run(party, keys, PowerOfTwo::<3>::new(bits), program),
        }
    }?;
    outcome.outputs = outputs.iter().map(|value| format!("{value:#x}")).collect();
    Ok(outcome)
}

fn prepare(
    party: &Party,
    keys: &Keys,
    maker: &dyn Maker,
    program: &impl Program,
) -> Result<(Source, Outcome)> {
    let source = |sharing, has_square_pairs, stored| -> Result<_> {
        Ok(Source {
            sharing,
            has_square_pairs,
            amounts: (program.needs(party, sharing)?).amounts(sharing, has_square_pairs),
            stored,
        })
    };
    match &keys.preprocessing {
        Preprocessing::Protocol(name) => {
            let sharing = maker.sharing(name)?;
            let source = source(sharing, sharing == Sharing::Field, None)?;
            let outcome = maker.make(party, name, &source.amounts)?;
            Ok((source, outcome))
        }
        Preprocessing::Stored(run) => {
            let stored = Stored::open(&run.folder)?;
            let sharing = Sharing::of(&run.modulus, run.mac_modulus.as_deref());
            let has_square_pairs = stored.rows(&Kind::Squares.columns()[0])? > 0;
            let outcome = Outcome {
                modulus: Some(run.modulus.clone()),
                mac_modulus: run.mac_modulus.clone(),
                security_bits: run.security_bits,
                statistical_bits: run.statistical_bits,
                ..Outcome::default()
            };
            let stored = Some((stored, run.name.clone()));
            Ok((source(sharing, has_square_pairs, stored)?, outcome))
        }
    }
}

fn field<const N: usize>(bits: usize, prime: &str) -> Result<PrimeField<N>> {
    let field = PrimeField::new(bits)?;
    match field.prime().to_string() == prime {
        true => Ok(field),
        false => Err(Error::Unsupported(format!("no arithmetic modulo {prime}"))),
    }
}

impl Source {
    fn run<D: Algebra>(
        mut self,
        party: &Party,
        keys: &Keys,
        domain: D,
        program: &impl Program,
    ) -> Result<Vec<u128>> {
        let firsts = match &mut self.stored {
            Some((stored, name)) => stored.take(party, name, &self.amounts)?,
            None => self.amounts.keys().map(|&kind| (kind, 0)).collect(),
        };
        let open = |name: &str| -> Result<Reader> {
            Ok(match &self.stored {
                Some((stored, _)) => {
                    let file = stored.column(name, domain.words())?;
                    Arc::new(move |row, words| file.read(row, words))
                }
                None => {
                    let column = party.column(name, domain.words())?;
                    Arc::new(move |row, words| column.read(row, words))
                }
            })
        };
        let (has_macs, mut key) = (self.sharing != Sharing::Passive, [Default::default()]);
        if has_macs {
            open("mac_key")?(0, bytemuck::cast_slice_mut::<D::Element, _>(&mut key))?;
        }
        let supply = Supply::open(party.id(), has_macs, &firsts, &self.amounts, open)?;
        let context = Context {
            domain,
            sharing: self.sharing,
            bits: keys.bits,
            key: key[0],
            has_square_pairs: self.has_square_pairs,
            opening: keys.opening,
        };
        let machine = Machine {
            party,
            context: &context,
            supply,
            openings: Openings::new(0),
        };
        let stored = self.stored.map(|(stored, _)| stored);
        party.begin(Phase::Online)?;
        program.run(&mut Session { machine, stored })
    }
}
