//! Broadcast with abort: all honest parties hold the same values, or they notice.

use crate::{Error, Party, Result};

/// Sends `mine` to all, and returns every party's message of that length, in order.
///
/// A cheater may send different messages to different parties: [`Broadcast`] catches that.
pub fn exchange(party: &Party, mine: &[u8]) -> Result<Vec<Vec<u8>>> {
    party.send_to_all(mine)?;
    let message_of = |sender| match sender == party.id() {
        true => Ok(mine.to_vec()),
        false => party.receive(sender, mine.len()),
    };
    (0..party.parties()).map(message_of).collect()
}

/// [`exchange`], checked at once. From three parties on, that takes a second round.
pub fn broadcast(party: &Party, mine: &[u8]) -> Result<Vec<Vec<u8>>> {
    let mut channel = Broadcast::default();
    let messages = channel.exchange(party, mine)?;
    channel.check(party)?;
    Ok(messages)
}

/// A running hash over broadcasts, so that one check covers any number of them.
///
/// Two parties cannot disagree with a third, so they hash and check nothing.
#[derive(Clone, Default)]
pub struct Broadcast {
    transcript: blake3::Hasher,
}

impl Broadcast {
    /// Every party's message, in order. Consistent only after [`check`](Self::check).
    pub fn exchange(&mut self, party: &Party, mine: &[u8]) -> Result<Vec<Vec<u8>>> {
        let messages = exchange(party, mine)?;
        messages
            .iter()
            .for_each(|message| self.note(party, message));
        Ok(messages)
    }

    /// Broadcasts as the only sender.
    pub fn send(&mut self, party: &Party, message: &[u8]) -> Result<()> {
        self.note(party, message);
        party.send_to_all(message)
    }

    /// Takes what `sender` gave to [`send`](Self::send).
    pub fn receive(&mut self, party: &Party, sender: usize, bytes: usize) -> Result<Vec<u8>> {
        let message = party.receive(sender, bytes)?;
        self.note(party, &message);
        Ok(message)
    }

    /// Adds a value that all parties should hold. They must add theirs in the same order.
    pub fn note(&mut self, party: &Party, value: &[u8]) {
        if party.parties() > 2 {
            self.transcript.update(&(value.len() as u64).to_le_bytes());
            self.transcript.update(value);
        }
    }

    /// Aborts unless all parties saw the same broadcasts so far.
    pub fn check(&self, party: &Party) -> Result<()> {
        self.announce(party)?;
        self.confirm(party)
    }

    /// The first half of [`check`](Self::check), to share a round with other messages.
    pub fn announce(&self, party: &Party) -> Result<()> {
        if party.parties() > 2 {
            party.send_to_all(self.transcript.finalize().as_bytes())?;
        }
        Ok(())
    }

    /// The second half of [`check`](Self::check).
    pub fn confirm(&self, party: &Party) -> Result<()> {
        let digest = self.transcript.finalize();
        for peer in party.peers().filter(|_| party.parties() > 2) {
            if digest != party.receive_array(peer)? {
                let cause = format!("inconsistent broadcast: party {peer} saw other values");
                return Err(Error::Abort(cause));
            }
        }
        Ok(())
    }
}
