use weir_ot::Variant;
use weir_testkit::Network;

use crate::extension::random_ots;

const TREES: usize = 2;
const CORRECTIONS: usize = 3;

/// Party 1's verdict when party 0 alters one of its messages.
fn verdict(index: usize, alter: fn(&mut [u8])) -> String {
    let network = Network::new(2).tamper(move |envelope, message| {
        if (envelope.from, envelope.index) == (0, index) {
            alter(message);
        }
    });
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
