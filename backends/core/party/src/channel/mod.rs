//! Numbered substreams over one byte stream per peer and direction.

mod frame;
mod inbox;
mod mesh;

use std::io::{BufRead, Write};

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
    pub incoming: Box<dyn BufRead + Send>,
}
