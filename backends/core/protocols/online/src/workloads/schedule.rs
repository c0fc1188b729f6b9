//! A user's circuit, and the order in which independent gates share their rounds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use weir_party::{Error, Party, Result, exchange};

use super::circuit::Plan;
use crate::Keys;

/// The most values on all wires together.
const MAX_VALUES: usize = 1 << 22;

/// Gates in an order in which each follows those that it reads. The harness compiles it.
#[derive(Clone, Deserialize, Serialize)]
pub struct Circuit(Vec<Gate>);

/// Gate i sets wire i, which is a vector. A wire of one value pairs with a wire of any length.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    /// The owner, and how many of its next inputs.
    Input(usize, usize),
    /// An integer, as its low and its high word.
    Constant(u64, u64),
    Add(usize, usize),
    Sub(usize, usize),
    Mul(usize, usize),
    Sum(usize),
    /// A wire, the first of its values to keep, and how many.
    Slice(usize, usize, usize),
    Output(usize),
}

/// The outputs that a wire waits for, then the rounds of products since the last of those.
type Time = (usize, usize);

#[derive(Clone, Copy)]
pub struct Wire {
    pub length: usize,
    pub is_public: bool,
    time: Time,
}

/// Gates that are due together. One of the first two lists is empty.
#[derive(Default)]
pub struct Step {
    pub outputs: Vec<usize>,
    pub products: Vec<usize>,
    /// These follow the round, in order.
    pub local: Vec<usize>,
}

impl Circuit {
    /// Checks the circuit, and that every party has the same.
    pub(crate) fn plan<'a>(&'a self, party: &Party, keys: &'a Keys) -> Result<Plan<'a>> {
        let text = serde_json::json!(self).to_string();
        let digest = blake3::derive_key("weir arithmetic circuit", text.as_bytes());
        if let Some(peer) = exchange(party, &digest)?
            .iter()
            .position(|it| *it != digest)
        {
            return Err(Error::peer(peer, "has another circuit"));
        }
        let (mut wires, mut values) = (Vec::new(), 0);
        let mut steps = BTreeMap::<Time, Step>::new();
        for (index, gate) in self.0.iter().enumerate() {
            let wire = wire_of(gate, &wires, party.parties());
            let wire = wire.filter(|wire| (1..=MAX_VALUES - values).contains(&wire.length));
            let wire = wire
                .ok_or_else(|| Error::Invalid(format!("gate {index} of the circuit is invalid")))?;
            let step = steps.entry(wire.time).or_default();
            match *gate {
                Gate::Output(read) if !wires[read].is_public => step.outputs.push(index),
                Gate::Mul(x, y) if !wires[x].is_public && !wires[y].is_public => {
                    step.products.push(index);
                }
                _ => step.local.push(index),
            }
            values += wire.length;
            wires.push(wire);
        }
        Ok(Plan {
            keys,
            gates: &self.0,
            wires,
            steps: steps.into_values().collect(),
        })
    }
}

/// None if the gate reads what is not there.
fn wire_of(gate: &Gate, wires: &[Wire], parties: usize) -> Option<Wire> {
    let source = |length, is_public| Wire {
        length,
        is_public,
        time: (0, 0),
    };
    match *gate {
        Gate::Input(owner, length) => (owner < parties).then_some(source(length, false)),
        Gate::Constant(..) => Some(source(1, true)),
        Gate::Add(x, y) | Gate::Sub(x, y) | Gate::Mul(x, y) => {
            let (x, y) = (wires.get(x)?, wires.get(y)?);
            let has_round = matches!(gate, Gate::Mul(..)) && !x.is_public && !y.is_public;
            let (outputs, rounds) = x.time.max(y.time);
            (x.length == y.length || x.length.min(y.length) == 1).then_some(Wire {
                length: x.length.max(y.length),
                is_public: x.is_public && y.is_public,
                time: (outputs, rounds + usize::from(has_round)),
            })
        }
        Gate::Sum(x) => wires.get(x).map(|&x| Wire { length: 1, ..x }),
        Gate::Slice(x, first, length) => {
            let x = *wires.get(x)?;
            (first.checked_add(length)? <= x.length).then_some(Wire { length, ..x })
        }
        Gate::Output(x) => wires.get(x).map(|&x| match x.is_public {
            true => x,
            false => Wire {
                is_public: true,
                time: (x.time.0 + 1, 0),
                ..x
            },
        }),
    }
}
