//! One peer's unread messages, by substream.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::io::{self, BufRead};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::{MAX_QUEUED_BYTES, Message};
use crate::{Error, Result, Symptom};

/// Charged per message, so that empty ones cannot fill the memory either.
const BOOKKEEPING_BYTES: usize = 512;

#[derive(Default)]
pub(super) struct Inbox {
    state: Mutex<State>,
    arrived: Condvar,
    drained: Condvar,
}

#[derive(Default)]
struct State {
    queues: HashMap<u64, VecDeque<Message>>,
    queued_bytes: usize,
    /// Why the peer's stream ended.
    ended: Option<io::Error>,
    cancelled: bool,
}

impl Inbox {
    /// Reads messages until the stream ends or the inbox is cancelled.
    pub fn fill_from(&self, incoming: &mut dyn BufRead) {
        let cause = loop {
            match Message::read(incoming) {
                Ok(message) => self.push(message),
                Err(cause) => break cause,
            }
            let mut state = self.state.lock();
            let is_full =
                |state: &mut State| state.queued_bytes > MAX_QUEUED_BYTES && !state.cancelled;
            self.drained.wait_while(&mut state, is_full);
            if state.cancelled {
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
            if self.arrived.wait_until(&mut state, deadline).timed_out() {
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

    fn push(&self, message: Message) {
        let mut state = self.state.lock();
        state.queued_bytes += message.payload.len() + BOOKKEEPING_BYTES;
        let queue = state.queues.entry(message.header.stream).or_default();
        queue.push_back(message);
        drop(state);
        self.arrived.notify_all();
    }
}

impl State {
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
