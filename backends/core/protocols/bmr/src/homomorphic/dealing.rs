//! The functionality F_GC (Figures 2 and 5), run by one party.

use weir_party::{Party, Prg, Result};
use zeroize::Zeroizing;

use super::{Homomorphic, KeyHomomorphicPrf, Role, Wires};
use crate::dealer::{DEALER, batch_gates, hand_out_rows, receive_wires, send_wires};
use crate::scheme::{Garbling, ROWS, externals_of};
use crate::session::Session;
use crate::table::fill_table;
use crate::values::random_bits;

pub fn deal<P: KeyHomomorphicPrf>(
    party: &Party,
    session: &Session,
    scheme: &Homomorphic<P>,
) -> Result<Garbling> {
    let (prf, width) = (&scheme.prf, scheme.prf.layout().label);
    let (count, batch) = (session.schedule.garbled.len(), batch_gates(scheme));
    let workers = &mut vec![(); party.threads()];
    if party.id() != DEALER {
        let wires = receive_wires(party, session, width)?;
        let receive =
            |party: &Party, _: &mut (), _, rows: &mut _| hand_out_rows(party, scheme, rows);
        let table = fill_table(party, scheme, count, workers, batch, receive)?;
        return Ok(Garbling { table, wires });
    }

    // Individual keys exist for the input wires alone. Elsewhere the joint keys are drawn at once.
    let masks = random_bits(&mut Prg::from_os(), session.circuit.wires());
    let inputs = session.circuit.input_wires();
    let mut joint = Wires::new(
        prf,
        Role::Dealer(session.stands_for * party.parties()),
        DEALER,
        0,
    );
    joint.inputs = Zeroizing::new(vec![0; 2 * width * inputs]);
    let wires = send_wires(party, session, &masks, |process| {
        let labels = Wires::new(prf, Role::Dealer(session.stands_for), process, inputs).inputs;
        for (sum, label) in joint.inputs.chunks_mut(width).zip(labels.chunks(width)) {
            prf.add_label(sum, label);
        }
        labels
    })?;

    let table = fill_table(
        party,
        scheme,
        count,
        workers,
        batch,
        |party, _, indices, rows| {
            let gates = &session.schedule.garbled[indices.clone()];
            let outputs = joint.labels(gates.iter().map(|gate| gate.output as usize));
            let embedded: Vec<_> = outputs
                .chunks(width)
                .map(|label| prf.embed(label))
                .collect();
            let mut messages = Vec::with_capacity(ROWS * gates.len());
            for (gate, pair) in gates.iter().zip(embedded.chunks(2)) {
                let [left, right] = gate.input_wires().map(|wire| masks[wire]);
                for [alpha, beta] in (0..ROWS).map(externals_of) {
                    // Equations 4 and 5.
                    let external =
                        gate.apply([left ^ alpha, right ^ beta]) ^ masks[gate.output as usize];
                    messages.push(&pair[usize::from(external)][..]);
                }
            }
            scheme.encrypt(session, &joint, indices, &messages, rows);
            hand_out_rows(party, scheme, rows)
        },
    )?;
    Ok(Garbling { table, wires })
}
