//! The extension's setup: base OTs and trees with every peer, in two rounds.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;
use weir_party::{Error, Party, Prg, Result};
use zeroize::Zeroizing;

use crate::base::Exchange;
use crate::kernels::{Leaf, counter_block};
use crate::{Extension, OtEngine, OtLink, OtSession, Variant, trees};

/// Weir's own OT engine.
pub struct SoftSpoken;

impl OtEngine for SoftSpoken {
    fn connect(&self, party: &Party, variant: Variant) -> Result<Box<dyn OtSession>> {
        // With an offset for each peer, what one learns by a lucky guess is of no use to another.
        let mut prg = Prg::from_os();
        Ok(Box::new(Session::with_offsets(party, variant, || {
            prg.random()
        })?))
    }
}

/// One direction's key streams.
pub(crate) struct Forest {
    pub leaves: Vec<Leaf>,
    /// A public hash of every message behind them.
    pub name: [u8; 32],
}

impl Forest {
    /// The column check is drawn from the name, so that must fix the trees as well as the base OTs.
    /// Otherwise a cheater could choose its leaves with the check in hand.
    fn new(leaves: Vec<Leaf>, base_name: &[u8; 32], trees: &[u128]) -> Self {
        let name = blake3::keyed_hash(base_name, bytemuck::cast_slice(trees)).into();
        Self { leaves, name }
    }

    /// The trees of 1-out-of-2 OTs.
    pub(crate) fn first_columns(&self, variant: Variant) -> &[Leaf] {
        &self.leaves[..(128 / variant.field_bits) << variant.field_bits]
    }
}

/// All that this party holds for one peer.
pub(crate) struct PairKeys {
    pub variant: Variant,
    pub peer: usize,
    /// Only 1-out-of-4 OTs use the last word.
    pub delta: Zeroizing<Offset>,
    pub receiving: Forest,
    pub sending: Forest,
}

type Offset = [u64; 3];

impl PairKeys {
    /// The offset of 1-out-of-2 OTs.
    pub(crate) fn offset(&self) -> u128 {
        bytemuck::cast([self.delta[0], self.delta[1]])
    }
}

/// Finished base OTs with every peer.
pub struct Session {
    pairs: Vec<Arc<PairKeys>>,
    /// Peers and numbers of the links so far. A second link with one number would repeat its pads.
    taken: Mutex<HashSet<(usize, u32)>>,
}

impl Session {
    /// Runs the setup, with `delta` as this party's offset towards every peer.
    pub fn connect(party: &Party, variant: Variant, delta: u128) -> Result<Self> {
        let third = || Prg::from_os().random();
        Self::with_offsets(party, variant, || {
            [delta as u64, (delta >> 64) as u64, third()]
        })
    }

    fn with_offsets(
        party: &Party,
        variant: Variant,
        mut offset: impl FnMut() -> Offset,
    ) -> Result<Self> {
        if ![1, 2, 4, 8].contains(&variant.field_bits) {
            return Err(Error::Invalid("SoftSpoken's k must be 1, 2, 4 or 8".into()));
        }
        if variant.active && variant.of_four {
            return Err(Error::Invalid(
                "1-out-of-4 OTs have no checks against active parties".into(),
            ));
        }
        let mut started = Vec::new();
        for peer in party.peers() {
            let delta = Zeroizing::new(offset());
            let choices = Zeroizing::new(delta.map(|word| !word));
            let exchange = Exchange::start(
                party,
                peer,
                &choices[..variant.columns() / 64],
                variant.active,
            )?;
            started.push((peer, exchange, delta));
        }
        let mut grown = Vec::new();
        for (peer, exchange, delta) in started {
            let (sent, received) = exchange.finish(party)?;
            let (leaves, message) = trees::grow(variant, &sent.keys);
            if !message.is_empty() {
                party.send(peer, bytemuck::cast_slice(&message))?;
            }
            let receiving = Forest::new(leaves, &sent.name, &message);
            grown.push((peer, delta, receiving, received));
        }
        let mut pairs = Vec::new();
        for (peer, delta, receiving, received) in grown {
            let message: Vec<u128> = match trees::message_bytes(variant) {
                0 => Vec::new(),
                bytes => bytemuck::pod_collect_to_vec(&party.receive(peer, bytes)?),
            };
            let leaves = trees::puncture(variant, peer, &*delta, &received.keys, &message)?;
            let sending = Forest::new(leaves, &received.name, &message);
            pairs.push(Arc::new(PairKeys {
                variant,
                peer,
                delta,
                receiving,
                sending,
            }));
        }
        Ok(Self {
            pairs,
            taken: Mutex::default(),
        })
    }

    /// The link to `peer` with this number. Both ends ask for the same number, and only once.
    pub fn extension(&self, peer: usize, number: u32) -> Result<Extension> {
        Ok(Extension::new(Arc::clone(self.take(peer, number)?), number))
    }

    /// In place of that link, the key streams of the first `trees` trees, to build a vector OLE
    /// over another ring: all leaves of the peer's offset, then those of this party's own.
    ///
    /// Both are in the order of the leaves' numbers. Of the latter, the tree for the k bits δ has no
    /// secret at leaf δ.
    pub fn leaf_streams(&self, peer: usize, number: u32, trees: usize) -> Result<[Vec<Prg>; 2]> {
        let keys = self.take(peer, number)?;
        let (bits, forests) = (keys.variant.field_bits, [&keys.receiving, &keys.sending]);
        let [whole, mut punctured] = forests.map(|forest| {
            let leaves = forest.leaves.iter().take(trees << bits);
            Zeroizing::new(leaves.map(Leaf::key).collect::<Vec<_>>())
        });
        for (tree, leaves) in punctured.chunks_mut(1 << bits).enumerate() {
            trees::restore_order(leaves, bits, trees::missing_leaf(&*keys.delta, bits, tree));
        }
        let stream = |key: &u128| Prg::from_seed(&bytemuck::cast([*key, counter_block(number, 0)]));
        Ok([whole, punctured].map(|keys| keys.iter().map(stream).collect()))
    }

    fn take(&self, peer: usize, number: u32) -> Result<&Arc<PairKeys>> {
        let keys = self.pairs.iter().find(|keys| keys.peer == peer);
        let free = keys.filter(|_| self.taken.lock().insert((peer, number)));
        free.ok_or_else(|| Error::Invalid(format!("OT link {number} to party {peer} is not free")))
    }
}

impl OtSession for Session {
    fn link(&self, _: &Party, peer: usize, number: u32) -> Result<Box<dyn OtLink>> {
        Ok(Box::new(self.extension(peer, number)?))
    }
}
