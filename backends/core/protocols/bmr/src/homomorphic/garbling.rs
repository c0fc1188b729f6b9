//! The offline phase among all parties.

use weir_circuit::{Gate, Operation};
use weir_party::{Party, Phase, Result};

use super::hidden_bits::HiddenBits;
use super::{Element, Homomorphic, KeyHomomorphicPrf, Role, Wires};
use crate::scheme::{Garbling, ROWS, WireSecrets};
use crate::session::Session;
use crate::sharing::{Field, Multiplier, Products, Transport, batch_size};
use crate::table::{fill_table, open_rows};

/// Figures 4 and 7.
pub fn garble<P: KeyHomomorphicPrf>(
    party: &Party,
    session: &Session,
    scheme: &Homomorphic<P>,
    transport: Transport,
) -> Result<Garbling> {
    let (prf, circuit, gates) = (&scheme.prf, &session.circuit, &session.schedule.garbled);
    let multipliers = &mut Multiplier::connect(party, transport)?;
    party.begin(Phase::Offline)?;

    // Step 1: individual keys, and shares of the hidden bits.
    let wires = Wires::new(prf, Role::Party, party.id(), circuit.input_wires());
    let hidden = HiddenBits::toss(party, session, multipliers)?;

    // Step 2: shares of each row's label, which every party encrypts under its own keys.
    let externals = hidden.external_values(party, gates, multipliers)?;
    let batch = batch_size(party, ROWS * prf.bytes_per_row(transport, party.parties()));
    let table = fill_table(
        party,
        scheme,
        gates.len(),
        multipliers,
        batch,
        |party, multiplier, own, rows| {
            let (gates, externals) = (
                &gates[own.clone()],
                &externals[ROWS * own.start..ROWS * own.end],
            );
            let labels = share_labels(party, multiplier, &wires, gates, externals)?;
            let messages = prf.embed_shares(party, multiplier, labels)?;
            scheme.encrypt(session, &wires, own, &by_row(gates, &messages), rows);
            open_rows(party, scheme, rows)
        },
    )?;

    // Step 3: the hidden bits of the output wires.
    let wires = WireSecrets {
        output_masks: hidden.open(party, circuit.output_wires())?,
        input_masks: hidden.own(session.wires_of(party.id())),
        input_labels: wires.inputs,
    };
    Ok(Garbling { table, wires })
}

/// Equation 13 on shares: label₀ + e·(label₁ − label₀). An AND gate gives four labels. An XOR gate
/// gives two, for one product: that of its first row, and the other, which comes after all the rest.
fn share_labels<P: KeyHomomorphicPrf>(
    party: &Party,
    multiplier: &mut Multiplier,
    wires: &Wires<P>,
    gates: &[Gate],
    externals: &[i64],
) -> Result<Vec<Element<P>>> {
    let (prf, field) = (wires.prf, wires.prf.field());
    let outputs = wires.labels(gates.iter().map(|gate| gate.output as usize));
    let labels: Vec<_> = outputs
        .chunks(prf.layout().label)
        .map(|label| prf.lift(label))
        .collect();
    let width = labels[0].len();

    let (mut differences, mut scalars, mut gate_of) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (gate, pair)) in gates.iter().zip(labels.chunks(2)).enumerate() {
        differences.extend_from_slice(&pair[1]);
        field.subtract(&mut differences[index * width..], &pair[0]);
        let rows = products_of(gate);
        scalars.extend_from_slice(&externals[ROWS * index..][..rows]);
        gate_of.resize(scalars.len(), index);
    }
    let products = Products {
        scalars: &scalars,
        vectors: &differences,
        width,
        vector_of: &|scalar| gate_of[scalar],
    };
    let mut shares = prf.multiply(party, multiplier, &products)?;

    let mut others = Vec::new();
    for (share, &gate) in shares.chunks_mut(width).zip(&gate_of) {
        if gates[gate].operation == Operation::Xor {
            let start = others.len();
            others.extend_from_slice(&labels[2 * gate + 1]);
            field.subtract(&mut others[start..], share);
        }
        field.add(share, &labels[2 * gate]);
    }
    shares.append(&mut others);
    Ok(shares)
}

fn products_of(gate: &Gate) -> usize {
    match gate.operation {
        Operation::And => ROWS,
        Operation::Xor => 1,
    }
}

/// Each row's message, from the parts of those for the labels of [`share_labels`].
fn by_row<'a, Part>(gates: &[Gate], parts: &'a [Part]) -> Vec<&'a [Part]> {
    let xors = gates.iter().filter(|gate| gate.operation == Operation::Xor);
    let (mut next, mut other) = (0, gates.iter().map(products_of).sum::<usize>());
    let width = parts.len() / (other + xors.count());
    let mut rows = Vec::with_capacity(ROWS * gates.len());
    for gate in gates {
        let messages = match gate.operation {
            Operation::And => [next, next + 1, next + 2, next + 3],
            Operation::Xor => [next, other, other, next],
        };
        rows.extend(messages.map(|message| &parts[message * width..][..width]));
        next += products_of(gate);
        other += usize::from(gate.operation == Operation::Xor);
    }
    rows
}
