//! Fills the table of garbled gates in batches, and opens the parties' shares of it.

use std::ops::Range;

use parking_lot::Mutex;
use weir_party::pipeline::split;
use weir_party::{Error, Party, Result};

use crate::scheme::{Block, ROWS, Scheme};

const BLOCKS_PER_MESSAGE: usize = 1 << 16;

/// Sends blocks in as many messages as they need.
pub fn send_blocks(party: &Party, peer: usize, blocks: &[Block]) -> Result<()> {
    let mut pieces = blocks.chunks(BLOCKS_PER_MESSAGE);
    pieces.try_for_each(|piece| party.send(peer, bytemuck::cast_slice(piece)))
}

/// Takes what `peer` gave to [`send_blocks`].
pub fn receive_blocks(party: &Party, peer: usize, blocks: &mut [Block]) -> Result<()> {
    blocks.chunks_mut(BLOCKS_PER_MESSAGE).try_for_each(|piece| {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(piece);
        bytes.copy_from_slice(&party.receive(peer, bytes.len())?);
        Ok(())
    })
}

/// Takes rows, and checks their range.
pub fn receive_rows(
    party: &Party,
    peer: usize,
    scheme: &impl Scheme,
    rows: &mut [Block],
) -> Result<()> {
    receive_blocks(party, peer, rows)?;
    match rows
        .chunks(scheme.layout().row)
        .all(|row| scheme.is_row(row))
    {
        true => Ok(()),
        false => Err(Error::peer(peer, "sent a row that is out of range")),
    }
}

/// Replaces every party's share of `rows` by the sum.
///
/// Each party sums a slice and sends it to all. That takes a round more than broadcasting the
/// shares, but a party's traffic does not grow with the number of parties.
pub fn open_rows(party: &Party, scheme: &impl Scheme, rows: &mut [Block]) -> Result<()> {
    let (width, blocks) = (scheme.layout().row, rows.len());
    let slice_of = |index: usize| {
        let slice = split((blocks / width) as u64, party.parties(), index);
        slice.start as usize * width..slice.end as usize * width
    };
    for peer in party.peers() {
        send_blocks(party, peer, &rows[slice_of(peer)])?;
    }
    let own = slice_of(party.id());
    let mut shares = vec![0; own.len()];
    for peer in party.peers() {
        receive_rows(party, peer, scheme, &mut shares)?;
        for (sum, share) in rows[own.clone()]
            .chunks_mut(width)
            .zip(shares.chunks(width))
        {
            scheme.combine_rows(sum, share);
        }
    }
    for peer in party.peers() {
        send_blocks(party, peer, &rows[own.clone()])?;
    }
    let mut peers = party.peers();
    peers.try_for_each(|peer| receive_rows(party, peer, scheme, &mut rows[slice_of(peer)]))
}

/// The table of `gates` gates. Each worker has a thread and an even share of them, and runs
/// `fill(party, worker, gates, rows)` on at most `batch` at a time.
pub fn fill_table<W: Send>(
    party: &Party,
    scheme: &impl Scheme,
    gates: usize,
    workers: &mut [W],
    batch: usize,
    fill: impl Fn(&Party, &mut W, Range<usize>, &mut [Block]) -> Result<()> + Sync,
) -> Result<Vec<Block>> {
    let width = ROWS * scheme.layout().row;
    let mut table = bytemuck::try_zeroed_vec(gates * width).map_err(|()| {
        let bytes = gates * width * size_of::<Block>();
        Error::Unsupported(format!("no memory for a garbled circuit of {bytes} bytes"))
    })?;
    in_batches(party, &mut table, width, workers, batch, fill)?;
    Ok(table)
}

/// The same for any `items` of `width` entries each.
pub fn in_batches<T: Send, W: Send>(
    party: &Party,
    mut items: &mut [T],
    width: usize,
    workers: &mut [W],
    batch: usize,
    fill: impl Fn(&Party, &mut W, Range<usize>, &mut [T]) -> Result<()> + Sync,
) -> Result<()> {
    let (count, threads, batch) = (items.len() / width, workers.len(), batch.max(1));
    let mut parts = Vec::new();
    for (thread, worker) in workers.iter_mut().enumerate() {
        let own = split(count as u64, threads, thread);
        let part;
        (part, items) = items.split_at_mut((own.end - own.start) as usize * width);
        parts.push(Mutex::new((own.start as usize, worker, part)));
    }
    party.spawn(threads, |thread, party| {
        let (first, worker, part) = &mut *parts[thread].lock();
        let mut batches = (*first..)
            .step_by(batch)
            .zip(part.chunks_mut(batch * width));
        batches.try_for_each(|(first, items)| {
            fill(party, worker, first..first + items.len() / width, items)
        })
    })?;
    Ok(())
}
