//! Mutually authenticated TLS 1.3, with each party's certificate pinned byte for byte.

use std::io::{self, BufRead, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, aws_lc_rs, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, DistinguishedName,
    ServerConfig, ServerConnection, SignatureScheme, StreamOwned,
};

use super::connect::buffered;
use super::job::Job;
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
        // The same cipher: AWS-LC has vector code for AVX-512 alone, and ring for AVX2.
        let suite = match cpu::level() {
            Level::Avx2 => ring::cipher_suite::TLS13_AES_128_GCM_SHA256,
            _ => aws_lc_rs::cipher_suite::TLS13_AES_128_GCM_SHA256,
        };
        let provider = Arc::new(CryptoProvider {
            cipher_suites: vec![suite],
            ..aws_lc_rs::default_provider()
        });
        let certificates = job
            .peers
            .iter()
            .map(|peer| read_pem(peer.certificate.as_deref()));
        let certificates: Vec<CertificateDer> = certificates.collect::<Result<_>>()?;
        let key: PrivateKeyDer = read_pem(job.private_key.as_deref())?;
        let own = CertifiedKey::from_der(vec![certificates[job.party].clone()], key, &provider)
            .map_err(|cause| Error::Invalid(format!("unusable TLS key: {cause}")))?;
        Ok(Self {
            provider,
            own: Arc::new(own.into()),
            certificates,
        })
    }

    /// Secures a connection that must lead to `peer`.
    pub fn dial(&self, peer: usize, mut socket: TcpStream) -> io::Result<Box<dyn Write + Send>> {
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
        Ok(Box::new(Sealing(tls, socket)))
    }

    /// Secures a connection from any party, and says from which.
    pub fn answer(&self, socket: TcpStream) -> io::Result<(usize, Box<dyn BufRead + Send>)> {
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
        Ok((peer, Box::new(StreamOwned::new(tls, socket))))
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

/// `StreamOwned` would write only the first of several slices at a time.
struct Sealing(ClientConnection, TcpStream);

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

/// rustls asks for 4 KiB at a time, which would be a system call each.
struct ReadAhead(io::BufReader<TcpStream>);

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

#[derive(Debug)]
struct Pinned {
    certificates: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

type Verdict<T> = Result<T, rustls::Error>;

impl Pinned {
    fn check(&self, shown: &CertificateDer) -> Verdict<()> {
        match self.certificates.iter().any(|pinned| pinned == shown) {
            true => Ok(()),
            false => Err(CertificateError::UnknownIssuer.into()),
        }
    }
}

/// The three methods that both of rustls's verifier traits ask for.
macro_rules! verify_signatures {
    () => {
        fn verify_tls12_signature(
            &self,
            _: &[u8],
            _: &CertificateDer,
            _: &DigitallySignedStruct,
        ) -> Verdict<HandshakeSignatureValid> {
            Err(rustls::PeerIncompatible::Tls12NotOffered.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            certificate: &CertificateDer,
            signature: &DigitallySignedStruct,
        ) -> Verdict<HandshakeSignatureValid> {
            rustls::crypto::verify_tls13_signature(
                message,
                certificate,
                signature,
                &self.algorithms,
            )
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            self.algorithms.supported_schemes()
        }
    };
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        self.check(shown).map(|()| ServerCertVerified::assertion())
    }

    verify_signatures!();
}

impl ClientCertVerifier for Pinned {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        shown: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Verdict<ClientCertVerified> {
        self.check(shown).map(|()| ClientCertVerified::assertion())
    }

    verify_signatures!();
}
