use weir_party::{Commitment, broadcast, commit, commit_and_open, toss_coin};
use weir_testkit::{Network, run};

#[test]
fn a_coin_is_common_and_fresh() {
    let (first, second) = (run(3, toss_coin), run(3, toss_coin));
    assert!(first.iter().all(|end| end.output == first[0].output));
    assert_ne!(first[0].output, second[0].output);
}

#[test]
fn a_commitment_hides_and_names_its_sender() {
    let (commitment, nonce) = commit(0, b"value");
    assert_ne!(commitment, commit(0, b"value").0);
    assert_ne!(commitment, Commitment::of(1, &nonce, b"value"));
    assert!(commitment.verify(0, &nonce, b"value").is_ok());
}

#[test]
fn no_value_leaves_before_all_commitments_are_in() {
    let ends = run(2, |party| commit_and_open(party, &[party.id() as u8]));
    assert_eq!(ends[0].output, [[0], [1]]);
    assert_eq!(ends[0].figures.rounds, 2);
}

#[test]
fn altering_any_message_of_a_coin_toss_aborts_everyone() {
    for (parties, messages) in [(2, 3), (3, 4)] {
        for altered in 0..messages {
            let network = Network::new(parties).tamper(move |envelope, payload| {
                if (envelope.from, envelope.to, envelope.index) == (1, 0, altered) {
                    payload[0] ^= 1;
                }
            });
            assert!(network.try_run(toss_coin).iter().all(Result::is_err));
        }
    }
}

#[test]
fn different_broadcasts_to_different_parties_are_noticed() {
    let network = Network::new(3).tamper(|envelope, payload| {
        if (envelope.from, envelope.to, envelope.index) == (2, 0, 0) {
            payload[0] ^= 1;
        }
    });
    for end in &network.try_run(|party| broadcast(party, &[5]))[..2] {
        assert!(
            end.as_ref()
                .unwrap_err()
                .to_string()
                .contains("inconsistent broadcast")
        );
    }
}
