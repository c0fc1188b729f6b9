//! The BMR circuit, garbled by all parties together.

use std::ops::Range;

use weir_circuit::{Gate, Operation};
use weir_party::{Party, Phase, Prg, Result};
use zeroize::Zeroizing;

use super::products::BitMultiplier;
use super::{Aes, draw_masks, pad_key, times};
use crate::scheme::{Block, Garbling, ROWS, WireSecrets, externals_of};
use crate::session::Session;
use crate::sharing::{Bytes, Field, Transport, Zeros, batch_size};
use crate::table::{fill_table, open_rows};
use crate::values::{pack, unpack};

/// What a gate makes a party send to each peer: its rows twice over all parties, and four OTs.
const BYTES_PER_GATE: usize = 2 * ROWS * size_of::<Block>() + 4 * 4;
/// So many gates have their pads made at once.
const TOGETHER: usize = 64;

pub fn garble(
    party: &Party,
    session: &Session,
    aes: &Aes,
    transport: Transport,
) -> Result<Garbling> {
    let mut prg = Prg::from_os();
    let carries_external = Block::from(party.id() == 0);
    let offset = Zeroizing::new(prg.random::<Block>() | carries_external);
    let mut zeros = Zeros::connect(party)?.remove(0);
    let mut multipliers = BitMultiplier::connect(party, transport, *offset)?;
    party.begin(Phase::Offline)?;

    // Each party draws its keys and its shares of the hidden bits. XOR gates add both.
    let circuit = &session.circuit;
    let masks = draw_masks(&mut prg, session, |holder| holder == party.id());
    let mut keys = Zeroizing::new(prg.vector::<Block>(circuit.wires()));
    keys.iter_mut().for_each(|key| *key &= !carries_external);
    for gate in circuit
        .gates()
        .iter()
        .filter(|gate| gate.operation == Operation::Xor)
    {
        let [left, right] = gate.input_wires();
        keys[gate.output as usize] = keys[left] ^ keys[right];
    }
    let output_shares: Vec<bool> = circuit.output_wires().map(|wire| masks[wire]).collect();
    let output_masks = open_bits(party, &mut zeros, &output_shares)?;

    let garbler = Garbler {
        session,
        aes,
        offset: &offset,
        keys: &keys,
        masks: &masks,
    };
    let (gates, batch) = (
        session.schedule.garbled.len(),
        batch_size(party, BYTES_PER_GATE),
    );
    let table = fill_table(
        party,
        aes,
        gates,
        &mut multipliers,
        batch,
        |party, multiplier, gates, rows| {
            garbler.share_rows(party, multiplier, gates, rows)?;
            open_rows(party, aes, rows)
        },
    )?;

    let input_keys = keys[..circuit.input_wires()].iter();
    let wires = WireSecrets {
        input_labels: Zeroizing::new(input_keys.flat_map(|&key| [key, key ^ *offset]).collect()),
        input_masks: Zeroizing::new(
            session
                .wires_of(party.id())
                .map(|wire| masks[wire])
                .collect(),
        ),
        output_masks,
    };
    Ok(Garbling { table, wires })
}

/// Opens bits under a fresh sharing of zero. A party's bare share of an output wire's hidden bit may
/// be the hidden bit of its own input, if only XOR gates lie between them.
fn open_bits(party: &Party, zeros: &mut Zeros, shares: &[bool]) -> Result<Vec<bool>> {
    let mut bytes = zeros.share(party, &Bytes, shares.len().div_ceil(8));
    Bytes.add(&mut bytes, &pack(shares));
    Bytes.open(party, &mut bytes)?;
    Ok(unpack(&bytes, shares.len()))
}

struct Garbler<'a> {
    session: &'a Session,
    aes: &'a Aes,
    offset: &'a Block,
    /// For each wire, this party's key for the external value 0.
    keys: &'a [Block],
    /// For each wire, its share of the hidden bit.
    masks: &'a [bool],
}

impl Garbler<'_> {
    /// Block j of row (α, β) is the sum of all parties' pads, and of k_w^j ⊕ e·Δ_j, where
    /// e = (λ_uλ_v ⊕ λ_w) ⊕ α·λ_v ⊕ β·λ_u ⊕ αβ.
    fn share_rows(
        &self,
        party: &Party,
        multiplier: &mut BitMultiplier,
        indices: Range<usize>,
        rows: &mut [Block],
    ) -> Result<()> {
        let (gates, parties, own) = (
            &self.session.schedule.garbled[indices.clone()],
            party.parties(),
            party.id(),
        );
        let masks_of = |side: usize| -> Vec<bool> {
            let literals = gates.iter().map(|gate| gate.inputs[side]);
            literals
                .map(|input| self.masks[input.wire as usize] ^ (input.negated & (own == 0)))
                .collect()
        };
        let (left, right) = (masks_of(0), masks_of(1));
        let both = multiplier.and(party, &left, &right)?;
        let terms_of = |index: usize| {
            let output = self.masks[gates[index].output as usize];
            [both[index] ^ output, right[index], left[index]]
        };
        let terms: Vec<bool> = (0..gates.len()).flat_map(terms_of).collect();
        let offset = *self.offset;
        let products = multiplier.times_offsets(party, &terms, offset)?;

        let keys_of = |gate: &Gate| {
            let [left, right] = gate.input_wires().map(|wire| self.keys[wire]);
            let key = |[alpha, beta]: [bool; 2]| {
                pad_key(left ^ times(alpha, offset), right ^ times(beta, offset))
            };
            [0, 1, 2, 3].map(externals_of).map(key)
        };
        let pieces = rows
            .chunks_mut(TOGETHER * ROWS * parties)
            .zip(gates.chunks(TOGETHER));
        for (first, (rows, gates)) in indices.step_by(TOGETHER).zip(pieces) {
            let keys = Zeroizing::new(Vec::from_iter(gates.iter().map(keys_of)));
            let tweaks =
                Vec::from_iter((0..ROWS * gates.len()).map(|row| (first + row / ROWS) as u64));
            rows.copy_from_slice(&self.aes.pads(keys.as_flattened(), &tweaks));
        }

        let parts = rows
            .chunks_mut(ROWS * parties)
            .zip(products.chunks(3 * parties));
        for (gate, (rows, products)) in gates.iter().zip(parts) {
            for (owner, &constant) in products[..parties].iter().enumerate() {
                let [by_alpha, by_beta] = [1, 2].map(|term| products[term * parties + owner]);
                for (row, term) in [0, by_beta, by_alpha, by_alpha ^ by_beta]
                    .into_iter()
                    .enumerate()
                {
                    rows[row * parties + owner] ^= constant ^ term;
                }
            }
            (0..ROWS).for_each(|row| rows[row * parties + own] ^= self.keys[gate.output as usize]);
            rows[3 * parties + own] ^= offset;
        }
        Ok(())
    }
}
