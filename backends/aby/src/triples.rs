//! `triple-ot` under `preset: paper`: ABY's own triples, from correlated OTs on whole words.

use std::iter::zip;

use weir_ot::ROW;
use weir_party::pipeline::split;
use weir_party::{Outcome, Party, Phase, Prg, Result};
use weir_triples::{TripleColumns, TripleKeys};

use crate::bridge::converse;
use crate::ot::{Session, in_turn};

/// Groups of 128 triples that a party's threads work on at once. Each batch costs a round trip.
const GROUPS_AT_ONCE: usize = 512;

/// Makes `count` triples, rounded up to a multiple of 128.
pub fn make_triples(party: &Party, keys: &TripleKeys) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    keys.check()?;
    let session = Session::connect(party)?;

    party.begin(Phase::Offline)?;
    let groups = keys.count.div_ceil(ROW as u64);
    // ABY's shares have 1, 2, 4 or 8 bytes.
    let width = keys.bits.div_ceil(8).next_power_of_two() as usize;
    party.spawn(party.threads(), |thread, party| {
        let (columns, mut prg) = (TripleColumns::new(party, keys.bits)?, Prg::from_os());
        let own = split(groups, party.threads(), thread);
        let size = GROUPS_AT_ONCE.div_ceil(party.threads());
        for group in own.clone().step_by(size) {
            let rows = ROW * (own.end - group).min(size as u64) as usize;
            let (mut a, mut b) = (prg.vector(rows), prg.vector(rows));
            let first_row = group * ROW as u64;
            let mut c = Batch {
                session: &session,
                width,
                first_row,
                a: &a,
                b: &b,
            }
            .multiply(party)?;
            columns.write_factors(first_row, [&mut a, &mut b])?;
            columns.write_products(first_row, &mut c)?;
        }
        Ok(())
    })?;
    Ok(Outcome {
        library_work: vec!["ot", "protocol"],
        ..keys.outcome(groups * ROW as u64)
    })
}

struct Batch<'a> {
    session: &'a Session,
    width: usize,
    first_row: u64,
    a: &'a [u64],
    b: &'a [u64],
}

impl Batch<'_> {
    /// This party's share of each a·b. As in ABY, each direction has a thread of its own.
    fn multiply(&self, party: &Party) -> Result<Vec<u64>> {
        let cross_terms = party.spawn(2, |direction, party| {
            let sends = |peer| (party.id() < peer) == (direction == 0);
            let with_peer = |peer| self.cross_term(party, peer, sends(peer));
            in_turn(party).map(with_peer).collect::<Result<Vec<_>>>()
        })?;
        let mut c: Vec<_> = zip(self.a, self.b)
            .map(|(a, b)| a.wrapping_mul(*b))
            .collect();
        for shares in cross_terms.iter().flatten() {
            for (c, share) in zip(&mut c, shares.chunks(self.width)) {
                let word = share
                    .iter()
                    .rfold(0, |word, &byte| word << 8 | u64::from(byte));
                *c = c.wrapping_add(word);
            }
        }
        Ok(c)
    }

    /// Shares of the receiver's a times the sender's b.
    fn cross_term(&self, party: &Party, peer: usize, sends: bool) -> Result<Vec<u8>> {
        let low_bytes = |word: &u64| word.to_le_bytes().into_iter().take(self.width);
        let factors = if sends { self.b } else { self.a };
        let factors: Vec<_> = factors.iter().flat_map(low_bytes).collect();
        let mut shares = vec![0; factors.len()];
        let mut extension = self
            .session
            .extension(peer, self.first_row * u64::from(u64::BITS))?;
        converse(party, peer, |wire| match sends {
            true => extension
                .pin_mut()
                .send_products(wire, self.width, &factors, &mut shares),
            false => extension
                .pin_mut()
                .receive_products(wire, self.width, &factors, &mut shares),
        })?;
        Ok(shares)
    }
}
