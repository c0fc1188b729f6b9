use weir_ot::{Session, Variant};
use weir_party::Prg;
use weir_testkit::Network;

use crate::extension::random_ots;

const TREES: usize = 2;
const CORRECTIONS: usize = 3;

/// A network in which party 0 alters one of its messages.
fn altering(index: usize, alter: impl Fn(&mut [u8]) + Send + Sync + 'static) -> Network {
    Network::new(2).tamper(move |envelope, message| {
        if (envelope.from, envelope.index) == (0, index) {
            alter(message);
        }
    })
}

/// What party 1 then says.
fn verdict(index: usize, alter: impl Fn(&mut [u8]) + Send + Sync + 'static) -> String {
    let network = altering(index, alter);
    let variant = Variant::SOFTSPOKEN.checked();
    let mut run = network.try_run(|party| random_ots(party, variant, &[&[5; 10]]));
    run.remove(1)
        .err()
        .map(|error| error.to_string())
        .unwrap_or_default()
}

#[test]
fn wrong_sums_of_a_tree_are_caught() {
    // Both sums of the second level, so that the offset does not matter.
    let both_sums = |message: &mut [u8]| [0, 16].into_iter().for_each(|at| message[at] ^= 1);
    assert!(verdict(TREES, both_sums).starts_with("party 0 sent inconsistent trees"));
}

#[test]
fn a_choice_that_differs_between_trees_is_caught() {
    let failed = "party 0 failed the OT extension's consistency check";
    assert_eq!(verdict(CORRECTIONS, |message| message[0] ^= 1), failed);
    assert_eq!(
        verdict(CORRECTIONS, |message| message[message.len() - 48] ^= 1),
        failed
    );
    assert_eq!(
        verdict(CORRECTIONS, |message| message[message.len() - 1] ^= 1),
        failed
    );
}

#[test]
fn the_column_check_covers_a_tree_sum_that_is_not_used() {
    // The offset names one of each level's two sums, and the other leaves the tree as it was.
    for (at, cause) in [(0, "consistency check"), (16, "inconsistent trees")] {
        let network = altering(TREES, move |message| message[at] ^= 1);
        let run = network.try_run(|party| {
            let session = Session::connect(party, Variant::SOFTSPOKEN.checked(), 0)?;
            let mut link = session.extension(1 - party.id(), 0)?;
            link.choose_correlated(party, &[5], &mut |_, _| {})?;
            link.offer_correlated(party, 1, &mut |_, _| {})
        });
        assert!(run[1].as_ref().unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn any_altered_message_aborts() {
    let mut prg = Prg::from_seed(&[5; 32]);
    // Both messages of the base OTs, the trees, and the corrections of each link.
    for index in (0..CORRECTIONS + 2).cycle().take(20) {
        let bit: usize = prg.random();
        let flip = move |message: &mut [u8]| message[bit / 8 % message.len()] ^= 1 << (bit % 8);
        let verdict = verdict(index, flip);
        assert!(
            verdict.starts_with("party 0 "),
            "message {index}: {verdict}"
        );
    }
}

#[test]
fn checked_sessions_run_the_base_ots_with_two_points() {
    let (network, log) = crate::tapped();
    network.run(|party| Session::connect(party, Variant::IKNP.checked(), 0).map(drop));
    assert_eq!(log.lock()[1].len(), 128 * 2 * 32);
}
