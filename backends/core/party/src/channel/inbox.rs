//! One peer's unread messages, by substream.
//!
//! A thread of its own reads them. In a long exchange of small messages, waking that thread and
//! then the receiver would lengthen every round, so it lends the stream to whoever is waiting.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::io;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{Incoming, MAX_QUEUED_BYTES, Message};
use crate::{Error, Result, Symptom};

/// Charged per message, so that empty ones cannot fill the memory either.
const BOOKKEEPING_BYTES: usize = 512;

/// The stream is lent after this many small messages in a row have found a thread waiting.
const AWAITED_BEFORE_LENDING: usize = 64;
const SMALL_BYTES: usize = 4096;
/// A loan ends when no message was read for this long.
const LOAN: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(super) struct Inbox {
    state: Mutex<State>,
    arrived: Condvar,
    drained: Condvar,
    returned: Condvar,
}

#[derive(Default)]
struct State {
    queues: HashMap<u64, VecDeque<Message>>,
    queued_bytes: usize,
    /// Why the peer's stream ended.
    ended: Option<io::Error>,
    cancelled: bool,
    /// The stream, while it is lent and nobody reads from it.
    lent: Option<Incoming>,
    is_lending: bool,
    was_read: bool,
}

impl Inbox {
    /// Reads messages until the stream ends or the inbox is cancelled.
    pub fn fill_from(&self, mut incoming: Incoming) {
        let mut awaited = 0;
        let cause = loop {
            let message = match Message::read(&mut incoming.stream) {
                Ok(message) => message,
                Err(cause) => break cause,
            };
            let is_small = message.payload.len() <= SMALL_BYTES;
            self.state.lock().push(message);
            let is_awaited = self.arrived.notify_all() > 0;
            awaited = if is_small && is_awaited {
                awaited + 1
            } else {
                0
            };
            if awaited == AWAITED_BEFORE_LENDING {
                (incoming, awaited) = match self.lend(incoming) {
                    Ok(incoming) => (incoming, 0),
                    Err(cause) => break cause,
                };
            }
            let mut state = self.state.lock();
            let is_full =
                |state: &mut State| state.queued_bytes > MAX_QUEUED_BYTES && !state.cancelled;
            self.drained.wait_while(&mut state, is_full);
            if state.cancelled || state.ended.is_some() {
                return;
            }
        };
        self.state.lock().ended = Some(cause);
        self.arrived.notify_all();
    }

    /// The next message of `stream`. What came before the peer left is still delivered.
    pub fn take(&self, peer: usize, stream: u64, timeout: Duration) -> Result<Message> {
        let deadline = Instant::now() + timeout;
        let mut state = self.state.lock();
        loop {
            if state.cancelled {
                return Err(Error::Cancelled);
            }
            if let Some(message) = state.pop(stream) {
                self.drained.notify_one();
                return Ok(message);
            }
            if let Some(cause) = &state.ended {
                return Err(Error::on_link(peer, cause));
            }
            let may_read = state.is_lending && state.queued_bytes <= MAX_QUEUED_BYTES;
            if let Some(incoming) = state
                .lent
                .take_if(|_| may_read && Instant::now() < deadline)
            {
                self.read_lent(&mut state, incoming);
            } else if self.arrived.wait_until(&mut state, deadline).timed_out() {
                let cause = format!("sent nothing that was due for {timeout:?}");
                return Err(Error::lost(peer, Symptom::Timeout, cause));
            }
        }
    }

    pub fn cancel(&self) {
        self.state.lock().cancelled = true;
        self.arrived.notify_all();
        self.drained.notify_all();
    }

    /// Leaves the stream to the receivers, for as long as they keep reading whole messages from it.
    fn lend(&self, incoming: Incoming) -> io::Result<Incoming> {
        (incoming.set_timeout)(Some(LOAN))?;
        let mut state = self.state.lock();
        (state.lent, state.is_lending) = (Some(incoming), true);
        self.arrived.notify_all();
        loop {
            state.was_read = false;
            self.returned.wait_for(&mut state, LOAN);
            state.is_lending &= state.was_read && !state.cancelled;
            let is_over = !state.is_lending;
            if let Some(incoming) = state.lent.take_if(|_| is_over) {
                return (incoming.set_timeout)(None).map(|()| incoming);
            }
        }
    }

    fn read_lent(&self, state: &mut MutexGuard<State>, mut incoming: Incoming) {
        let read = MutexGuard::unlocked(state, || Message::read_if_whole(&mut incoming.stream));
        state.lent = Some(incoming);
        state.was_read = true;
        state.is_lending &= matches!(read, Ok(Some(_)));
        match read {
            Ok(message) => message.into_iter().for_each(|message| state.push(message)),
            Err(cause) => state.ended = Some(cause),
        }
        if !state.is_lending {
            self.returned.notify_one();
        }
        self.arrived.notify_all();
    }
}

impl State {
    fn push(&mut self, message: Message) {
        self.queued_bytes += message.payload.len() + BOOKKEEPING_BYTES;
        let queue = self.queues.entry(message.header.stream).or_default();
        queue.push_back(message);
    }

    fn pop(&mut self, stream: u64) -> Option<Message> {
        let Entry::Occupied(mut queue) = self.queues.entry(stream) else {
            return None;
        };
        let message = queue.get_mut().pop_front()?;
        if queue.get().is_empty() {
            queue.remove();
        }
        self.queued_bytes -= message.payload.len() + BOOKKEEPING_BYTES;
        Some(message)
    }
}
