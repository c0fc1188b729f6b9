//! Opens a party's links: it dials every peer to send, and answers every peer to receive.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::{Shutdown, TcpListener, TcpStream, ToSocketAddrs};
use std::os::fd::OwnedFd;
use std::sync::{Arc, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};

use super::job::{ChannelKind, Job};
use super::tls::Credentials;
use crate::channel::{Incoming, Link};
use crate::{Error, Result, Symptom};

/// Few system calls, on data that still fits the second-level cache.
const SOCKET_BUFFER_BYTES: usize = 256 << 10;
const REDIAL_PAUSE: Duration = Duration::from_millis(5);
/// Callers beyond the peers that may be in their handshake at once.
const MAX_STRANGERS: usize = 256;
const MAGIC: [u8; 4] = *b"weir";

/// A dialler's first words.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Greeting {
    magic: [u8; 4],
    party: [u8; 4],
    agreement: [u8; 32],
}

enum Opened {
    Outgoing(usize, Box<dyn Write + Send>),
    Incoming(usize, Incoming),
}

/// What the dialling and answering threads share.
struct Switchboard {
    greeting: Greeting,
    peers: Vec<usize>,
    credentials: Option<Credentials>,
    timeout: Duration,
    deadline: Instant,
    opened: mpsc::Sender<Result<Opened>>,
}

/// One link per peer, in order. Strangers are turned away without harm to the run.
pub(super) fn connect(job: &Job) -> Result<Vec<Link>> {
    let credentials = match job.channel {
        ChannelKind::Tls => Some(Credentials::load(job)?),
        ChannelKind::Plain => None,
    };
    let listener = TcpListener::bind(&job.listen)
        .map_err(Error::io(format_args!("listen on {}", job.listen)))?;
    let door = listener.try_clone().map_err(Error::io("share a socket"))?;
    let (opened, results) = mpsc::channel();
    let board = Arc::new(Switchboard {
        greeting: Greeting {
            magic: MAGIC,
            party: (job.party as u32).to_le_bytes(),
            agreement: job.agreement(),
        },
        peers: (0..job.peers.len())
            .filter(|&peer| peer != job.party)
            .collect(),
        credentials,
        timeout: job.timeout,
        deadline: Instant::now() + job.timeout,
        opened,
    });
    let answering = Arc::downgrade(&board);
    thread::spawn(move || answer_all(&listener, &answering));
    for &peer in &board.peers {
        let (board, address) = (Arc::clone(&board), job.peers[peer].address.clone());
        thread::spawn(move || board.opened.send(board.dial(peer, &address)));
    }
    let links = board.collect(&results);
    // A peer that has gone on to its next run must be refused, so that it dials again.
    let _ = TcpStream::from(OwnedFd::from(door)).shutdown(Shutdown::Both);
    links
}

pub(super) fn buffered(socket: TcpStream) -> BufReader<TcpStream> {
    BufReader::with_capacity(SOCKET_BUFFER_BYTES, socket)
}

fn answer_all(listener: &TcpListener, board: &Weak<Switchboard>) {
    let is_shut = |call: &io::Result<_>| {
        call.as_ref()
            .is_err_and(|cause| cause.kind() == ErrorKind::InvalidInput)
    };
    let calls = listener.incoming().take_while(|call| !is_shut(call));
    for socket in calls.flatten() {
        let Some(board) = board.upgrade() else { return };
        if Arc::strong_count(&board) < 2 * board.peers.len() + MAX_STRANGERS {
            thread::spawn(move || board.answer(socket).map(|opened| board.opened.send(opened)));
        }
    }
}

impl Switchboard {
    fn collect(&self, results: &mpsc::Receiver<Result<Opened>>) -> Result<Vec<Link>> {
        let (mut outgoing, mut incoming) = (BTreeMap::new(), BTreeMap::new());
        for peer in &self.peers {
            while !(outgoing.contains_key(peer) && incoming.contains_key(peer)) {
                let absent = |_| Error::lost(*peer, Symptom::Timeout, "did not connect in time");
                match results.recv_timeout(self.time_left()).map_err(absent)?? {
                    Opened::Outgoing(peer, stream) => drop(outgoing.insert(peer, stream)),
                    Opened::Incoming(peer, stream) => drop(incoming.entry(peer).or_insert(stream)),
                }
            }
        }
        let pairs = outgoing.into_values().zip(incoming.into_values());
        Ok(pairs
            .map(|(outgoing, incoming)| Link { outgoing, incoming })
            .collect())
    }

    fn dial(&self, peer: usize, address: &str) -> Result<Opened> {
        let greet = || {
            let socket = self.reach(address)?;
            self.prepare(&socket)?;
            let mut stream: Box<dyn Write + Send> = match &self.credentials {
                Some(credentials) => Box::new(credentials.dial(peer, socket)?),
                None => Box::new(socket),
            };
            stream.write_all(bytemuck::bytes_of(&self.greeting))?;
            stream.flush().map(|()| Opened::Outgoing(peer, stream))
        };
        greet().map_err(|cause| {
            Error::lost(
                peer,
                Symptom::Timeout,
                format!("cannot be reached at {address}: {cause}"),
            )
        })
    }

    /// Tries until the deadline, since the peer may not have started yet.
    fn reach(&self, address: &str) -> io::Result<TcpStream> {
        let mut failure = io::Error::from(ErrorKind::AddrNotAvailable);
        let candidates: Vec<_> = address.to_socket_addrs()?.collect();
        for candidate in candidates
            .iter()
            .cycle()
            .take_while(|_| !self.time_left().is_zero())
        {
            match TcpStream::connect_timeout(candidate, self.time_left()) {
                Ok(socket) => return Ok(socket),
                Err(cause) => failure = cause,
            }
            thread::sleep(REDIAL_PAUSE);
        }
        Err(failure)
    }

    /// The outer error is a stranger's, and is ignored. The inner one is a peer's.
    fn answer(&self, socket: TcpStream) -> io::Result<Result<Opened>> {
        self.prepare(&socket)?;
        let options = socket.try_clone()?;
        let (certified, mut stream): (_, Box<dyn BufRead + Send>) = match &self.credentials {
            Some(credentials) => {
                let (peer, tls) = credentials.answer(socket)?;
                (Some(peer), Box::new(tls))
            }
            None => (None, Box::new(buffered(socket))),
        };
        let mut greeting = Greeting::zeroed();
        stream.read_exact(bytemuck::bytes_of_mut(&mut greeting))?;
        let peer = certified.unwrap_or(u32::from_le_bytes(greeting.party) as usize);
        if greeting.magic != MAGIC || !self.peers.contains(&peer) {
            return Err(ErrorKind::PermissionDenied.into());
        }
        if greeting.agreement != self.greeting.agreement {
            return Ok(Err(Error::peer(
                peer,
                "runs another protocol, or with other keys, or another release of Weir",
            )));
        }
        // From here on, the thread that wants a message keeps the deadline.
        options.set_read_timeout(None)?;
        let set_timeout = Box::new(move |timeout| options.set_read_timeout(timeout));
        Ok(Ok(Opened::Incoming(
            peer,
            Incoming {
                stream,
                set_timeout,
            },
        )))
    }

    fn prepare(&self, socket: &TcpStream) -> io::Result<()> {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(self.timeout))?;
        socket.set_write_timeout(Some(self.timeout))
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }
}
