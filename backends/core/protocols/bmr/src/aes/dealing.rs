//! The whole BMR circuit, garbled by one party.

use weir_circuit::{Gate, Operation};
use weir_party::{Party, Prg, Result};
use zeroize::Zeroizing;

use super::{Aes, add, draw_masks, pad_key, times};
use crate::dealer::{DEALER, batch_gates, hand_out_rows, receive_wires, send_wires};
use crate::evaluation::Labels;
use crate::scheme::{Block, Garbling, ROWS, externals_of};
use crate::session::Session;
use crate::table::fill_table;

pub fn deal(party: &Party, session: &Session, aes: &Aes) -> Result<Garbling> {
    let schedule = &session.schedule;
    let mut dealer = (party.id() == DEALER).then(|| Dealer::new(session, aes));
    let wires = match &dealer {
        Some(dealer) => send_wires(party, session, &dealer.masks, |process| {
            dealer.input_labels(process)
        })?,
        None => receive_wires(party, session, 1)?,
    };
    let (count, batch) = (schedule.garbled.len(), batch_gates(aes));
    let mut workers = [(dealer.as_mut(), schedule.gates())];
    let table = fill_table(
        party,
        aes,
        count,
        &mut workers,
        batch,
        |party, (dealer, order), gates, rows| {
            if let Some(dealer) = dealer {
                for (index, rows) in gates.zip(rows.chunks_mut(ROWS * aes.parties)) {
                    for (free, _) in order
                        .by_ref()
                        .take_while(|(gate, _)| gate.operation == Operation::Xor)
                    {
                        dealer.zero_keys.xor(schedule.slots_of(free));
                    }
                    dealer.garble(index, &schedule.garbled[index], rows);
                }
            }
            hand_out_rows(party, aes, rows)
        },
    )?;
    Ok(Garbling { table, wires })
}

struct Dealer<'a> {
    session: &'a Session,
    aes: &'a Aes,
    prg: Prg,
    offsets: Vec<Block>,
    masks: Zeroizing<Vec<bool>>,
    /// The labels for the external value 0, of the wires that are still needed.
    zero_keys: Labels,
}

impl<'a> Dealer<'a> {
    fn new(session: &'a Session, aes: &'a Aes) -> Self {
        let mut prg = Prg::from_os();
        let mut dealer = Self {
            session,
            aes,
            offsets: prg.vector(aes.parties),
            masks: draw_masks(&mut prg, session, |_| true),
            zero_keys: Labels::new(session.schedule.slot_count, aes.parties),
            prg,
        };
        dealer.offsets[0] |= 1;
        (0..session.circuit.input_wires()).for_each(|slot| dealer.draw_keys(slot));
        dealer
    }

    fn draw_keys(&mut self, slot: usize) {
        let keys = self.zero_keys.get_mut(slot);
        self.prg.fill(keys);
        keys[0] &= !1;
    }

    fn input_labels(&self, process: usize) -> Zeroizing<Vec<Block>> {
        let own = process..process + self.session.stands_for;
        let mut labels = Zeroizing::new(Vec::new());
        for wire in 0..self.session.circuit.input_wires() {
            let keys = self.zero_keys.get(wire);
            labels.extend_from_slice(&keys[own.clone()]);
            labels.extend(own.clone().map(|owner| keys[owner] ^ self.offsets[owner]));
        }
        labels
    }

    fn garble(&mut self, index: usize, gate: &Gate, rows: &mut [Block]) {
        let [left, right, output] = self.session.schedule.slots_of(gate);
        self.draw_keys(output);
        let [left, right, output] = [left, right, output].map(|slot| self.zero_keys.get(slot));
        let [left_mask, right_mask] = gate.input_wires().map(|wire| self.masks[wire]);
        let mut keys = Vec::with_capacity(rows.len());
        for (row, blocks) in rows.chunks_mut(self.aes.parties).enumerate() {
            let [alpha, beta] = externals_of(row);
            let value = gate.apply([left_mask ^ alpha, right_mask ^ beta]);
            let external = value ^ self.masks[gate.output as usize];
            for (owner, &offset) in self.offsets.iter().enumerate() {
                keys.push(pad_key(
                    left[owner] ^ times(alpha, offset),
                    right[owner] ^ times(beta, offset),
                ));
                blocks[owner] = output[owner] ^ times(external, offset);
            }
        }
        add(rows, &self.aes.pads(&keys, &[index as u64; ROWS]));
    }
}
