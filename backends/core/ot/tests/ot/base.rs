use curve25519_dalek::ristretto::CompressedRistretto;
use weir_ot::base::Exchange;
use weir_party::{Party, Result};
use weir_testkit::Network;

use crate::{looks_random, tapped};

const CHOICES: [u64; 2] = [0xffff, 0xf0f0_1234];

fn transfer(party: &Party, active: bool) -> Result<(Vec<[u128; 2]>, Vec<u128>)> {
    let (sent, received) =
        Exchange::start(party, 1 - party.id(), &CHOICES, active)?.finish(party)?;
    Ok((sent.keys.to_vec(), received.keys.to_vec()))
}

#[test]
fn the_receiver_gets_its_choice_from_fresh_keys() {
    let runs = [true, true, false, false]
        .map(|active| weir_testkit::run(2, |party| transfer(party, active)));
    let mut all = Vec::new();
    for run in &runs {
        let (pairs, chosen) = (&run[0].output.0, &run[1].output.1);
        for (index, (pair, chosen)) in pairs.iter().zip(chosen).enumerate() {
            assert_eq!(
                pair[(CHOICES[index / 64] >> (index % 64) & 1) as usize],
                *chosen
            );
        }
        all.extend(pairs.as_flattened());
    }
    assert!(looks_random(bytemuck::cast_slice::<u128, _>(&all)));
}

#[test]
fn all_points_are_valid_and_fresh() {
    let (network, log) = tapped();
    for active in [true, true, false, false] {
        network.run(|party| transfer(party, active));
    }
    let sent = log.lock().concat();
    let points = sent.as_chunks::<32>().0;
    assert!(
        points
            .iter()
            .all(|point| CompressedRistretto(*point).decompress().is_some())
    );
    assert_eq!(
        points
            .iter()
            .collect::<std::collections::HashSet<_>>()
            .len(),
        2 * (257 + 129)
    );
}

#[test]
fn invalid_points_and_the_identity_are_refused() {
    for (index, filling, active) in [
        (0, 0, true),
        (0, 0xff, false),
        (1, 0, true),
        (1, 0xff, true),
        (1, 0xff, false),
    ] {
        let network = Network::new(2).tamper(move |envelope, message| {
            if (envelope.from, envelope.index) == (0, index) {
                message[..32].fill(filling);
            }
        });
        let error = network
            .try_run(|party| transfer(party, active))
            .remove(1)
            .err()
            .unwrap();
        assert_eq!(
            error.to_string(),
            "party 0 sent an invalid point in a base OT"
        );
    }
}
