//! Both ends on loopback, and whom they turn away.

use std::net::TcpListener;
use std::time::Duration;

use super::*;

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&[tag, body.len() as u8][..], &body].concat()
}

const ED25519: &[u8] = &[0x30, 5, 6, 3, 0x2b, 0x65, 0x70];

fn key(seed: u8) -> PrivateKeyDer<'static> {
    let secret = der(4, &[&der(4, &[&[seed; 32]])]);
    PrivateKeyDer::Pkcs8(der(0x30, &[&[2, 1, 0], ED25519, &secret]).into())
}

/// Nothing but its key is ever read.
fn certificate(seed: u8) -> CertificateDer<'static> {
    let key = aws_lc_rs::sign::any_supported_type(&key(seed)).unwrap();
    let (version_and_serial, names) = (&[0xa0, 3, 2, 1, 2, 2, 1, 1], &[0x30, 0].repeat(3));
    let signed = der(
        0x30,
        &[
            version_and_serial,
            ED25519,
            names,
            &key.public_key().unwrap(),
        ],
    );
    der(0x30, &[&signed, ED25519, &[3, 1, 0]]).into()
}

/// A party that shows the certificate of one seed and signs with the key of another. Honest
/// parties use their number for both, which is what all of them pin.
fn party(shown: u8, signing: u8) -> Credentials {
    let mut credentials =
        Credentials::new(vec![certificate(0), certificate(1)], 0, key(0)).unwrap();
    let signer = aws_lc_rs::sign::any_supported_type(&key(signing)).unwrap();
    credentials.own = Arc::new(CertifiedKey::new(vec![certificate(shown)], signer).into());
    credentials
}

/// The `dialler` wants party 0.
fn connect(
    dialler: Credentials,
    answerer: Credentials,
) -> (io::Result<Sealing>, io::Result<(usize, Opening)>) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let dialled = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let (answered, _) = listener.accept().unwrap();
    answered
        .set_read_timeout(Some(Duration::from_secs(30)))
        .unwrap();
    std::thread::scope(|scope| {
        let answering = scope.spawn(|| answerer.answer(answered));
        (dialler.dial(0, dialled), answering.join().unwrap())
    })
}

#[test]
fn bytes_cross_under_a_post_quantum_key_exchange() {
    let (dialled, answered) = connect(party(1, 1), party(0, 0));
    let (mut sealing, (peer, mut opening)) = (dialled.unwrap(), answered.unwrap());
    let group = sealing.0.negotiated_key_exchange_group().unwrap().name();
    assert_eq!((peer, group), (1, rustls::NamedGroup::X25519MLKEM768));
    let sent: Vec<u8> = crate::Prg::from_seed(&[1; 32]).vector(1 << 20);
    let mut received = vec![0; sent.len()];
    std::thread::scope(|scope| {
        scope.spawn(|| {
            sealing
                .write_all(&sent)
                .and_then(|()| sealing.flush())
                .unwrap()
        });
        opening.read_exact(&mut received).unwrap();
    });
    assert!(received == sent);
}

#[test]
fn a_dialler_needs_a_pinned_certificate_and_its_key() {
    for (shown, signing) in [(2, 2), (1, 2)] {
        assert!(connect(party(shown, signing), party(0, 0)).1.is_err());
    }
}

#[test]
fn an_answerer_needs_the_dialled_party_s_certificate_and_its_key() {
    for (shown, signing) in [(2, 2), (1, 1), (0, 2)] {
        assert!(connect(party(1, 1), party(shown, signing)).0.is_err());
    }
}
