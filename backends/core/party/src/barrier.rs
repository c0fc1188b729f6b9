//! Starts a phase at the same instant everywhere. Its messages count as neither bytes nor rounds.
//!
//! If parties simply left on hearing from all others, the last to arrive would leave one delay
//! early, and that delay would be charged to the protocol. So party 0 measures each peer's delay,
//! and tells it how long to wait for the farthest.

use std::sync::OnceLock;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::channel::{Header, Mesh, Message};
use crate::{Error, Result};

const LEADER: usize = 0;
const HEADER: Header = Header {
    stream: 0,
    depth: 0,
    phase: 0,
};
/// Bounds the pause that the leader can ask for.
const LONGEST_DELAY: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Barrier {
    /// The one-way delay to each peer, in order. Empty but at the leader.
    delays: OnceLock<Vec<Duration>>,
}

impl Barrier {
    pub fn wait(&self, mesh: &Mesh) -> Result<()> {
        let pause = match mesh.id() {
            LEADER => self.lead(mesh)?,
            _ => self.follow(mesh)?,
        };
        sleep(pause);
        Ok(())
    }

    /// Learns that every peer has ended well.
    pub fn finish(&self, mesh: &Mesh) -> Result<()> {
        signal_all(mesh)?;
        await_all(mesh)
    }

    fn lead(&self, mesh: &Mesh) -> Result<Duration> {
        await_all(mesh)?;
        let delays = match self.delays.get() {
            Some(delays) => delays,
            None => {
                let measured = measure_delays(mesh)?;
                self.delays.get_or_init(|| measured)
            }
        };
        let farthest = delays.iter().copied().max().unwrap_or_default();
        for (peer, &delay) in mesh.peers().zip(delays) {
            let micros = (farthest - delay).as_micros() as u32;
            mesh.send(peer, HEADER, &micros.to_le_bytes())?;
        }
        Ok(farthest)
    }

    fn follow(&self, mesh: &Mesh) -> Result<Duration> {
        mesh.send(LEADER, HEADER, &[])?;
        if self.delays.set(Vec::new()).is_ok() {
            receive(mesh, LEADER, 0)?;
            mesh.send(LEADER, HEADER, &[])?;
        }
        let pause = receive(mesh, LEADER, size_of::<u32>())?.payload;
        let micros = u32::from_le_bytes(bytemuck::pod_read_unaligned(&pause));
        Ok(Duration::from_micros(micros.into()).min(LONGEST_DELAY))
    }
}

fn measure_delays(mesh: &Mesh) -> Result<Vec<Duration>> {
    let ping = |peer| {
        let sent = Instant::now();
        mesh.send(peer, HEADER, &[]).map(|()| (peer, sent))
    };
    let pings: Vec<_> = mesh.peers().map(ping).collect::<Result<_>>()?;
    let delay = |(peer, sent)| {
        let round_trip = receive(mesh, peer, 0)?.arrived.duration_since(sent);
        Ok((round_trip / 2).min(LONGEST_DELAY))
    };
    pings.into_iter().map(delay).collect()
}

fn signal_all(mesh: &Mesh) -> Result<()> {
    mesh.peers()
        .try_for_each(|peer| mesh.send(peer, HEADER, &[]))
}

fn await_all(mesh: &Mesh) -> Result<()> {
    mesh.peers()
        .try_for_each(|peer| receive(mesh, peer, 0).map(drop))
}

fn receive(mesh: &Mesh, peer: usize, bytes: usize) -> Result<Message> {
    let message = mesh.receive(peer, HEADER.stream)?;
    if message.payload.len() != bytes {
        return Err(Error::peer(peer, "broke the barrier's protocol"));
    }
    Ok(message)
}
