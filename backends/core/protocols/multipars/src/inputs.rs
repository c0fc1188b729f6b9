//! Input masks: authenticated random values, each known to one party.
//!
//! The owner's mask is its input to Auth, whose pairwise pieces are then kept apart by owner.

use weir_cyclotomic::Wide;
use weir_party::{Party, Prg, Result, Seed};

use crate::auth::{Pieces, auth};
use crate::check::{check_macs, wide_mask};
use crate::output;
use crate::parameters::CHECK_MASKS;
use crate::setup::Session;
use crate::shared::Shared;

/// The vectors of masks, over all owners, that one check covers.
const VECTORS_PER_CHECK: usize = 64;

/// Makes and writes `count` masks for each party.
pub fn input_masks(party: &Party, session: &Session, count: u64) -> Result<()> {
    let parameters = &session.tables.parameters;
    let capacity = parameters.auth.bgv.dimension() - CHECK_MASKS;
    let batch = (VECTORS_PER_CHECK.div_ceil(party.parties()) * capacity) as u64;
    for first in (0..count).step_by(batch as usize) {
        let rows = batch.min(count - first) as usize;
        let pieces = auth(party, session, rows.div_ceil(capacity), |pieces| pieces)?;
        let mask = wide_mask(&pieces[0].sum(), capacity, parameters.widths);
        let lengths = (0..rows)
            .step_by(capacity)
            .map(|at| capacity.min(rows - at));
        let mut zeros = ZeroShares::agree(party)?;
        let masks: Vec<Vec<Shared>> = (pieces.iter().zip(lengths))
            .map(|(pieces, len)| zeros.spread(party, by_owner(party, pieces, len)))
            .collect();
        check_macs(
            party,
            session,
            &masks.iter().flatten().collect::<Vec<_>>(),
            &mask,
        )?;

        for ((row, masks), pieces) in (first..).step_by(capacity).zip(masks).zip(pieces) {
            let own = pieces.own.value.slice(0..masks[0].value.len());
            output::write(party, session, "own_mask", row, &own)?;
            for (owner, shared) in masks.iter().enumerate() {
                output::write_shared(party, session, &format!("mask_{owner}"), row, shared)?;
            }
        }
    }
    Ok(())
}

/// The first `len` masks of each owner, who so far holds the whole of each value.
fn by_owner(party: &Party, pieces: &Pieces, len: usize) -> Vec<Shared> {
    let of_peer = |piece: &Wide| Shared {
        value: Wide::zero(len, piece.bits()),
        mac: piece.slice(0..len),
    };
    let mut masks: Vec<Shared> = pieces.received.iter().map(of_peer).collect();
    masks.insert(party.id(), pieces.own.slice(0..len));
    masks
}

/// For each peer, the stream of its shares of this party's masks, and that of this party's shares
/// of its masks.
struct ZeroShares(Vec<[Prg; 2]>);

impl ZeroShares {
    /// The holder of a share chooses it, so that an owner cannot bias it.
    fn agree(party: &Party) -> Result<Self> {
        let seeds: Vec<Seed> = Prg::from_os().vector(party.parties());
        (party.peers()).try_for_each(|peer| party.send(peer, &seeds[peer]))?;
        let streams =
            |peer| Ok([party.receive_array(peer)?, seeds[peer]].map(|s| Prg::from_seed(&s)));
        party.peers().map(streams).collect::<Result<_>>().map(Self)
    }

    /// Makes every party's share of every mask uniform. The sums stay, and so do the MACs.
    fn spread(&mut self, party: &Party, mut masks: Vec<Shared>) -> Vec<Shared> {
        let (len, bits) = (masks[0].value.len(), masks[0].value.bits());
        for (peer, [theirs, mine]) in party.peers().zip(&mut self.0) {
            (masks[party.id()].value).subtract(&Wide::random(theirs, len, bits));
            masks[peer].value = Wide::random(mine, len, bits);
        }
        masks
    }
}
