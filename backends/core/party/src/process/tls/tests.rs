//! rustls's own sender against the receiving end, on loopback.

use std::io::{ErrorKind, Read};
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

/// Party 1, with the key of this seed, dials party 0. That pins the seeds 0 and 1.
fn connect(seed: u8) -> (Sealing, io::Result<(usize, Records)>) {
    let credentials = |party, own, other| {
        Credentials::new(vec![certificate(0), certificate(other)], party, key(own)).unwrap()
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let dialled = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let (answered, _) = listener.accept().unwrap();
    answered
        .set_read_timeout(Some(Duration::from_secs(30)))
        .unwrap();
    std::thread::scope(|scope| {
        let answering = scope.spawn(|| credentials(0, 0, 1).answer(answered));
        let sealing = credentials(1, seed, seed).dial(0, dialled).unwrap();
        (sealing, answering.join().unwrap())
    })
}

#[test]
fn bytes_cross_key_updates_under_a_post_quantum_exchange() {
    let (mut sealing, answered) = connect(1);
    let (peer, mut records) = answered.unwrap();
    let group = sealing.0.negotiated_key_exchange_group().unwrap().name();
    assert_eq!((peer, group), (1, rustls::NamedGroup::X25519MLKEM768));
    let sent: Vec<u8> = crate::Prg::from_seed(&[1; 32]).vector(1 << 20);
    let mut received = vec![0; sent.len()];
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for part in sent.chunks(300_001) {
                sealing.write_all(part).unwrap();
                sealing.0.refresh_traffic_keys().unwrap();
            }
            sealing.flush().unwrap();
            drop(sealing);
        });
        records.read_exact(&mut received).unwrap();
    });
    assert!(received == sent);
    assert_eq!(
        records.read_exact(&mut [0]).unwrap_err().kind(),
        ErrorKind::UnexpectedEof
    );
}

#[test]
fn a_certificate_that_is_not_pinned_is_refused() {
    assert!(connect(2).1.is_err());
}

#[test]
fn altered_repeated_reordered_and_oversized_records_are_refused() {
    let changes: [fn([Vec<u8>; 2]) -> Vec<u8>; 6] = [
        |[first, second]| [&first[..], &second[..9], &[!second[9]], &second[10..]].concat(),
        |[first, second]| [&first, &[22][..], &second[1..]].concat(),
        |[first, _]| first.repeat(2),
        |[first, second]| [second, first].concat(),
        |[first, _]| [first, vec![23, 3, 3, 0xff, 0xff]].concat(),
        |[first, _]| [first, vec![23, 3, 3, 0, 0]].concat(),
    ];
    for change in changes {
        let (Sealing(mut tls, mut socket), answered) = connect(1);
        let records = [b"one", b"two"].map(|plain| {
            let mut record = Vec::new();
            tls.writer().write_all(plain).unwrap();
            tls.write_tls(&mut record).unwrap();
            record
        });
        socket.write_all(&change(records)).unwrap();
        let refused = answered.unwrap().1.read_exact(&mut [0; 6]).unwrap_err();
        assert_eq!(refused.kind(), ErrorKind::InvalidData);
    }
}
