//! ABY's engines, where ABY is installed. tests/backends checks whole protocols on them.
#![cfg(aby)]

mod fuzz;

use std::sync::Mutex;

use weir_aby::{AbyCiphers, AbyOt};
use weir_factoring::{Ciphers, Integer, Sums, dgk, paillier};
use weir_ot::{OtEngine, ROW, Variant};
use weir_party::{Phase, Prg, Result};

/// A process can hold one DGK secret key at a time.
static DGK: Mutex<()> = Mutex::new(());

/// Stock ABY loses the end of about one small batch in five.
#[test]
fn a_thousand_small_batches_are_right_and_never_repeat_a_pad() {
    let parties = weir_testkit::run(2, |party| {
        party.begin(Phase::Setup)?;
        let session = AbyOt.connect(party, Variant::IKNP)?;
        let (mut chosen, mut offered) = (Vec::new(), Vec::new());
        let choices: Vec<u128> = Prg::from_seed(&[party.id() as u8; 32]).vector(1000);
        for (number, choices) in (0..).zip(choices.chunks(500)) {
            let mut link = session.link(party, 1 - party.id(), number)?;
            for &choice in choices {
                link.choose(party, &[choice], &mut |_, pads| {
                    chosen.push((choice, *pads))
                })?;
                link.offer(party, 1, &mut |_, zeros, ones| {
                    offered.push([*zeros, *ones])
                })?;
            }
        }
        Ok((chosen, offered))
    });
    for (receiver, sender) in [(0, 1), (1, 0)] {
        let (chosen, offered) = (&parties[receiver].output.0, &parties[sender].output.1);
        for ((choice, pads), both) in chosen.iter().zip(offered) {
            assert!((0..ROW).all(|ot| pads[ot] == both[(choice >> ot & 1) as usize][ot]));
        }
        let mut pads = offered.as_flattened().as_flattened().to_vec();
        pads.sort_unstable();
        pads.dedup();
        assert_eq!(pads.len(), 1000 * 2 * ROW);
    }
}

#[test]
fn bad_dgk_keys_are_refused() {
    let _turn = DGK.lock();
    let sizes = dgk::Sizes {
        modulus: 512,
        subgroup: 64,
        plaintext: 8,
    };
    let key = || dgk::SecretKey::generate(sizes, &mut Prg::from_seed(&[1; 32]));
    assert!(AbyCiphers.dgk_owner(&key(), 8).is_ok());

    let mut undecryptable = key();
    undecryptable.public.g.square_mut();
    assert!(AbyCiphers.dgk_owner(&undecryptable, 8).is_err());

    // Unchanged modulo p, so it decrypts; but a residue modulo q, so Jacobi symbols leak.
    let mut leaking = key();
    while leaking.public.g.jacobi(&leaking.public.n) == 1 {
        leaking.public.g += &leaking.primes[0];
    }
    assert!(AbyCiphers.dgk_owner(&leaking, 8).is_err());
}

#[test]
fn ciphertexts_and_replies_are_randomised() -> Result<()> {
    let prg = &mut Prg::from_seed(&[2; 32]);
    let key = paillier::SecretKey::generate(512, prg);
    let owner = AbyCiphers.paillier_owner(&key, 8)?;
    let ciphertexts = owner.encrypt(&[3.into(), 3.into()], prg);
    assert_ne!(ciphertexts[0], ciphertexts[1]);

    let sums = Sums {
        ciphertexts: &ciphertexts,
        scalars: &[4, 5],
        scalar_bits: 3,
        terms: 2,
    };
    let evaluator = AbyCiphers.paillier_evaluator(&key.public, 8)?;
    let replies = [(); 2]
        .map(|()| evaluator.evaluate(&sums, &[100.into()], prg))
        .concat();
    assert_ne!(replies[0], replies[1]);
    assert_eq!(owner.decrypt(&replies), Some(vec![Integer::from(127); 2]));
    Ok(())
}
