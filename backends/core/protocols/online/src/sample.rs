//! The check of a production run, whose shares no verifier may see: the parties spend the first
//! few stored tuples of each kind on results that they know.

use serde::Deserialize;
use weir_party::{Error, Outcome, Party, Phase, Result, toss_coin};
use weir_shares::Share;
use weir_stored::{Amounts, Kind, Stored};

use crate::{
    Algebra, Keys, Maker, Needs, Opening, Preprocessing, Program, Session, Sharing, StoredRun,
    Workload, spend,
};

/// The keys of `sample`.
#[derive(Deserialize)]
pub struct SampleKeys {
    /// The width of the modulus of values.
    pub bits: usize,
    /// The most tuples of each kind to spend.
    pub count: u64,
    /// The tuples.
    pub preprocessing: StoredRun,
}

/// How many of each kind are checked: the same number, or none where none were made.
struct Sample {
    triples: usize,
    squares: usize,
    bits: usize,
    masks: usize,
}

/// Runs `sample`. It produces the number checked of each kind, and outputs a fresh name for the
/// stored tuples that all parties know.
pub fn sample(party: &Party, keys: &SampleKeys) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    let run = &keys.preprocessing;
    let online = Keys {
        bits: keys.bits,
        preprocessing: Preprocessing::Stored(run.clone()),
        workload: Workload::Multiply,
        count: keys.count,
        width: keys.count as usize,
        value_bits: None,
        opening: Opening::All,
        inputs: None,
    };
    online.validate(party.parties())?;
    let size = match Sharing::of(&run.modulus, run.mac_modulus.as_deref()) {
        // Each output spends a triple: one for each product, and one for each party's mask.
        Sharing::Ring => online.width / (party.parties() + 2),
        _ => online.width,
    };
    let sample = Sample::of(&Stored::open(&run.folder)?, size)?;
    let outcome = spend(party, &online, &NothingNew, &sample)?;
    let coin = toss_coin(party)?;
    Ok(Outcome {
        produced: size as u64,
        outputs: vec![coin.iter().map(|byte| format!("{byte:02x}")).collect()],
        ..outcome
    })
}

impl Sample {
    fn of(stored: &Stored, size: usize) -> Result<Self> {
        let of = |kind: Kind| -> Result<usize> {
            Ok(size * usize::from(stored.rows(&kind.columns()[0])? > 0))
        };
        let sample = Self {
            triples: of(Kind::Triples)?,
            squares: of(Kind::Squares)?,
            bits: of(Kind::Bits)?,
            masks: of(Kind::Masks(0))?,
        };
        match sample.triples + sample.squares + sample.bits + sample.masks {
            0 => Err(Error::Invalid("there are no tuples to sample".into())),
            _ => Ok(sample),
        }
    }
}

impl Program for Sample {
    fn needs(&self, party: &Party, _: Sharing) -> Result<Needs> {
        let outputs = self.triples + self.squares + self.bits + self.masks * party.parties();
        Ok(Needs {
            products: self.triples as u64,
            squares: self.squares as u64,
            bits: self.bits as u64,
            inputs: vec![self.masks as u64; party.parties()],
            outputs: outputs as u64,
        })
    }

    /// Beaver's 0·0 opens a and b, and comes to c − a·b. Squares and masks go likewise.
    fn run<D: Algebra>(&self, session: &mut Session<D>) -> Result<Vec<u128>> {
        let machine = &mut session.machine;
        let zeros = |count| vec![Share::default(); count];
        let (mut products, mut squares) = (zeros(self.triples), zeros(self.squares));
        machine.round(&mut products, &zeros(self.triples), &mut squares)?;
        let counts = vec![self.masks; machine.party.parties()];
        let inputs = machine.input(&counts, &vec![Default::default(); self.masks])?;
        let bits = match self.bits {
            0 => Vec::new(),
            count => machine.random_bits(count)?,
        };
        for (shares, largest, fault) in [
            (products, 0, "a wrong triple"),
            (squares, 0, "a wrong square pair"),
            (inputs.concat(), 0, "a mask that is not its owner's"),
            (bits, 1, "a bit that is neither 0 nor 1"),
        ] {
            if !shares.is_empty() && session.output(&shares)?.iter().any(|&it| it > largest) {
                return Err(Error::Abort(format!("the sample holds {fault}")));
            }
        }
        Ok(Vec::new())
    }
}

/// A sample is of stored tuples alone.
struct NothingNew;

impl Maker for NothingNew {
    fn sharing(&self, protocol: &str) -> Result<Sharing> {
        Err(Error::Invalid(format!("a sample cannot run {protocol}")))
    }

    fn make(&self, _: &Party, protocol: &str, _: &Amounts) -> Result<Outcome> {
        self.sharing(protocol).map(|_| Outcome::default())
    }
}
