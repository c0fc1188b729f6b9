//! Hash commitments, and the coin tossing that rests on them. BLAKE3 is the random oracle.

use crate::{Broadcast, Error, Party, Prg, Result, Seed};

/// The randomness that opens a commitment.
pub type Nonce = [u8; 32];

/// Binds a party to a value. It covers the party's number, so that nobody can copy another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Commitment(pub [u8; 32]);

impl Commitment {
    /// The commitment of party `sender` to `value`.
    pub fn of(sender: usize, nonce: &Nonce, value: &[u8]) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key("weir commitment");
        hasher.update(&(sender as u64).to_le_bytes());
        Self(hasher.update(nonce).update(value).finalize().into())
    }

    /// Blames `sender` unless it committed to `value`.
    pub fn verify(&self, sender: usize, nonce: &Nonce, value: &[u8]) -> Result<()> {
        if *self != Self::of(sender, nonce, value) {
            return Err(Error::peer(sender, "opened a commitment to another value"));
        }
        Ok(())
    }
}

/// Commits party `sender` to `value`, with fresh randomness.
pub fn commit(sender: usize, value: &[u8]) -> (Commitment, Nonce) {
    let nonce = Prg::from_os().random();
    (Commitment::of(sender, &nonce, value), nonce)
}

/// Every party's value, in order: each chosen before its owner saw another, and the same
/// at all honest parties. Two rounds.
pub fn commit_and_open(party: &Party, mine: &[u8]) -> Result<Vec<Vec<u8>>> {
    let (commitment, nonce) = commit(party.id(), mine);
    let mut broadcast = Broadcast::default();
    let commitments = broadcast.exchange(party, &commitment.0)?;
    broadcast.announce(party)?;
    party.send_to_all(&nonce)?;
    party.send_to_all(mine)?;
    broadcast.confirm(party)?;
    let open = |(sender, commitment): (usize, Vec<u8>)| {
        if sender == party.id() {
            return Ok(mine.to_vec());
        }
        let nonce = party.receive_array(sender)?;
        let value = party.receive(sender, mine.len())?;
        Commitment(bytemuck::pod_read_unaligned(&commitment)).verify(sender, &nonce, &value)?;
        Ok(value)
    };
    commitments.into_iter().enumerate().map(open).collect()
}

/// A common seed, uniform if any one party is honest.
pub fn toss_coin(party: &Party) -> Result<Seed> {
    let contributions = commit_and_open(party, &Prg::from_os().random::<Seed>())?;
    Ok(blake3::derive_key("weir coin", &contributions.concat()))
}
