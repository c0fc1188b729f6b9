//! One run from start to end, for any scheme.

use weir_circuit::{Circuit, Schedule};
use weir_party::{Error, Outcome, Party, Phase, Preset, Result, Seed, exchange, toss_coin};
use zeroize::Zeroizing;

use crate::keys::{CircuitKeys, Offline};
use crate::scheme::Scheme;
use crate::sharing::{Rounds, Transport};
use crate::{online, values};

/// The paper leaves ten bits for the sum of the individual keys.
pub const MAX_PARTIES: usize = 1000;
/// The most parties that garble together.
pub const MAX_GARBLERS: usize = 64;

/// What the parties have agreed on, and this process's input.
pub struct Session {
    pub circuit: Circuit,
    pub schedule: Schedule,
    /// A public coin, from which the schemes expand their public values.
    pub seed: Seed,
    /// How many parties each process stands for: one, or all.
    pub stands_for: usize,
    /// For each input wire, the process that knows its value.
    pub holders: Vec<usize>,
    inputs: Zeroizing<Vec<bool>>,
    offline: Offline,
    rounds: Rounds,
}

impl Session {
    /// Begins the setup phase.
    pub fn begin(party: &Party, keys: &CircuitKeys, free_xor: bool) -> Result<Self> {
        party.begin(Phase::Setup)?;
        check_parties(keys, party.parties())?;
        let circuit = Circuit::load(&keys.circuit).map_err(|e| Error::Invalid(e.to_string()))?;
        let stands_for = keys.parties / party.parties();
        let inputs = values::own_inputs(party, keys, &circuit, stands_for)?;
        agree_on(party, &circuit)?;
        Ok(Self {
            schedule: Schedule::new(&circuit, free_xor),
            seed: toss_coin(party)?,
            stands_for,
            holders: (circuit.input_owners().map(|owner| owner / stands_for)).collect(),
            circuit,
            inputs,
            offline: keys.offline,
            rounds: match keys.preset {
                Preset::Paper => Rounds::Constant,
                Preset::Default => Rounds::Growing,
            },
        })
    }

    /// The rest of the setup, then the offline and online phases.
    pub fn run(&self, party: &Party, scheme: &impl Scheme) -> Result<Outcome> {
        let garbling = match self.offline {
            Offline::Ot => scheme.garble(party, self, Transport::Ot(self.rounds))?,
            Offline::Bgw => scheme.garble(party, self, Transport::Bgw)?,
            Offline::Dealer => {
                party.begin(Phase::Offline)?;
                scheme.deal(party, self)?
            }
        };
        party.begin(Phase::Online)?;
        let outputs = online::compute(party, self, scheme, &garbling, &self.inputs)?;
        let outcome = Outcome {
            produced: self.circuit.written_gates().max(1) as u64,
            outputs: outputs.iter().map(|bits| values::to_hex(bits)).collect(),
            ..scheme.describe()
        };
        let garbled_bytes = size_of_val(&garbling.table[..]);
        // The process ends here, and unmapping gigabytes would count as evaluation.
        std::mem::forget(garbling.table);
        Ok(outcome
            .with_parameter("garbled_gates", self.schedule.garbled.len())
            .with_parameter("garbled_bytes", garbled_bytes))
    }

    /// The input wires whose values `process` knows.
    pub fn wires_of(&self, process: usize) -> impl Iterator<Item = usize> {
        (0..self.holders.len()).filter(move |&wire| self.holders[wire] == process)
    }
}

fn check_parties(keys: &CircuitKeys, processes: usize) -> Result<()> {
    let (fewest, most) = match keys.offline {
        Offline::Ot => (2, MAX_GARBLERS),
        Offline::Bgw => (3, MAX_GARBLERS),
        Offline::Dealer => (2, MAX_PARTIES),
    };
    if !(fewest..=most).contains(&keys.parties) {
        let reason = format!("this offline phase takes {fewest} to {most} parties");
        return Err(Error::Unsupported(reason));
    }
    if processes != keys.parties && (processes, keys.offline) != (1, Offline::Dealer) {
        let reason = "every party must run, unless one evaluator runs with a dealer";
        return Err(Error::Invalid(reason.into()));
    }
    Ok(())
}

/// Each party reads its own file, which may differ.
fn agree_on(party: &Party, circuit: &Circuit) -> Result<()> {
    let digest = blake3::hash(&circuit.encode());
    let digests = exchange(party, digest.as_bytes())?;
    match digests.iter().position(|other| digest != other[..]) {
        Some(peer) => Err(Error::peer(peer, "has another circuit")),
        None => Ok(()),
    }
}
