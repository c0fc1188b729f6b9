//! The network as the harness describes it.

use std::io;

use serde::Deserialize;

/// A time on the monotonic clock, or a duration.
pub type Nanos = u64;

/// A link in one direction, with a drop-tail queue before it.
#[derive(Deserialize)]
pub struct Queue {
    pub bits_per_second: u64,
    pub capacity_bytes: u64,
}

/// The switch's side of one host's cable.
#[derive(Deserialize)]
pub struct Port {
    pub interface: i32,
    /// The queue that all frames for this host pass last.
    pub downlink: usize,
}

/// What a frame meets between its source and its target's downlink.
#[derive(Deserialize)]
pub struct Path {
    pub queues: Vec<usize>,
    pub least_delay_ns: Nanos,
    /// Each frame is delayed by a uniform share of this as well.
    pub spread_ns: Nanos,
    pub loss: f64,
}

#[derive(Deserialize)]
pub struct Layout {
    /// The largest frame that a host sends, before segmentation.
    pub frame_bytes: u32,
    pub ring_frames: u32,
    pub queues: Vec<Queue>,
    pub ports: Vec<Port>,
    /// By source, then by target; none from a host to itself.
    pub paths: Vec<Vec<Option<Path>>>,
}

impl Layout {
    pub fn parse(json: &str) -> io::Result<Self> {
        let layout: Self = serde_json::from_str(json)?;
        let hosts = layout.ports.len();
        let square =
            layout.paths.len() == hosts && layout.paths.iter().all(|row| row.len() == hosts);
        let downlinks = layout.ports.iter().map(|port| &port.downlink);
        let mut used = layout
            .all_paths()
            .flat_map(|path| &path.queues)
            .chain(downlinks);
        let problem = if !square {
            "paths must have one row and one column per port"
        } else if layout.all_paths().any(|path| path.queues.is_empty()) {
            "a path has no uplink"
        } else if used.any(|&queue| queue >= layout.queues.len()) {
            "a path or port names a queue that does not exist"
        } else if layout.queues.iter().any(|queue| queue.bits_per_second == 0) {
            "a queue has no bandwidth"
        } else {
            drop(used);
            return Ok(layout);
        };
        Err(io::Error::other(problem))
    }

    pub fn all_paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().flatten().flatten()
    }

    /// A frame's source and target. The last two bytes of a host's MAC address are its port.
    pub fn ports_of(&self, ethernet: &[u8]) -> Option<(usize, usize)> {
        let port = |address: &[u8]| match *address {
            [2, 0, 0, 0, high, low] => Some(usize::from(u16::from_be_bytes([high, low]))),
            _ => None,
        };
        let (target, source) = (port(ethernet.get(..6)?)?, port(ethernet.get(6..12)?)?);
        (source.max(target) < self.ports.len()).then_some((source, target))
    }
}
