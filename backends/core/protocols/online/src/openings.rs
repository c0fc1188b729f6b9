//! Partial openings, and the memory of them that the MAC check needs.

use weir_party::{Error, Party, Result};
use weir_shares::{MacCheck, Share};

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
        let nominee = self.turn % party.parties();
        self.turn += 1;
        let add_others = |shares: &mut [Shared<D>]| {
            (party.peers()).try_for_each(|peer| add_message(party, domain, peer, shares))
        };
        match way {
            Opening::All => {
                party.send_to_all(&encode(domain, shares))?;
                add_others(shares)
            }
            Opening::Nominated if party.id() == nominee => {
                add_others(shares)?;
                party.send_to_all(&encode(domain, shares))
            }
            Opening::Nominated => {
                party.send(nominee, &encode(domain, shares))?;
                (shares.iter_mut()).for_each(|share| share.value = Default::default());
                add_message(party, domain, nominee, shares)
            }
        }
    }

    /// Appends `count` zero shares, to be filled in and opened.
    pub fn extend(&mut self, count: usize) -> &mut [Shared<D>] {
        let first = self.recent.len();
        if self.recent.capacity() == 0 {
            // Growing by steps would touch twice the memory. What stays unused costs nothing.
            self.recent.reserve(FOLD_AT + count);
        }
        self.recent.resize(first + count, Share::default());
        &mut self.recent[first..]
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

fn encode<D: Algebra>(domain: &D, shares: &[Shared<D>]) -> Vec<u8> {
    let size = size_of::<D::Element>();
    if domain.bits() < 8 * size {
        return domain.encode(shares.iter().map(|share| share.value));
    }
    // Elements that fill their words travel as they lie in memory.
    let mut message = vec![0; size * shares.len()];
    for (bytes, share) in message.chunks_exact_mut(size).zip(shares) {
        bytes.copy_from_slice(bytemuck::bytes_of(&share.value));
    }
    message
}

/// Adds `sender`'s next message to the values of `shares`.
fn add_message<D: Algebra>(
    party: &Party,
    domain: &D,
    sender: usize,
    shares: &mut [Shared<D>],
) -> Result<()> {
    let message = party.receive(sender, shares.len() * domain.bytes())?;
    for (bytes, share) in message.chunks_exact(domain.bytes()).zip(shares) {
        let Some(theirs) = domain.read_bytes(bytes) else {
            return Err(Error::peer(sender, "sent a share out of range"));
        };
        share.value = domain.add(share.value, theirs);
    }
    Ok(())
}
