//! A message on the wire: stream (u64), depth (u32), length (u32) and phase (u8), little-endian,
//! then the payload. Before a large payload, zeros fill the header up to a cache line.

use std::io::{self, BufRead, ErrorKind, IoSlice, Write};
use std::time::Instant;

use bytemuck::{Pod, Zeroable};

use super::MAX_MESSAGE_BYTES;

/// What a message says about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Its substream.
    pub stream: u64,
    /// The length of the chain of messages that ends in it.
    pub depth: u32,
    /// Its sender's [`Phase`](crate::Phase).
    pub phase: u8,
}

/// A received message.
pub struct Message {
    /// What it says about itself.
    pub header: Header,
    /// What the protocol sent.
    pub payload: Vec<u8>,
    /// When its last byte came.
    pub arrived: Instant,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WireHeader {
    stream: [u8; 8],
    depth: [u8; 4],
    length: [u8; 4],
    phase: u8,
}

const LARGE_BYTES: usize = 16 << 10;
const ZEROS: [u8; 64 - size_of::<WireHeader>()] = [0; _];

/// AMD's Zen 3 copies 15 times slower to a place that is 1 to 31 bytes further into a page than
/// its source. After a bare header, the kernel or TLS would do that with nearly every large payload.
fn padding(length: usize) -> usize {
    usize::from(length >= LARGE_BYTES) * ZEROS.len()
}

impl Header {
    /// Writes a whole message, and flushes it.
    pub fn write(self, payload: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let header = WireHeader {
            stream: self.stream.to_le_bytes(),
            depth: self.depth.to_le_bytes(),
            length: (payload.len() as u32).to_le_bytes(),
            phase: self.phase,
        };
        // Apart, the header would take a system call and a packet, and wake the peer.
        let zeros = &ZEROS[..padding(payload.len())];
        let mut parts = &mut [bytemuck::bytes_of(&header), zeros, payload].map(IoSlice::new)[..];
        while !parts.is_empty() {
            match out.write_vectored(parts) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                written => IoSlice::advance_slices(&mut parts, written?),
            }
        }
        out.flush()
    }
}

impl Message {
    /// Waits for bytes until the input's timeout, and reads a message only if all of it has come.
    pub(super) fn read_if_whole(input: &mut dyn BufRead) -> io::Result<Option<Self>> {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};
        let available = match input.fill_buf() {
            Err(cause) if matches!(cause.kind(), Interrupted | TimedOut | WouldBlock) => &[],
            available => available?,
        };
        let is_whole = |(header, rest): (&[u8], &[u8])| {
            let header: WireHeader = bytemuck::pod_read_unaligned(header);
            let length = u32::from_le_bytes(header.length) as usize;
            padding(length) + length <= rest.len()
        };
        let parts = available.split_at_checked(size_of::<WireHeader>());
        (parts.is_some_and(is_whole).then(|| Self::read(input))).transpose()
    }

    /// Reads a whole message. A hostile length is refused before any memory is taken for it.
    pub fn read(input: &mut dyn BufRead) -> io::Result<Self> {
        let mut header = WireHeader::zeroed();
        input.read_exact(bytemuck::bytes_of_mut(&mut header))?;
        let length = u32::from_le_bytes(header.length) as usize;
        if length > MAX_MESSAGE_BYTES {
            let cause =
                format!("a message of {length} bytes, past the limit of {MAX_MESSAGE_BYTES}");
            return Err(io::Error::new(ErrorKind::InvalidData, cause));
        }
        input.read_exact(&mut { ZEROS }[..padding(length)])?;
        // Appending spares the pass that would zero the buffer first.
        let mut payload = Vec::with_capacity(length);
        while payload.len() < length {
            let available = match input.fill_buf() {
                Ok([]) => return Err(ErrorKind::UnexpectedEof.into()),
                Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                available => available?,
            };
            let taken = available.len().min(length - payload.len());
            payload.extend_from_slice(&available[..taken]);
            input.consume(taken);
        }
        Ok(Self {
            header: Header {
                stream: u64::from_le_bytes(header.stream),
                depth: u32::from_le_bytes(header.depth),
                phase: header.phase,
            },
            payload,
            arrived: Instant::now(),
        })
    }
}
