//! The frame of every cut and choose: committed seeds, a committed challenge, and their opening.

use weir_party::{Broadcast, Commitment, Party, Prg, Result, Seed, exchange};
use zeroize::Zeroizing;

/// A run's number, with every party's seed.
type OpenedRun = (usize, Vec<Seed>);

pub struct CommittedSeeds {
    /// The last one is this party's part of the challenge.
    own: Zeroizing<Vec<Seed>>,
    /// By party, then by seed.
    commitments: Vec<Vec<[u8; 32]>>,
    /// The running hash of all that the challenge must follow.
    pub broadcast: Broadcast,
}

impl CommittedSeeds {
    /// Every party commits to `count` seeds and to its part of the challenge.
    pub fn commit(party: &Party, count: usize, prg: &mut Prg) -> Result<Self> {
        let own = Zeroizing::new(prg.vector::<Seed>(count + 1));
        // A uniform seed is its own nonce.
        let commit = |seed| Commitment::of(party.id(), seed, &[]).0;
        let message: Vec<_> = own.iter().flat_map(commit).collect();
        let mut broadcast = Broadcast::default();
        let messages = broadcast.exchange(party, &message)?;
        Ok(Self {
            commitments: messages.iter().map(|bytes| split(bytes)).collect(),
            own,
            broadcast,
        })
    }

    pub fn own(&self) -> &[Seed] {
        &self.own[..self.own.len() - 1]
    }

    /// Opens the challenge, in a round after the running hashes are compared. A mismatch names
    /// nobody, so a cheater that already knew the challenge would cause one whenever it had lost.
    pub fn challenge(&self, party: &Party) -> Result<Prg> {
        let last = [self.own().len()];
        self.broadcast.check(party)?;
        party.send_to_all(&self.own[last[0]])?;
        let mut coin = blake3::Hasher::new_derive_key("weir cut and choose");
        for sender in 0..party.parties() {
            let part = match sender == party.id() {
                true => self.own[last[0]],
                false => party.receive_array(sender)?,
            };
            self.verify(sender, &last, &[part])?;
            coin.update(&part);
        }
        Ok(Prg::from_seed(coin.finalize().as_bytes()))
    }

    /// Every party's seeds at `indices`.
    pub fn open(&self, party: &Party, indices: &[usize]) -> Result<Vec<Vec<Seed>>> {
        let message: Vec<_> = indices.iter().flat_map(|&index| self.own[index]).collect();
        let opened: Vec<_> = (exchange(party, &message)?.iter())
            .map(|bytes| split(bytes))
            .collect();
        (party.peers()).try_for_each(|peer| self.verify(peer, indices, &opened[peer]))?;
        Ok(opened)
    }

    /// Opens all runs but a random one. Returns that one's number, and the others.
    pub fn open_all_but_one(&self, party: &Party) -> Result<(usize, Vec<OpenedRun>)> {
        let runs = self.own().len();
        let closed = self.challenge(party)?.below(runs as u64) as usize;
        let others: Vec<_> = (0..runs).filter(|&run| run != closed).collect();
        let opened = self.open(party, &others)?;
        let of_run = |(at, run): (usize, usize)| (run, opened.iter().map(|all| all[at]).collect());
        Ok((closed, others.into_iter().enumerate().map(of_run).collect()))
    }

    fn verify(&self, sender: usize, indices: &[usize], seeds: &[Seed]) -> Result<()> {
        indices.iter().zip(seeds).try_for_each(|(&index, seed)| {
            Commitment(self.commitments[sender][index]).verify(sender, seed, &[])
        })
    }
}

/// A message of seeds, commitments or hashes.
pub fn split(bytes: &[u8]) -> Vec<[u8; 32]> {
    bytes.as_chunks().0.to_vec()
}

pub fn digest(bytes: &[u8]) -> [u8; 32] {
    blake3::hash(bytes).into()
}
