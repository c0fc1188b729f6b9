//! The receiving end of a TLS 1.3 connection, with each record opened where the socket left it.
//!
//! rustls's own streams would copy every byte twice more. It still does the handshake, the key
//! schedule and the opening of a record. This file cuts the records, and counts them.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::ops::Range;
use std::sync::Arc;

use rustls::crypto::cipher::{InboundOpaqueMessage, MessageDecrypter};
use rustls::kernel::KernelConnection;
use rustls::pki_types::CertificateDer;
use rustls::server::{ServerConnectionData, UnbufferedServerConnection};
use rustls::unbuffered::ConnectionState;
use rustls::{ConnectionTrafficSecrets, ContentType, ProtocolVersion, ServerConfig};

use crate::process::connect::SOCKET_BUFFER_BYTES;

const HEADER_BYTES: usize = 5;
/// The most that may follow a header (RFC 8446, section 5.2).
const MAX_BODY_BYTES: usize = (16 << 10) + 256;
/// What every record after the handshake starts with. The tag covers it.
const SEALED: [u8; 3] = [23, 3, 3];

fn invalid(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause)
}

/// A socket, cut into records.
struct Wire {
    socket: TcpStream,
    buffer: Vec<u8>,
    unread: Range<usize>,
}

impl Wire {
    /// Where the next record lies in the buffer. A timeout loses nothing.
    fn next_record(&mut self) -> io::Result<Range<usize>> {
        loop {
            if let Some(&[.., high, low]) =
                self.buffer[self.unread.clone()].first_chunk::<HEADER_BYTES>()
            {
                let body = usize::from(u16::from_be_bytes([high, low]));
                if body > MAX_BODY_BYTES {
                    return Err(invalid(rustls::Error::PeerSentOversizedRecord));
                }
                let record = self.unread.start..self.unread.start + HEADER_BYTES + body;
                if record.end <= self.unread.end {
                    self.unread.start = record.end;
                    return Ok(record);
                }
            }
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
            match self.socket.read(&mut self.buffer[self.unread.end..])? {
                0 => return Err(ErrorKind::UnexpectedEof.into()),
                bytes => self.unread.end += bytes,
            }
        }
    }

    /// Gives `tls` one record at a time, so that it takes none past the handshake.
    fn shake_hands(&mut self, tls: &mut UnbufferedServerConnection) -> io::Result<()> {
        let (mut incoming, mut outgoing) = (Vec::new(), Vec::new());
        let mut encoded = vec![0; HEADER_BYTES + MAX_BODY_BYTES];
        loop {
            let status = tls.process_tls_records(&mut incoming);
            let discard = status.discard;
            let is_idle = match status.state.map_err(invalid)? {
                ConnectionState::EncodeTlsData(mut data) => {
                    let bytes = data.encode(&mut encoded).map_err(invalid)?;
                    outgoing.extend_from_slice(&encoded[..bytes]);
                    false
                }
                ConnectionState::TransmitTlsData(data) => {
                    self.socket.write_all(&std::mem::take(&mut outgoing))?;
                    data.done();
                    false
                }
                ConnectionState::BlockedHandshake | ConnectionState::WriteTraffic(_) => true,
                _ => return Err(invalid(rustls::Error::HandshakeNotComplete)),
            };
            incoming.drain(..discard);
            if is_idle {
                if !tls.is_handshaking() {
                    return Ok(());
                }
                let record = self.next_record()?;
                incoming.extend_from_slice(&self.buffer[record]);
            }
        }
    }
}

/// What the dialler sends, in the clear.
pub(in crate::process) struct Records {
    wire: Wire,
    keys: KernelConnection<ServerConnectionData>,
    /// The next record's number under the present key.
    sequence: u64,
    decrypter: Box<dyn MessageDecrypter>,
    /// What is left of the last record, in the wire's buffer.
    plain: Range<usize>,
}

impl Records {
    /// Answers a handshake. Also returns the certificate that the dialler proved to be its own.
    pub(super) fn accept(
        mut config: ServerConfig,
        socket: TcpStream,
    ) -> io::Result<(Self, Option<CertificateDer<'static>>)> {
        config.enable_secret_extraction = true;
        let mut tls = UnbufferedServerConnection::new(Arc::new(config)).map_err(invalid)?;
        let mut wire = Wire {
            socket,
            buffer: vec![0; SOCKET_BUFFER_BYTES],
            unread: 0..0,
        };
        wire.shake_hands(&mut tls)?;
        let shown = tls.peer_certificates().and_then(<[_]>::first).cloned();
        let (secrets, keys) = tls.dangerous_into_kernel_connection().map_err(invalid)?;
        let (sequence, secret) = secrets.rx;
        let decrypter = decrypter(&keys, secret)?;
        Ok((
            Self {
                wire,
                keys,
                sequence,
                decrypter,
                plain: 0..0,
            },
            shown,
        ))
    }

    fn open_next(&mut self) -> io::Result<()> {
        let record = self.wire.next_record()?;
        let start = record.start + HEADER_BYTES;
        let (header, body) = self.wire.buffer[record].split_at_mut(HEADER_BYTES);
        if !header.starts_with(&SEALED) {
            return Err(invalid("a TLS record that is not encrypted"));
        }
        let sealed =
            InboundOpaqueMessage::new(ContentType::ApplicationData, ProtocolVersion::TLSv1_2, body);
        let opened = self
            .decrypter
            .decrypt(sealed, self.sequence)
            .map_err(invalid)?;
        self.sequence += 1;
        match (opened.typ, opened.payload) {
            (ContentType::ApplicationData, plain) => self.plain = start..start + plain.len(),
            // KeyUpdate, which the dialler sends before AES-GCM wears out. This end sends nothing,
            // so it has no key of its own to update.
            (ContentType::Handshake, [24, 0, 0, 1, 0 | 1]) => {
                let (sequence, secret) = self.keys.update_rx_secret().map_err(invalid)?;
                (self.sequence, self.decrypter) = (sequence, decrypter(&self.keys, secret)?);
            }
            (ContentType::Alert, _) => return Err(ErrorKind::ConnectionAborted.into()),
            _ => return Err(invalid("a TLS record of an unexpected kind")),
        }
        Ok(())
    }
}

fn decrypter(
    keys: &KernelConnection<ServerConnectionData>,
    secret: ConnectionTrafficSecrets,
) -> io::Result<Box<dyn MessageDecrypter>> {
    match (keys.negotiated_cipher_suite().tls13(), secret) {
        (Some(suite), ConnectionTrafficSecrets::Aes128Gcm { key, iv }) => {
            Ok(suite.aead_alg.decrypter(key, iv))
        }
        _ => Err(invalid("a cipher other than TLS 1.3's AES-128-GCM")),
    }
}

impl BufRead for Records {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.plain.is_empty() {
            self.open_next()?;
        }
        match self.plain.is_empty() {
            // Callers try again, so that records without data cannot hold one past its deadline.
            true => Err(ErrorKind::Interrupted.into()),
            false => Ok(&self.wire.buffer[self.plain.clone()]),
        }
    }

    fn consume(&mut self, bytes: usize) {
        self.plain.start += bytes;
    }
}

impl Read for Records {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let bytes = self.fill_buf()?.read(out)?;
        self.consume(bytes);
        Ok(bytes)
    }
}
