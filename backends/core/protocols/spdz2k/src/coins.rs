//! The coins of one batch. All are committed at its start, so that each later costs one message.

use weir_party::{Broadcast, Commitment, Nonce, Party, Prg, Result, Seed};

/// What a coin decides.
#[derive(Clone, Copy)]
pub(crate) enum Coin {
    Combination,
    Checks,
    MacCheck,
}

const COINS: usize = 3;

pub(crate) struct Coins {
    /// This party's nonce and contribution for each coin.
    openings: [[Nonce; 2]; COINS],
    /// Each peer's commitments.
    commitments: Vec<[[u8; 32]; COINS]>,
}

impl Coins {
    pub(crate) fn commit(party: &Party, prg: &mut Prg) -> Result<Self> {
        let openings: [[Nonce; 2]; COINS] = prg.random();
        let commitments =
            openings.map(|[nonce, value]| Commitment::of(party.id(), &nonce, &value).0);
        party.send_to_all(commitments.as_flattened())?;
        Ok(Self {
            openings,
            commitments: Vec::new(),
        })
    }

    pub(crate) fn receive_commitments(&mut self, party: &Party) -> Result<()> {
        let of_peer = |peer| {
            party
                .receive_array::<{ 32 * COINS }>(peer)
                .map(bytemuck::cast)
        };
        self.commitments = party.peers().map(of_peer).collect::<Result<_>>()?;
        Ok(())
    }

    /// Only after every message that `coin` challenges has arrived.
    pub(crate) fn open(&self, party: &Party, coin: Coin) -> Result<()> {
        party.send_to_all(self.openings[coin as usize].as_flattened())
    }

    /// The coin. That all parties saw the same is left to `transcript`.
    pub(crate) fn receive(
        &self,
        party: &Party,
        coin: Coin,
        transcript: &mut Broadcast,
    ) -> Result<Seed> {
        let mut contributions = vec![self.openings[coin as usize][1]; party.parties()];
        for (peer, commitments) in party.peers().zip(&self.commitments) {
            let [nonce, value]: [Nonce; 2] = bytemuck::cast(party.receive_array::<64>(peer)?);
            Commitment(commitments[coin as usize]).verify(peer, &nonce, &value)?;
            contributions[peer] = value;
        }
        let seed = blake3::derive_key("weir SPDZ2k coin", contributions.as_flattened());
        transcript.note(party, &seed);
        Ok(seed)
    }
}
