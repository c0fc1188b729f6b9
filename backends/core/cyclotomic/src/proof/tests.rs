use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use weir_lattice::NativeRing;
use weir_testkit::Network;

use super::*;
use crate::Wide;
use crate::bgv::{Bgv, Level, Opening, Parameters, PublicKey, Secret};
use crate::packing::{Packing, Slots};

const SHAPE: Shape = Shape {
    index: 127,
    challenges: Challenges::Ring,
    rows: 7,
    batch: 1,
    rejection_sampling: true,
};

const PARAMETERS: Parameters = Parameters {
    index: 127,
    plain_bits: 40,
    reply_bits: 40,
    drowning_bits: 148,
    modulus_bits: 150,
    switched_bits: 50,
    secret: Secret::Ternary,
    precision: None,
};

/// Runs the ZKPoPK alone, `times` times, after `spoil` has changed party 0's randomness.
fn prove(network: Network, times: usize, spoil: impl Fn(&mut Opening)) -> Vec<Result<()>> {
    let (bgv, mut prg) = (Bgv::new(&NativeRing, PARAMETERS).unwrap(), Prg::from_os());
    let keys = [(); 2].map(|()| PublicKey([(); 2].map(|()| bgv.uniform(&mut prg))));
    let plaintext = Wide::random(&mut prg, 126, 40);
    let mut openings = [(); 2].map(|()| bgv.opening(&mut prg, &plaintext));
    spoil(&mut openings[0]);
    let ciphertexts = [0, 1].map(|i| bgv.encrypt(&bgv.encryption_key(&keys[i]), &openings[i]));
    let ciphertexts = ciphertexts.map(|ciphertext| bgv.encode(Level::Fresh, &ciphertext));
    let results = network.try_run(|party| {
        let claim = Claim {
            proofs: vec![(Relation::Plaintext, SHAPE)],
            bgv: &bgv,
            keys: &keys,
            statements: ciphertexts.iter().map(|c| vec![&c[..]]).collect(),
            witnesses: vec![Witness::Ciphertext(&openings[party.id()], &plaintext)],
        };
        (0..times).try_for_each(|_| prove_and_verify(party, std::slice::from_ref(&claim)))
    });
    results.into_iter().map(|result| result.map(drop)).collect()
}

#[test]
fn oversized_randomness_fails_in_each_of_its_parts() {
    let large = |bits| Wide::random(&mut Prg::from_os(), 126, bits);
    let spoilers: [&dyn Fn(&mut Opening); 3] = [
        &|opening| opening.ephemeral = large(60),
        &|opening| opening.error = large(60),
        &|opening| opening.noisy_plaintext = large(100),
    ];
    for spoil in spoilers {
        let error = prove(Network::new(2), 1, spoil).remove(1).unwrap_err();
        assert_eq!(error.to_string(), "party 0 failed a zero-knowledge proof");
    }
}

#[test]
fn only_responses_that_any_witness_could_give_are_revealed() {
    for shape in [
        SHAPE,
        Shape {
            index: 43691,
            batch: 64,
            ..SHAPE
        },
    ] {
        let (bits, margin) = (
            shape.response_bits(21),
            (shape.index as i64 - 1) * shape.batch as i64 * 21,
        );
        let reveals = |x: i64| shape.may_reveal(&Wide::from_integers(&[x.into()], bits), 21);
        let edge = 1 << (bits - 1);
        assert!(reveals(0) && reveals(edge - margin - 64) && reveals(margin + 64 - edge));
        assert!(!reveals(edge - margin) && !reveals(margin - 1 - edge));
    }
}

/// About one attempt in 500 is withdrawn, and the prover then starts again.
#[test]
fn a_withdrawn_attempt_is_repeated() {
    let withdrawn = Arc::new(AtomicUsize::new(0));
    for _ in 0..400 {
        let relays = Arc::clone(&withdrawn);
        let network = Network::new(2).tamper(move |_, message| {
            relays.fetch_add(usize::from(message[..] == [0]), Ordering::Relaxed);
        });
        assert!(prove(network, 50, |_| ()).iter().all(Result::is_ok));
        if withdrawn.load(Ordering::Relaxed) > 0 {
            return;
        }
    }
    panic!("no attempt was ever withdrawn");
}

/// With a witness of zeros, a response is its mask.
#[test]
fn every_part_of_a_response_is_masked_in_every_bit() {
    let (bgv, zeros) = (
        Bgv::new(&NativeRing, PARAMETERS).unwrap(),
        Wide::zero(126, 40),
    );
    let packing = Packing::new(&NativeRing, Slots::of(127).unwrap(), [40, 40, 1]).unwrap();
    let key = bgv.secret_key_from(zeros.clone(), zeros.clone());
    let [ephemeral, error, noisy_plaintext] = [(); 3].map(|()| zeros.clone());
    let opening = Opening {
        ephemeral,
        error,
        noisy_plaintext,
    };
    let message = Wide::zero(packing.capacity(), 40);
    let shape = Shape {
        challenges: Challenges::Integers { bits: 9 },
        rejection_sampling: false,
        ..SHAPE
    };
    for (relation, witness) in [
        (Relation::SecretKey, Witness::Key(&key)),
        (Relation::Plaintext, Witness::Ciphertext(&opening, &message)),
        (
            Relation::Message(&packing),
            Witness::Ciphertext(&opening, &message),
        ),
    ] {
        let (bgv, row) = (&bgv, Row::sample(&mut Prg::from_seed(&[8; 32]), &shape, 1));
        let form = Form {
            relation,
            shape,
            bgv,
        };
        let mut response = &form.respond(&form.mask(), &row, &[witness]).unwrap()[..];
        for (len, bits) in form.layout() {
            let part = Wide::decode(len, bits, &mut response).unwrap();
            assert!((0..bits).all(|bit| !part.shifted_down(bit).resized(1).is_zero()));
        }
    }
}

/// Before its answer of one byte, a prover sends its commitment and the three messages of a coin.
#[test]
fn the_challenge_is_tossed_after_the_commitment() {
    let first_answer = Arc::new(AtomicUsize::new(usize::MAX));
    let relays = Arc::clone(&first_answer);
    let network = Network::new(2).tamper(move |envelope, message| {
        if message.len() == 1 {
            relays.fetch_min(envelope.index, Ordering::Relaxed);
        }
    });
    assert!(prove(network, 1, |_| ()).iter().all(Result::is_ok));
    assert_eq!(first_answer.load(Ordering::Relaxed), 4);
}

/// With few rows, soundness rests on the whole width of each entry, and on all being independent.
#[test]
fn challenges_fill_their_space_and_never_repeat() {
    let (bgv, mut prg) = (
        Bgv::new(&NativeRing, PARAMETERS).unwrap(),
        Prg::from_seed(&[9; 32]),
    );
    let key = bgv.secret_key(&mut prg);
    let (ring, integers) = (Challenges::Ring, Challenges::Integers { bits: 31 });
    let shapes = [ring, integers].map(|challenges| Shape {
        index: 65537,
        challenges,
        ..SHAPE
    });
    let claims = [Claim {
        proofs: shapes.map(|shape| (Relation::SecretKey, shape)).into(),
        bgv: &bgv,
        keys: &[],
        statements: Vec::new(),
        witnesses: (0..4).map(|_| Witness::Key(&key)).collect(),
    }];
    Network::new(2).run(|party| {
        let (claims, forms) = (&claims, vec![claims[0].forms()]);
        let rows = Proof {
            party,
            claims,
            forms,
        }
        .challenge(&mut Prg::from_seed(&[9; 32]));
        for (rows, bits) in rows[0].chunks(SHAPE.rows).zip([16, 31]) {
            let entries: HashSet<u64> = rows.iter().flat_map(|row| row.entries.clone()).collect();
            assert_eq!(entries.len(), 4 * SHAPE.rows);
            assert_eq!(
                entries.iter().fold(0, |any, entry| any | entry),
                (1 << bits) - 1
            );
        }
        Ok(())
    });
}
