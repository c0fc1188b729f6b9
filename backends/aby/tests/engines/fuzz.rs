//! Damaged messages, as they reach ABY through each engine.

use weir_aby::{AbyCiphers, AbyOt, make_triples};
use weir_factoring::{Cipher, Ciphers, Keys, NativeCiphers};
use weir_party::Preset;
use weir_testkit::Network;
use weir_triples::TripleKeys;

const TRIPLES: TripleKeys = TripleKeys {
    bits: 8,
    count: 129,
    preset: Preset::Paper,
};

#[test]
fn its_own_triples() {
    Network::new(2).threads(2).fuzz(2, |network| {
        network.try_run(|party| make_triples(party, &TRIPLES))
    });
}

#[test]
fn random_ots() {
    let preset = Preset::Default;
    let keys = TripleKeys { preset, ..TRIPLES };
    Network::new(2).threads(2).fuzz(1, |network| {
        network.try_run(|party| weir_triples::ot::run(party, &keys, &AbyOt))
    });
}

/// Party 0 is on ABY, and plays both roles. A process has room for just one of its DGK keys.
#[test]
fn paillier_and_dgk() {
    let (_turn, engines): (_, [&dyn Ciphers; 2]) =
        (crate::DGK.lock(), [&AbyCiphers, &NativeCiphers]);
    let keys = Keys {
        triples: TRIPLES,
        key_bits: 1024,
    };
    for cipher in [Cipher::Paillier, Cipher::Dgk] {
        Network::new(2).fuzz(4, |network| {
            network.try_run(|party| weir_factoring::run(party, &keys, cipher, engines[party.id()]))
        });
    }
}

#[test]
fn a_group_element_out_of_range_never_reaches_aby() {
    for (sender, byte) in [(0, 0), (1, u8::MAX)] {
        let network = Network::new(2).tamper(move |envelope, message| {
            if (envelope.from, envelope.index) == (sender, 0) {
                message[384..768].fill(byte);
            }
        });
        let ended = network.try_run(|party| make_triples(party, &TRIPLES));
        let error = ended[1 - sender]
            .as_ref()
            .expect_err("an abort")
            .to_string();
        assert_eq!(
            error,
            format!("party {sender} sent a group element that is out of range")
        );
    }
}
