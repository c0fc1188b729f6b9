//! A party that strays from its seed in one run is named unless that run stays closed.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use weir_party::{Party, Preset, Result, Seed};
use weir_testkit::Network;

use super::{
    CHEATER, DEGREE, any_key, failure, require_inconsistent, scheme, seeded, small, uniform,
};
use crate::commit::Supply;
use crate::seeds::CommittedSeeds;
use crate::{Amounts, Scheme, Security, commit, keygen, make_in};

const TRIALS: usize = 200;

/// Checks the rate at which `protocol` catches a cheater, to within four deviations.
fn check_rate(
    runs: usize,
    parties: usize,
    protocol: impl Fn(&Party, CommittedSeeds, &[Seed]) -> Result<()> + Sync,
) {
    let is_caught = |&trial: &usize| {
        let results = Network::new(parties).threads(4 - parties).try_run(|party| {
            let committed = CommittedSeeds::commit(party, runs, &mut seeded(party, trial))?;
            let mut seeds = committed.own().to_vec();
            if party.id() == CHEATER {
                seeds[trial % runs][0] ^= 1;
            }
            protocol(party, committed, &seeds)
        });
        let caught = results[0].is_err();
        // A party may instead find that the first to see the fault has left.
        let named = |result| failure(result).starts_with("party 1 did not follow its seed");
        assert!(!caught || results.iter().step_by(2).any(named));
        caught
    };
    let caught = (0..TRIALS).filter(is_caught).count() as f64;
    let (trials, escape) = (TRIALS as f64, 1.0 / runs as f64);
    let deviation = (trials * escape * (1.0 - escape)).sqrt();
    let surplus = caught - trials * (1.0 - escape);
    assert!(surplus.abs() < 4.0 * deviation, "{caught} at c = {runs}");
}

#[test]
fn key_generation_catches_all_but_one_cheater_in_c() {
    for (runs, parties) in [(2, 3), (5, 2)] {
        let bgv = small::<1>(scheme(Security::Covert, runs), parties);
        check_rate(runs, parties, |party, committed, seeds| {
            keygen::cut_and_choose(party, &bgv, committed, seeds).map(drop)
        });
    }
}

#[test]
fn enc_commit_catches_all_but_one_cheater_in_c() {
    for (runs, parties, preset) in [(2, 3, Preset::Paper), (5, 2, Preset::Default)] {
        let scheme = Scheme {
            preset,
            ..scheme(Security::Covert, runs)
        };
        let bgv = small::<1>(scheme, parties);
        let key = any_key(&bgv);
        check_rate(runs, parties, |party, committed, seeds| {
            let encryptor = uniform(&bgv, &key);
            commit::covert::cut_and_choose(party, encryptor, 2, committed, seeds, drop).map(drop)
        });
    }
}

#[test]
fn a_cheater_cannot_both_see_the_challenge_and_abort_unnamed() {
    for (spoils_its_hash, sees) in [(false, 1), (true, 0)] {
        let network = Network::new(3).tamper(move |at, message| {
            message[0] ^= u8::from(spoils_its_hash && (at.from, at.index) == (CHEATER, 1));
        });
        let seen = AtomicUsize::new(0);
        let results = network.try_run(|party| {
            CommittedSeeds::commit(party, 2, &mut seeded(party, 0))?.challenge(party)?;
            Ok(seen.fetch_add((party.id() == CHEATER).into(), Ordering::Relaxed))
        });
        assert_eq!(results[0].is_err(), spoils_its_hash);
        assert_eq!(seen.into_inner(), sees);
    }
}

#[test]
fn runs_that_differ_between_parties_are_noticed_before_the_challenge() {
    let network = Network::new(3).tamper(|at, message| {
        if (at.from, at.to, at.index) == (CHEATER, 0, 1) {
            message[0] ^= 1;
        }
    });
    for security in [Security::Covert, Security::Active] {
        let bgv = small::<1>(scheme(security, 2), 3);
        let key = any_key(&bgv);
        require_inconsistent(
            &network.try_run(|party| keygen::generate(party, &bgv, &mut seeded(party, 0))),
        );
        require_inconsistent(&network.try_run(|party| {
            Supply::new(uniform(&bgv, &key), 1, seeded(party, 0)).take(party, 1, drop)
        }));
    }
}

/// A sacrifice on another thread would let a cheater that has lost end the run without being named.
#[test]
fn no_thread_decrypts_or_sacrifices_while_a_challenge_is_open() {
    const RUNS: usize = 5;
    let bgv = small::<1>(scheme(Security::Covert, RUNS), 2);
    let lengths = Arc::new(Mutex::new(Vec::new()));
    let heard = lengths.clone();
    let network = Network::new(2).threads(3).tamper(move |at, message| {
        (heard.lock().unwrap()).extend((at.from == 0).then_some(message.len()));
    });
    let rows = Amounts {
        triples: 30 * DEGREE as u64,
        ..Amounts::default()
    };
    network.run(|party| make_in(party, &bgv, rows));
    let lengths = lengths.lock().unwrap();
    // After key generation and the MAC key, each turn starts with the commitments to its seeds.
    let turns: Vec<_> = lengths
        .split(|&len| len == 32 * (RUNS + 1))
        .skip(3)
        .collect();
    assert_eq!(turns.len(), 3);
    for turn in turns {
        let verdict = turn.iter().rposition(|&len| len == bgv.ciphertext_bytes());
        let first_share = turn.iter().position(|&len| len == bgv.low.packed_bytes());
        let before = &turn[..first_share.unwrap()];
        let of_enc_commit = [0, 32, 32 * (RUNS - 1), bgv.ciphertext_bytes()];
        assert!(before.iter().all(|len| of_enc_commit.contains(len)));
        assert_eq!(verdict, Some(before.len() - 1));
    }
}

#[test]
fn only_the_closed_ciphertext_is_sent_and_it_is_the_committed_one() {
    let bgv = small::<1>(scheme(Security::Covert, 20), 2);
    let (key, bytes) = (any_key(&bgv), bgv.ciphertext_bytes());
    let protocol = |party: &Party| {
        let prg = &mut seeded(party, 0);
        commit::covert::commit(party, uniform(&bgv, &key), 1, prg, drop)
    };
    let sent = Arc::new(AtomicUsize::new(0));
    let counter = sent.clone();
    let network = Network::new(2).tamper(move |envelope, message| {
        if envelope.from == CHEATER && message.len() == bytes {
            counter.fetch_add(1, Ordering::Relaxed);
            message.fill(0);
        }
    });
    let results = network.try_run(protocol);
    assert!(failure(&results[0]).starts_with("party 1 sent another ciphertext"));
    assert_eq!(sent.load(Ordering::Relaxed), 1);
}
