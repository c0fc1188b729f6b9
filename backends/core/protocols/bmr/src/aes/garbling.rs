//! The BMR circuit, garbled by all parties together.

use std::ops::Range;

use weir_circuit::Operation;
use weir_ot::{Extension, OtLink, ROW, Variant};
use weir_party::{Party, Phase, Prg, Result};
use zeroize::Zeroizing;

use super::{Aes, add, draw_masks, pad_key, times};
use crate::scheme::{Block, Garbling, ROWS, WireSecrets, externals_of};
use crate::session::Session;
use crate::sharing::{Bgw, Bytes, Products, Transport, batch_size};
use crate::table::{fill_table, open_rows};
use crate::values::{pack, receive_bits};

/// What a gate makes a party send to each peer: its rows twice over all parties, and four OTs.
const BYTES_PER_GATE: usize = 2 * ROWS * size_of::<Block>() + 4 * 4;

pub fn garble(
    party: &Party,
    session: &Session,
    aes: &Aes,
    transport: Transport,
) -> Result<Garbling> {
    let mut prg = Prg::from_os();
    let carries_external = Block::from(party.id() == 0);
    let offset = Zeroizing::new(prg.random::<Block>() | carries_external);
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
    party.send_to_all(&pack(&output_shares))?;
    let mut output_masks = output_shares;
    for peer in party.peers() {
        let shares = receive_bits(party, peer, output_masks.len())?;
        output_masks
            .iter_mut()
            .zip(shares)
            .for_each(|(mask, share)| *mask ^= share);
    }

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
        let products = multiplier.times_offsets(party, &terms, *self.offset)?;

        let parts = rows
            .chunks_mut(ROWS * parties)
            .zip(products.chunks(3 * parties));
        for ((index, gate), (rows, products)) in indices.zip(gates).zip(parts) {
            let [left, right] = gate.input_wires().map(|wire| self.keys[wire]);
            let keys = [0, 1, 2, 3].map(externals_of).map(|[alpha, beta]| {
                pad_key(
                    left ^ times(alpha, *self.offset),
                    right ^ times(beta, *self.offset),
                )
            });
            rows.copy_from_slice(&self.aes.pads(&keys, &[index as u64; ROWS]));
            for (row, blocks) in rows.chunks_mut(parties).enumerate() {
                let [alpha, beta] = externals_of(row);
                for (present, term) in [true, alpha, beta]
                    .into_iter()
                    .zip(products.chunks(parties))
                {
                    if present {
                        add(blocks, term);
                    }
                }
                blocks[own] ^= self.keys[gate.output as usize] ^ times(alpha & beta, *self.offset);
            }
        }
        Ok(())
    }
}

/// One thread's means to multiply bits that are shared by XOR.
enum BitMultiplier {
    /// For each peer, a link for random OTs and one for OTs that are correlated by the offsets.
    Ot(Vec<(usize, Extension, Extension)>),
    Bgw(Box<Bgw>),
}

impl BitMultiplier {
    fn connect(party: &Party, transport: Transport, offset: Block) -> Result<Vec<Self>> {
        if transport == Transport::Bgw {
            return Ok(Bgw::connect(party)?
                .into_iter()
                .map(Box::new)
                .map(Self::Bgw)
                .collect());
        }
        let session = weir_ot::Session::connect(party, Variant::SOFTSPOKEN, offset)?;
        let links = |thread: u32| {
            let link = |peer, kind: u32| session.extension(peer, 2 * thread + kind);
            let pair = |peer| Ok((peer, link(peer, 0)?, link(peer, 1)?));
            party.peers().map(pair).collect::<Result<_>>().map(Self::Ot)
        };
        (0..party.threads() as u32).map(links).collect()
    }

    /// Shares of the products of `left` and `right`.
    fn and(&mut self, party: &Party, left: &[bool], right: &[bool]) -> Result<Vec<bool>> {
        let links = match self {
            Self::Ot(links) => links,
            Self::Bgw(bgw) => {
                let pairs =
                    Products::pairwise(bytemuck::cast_slice(left), bytemuck::cast_slice(right));
                return Ok(bgw
                    .multiply(party, &Bytes, &pairs)?
                    .iter()
                    .map(|share| share & 1 == 1)
                    .collect());
            }
        };
        let count = left.len();
        let [left, right] = [left, right].map(to_rows);
        let lowest_bits =
            |pads: &[u128; ROW]| pads.iter().rfold(0, |bits, pad| bits << 1 | pad & 1);
        let mut shares: Vec<u128> = left.iter().zip(&right).map(|(x, y)| x & y).collect();
        for (_, link, _) in links.iter_mut() {
            link.choose(party, &left, &mut |row, pads| {
                shares[row] ^= lowest_bits(pads)
            })?;
        }
        for (peer, link, _) in links.iter_mut() {
            let mut corrections = right.clone();
            link.offer(party, right.len(), &mut |row, zeros, ones| {
                let kept = lowest_bits(zeros);
                shares[row] ^= kept;
                corrections[row] ^= kept ^ lowest_bits(ones);
            })?;
            party.send(*peer, bytemuck::cast_slice(&corrections))?;
        }
        for peer in party.peers() {
            let corrections: Vec<u128> =
                bytemuck::pod_collect_to_vec(&party.receive(peer, size_of_val(&left[..]))?);
            for ((share, choices), correction) in shares.iter_mut().zip(&left).zip(corrections) {
                *share ^= choices & correction;
            }
        }
        Ok((0..count)
            .map(|bit| shares[bit / ROW] >> (bit % ROW) & 1 == 1)
            .collect())
    }

    /// For each shared bit, shares of its product with every party's offset.
    fn times_offsets(&mut self, party: &Party, bits: &[bool], offset: Block) -> Result<Vec<Block>> {
        let (parties, own) = (party.parties(), party.id());
        let links = match self {
            Self::Ot(links) => links,
            Self::Bgw(bgw) => {
                let mut offsets = Zeroizing::new(vec![0; parties]);
                offsets[own] = offset;
                let products = Products {
                    scalars: bytemuck::cast_slice(bits),
                    vectors: bytemuck::cast_slice(&offsets),
                    width: parties * size_of::<Block>(),
                    vector_of: &|_| 0,
                };
                return Ok(bytemuck::pod_collect_to_vec(
                    &bgw.multiply(party, &Bytes, &products)?,
                ));
            }
        };
        let mut shares = vec![0; bits.len().next_multiple_of(ROW) * parties];
        for (shares, &bit) in shares.chunks_mut(parties).zip(bits) {
            shares[own] = times(bit, offset);
        }
        let mut add_to = |owner: usize, row: usize, strings: &[u128; ROW]| {
            for (shares, string) in shares[row * ROW * parties..]
                .chunks_mut(parties)
                .zip(strings)
            {
                shares[owner] ^= string;
            }
        };
        let choices = to_rows(bits);
        for (peer, _, link) in links.iter_mut() {
            link.choose_correlated(party, &choices, &mut |row, strings| {
                add_to(*peer, row, strings)
            })?;
        }
        for (_, _, link) in links.iter_mut() {
            link.offer_correlated(party, choices.len(), &mut |row, strings| {
                add_to(own, row, strings)
            })?;
        }
        Ok(shares)
    }
}

fn to_rows(bits: &[bool]) -> Vec<u128> {
    bytemuck::pod_collect_to_vec(&pack(bits))
}
