//! The online phase: two rounds, then local work.

use weir_party::{Error, Party, Result};

use crate::evaluation::{self, Labels};
use crate::scheme::{Block, Garbling, Scheme};
use crate::session::Session;
use crate::table::{receive_blocks, send_blocks};
use crate::values::{pack, receive_bits};

/// Figures 3 and 6: the circuit's output values, from this process's input bits.
pub fn compute(
    party: &Party,
    session: &Session,
    scheme: &impl Scheme,
    garbling: &Garbling,
    inputs: &[bool],
) -> Result<Vec<Vec<bool>>> {
    let (circuit, wires) = (&session.circuit, &garbling.wires);

    // Step 1: broadcast e = λ ⊕ b for one's own input wires.
    let masked = inputs.iter().zip(wires.input_masks.iter());
    let own: Vec<bool> = masked.map(|(bit, mask)| bit ^ mask).collect();
    party.send_to_all(&pack(&own))?;
    let mut externals = Vec::with_capacity(circuit.input_wires());
    for process in 0..party.parties() {
        externals.extend(match process == party.id() {
            true => own.clone(),
            false => receive_bits(party, process, session.wires_of(process).count())?,
        });
    }

    // Step 2: broadcast one's individual key for the external value of every input wire.
    let width = wires.input_labels.len() / externals.len() / 2;
    let pairs = wires.input_labels.chunks(2 * width).zip(&externals);
    let chosen =
        pairs.flat_map(|(pair, &external)| &pair[usize::from(external) * width..][..width]);
    let mut individual: Vec<Block> = chosen.copied().collect();
    for peer in party.peers() {
        send_blocks(party, peer, &individual)?;
    }

    // Step 3a: the joint keys.
    let mut labels = Labels::new(session.schedule.slot_count, scheme.layout().label);
    for process in [party.id()].into_iter().chain(party.peers()) {
        if process != party.id() {
            receive_blocks(party, process, &mut individual)?;
            if !individual
                .chunks(width)
                .all(|label| scheme.is_individual_label(label))
            {
                return Err(Error::peer(process, "sent a key that is out of range"));
            }
        }
        for (wire, individual) in individual.chunks(width).enumerate() {
            scheme.join(labels.get_mut(wire), process, individual);
        }
    }

    // Step 3b: decrypt one row of each gate.
    let labels = evaluation::evaluate(party, &session.schedule, scheme, &garbling.table, labels)?;

    // Step 3c: unmask the outputs.
    let label_of = |wire: usize| labels.get(session.schedule.slots[wire] as usize);
    let outputs = circuit.output_wires().zip(&wires.output_masks);
    Ok(circuit.output_values(outputs.map(|(wire, mask)| scheme.external(label_of(wire)) ^ mask)))
}
