//! Pseudorandom sharings of zero, from a seed for each ordered pair of parties.

use weir_party::{Party, Prg, Result, Seed};
use weir_shares::Wide;

/// For each peer, a stream that this party adds and one that it subtracts.
pub(crate) struct Zeros {
    seeds: Vec<[Seed; 2]>,
    streams: Vec<[Prg; 2]>,
}

impl Zeros {
    pub(crate) fn connect(party: &Party) -> Result<Self> {
        let sent: Vec<Seed> = Prg::from_os().vector(party.parties());
        party
            .peers()
            .try_for_each(|peer| party.send(peer, &sent[peer]))?;
        let pair = |peer| Ok([sent[peer], party.receive_array(peer)?]);
        Ok(Self::derive(
            party.peers().map(pair).collect::<Result<_>>()?,
            0,
        ))
    }

    pub(crate) fn of_thread(&self, thread: usize) -> Self {
        Self::derive(self.seeds.clone(), 1 + thread as u64)
    }

    fn derive(seeds: Vec<[Seed; 2]>, index: u64) -> Self {
        let streams = |pair: &[Seed; 2]| pair.map(|seed| Prg::derive(&seed, "zeros", index));
        Self {
            streams: seeds.iter().map(streams).collect(),
            seeds,
        }
    }

    /// This party's shares of the next `count` zeros.
    pub(crate) fn shares<const N: usize>(&mut self, count: usize) -> Vec<Wide<N>> {
        let mut shares = vec![Wide::ZERO; count];
        for [added, subtracted] in &mut self.streams {
            let terms = added
                .vector::<Wide<N>>(count)
                .into_iter()
                .zip(subtracted.vector(count));
            shares
                .iter_mut()
                .zip(terms)
                .for_each(|(share, (plus, minus))| *share += plus - minus);
        }
        shares
    }
}
