//! The active EncCommit lets no bad ciphertext through, and its witnesses show nothing.

use std::collections::HashSet;

use weir_party::{Party, Prg, Result};
use weir_shares::{Domain, Wide};
use weir_testkit::Network;

use super::{
    CHEATER, DEGREE, alter_each_message, any_key, failure, require_inconsistent, scheme, seeded,
    small, uniform,
};
use crate::Security;
use crate::bgv::Bgv;
use crate::commit::active::{Batch, add_within, witness};
use crate::commit::buckets::{Buckets, SPARES, WITNESS_BOUND, escape};
use crate::commit::{Condition, Encryptor, Supply};
use crate::parameters::Parameters;
use crate::seeds::CommittedSeeds;

const OUTPUTS: usize = 4;

fn tables(parties: usize) -> Bgv<1> {
    small(scheme(Security::Active, 2), parties)
}

/// Runs a whole batch, in which the cheater commits to `forged` items. Returns the discards.
fn run_batch(
    party: &Party,
    encryptor: Encryptor<1>,
    buckets: Buckets,
    trial: usize,
    forged: impl Fn(usize) -> Option<Vec<u8>> + Sync,
) -> Result<usize> {
    let cheats = party.id() == CHEATER;
    let committed = CommittedSeeds::commit(party, buckets.items(), &mut seeded(party, trial))?;
    let seeds = committed.own().to_vec();
    let make = |item| {
        let honest = || encryptor.encrypt(&witness(encryptor, buckets, item, &seeds[item]));
        let forged = forged(item).filter(|_| cheats);
        forged.unwrap_or_else(honest)
    };
    let mut batch = Batch::cut_and_choose(party, encryptor, buckets, committed, make)?;
    let mut discards = 0;
    while batch.left() > 0 {
        let given = batch.deliver(party, encryptor, 1, drop)?;
        discards += 1 - given.len();
    }
    Ok(discards)
}

#[test]
fn a_bad_target_is_always_named() {
    let bgv = tables(2);
    let (key, buckets) = (any_key(&bgv), Buckets::new(OUTPUTS, 2, DEGREE));
    let (encryptor, prg) = (uniform(&bgv, &key), &mut Prg::from_seed(&[2; 32]));
    let noisy = bgv.wide_witness(prg, DEGREE, buckets.mask_bits + 2);
    let not_diagonal = bgv.witness(prg, 2);
    for (condition, bad) in [
        (Condition::Uniform, noisy),
        (Condition::Diagonal, not_diagonal),
    ] {
        let encryptor = Encryptor {
            condition,
            ..encryptor
        };
        let bad = encryptor.encrypt(&bad);
        for trial in 0..8 {
            let sent = bad.clone();
            let network = Network::new(2).tamper(move |envelope, message| {
                if envelope.from == CHEATER && message.len() > 2 * sent.len() {
                    message[..sent.len()].copy_from_slice(&sent);
                }
            });
            let forged = |item| (item == 0).then(|| bad.clone());
            let results =
                network.try_run(|party| run_batch(party, encryptor, buckets, trial, forged));
            assert!(failure(&results[0]).starts_with("party 1 could not open a masked"));
        }
    }
}

#[test]
fn a_target_cannot_be_swapped_once_the_buckets_are_known() {
    let bgv = tables(2);
    let (key, buckets) = (any_key(&bgv), Buckets::new(1, 2, DEGREE));
    let forged = |item| (item == 0).then(Vec::new);
    let results =
        Network::new(2).try_run(|party| run_batch(party, uniform(&bgv, &key), buckets, 0, forged));
    assert!(failure(&results[0]).starts_with("party 1 sent another ciphertext"));
}

#[test]
fn no_mask_hides_two_targets() {
    let bgv = tables(2);
    let (key, buckets) = (any_key(&bgv), Buckets::new(OUTPUTS, 2, DEGREE));
    weir_testkit::run(2, |party| {
        let batch = Batch::commit(party, uniform(&bgv, &key), buckets, &mut seeded(party, 0))?;
        let masks = (0..buckets.targets).flat_map(|target| batch.bucket(target));
        assert_eq!(HashSet::<_>::from_iter(masks).len(), buckets.closed_masks());
        Ok(())
    });
}

#[test]
fn all_parties_discard_the_same_targets() {
    let bgv = tables(3);
    let (key, bytes) = (any_key(&bgv), bgv.ciphertext_bytes());
    let network = Network::new(3).tamper(move |at, message| {
        if (at.from, at.to) == (CHEATER, 0) && message.len() > bytes {
            message.fill(0);
        }
    });
    require_inconsistent(&network.try_run(|party| {
        Supply::new(uniform(&bgv, &key), 1, seeded(party, 0)).take(party, 1, drop)
    }));
}

#[test]
fn a_bad_mask_is_opened_half_of_the_time_and_else_lands_in_any_bucket() {
    let bgv = tables(2);
    let (key, buckets) = (any_key(&bgv), Buckets::new(1, 2, DEGREE));
    let forged = |item| (item == buckets.targets).then(|| vec![0; bgv.ciphertext_bytes()]);
    let (mut opened, mut in_first_bucket) = (0, 0);
    for trial in 0..64 {
        let protocol =
            |party: &Party| run_batch(party, uniform(&bgv, &key), buckets, trial, forged);
        if let Err(error) = &Network::new(2).try_run(protocol)[0] {
            assert_eq!(error.blame(), Some(CHEATER));
            opened += usize::from(error.to_string().contains("did not follow its seed"));
            in_first_bucket += usize::from(error.to_string().contains("could not open"));
        }
    }
    assert!((20..=44).contains(&opened), "{opened}");
    assert!((2..=16).contains(&in_first_bucket), "{in_first_bucket}");
}

#[test]
fn every_altered_message_aborts() {
    let bgv = tables(3);
    let key = any_key(&bgv);
    let runs = alter_each_message([3, 1], |party| {
        Supply::new(uniform(&bgv, &key), 2, seeded(party, 0)).take(party, 2, drop)
    });
    assert!(runs > 10);
}

#[test]
fn rejected_targets_are_discarded_until_the_spares_run_out() {
    let bgv = tables(2);
    let key = any_key(&bgv);
    let run = |mask_bits, trial| {
        let buckets = Buckets {
            mask_bits,
            ..Buckets::new(OUTPUTS, 2, DEGREE)
        };
        let protocol =
            |party: &Party| run_batch(party, uniform(&bgv, &key), buckets, trial, |_| None);
        Network::new(2).try_run(protocol).remove(0)
    };
    let discards = (0..10).filter_map(|trial| run(21, trial).ok());
    let most = discards.map(|finished| finished.output).max().unwrap();
    assert!((1..=SPARES).contains(&most));
    assert!(failure(&run(12, 0)).starts_with("party 1 claimed too many rejections"));
}

#[test]
fn every_secret_is_accepted_in_the_same_sums() {
    const BITS: u32 = 7;
    let (bgv, prg) = (tables(2), &mut Prg::from_seed(&[3; 32]));
    let largest = bgv.field.sub(Wide::ZERO, Wide::from(1));
    for (message, error) in [(Wide::ZERO, -21), (Wide::ZERO, 0), (largest, 21)] {
        let mut secret = bgv.witness(prg, 1);
        (secret.message[0], secret.randomness.signed()[DEGREE]) = (message, error);
        let accepted_sum = |draw| {
            let mut mask = bgv.wide_witness(prg, 1, BITS);
            mask.randomness.fill(1 << (BITS - 1));
            mask.randomness[DEGREE] = draw;
            let accepted = add_within(&bgv.field, &mut mask, &secret, BITS);
            accepted.then(|| mask.randomness[DEGREE] as i64)
        };
        let sums = (0..1 << BITS).filter_map(accepted_sum);
        assert!(sums.eq(WITNESS_BOUND..(1 << BITS) - WITNESS_BOUND));
    }
}

#[test]
fn buckets_are_the_smallest_that_give_forty_bits() {
    // Two of four masks stay closed. One bad mask is among them half of the time, and then in the
    // bad target's bucket half of the time. Two bad ones both stay closed once in six times.
    assert_eq!(escape(2, 1, 2), (SPARES + 1) as f64 / 4.0);
    let parameters = Parameters::choose(&scheme(Security::Active, 2), 2).unwrap();
    for (outputs, size, opened) in [(1, 12, 47), (12, 8, 114), (192, 5, 653), (1024, 4, 2250)] {
        let buckets = Buckets::next(&parameters, outputs);
        assert_eq!((buckets.size, buckets.opened), (size, opened));
        let (closed, all) = (buckets.closed_masks(), buckets.closed_masks() + opened);
        let drawn = |draws, wanted: usize, all: usize| -> f64 {
            (0..draws)
                .map(|i| (wanted - i) as f64 / (all - i) as f64)
                .product()
        };
        let with = |bad| drawn(bad, closed, all) * drawn(size, bad, closed);
        let best = (size..=closed.min(200)).map(with).fold(0.0, f64::max);
        assert!((-41.0..=-40.0).contains(&((SPARES + 1) as f64 * best).log2()));
    }
}
