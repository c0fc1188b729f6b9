//! OT extension with one peer: SoftSpoken (Roy, Crypto 2022), of which IKNP is the case k = 1.

use std::sync::Arc;

use weir_party::blocks::run;
use weir_party::{Error, Party, Prg, Result};
use zeroize::Zeroizing;

use crate::consistency::Challenge;
use crate::kernels::{Aligned, BAND, Band, Column, Corrections, SumLeaves, TILE, Tile};
use crate::pads::PadHash;
use crate::session::PairKeys;
use crate::{OtLink, ROW, Row};

/// OTs with one peer, in both directions, on one thread.
pub struct Extension {
    pub(crate) keys: Arc<PairKeys>,
    /// The next row as receiver. The link's number is its upper half.
    pub(crate) chosen: u128,
    /// The same as sender.
    pub(crate) offered: u128,
    /// Each bit of Δ, in every position of a block.
    pub(crate) delta: Zeroizing<[u128; 192]>,
    prg: Prg,
    pub(crate) band: Box<Band>,
    pub(crate) choices: Vec<Aligned<[Column; 1]>>,
    pub(crate) tiles: Vec<Aligned<Tile>>,
    pub(crate) message: Vec<u8>,
}

impl Extension {
    pub(crate) fn new(keys: Arc<PairKeys>, number: u32) -> Self {
        let start = u128::from(number) << 64;
        let tiles = keys.variant.tiles(keys.variant.chunk_rows());
        Self {
            delta: Zeroizing::new(std::array::from_fn(|bit| {
                u128::from(keys.delta[bit / 64] >> (bit % 64) & 1).wrapping_neg()
            })),
            chosen: start,
            offered: start,
            prg: Prg::from_os(),
            band: Box::new(Band::EMPTY),
            choices: vec![Aligned([[0; TILE]]); tiles],
            tiles: vec![Aligned([[0; TILE]; 128]); tiles << u8::from(keys.variant.of_four)],
            message: Vec::new(),
            keys,
        }
    }

    /// Correlated OT as receiver: gives `sink` each row's index and its strings t = q ⊕ choice·Δ,
    /// where the peer holds q and Δ. Sends one message.
    pub fn choose_correlated(
        &mut self,
        party: &Party,
        choices: &[u128],
        sink: &mut dyn FnMut(usize, &Row),
    ) -> Result<()> {
        self.extend_as_receiver(party, choices, &mut |index, _, row| sink(index, row))
    }

    /// Correlated OT as sender: gives `sink` each row's index and its strings q.
    pub fn offer_correlated(
        &mut self,
        party: &Party,
        rows: usize,
        sink: &mut dyn FnMut(usize, &Row),
    ) -> Result<()> {
        self.extend_as_sender(party, rows, &mut |index, _, row| sink(index, row))
    }

    fn extend_as_receiver(&mut self, party: &Party, choices: &[u128], sink: RowSink) -> Result<()> {
        let PairKeys {
            variant,
            peer,
            receiving,
            ..
        } = &*self.keys;
        let length = variant.message_bytes(choices.len());
        self.message.resize(length.max(self.message.len()), 0);
        let parts = self.message[..length].chunks_mut(variant.chunk_bytes(variant.chunk_rows()));
        for (number, (choices, part)) in choices.chunks(variant.chunk_rows()).zip(parts).enumerate()
        {
            let tiles = &mut self.tiles[..variant.tiles(choices.len())];
            let columns = &mut self.choices[..tiles.len()];
            columns.fill(Aligned([[0; TILE]]));
            for (column, choices) in columns.iter_mut().zip(choices.chunks(TILE)) {
                column.0[0][..choices.len()].copy_from_slice(choices);
            }
            if variant.active {
                columns[tiles.len() - 1].0[0][TILE - 1] = self.prg.random();
            }
            let first = self.chosen;
            let (corrections, proof) = part.split_at_mut(tiles.len() * variant.tile_bytes());
            run(SumLeaves {
                leaves: receiving.first_columns(*variant),
                field_bits: variant.field_bits,
                position: position(first),
                tiles,
                first_column: 0,
                corrections: Corrections::Make {
                    choices: columns,
                    message: corrections.as_chunks_mut().0,
                },
            });
            self.chosen += (tiles.len() * TILE) as u128;
            if variant.active {
                let challenge = Challenge::new(&receiving.name, first, tiles.len(), corrections);
                proof.copy_from_slice(&challenge.prove(columns, tiles));
            }
            emit(
                &mut self.band,
                tiles,
                choices.len(),
                number * variant.chunk_rows(),
                first,
                sink,
            );
        }
        party.send(*peer, &self.message[..length])
    }

    fn extend_as_sender(&mut self, party: &Party, rows: usize, sink: RowSink) -> Result<()> {
        let PairKeys {
            variant,
            peer,
            sending,
            ..
        } = &*self.keys;
        let message = party.receive(*peer, variant.message_bytes(rows))?;
        let parts = message.chunks(variant.chunk_bytes(variant.chunk_rows()));
        for (done, part) in (0..rows).step_by(variant.chunk_rows()).zip(parts) {
            let rows = variant.chunk_rows().min(rows - done);
            let (tiles, first) = (&mut self.tiles[..variant.tiles(rows)], self.offered);
            let (corrections, proof) = part.split_at(tiles.len() * variant.tile_bytes());
            run(SumLeaves {
                leaves: sending.first_columns(*variant),
                field_bits: variant.field_bits,
                position: position(first),
                tiles,
                first_column: 0,
                corrections: Corrections::Apply {
                    masks: &*self.delta,
                    message: corrections.as_chunks().0,
                },
            });
            self.offered += (tiles.len() * TILE) as u128;
            if variant.active {
                let challenge = Challenge::new(&sending.name, first, tiles.len(), corrections);
                if !challenge.verify(&*self.delta, tiles, proof) {
                    return Err(Error::peer(
                        *peer,
                        "failed the OT extension's consistency check",
                    ));
                }
            }
            emit(&mut self.band, tiles, rows, done, first, sink);
        }
        Ok(())
    }
}

/// The link and the tile of the row with this counter.
pub(crate) fn position(counter: u128) -> (u32, u64) {
    ((counter >> 64) as u32, counter as u64 / TILE as u64)
}

/// Takes a row's index in its batch, its counter, and the row.
type RowSink<'a> = &'a mut dyn FnMut(usize, u128, &Row);

/// Transposes the first `rows` rows of a chunk.
fn emit(
    band: &mut Band,
    tiles: &[Aligned<Tile>],
    rows: usize,
    index: usize,
    counter: u128,
    sink: RowSink,
) {
    for row in 0..rows {
        if row % BAND == 0 {
            band.transpose(&tiles[row / TILE].0, None, row % TILE);
        }
        sink(index + row, counter + row as u128, &band.rows[row % BAND]);
    }
}

impl OtLink for Extension {
    fn choose(
        &mut self,
        party: &Party,
        choices: &[u128],
        sink: &mut dyn FnMut(usize, &Row),
    ) -> Result<()> {
        let mut hash = PadHash::new(&self.keys.receiving.name, self.keys.variant.active);
        let mut pads = Aligned([0; ROW]);
        self.extend_as_receiver(party, choices, &mut |index, counter, row| {
            hash.apply(counter, row, &0, &mut pads.0);
            sink(index, &pads.0);
        })
    }

    fn offer(
        &mut self,
        party: &Party,
        rows: usize,
        sink: &mut dyn FnMut(usize, &Row, &Row),
    ) -> Result<()> {
        let mut hash = PadHash::new(&self.keys.sending.name, self.keys.variant.active);
        let (delta, Aligned([zeros, ones])) = (self.keys.offset(), &mut Aligned([[0; ROW]; 2]));
        self.extend_as_sender(party, rows, &mut |index, counter, row| {
            hash.apply(counter, row, &0, zeros);
            hash.apply(counter, row, &delta, ones);
            sink(index, zeros, ones);
        })
    }

    fn choose_of_four(
        &mut self,
        party: &Party,
        choices: &[[u128; 2]],
        sink: &mut dyn FnMut(usize, &Row),
    ) -> Result<()> {
        self.choose_among_four(party, choices, sink)
    }

    fn offer_of_four(
        &mut self,
        party: &Party,
        rows: usize,
        sink: &mut dyn FnMut(usize, &[Row; 4]),
    ) -> Result<()> {
        self.offer_four(party, rows, sink)
    }
}
