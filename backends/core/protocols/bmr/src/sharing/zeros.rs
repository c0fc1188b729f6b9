//! Random sharings of zero, from a stream that each pair of parties has in common.

use weir_party::{Party, Prg, Result, Seed};
use zeroize::Zeroizing;

use super::Field;

/// One thread's stream for each peer.
pub struct Zeros(Vec<(usize, Prg)>);

impl Zeros {
    /// Agrees on a seed with each peer, and gives one instance for each thread.
    pub fn connect(party: &Party) -> Result<Vec<Self>> {
        let mut seeds = Vec::new();
        for peer in party.peers() {
            let seed = Zeroizing::new(Prg::from_os().random::<Seed>());
            if party.id() < peer {
                party.send(peer, &*seed)?;
            }
            seeds.push((peer, seed));
        }
        for (peer, seed) in &mut seeds[..party.id()] {
            **seed = party.receive_array(*peer)?;
        }
        let instance = |thread| {
            let stream = |(peer, seed): &(usize, Zeroizing<Seed>)| {
                (*peer, Prg::derive(seed, "shares of zero", thread as u64))
            };
            Self(seeds.iter().map(stream).collect())
        };
        Ok((0..party.threads()).map(instance).collect())
    }

    /// This party's shares of `count` zeros.
    pub fn share<F: Field>(&mut self, party: &Party, field: &F, count: usize) -> Vec<F::Element> {
        let mut shares = vec![F::Element::default(); count];
        for (peer, stream) in &mut self.0 {
            let masks = field.random(stream, count);
            match party.id() < *peer {
                true => field.add(&mut shares, &masks),
                false => field.subtract(&mut shares, &masks),
            }
        }
        shares
    }
}
