//! The BMR garbling of Ben-Efraim, Lindell and Omri (CCS 2016), with free XOR and fixed-key AES.
//!
//! A joint label is the n parties' keys side by side. Party i's two keys of a wire differ by its
//! offset Δ_i. The lowest bit of party 0's key is the external value.

mod dealing;
mod garbling;
mod products;
#[cfg(test)]
mod tests;

use weir_circuit::Operation;
use weir_ot::FixedKeyHash;
use weir_party::{Outcome, Party, Prg, Result, Seed};
use zeroize::Zeroizing;

use crate::kernels::prefetch;
use crate::scheme::{Block, Garbling, Layout, Query, Scheme};
use crate::session::Session;
use crate::sharing::Transport;
use crate::values::random_bits;

pub struct Aes {
    parties: usize,
    hash: FixedKeyHash,
}

impl Aes {
    pub fn new(parties: usize, seed: &Seed) -> Self {
        let hash = FixedKeyHash::new(Prg::derive(seed, "fixed key", 0).random());
        Self { parties, hash }
    }

    /// For each gate, block j is the sum of π(K) ⊕ K over the gate's `keys`, with K = key ⊕ (gate, j).
    fn pads(&self, keys: &[Block], gates: &[u64]) -> Vec<Block> {
        self.hash.sums(keys, gates, self.parties)
    }
}

/// 2·k_u ⊕ 4·k_v in GF(2^128). A pad of each key alone would cancel over the four rows, and show Δ.
#[inline(always)]
fn pad_key(left: Block, right: Block) -> Block {
    let double = |key: Block| key << 1 ^ Block::from(((key >> 64) as i64 >> 63) as u64 & 0x87);
    double(left ^ double(right))
}

/// `block` if `bit` is set, else zero.
#[inline(always)]
fn times(bit: bool, block: Block) -> Block {
    block & Block::from(bit).wrapping_neg()
}

#[inline(always)]
fn add(sum: &mut [Block], terms: &[Block]) {
    sum.iter_mut()
        .zip(terms)
        .for_each(|(sum, term)| *sum ^= term);
}

/// A hidden bit, or a share of one, for every wire. They are zero on the inputs that are not `own`.
fn draw_masks(
    prg: &mut Prg,
    session: &Session,
    own: impl Fn(usize) -> bool,
) -> Zeroizing<Vec<bool>> {
    let mut masks = random_bits(prg, session.circuit.wires());
    for (mask, &holder) in masks.iter_mut().zip(&session.holders) {
        *mask &= own(holder);
    }
    for gate in session.circuit.gates() {
        if gate.operation == Operation::Xor {
            let [left, right] = gate.input_wires();
            masks[gate.output as usize] = masks[left] ^ masks[right];
        }
    }
    masks
}

impl Scheme for Aes {
    fn layout(&self) -> Layout {
        Layout {
            label: self.parties,
            row: self.parties,
            gate_nanos: 10 + self.parties * (self.parties + 20) / 10,
        }
    }

    fn describe(&self) -> Outcome {
        let outcome = Outcome {
            security_bits: 128,
            ..Outcome::default()
        };
        outcome.with_parameter("aes_blocks_per_gate", self.parties * self.parties)
    }

    fn deal(&self, party: &Party, session: &Session) -> Result<Garbling> {
        dealing::deal(party, session, self)
    }

    fn garble(&self, party: &Party, session: &Session, transport: Transport) -> Result<Garbling> {
        garbling::garble(party, session, self, transport)
    }

    fn is_row(&self, _: &[Block]) -> bool {
        true
    }

    fn combine_rows(&self, sum: &mut [Block], share: &[Block]) {
        add(sum, share);
    }

    fn join(&self, joint: &mut [Block], process: usize, individual: &[Block]) {
        joint[process..][..individual.len()].copy_from_slice(individual);
    }

    fn is_individual_label(&self, _: &[Block]) -> bool {
        true
    }

    #[inline]
    fn external(&self, label: &[Block]) -> bool {
        label[0] & 1 == 1
    }

    #[inline]
    fn point(&self, gate: usize, _: usize) -> usize {
        gate
    }

    fn decrypt(&self, queries: &[Query], rows: &[&[Block]], labels: &mut [Block]) -> bool {
        // So many gates that their keys stay in the first cache, and their rows arrive meanwhile.
        let together = (256 / self.parties).max(1);
        let (mut keys, mut gates) = (Vec::with_capacity(together * self.parties), Vec::new());
        let outputs = labels.chunks_mut(together * self.parties);
        for ((queries, rows), labels) in queries
            .chunks(together)
            .zip(rows.chunks(together))
            .zip(outputs)
        {
            keys.clear();
            gates.clear();
            gates.extend(queries.iter().map(|query| query.point as u64));
            for (
                Query {
                    labels: [left, right],
                    ..
                },
                row,
            ) in queries.iter().zip(rows)
            {
                prefetch(row);
                keys.extend(
                    left.iter()
                        .zip(*right)
                        .map(|(&left, &right)| pad_key(left, right)),
                );
            }
            let pads = self.pads(&keys, &gates);
            let outputs = labels.chunks_exact_mut(self.parties);
            for ((label, pads), row) in outputs.zip(pads.chunks_exact(self.parties)).zip(rows) {
                for ((key, pad), block) in label.iter_mut().zip(pads).zip(*row) {
                    *key = pad ^ block;
                }
            }
        }
        true
    }
}
