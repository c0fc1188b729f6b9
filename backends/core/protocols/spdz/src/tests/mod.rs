//! Most tests run in a ring that is far too small to be secure, with moduli derived for it.

mod active;
mod covert;
mod errors;
mod honest;
mod privacy;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use weir_lattice::NativeRing;
use weir_party::{Party, Preset, Prg, Result};
use weir_testkit::{Finished, Network};

use crate::bgv::{Bgv, Ciphertext};
use crate::commit::{Condition, Encryptor};
use crate::parameters::Parameters;
use crate::session::{Session, Worker};
use crate::{Amounts, Scheme, Security};

const DEGREE: usize = 128;
const CHEATER: usize = 1;

const ONE_BATCH_EACH: Amounts = Amounts {
    triples: 100,
    squares: 100,
    bits: 100,
    input_masks: 100,
};

fn scheme(security: Security, covert: usize) -> Scheme {
    Scheme {
        bits: 64,
        security,
        covert,
        preset: Preset::Default,
        commit_batch: None,
    }
}

fn small<const W: usize>(scheme: Scheme, parties: usize) -> Bgv<W> {
    let parameters = Parameters::at_degree(&scheme, parties, DEGREE).unwrap();
    Bgv::new(&NativeRing, parameters).unwrap()
}

fn seeded(party: &Party, trial: usize) -> Prg {
    Prg::derive(&[party.id() as u8; 32], "trial", trial as u64)
}

/// EncCommit decrypts nothing, so any pair of polynomials serves as its key.
fn any_key(bgv: &Bgv<1>) -> Ciphertext {
    let prg = &mut Prg::from_seed(&[7; 32]);
    [(); 2].map(|()| {
        let mut poly = bgv.top.zero();
        bgv.top.set_uniform(&mut poly, prg);
        poly
    })
}

fn uniform<'a>(bgv: &'a Bgv<1>, key: &'a Ciphertext) -> Encryptor<'a, 1> {
    Encryptor {
        bgv,
        key,
        condition: Condition::Uniform,
    }
}

/// A thread with that many random and owned plaintexts.
fn worker<'a>(
    party: &'a Party,
    session: &'a Session<'a, 1>,
    sorts: [usize; 2],
) -> Result<Worker<'a, 1>> {
    let supply = &mut session.supply((sorts[0] + sorts[1]) as u64);
    Ok(Worker::new(
        party,
        session,
        session.draw(party, supply, sorts)?,
    ))
}

/// Why a party's run failed.
fn failure<T>(result: &Result<Finished<T>>) -> String {
    result.as_ref().err().expect("the run passed").to_string()
}

/// No party may finish, and the first to fail must have compared running hashes.
fn require_inconsistent<T>(results: &[Result<Finished<T>>]) {
    let failures: Vec<_> = results.iter().map(failure).collect();
    let noticed = |failure: &String| failure.starts_with("inconsistent broadcast");
    assert!(failures.iter().any(noticed), "{failures:?}");
}

/// Runs `protocol` once for each message from the cheater to party 0, with two bits flipped.
/// Party 0 must fail, and no party may accuse an honest one. Returns the number of runs.
fn alter_each_message<T: Send>(
    [parties, threads]: [usize; 2],
    protocol: impl Fn(&Party) -> Result<T> + Sync,
) -> usize {
    for altered in 0.. {
        let seen = Arc::new(AtomicUsize::new(0));
        let counter = seen.clone();
        let network = Network::new(parties)
            .threads(threads)
            .tamper(move |envelope, message| {
                let counts = (envelope.from, envelope.to) == (CHEATER, 0) && !message.is_empty();
                if counts && counter.fetch_add(1, Ordering::Relaxed) == altered {
                    // The first of a list of commitments may never be opened, but the last one is.
                    // Past that place a polynomial has padding, which would be refused too easily.
                    let late = message.len().saturating_sub(32);
                    message[0] ^= 1;
                    message[late] ^= 2;
                }
            });
        let results = network.try_run(&protocol);
        if seen.load(Ordering::Relaxed) <= altered {
            assert!(results.iter().all(Result::is_ok));
            return altered;
        }
        assert!(results[0].is_err(), "message {altered} went unnoticed");
        for honest in (0..parties).filter(|&party| party != CHEATER) {
            if let Err(weir_party::Error::Peer { party, cause }) = &results[honest] {
                assert_eq!(*party, CHEATER, "message {altered}: {cause}");
            }
        }
    }
    unreachable!()
}
