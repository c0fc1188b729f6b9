//! Partial openings, and the memory of them that the MAC check needs.

use weir_party::{Party, Result};
use weir_shares::{MacCheck, Share, receive_opening, send_opening};

use crate::Opening;
use crate::algebra::{Algebra, Shared};

/// A thread keeps about this many openings before it folds them into one, under a fresh coin.
const FOLD_AT: usize = 1 << 18;

/// All that one thread has opened since the last check.
pub struct Openings<D: Algebra> {
    /// Each opened value, beside this party's share of its MAC.
    pub recent: Vec<Shared<D>>,
    folded: MacCheck<D::Element>,
    /// Nominees take turns.
    turn: usize,
}

impl<D: Algebra> Openings<D> {
    pub fn new(first_nominee: usize) -> Self {
        Self {
            recent: Vec::new(),
            folded: MacCheck::default(),
            turn: first_nominee,
        }
    }

    /// Opens the recent shares from `first` on, in place.
    pub fn open(&mut self, party: &Party, domain: &D, way: Opening, first: usize) -> Result<()> {
        let shares = &mut self.recent[first..];
        if way == Opening::All {
            send_opening(party, domain, shares)?;
            return receive_opening(party, domain, shares);
        }
        let nominee = self.turn % party.parties();
        self.turn += 1;
        if party.id() == nominee {
            receive_opening(party, domain, shares)?;
            return send_opening(party, domain, shares);
        }
        party.send(nominee, &domain.encode(shares.iter().map(|it| it.value)))?;
        let values = receive_values(party, domain, nominee, shares.len())?;
        for (share, value) in shares.iter_mut().zip(values) {
            share.value = value;
        }
        Ok(())
    }

    /// Keeps the memory bounded. Without MACs there is nothing to remember.
    pub fn trim(&mut self, party: &Party, domain: &D, has_macs: bool) -> Result<()> {
        if !has_macs {
            self.recent.clear();
        } else if self.recent.len() >= FOLD_AT {
            self.fold(party, domain)?;
        }
        Ok(())
    }

    /// Takes over the openings of a thread that has ended.
    pub fn merge(&mut self, other: Self) {
        self.recent.extend(other.recent);
        self.folded.merge(other.folded);
    }

    /// MACCheck (Figure 3) on everything so far. It also compares the parties' views.
    pub fn check(&mut self, party: &Party, domain: &D, key: D::Element) -> Result<()> {
        self.fold(party, domain)?;
        std::mem::take(&mut self.folded).finish(party, domain, key)
    }

    /// Has the next check confirm that all parties received the same `values`.
    pub fn note_broadcast(&mut self, domain: &D, key: D::Element, values: &[D::Element]) {
        self.recent.extend(values.iter().map(|&value| Share {
            value,
            mac: domain.mul(key, value),
        }));
    }

    fn fold(&mut self, party: &Party, domain: &D) -> Result<()> {
        self.folded.toss_and_absorb(party, domain, &self.recent)?;
        self.recent.clear();
        Ok(())
    }
}

/// The `count` elements of `sender`'s next message.
pub fn receive_values<D: Algebra>(
    party: &Party,
    domain: &D,
    sender: usize,
    count: usize,
) -> Result<Vec<D::Element>> {
    let message = party.receive(sender, count * domain.bytes())?;
    let mut values = vec![Default::default(); count];
    domain.add_message(sender, &message, &mut values)?;
    Ok(values)
}
