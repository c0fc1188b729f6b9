//! The handle through which a protocol sends, receives, starts threads and stores shares.

use std::cell::Cell;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crate::barrier::Barrier;
use crate::channel::{Header, Link, Mesh};
use crate::meter::{Meter, thread_cpu_time};
use crate::{Column, Error, Figures, Phase, Result, ShareStore, TraceEvent, TraceSink, TraceStep};

/// The substream of a party's first thread. The barrier has number 0.
const MAIN_STREAM: u64 = 1;

/// All that a party needs besides its links.
pub struct Setting {
    /// This party's number.
    pub id: usize,
    /// How many threads it may compute on.
    pub threads: usize,
    /// The longest wait for a peer.
    pub timeout: Duration,
    /// Where its shares go.
    pub shares: Arc<dyn ShareStore>,
    /// Where its trace goes, if anywhere.
    pub trace: Option<Arc<dyn TraceSink>>,
    /// Called as each phase starts.
    pub announce: fn(Phase),
}

struct Shared {
    setting: Setting,
    mesh: Mesh,
    barrier: Barrier,
    meter: Arc<Meter>,
}

/// One thread of one party. It talks to the thread with the same substream at each peer.
pub struct Party {
    shared: Arc<Shared>,
    stream: u64,
    phase: Cell<Phase>,
    /// The longest chain of messages that this thread has waited for.
    depth: Cell<u32>,
    spawned: Cell<u64>,
}

impl Party {
    /// Runs `protocol` over `links`, one per peer in order. It succeeds only if every peer's did.
    pub fn run<T>(
        setting: Setting,
        links: Vec<Link>,
        protocol: impl FnOnce(&Party) -> Result<T>,
    ) -> Result<(T, Figures)> {
        let shared = Shared {
            mesh: Mesh::new(setting.id, links, setting.timeout)?,
            barrier: Barrier::default(),
            meter: Arc::default(),
            setting,
        };
        let party = Self::thread(Arc::new(shared), MAIN_STREAM, Phase::Setup, 0);
        let output = protocol(&party)?;
        party.end_phase();
        party.shared.barrier.finish(&party.shared.mesh)?;
        let figures = Figures {
            phases: party.shared.meter.totals(),
            rounds: party.depth.get(),
        };
        Ok((output, figures))
    }

    /// This party's number, from 0.
    pub fn id(&self) -> usize {
        self.shared.setting.id
    }

    /// How many parties there are.
    pub fn parties(&self) -> usize {
        self.shared.mesh.parties()
    }

    /// The other parties' numbers, ascending.
    pub fn peers(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        self.shared.mesh.peers()
    }

    /// How many threads this party may compute on. All parties have the same number.
    pub fn threads(&self) -> usize {
        self.shared.setting.threads
    }

    /// Ends the running phase, waits for every party, and starts `phase` together with them.
    ///
    /// Only the first thread calls this. All work belongs in a phase, the choice of parameters too.
    pub fn begin(&self, phase: Phase) -> Result<()> {
        debug_assert_eq!(self.stream, MAIN_STREAM);
        self.end_phase();
        self.shared.barrier.wait(&self.shared.mesh)?;
        self.phase.set(phase);
        (self.shared.setting.announce)(phase);
        self.shared.meter.start(phase);
        self.trace(|| TraceStep::Begin { phase });
        Ok(())
    }

    /// Sends one message of at most [`MAX_MESSAGE_BYTES`](crate::channel::MAX_MESSAGE_BYTES).
    ///
    /// This waits for the link, but not for the peer's thread, until
    /// [`MAX_QUEUED_BYTES`](crate::channel::MAX_QUEUED_BYTES) lie there unread.
    pub fn send(&self, peer: usize, payload: &[u8]) -> Result<()> {
        let header = Header {
            stream: self.stream,
            depth: self.depth.get().saturating_add(1),
            phase: self.phase.get() as u8,
        };
        self.shared.mesh.send(peer, header, payload)?;
        let bytes = payload.len();
        self.shared.meter.count_sent(bytes);
        self.trace(|| TraceStep::Send { peer, bytes });
        Ok(())
    }

    /// Sends the same message to every peer.
    pub fn send_to_all(&self, payload: &[u8]) -> Result<()> {
        self.peers().try_for_each(|peer| self.send(peer, payload))
    }

    /// Takes `peer`'s next message, which must have exactly `bytes` bytes.
    pub fn receive(&self, peer: usize, bytes: usize) -> Result<Vec<u8>> {
        let payload = self.receive_any(peer)?;
        if payload.len() != bytes {
            let cause = format!("sent {} bytes where {bytes} were due", payload.len());
            return Err(Error::peer(peer, cause));
        }
        Ok(payload)
    }

    /// Takes `peer`'s next message, which must have exactly `BYTES` bytes.
    pub fn receive_array<const BYTES: usize>(&self, peer: usize) -> Result<[u8; BYTES]> {
        Ok(bytemuck::pod_read_unaligned(&self.receive(peer, BYTES)?))
    }

    /// Takes `peer`'s next message, whose length the caller must check.
    pub fn receive_any(&self, peer: usize) -> Result<Vec<u8>> {
        let message = self.shared.mesh.receive(peer, self.stream)?;
        if message.header.phase != self.phase.get() as u8 {
            return Err(Error::peer(peer, "sent a message of another phase"));
        }
        self.depth.set(self.depth.get().max(message.header.depth));
        let bytes = message.payload.len();
        self.trace(|| TraceStep::Receive { peer, bytes });
        Ok(message.payload)
    }

    /// Runs `work(index, party)` on `count` threads, each with its own substream, and waits.
    ///
    /// Substreams are numbered by the order of calls, so every party must make the same calls.
    /// When one thread fails, the others are cancelled at their next message.
    pub fn spawn<T: Send>(
        &self,
        count: usize,
        work: impl Fn(usize, &Party) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        if count == 1 {
            return Ok(vec![work(0, self)?]);
        }
        let children: Vec<Party> = (0..count).map(|_| self.child()).collect();
        self.trace(|| TraceStep::Spawn {
            streams: children.iter().map(|child| child.stream).collect(),
        });
        let work = &work;
        let ended = thread::scope(|scope| {
            let start = |(index, child): (usize, Party)| {
                let run = move || child.run_child(|child| work(index, child));
                let started = thread::Builder::new().spawn_scoped(scope, run);
                started.inspect_err(|_| self.shared.mesh.cancel())
            };
            let threads: Vec<_> = children.into_iter().enumerate().map(start).collect();
            let join = |started: std::io::Result<thread::ScopedJoinHandle<_>>| {
                let joined = started.map_err(Error::io("start a thread"))?.join();
                joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            threads.into_iter().map(join).collect()
        });
        self.gather(ended)
    }

    /// The share column `name`, with `words` 64-bit words per row.
    ///
    /// Columns are released only when every party's run has succeeded.
    pub fn column(&self, name: &str, words: usize) -> Result<Column> {
        let store = self.shared.setting.shares.column(name, words);
        Ok(Column {
            name: name.to_owned(),
            words,
            store: store.map_err(Error::io(format_args!("create the shares `{name}`")))?,
            meter: Arc::clone(&self.shared.meter),
        })
    }

    fn thread(shared: Arc<Shared>, stream: u64, phase: Phase, depth: u32) -> Self {
        Self {
            shared,
            stream,
            phase: Cell::new(phase),
            depth: Cell::new(depth),
            spawned: Cell::new(0),
        }
    }

    /// Hashing the ancestry numbers nested threads alike at every party, whatever their timing.
    fn child(&self) -> Self {
        let ancestry = [self.stream, self.spawned.replace(self.spawned.get() + 1)];
        let digest = blake3::hash(ancestry.map(u64::to_le_bytes).as_flattened());
        let stream = u64::from_le_bytes(bytemuck::pod_read_unaligned(&digest.as_bytes()[..8]));
        let shared = Arc::clone(&self.shared);
        Self::thread(shared, stream, self.phase.get(), self.depth.get())
    }

    fn run_child<T>(self, work: impl FnOnce(&Party) -> Result<T>) -> Result<(T, u32)> {
        let output = work(&self).inspect_err(|_| self.shared.mesh.cancel())?;
        self.trace(|| TraceStep::End);
        Ok((output, self.depth.get()))
    }

    /// The children's outputs, or the failure that cancelled the others.
    fn gather<T>(&self, ended: Vec<Result<(T, u32)>>) -> Result<Vec<T>> {
        let mut outputs = Ok(Vec::new());
        for result in ended {
            match (result, &mut outputs) {
                (Ok((output, depth)), Ok(outputs)) => {
                    self.depth.set(self.depth.get().max(depth));
                    outputs.push(output);
                }
                (Err(error), Ok(_) | Err(Error::Cancelled)) => outputs = Err(error),
                // Peers leave once a thread has failed, so a loss may only follow from the fault.
                (Err(fault @ Error::Peer { .. }), Err(Error::Lost { .. })) => outputs = Err(fault),
                (_, Err(_)) => {}
            }
        }
        outputs
    }

    fn end_phase(&self) {
        self.trace(|| TraceStep::End);
        self.shared.meter.stop();
    }

    fn trace(&self, step: impl FnOnce() -> TraceStep) {
        if let Some(sink) = &self.shared.setting.trace {
            sink.record(TraceEvent {
                stream: self.stream,
                cpu_nanos: thread_cpu_time().as_nanos() as u64,
                step: step(),
            });
        }
    }
}
