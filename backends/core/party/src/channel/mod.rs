//! Numbered substreams over one byte stream per peer and direction.

mod frame;
mod inbox;
mod mesh;

use std::io::{self, BufRead, Write};
use std::time::Duration;

pub use frame::{Header, Message};
pub(crate) use mesh::Mesh;

/// The largest message.
pub const MAX_MESSAGE_BYTES: usize = 64 << 20;

/// How much of one peer's data may lie unread before the link stops taking more.
pub const MAX_QUEUED_BYTES: usize = 256 << 20;

/// The byte streams to and from one peer. Apart, they need no common lock.
pub struct Link {
    /// Carries this party's messages.
    pub outgoing: Box<dyn Write + Send>,
    /// Carries the peer's.
    pub incoming: Incoming,
}

/// The byte stream from one peer.
pub struct Incoming {
    /// Its reads wait for as long as it takes, until they are told otherwise.
    pub stream: Box<dyn BufRead + Send>,
    /// Tells them, as a socket's `set_read_timeout` does.
    pub set_timeout: Box<dyn Fn(Option<Duration>) -> io::Result<()> + Send>,
}
