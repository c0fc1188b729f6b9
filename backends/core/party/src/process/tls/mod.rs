//! Mutually authenticated TLS 1.3, with each party's certificate pinned byte for byte.

mod pinned;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::sync::Arc;

use rustls::crypto::{CryptoProvider, aws_lc_rs, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, ClientConnection, ServerConfig, ServerConnection, StreamOwned};

use self::pinned::Pinned;
use super::connect::buffered;
use super::job::{Job, Peer};
use crate::cpu::{self, Level};
use crate::{Error, Result};

/// Not a whole number of pages. Each record would else be copied to five bytes past its source's
/// place in a page, which AMD's Zen 3 does many times slower.
const RECORD_BYTES: usize = (16 << 10) - 192;

/// Records wait for one system call up to this size. Each call wakes the peer's reader.
const SEALED_BYTES: usize = 768 << 10;

/// This party's key, and everyone's certificates.
pub(super) struct Credentials {
    provider: Arc<CryptoProvider>,
    own: Arc<SingleCertAndKey>,
    certificates: Vec<CertificateDer<'static>>,
}

impl Credentials {
    pub fn load(job: &Job) -> Result<Self> {
        let read = |peer: &Peer| read_pem(peer.certificate.as_deref());
        let certificates = job.peers.iter().map(read).collect::<Result<_>>()?;
        Self::new(
            certificates,
            job.party,
            read_pem(job.private_key.as_deref())?,
        )
    }

    fn new(
        certificates: Vec<CertificateDer<'static>>,
        party: usize,
        key: PrivateKeyDer<'static>,
    ) -> Result<Self> {
        // The same cipher: AWS-LC has vector code for AVX-512 alone, and ring for AVX2.
        let suite = match cpu::level() {
            Level::Avx2 => ring::cipher_suite::TLS13_AES_128_GCM_SHA256,
            _ => aws_lc_rs::cipher_suite::TLS13_AES_128_GCM_SHA256,
        };
        let provider = Arc::new(CryptoProvider {
            cipher_suites: vec![suite],
            ..aws_lc_rs::default_provider()
        });
        let own = CertifiedKey::from_der(vec![certificates[party].clone()], key, &provider)
            .map_err(|cause| Error::Invalid(format!("unusable TLS key: {cause}")))?;
        Ok(Self {
            provider,
            own: Arc::new(own.into()),
            certificates,
        })
    }

    /// Secures a connection that must lead to `peer`.
    pub fn dial(&self, peer: usize, mut socket: TcpStream) -> io::Result<Sealing> {
        let mut config = ClientConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(io::Error::other)?
            .dangerous()
            .with_custom_certificate_verifier(self.pin(&self.certificates[peer..=peer]))
            .with_client_cert_resolver(self.own.clone());
        config.max_fragment_size = Some(RECORD_BYTES);
        // The pin identifies the peer, and an address as its name sends no SNI.
        let name = ServerName::from(Ipv4Addr::UNSPECIFIED);
        let mut tls = ClientConnection::new(Arc::new(config), name).map_err(io::Error::other)?;
        tls.set_buffer_limit(Some(SEALED_BYTES));
        while tls.is_handshaking() {
            tls.complete_io(&mut socket)?;
        }
        Ok(Sealing(tls, socket))
    }

    /// Secures a connection from any party, and says from which.
    pub fn answer(&self, socket: TcpStream) -> io::Result<(usize, Opening)> {
        let mut config = ServerConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(io::Error::other)?
            .with_client_cert_verifier(self.pin(&self.certificates))
            .with_cert_resolver(self.own.clone());
        // The dialler never reads, and closing with unread data would reset its connection.
        config.send_tls13_tickets = 0;
        let mut tls = ServerConnection::new(Arc::new(config)).map_err(io::Error::other)?;
        let mut socket = ReadAhead(buffered(socket));
        while tls.is_handshaking() {
            tls.complete_io(&mut socket)?;
        }
        let shown = tls.peer_certificates().and_then(<[_]>::first);
        let peer = self
            .certificates
            .iter()
            .position(|pinned| Some(pinned) == shown);
        let peer = peer.ok_or(io::ErrorKind::PermissionDenied)?;
        Ok((peer, StreamOwned::new(tls, socket)))
    }

    fn pin(&self, certificates: &[CertificateDer<'static>]) -> Arc<Pinned> {
        Arc::new(Pinned {
            certificates: certificates.to_vec(),
            algorithms: self.provider.signature_verification_algorithms,
        })
    }
}

fn read_pem<T: PemObject>(path: Option<&Path>) -> Result<T> {
    let missing = || Error::Invalid("TLS needs a key and every party's certificate".to_owned());
    let path = path.ok_or_else(missing)?;
    let text = std::fs::read(path).map_err(Error::io(format_args!("read {}", path.display())))?;
    // The parser's own message may quote the key.
    T::from_pem_slice(&zeroize::Zeroizing::new(text))
        .map_err(|_| Error::Invalid(format!("{} is not the PEM file due", path.display())))
}

/// The sending end. `StreamOwned` would write only the first of several slices at a time.
pub(super) struct Sealing(ClientConnection, TcpStream);

impl Write for Sealing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[io::IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, parts: &[io::IoSlice]) -> io::Result<usize> {
        rustls::Stream::new(&mut self.0, &mut self.1).write_vectored(parts)
    }

    fn flush(&mut self) -> io::Result<()> {
        rustls::Stream::new(&mut self.0, &mut self.1).flush()
    }
}

/// The receiving end.
type Opening = StreamOwned<ServerConnection, ReadAhead>;

/// rustls asks for 4 KiB at a time, which would be a system call each.
pub(super) struct ReadAhead(io::BufReader<TcpStream>);

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for ReadAhead {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        self.0.get_mut().write(buffer)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.get_mut().flush()
    }
}
