//! A party's links to all its peers.

use std::io::Write;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::inbox::Inbox;
use super::{Header, Link, MAX_MESSAGE_BYTES, Message};
use crate::{Error, Result};

struct Peer {
    outgoing: Mutex<Box<dyn Write + Send>>,
    inbox: Arc<Inbox>,
}

/// Senders write on their own thread. One thread per peer reads, so that two parties who both send
/// never wait for each other.
pub(crate) struct Mesh {
    id: usize,
    peers: Vec<Peer>,
    timeout: Duration,
}

impl Mesh {
    pub fn new(id: usize, links: Vec<Link>, timeout: Duration) -> Result<Self> {
        let attach = |link: Link| {
            let inbox = Arc::<Inbox>::default();
            let filled = Arc::clone(&inbox);
            thread::Builder::new()
                .name("weir-reader".to_owned())
                .spawn(move || filled.fill_from(link.incoming))
                .map_err(Error::io("start a thread"))?;
            let outgoing = Mutex::new(link.outgoing);
            Ok(Peer { outgoing, inbox })
        };
        let peers = links.into_iter().map(attach).collect::<Result<_>>()?;
        Ok(Self { id, peers, timeout })
    }

    pub fn id(&self) -> usize {
        self.id
    }

    pub fn parties(&self) -> usize {
        self.peers.len() + 1
    }

    pub fn peers(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        (0..self.id).chain(self.id + 1..self.parties())
    }

    pub fn send(&self, peer: usize, header: Header, payload: &[u8]) -> Result<()> {
        if payload.len() > MAX_MESSAGE_BYTES {
            let cause = format!("a message of {} bytes is past the limit", payload.len());
            return Err(Error::Invalid(cause));
        }
        let written = header.write(payload, &mut **self.peer(peer).outgoing.lock());
        written.map_err(|cause| Error::on_link(peer, &cause))
    }

    pub fn receive(&self, peer: usize, stream: u64) -> Result<Message> {
        self.peer(peer).inbox.take(peer, stream, self.timeout)
    }

    /// Wakes every waiting thread with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.peers.iter().for_each(|peer| peer.inbox.cancel());
    }

    fn peer(&self, number: usize) -> &Peer {
        assert_ne!(number, self.id, "a party has no link to itself");
        &self.peers[number - usize::from(number > self.id)]
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        self.cancel();
    }
}
