use std::io::Cursor;
use std::time::Duration;

use weir_party::channel::{Header, MAX_MESSAGE_BYTES, Message};
use weir_party::{Error, Phase, Prg, Symptom, exchange};
use weir_testkit::{Network, run};

#[test]
fn bytes_are_counted_by_phase_without_barriers() {
    let ends = run(3, |party| {
        party.begin(Phase::Setup)?;
        exchange(party, &[0; 10])?;
        party.begin(Phase::Offline)?;
        exchange(party, &[0; 1000])
    });
    for end in ends {
        assert_eq!(end.figures.phases[&Phase::Setup].bytes, 20);
        assert_eq!(end.figures.phases[&Phase::Offline].bytes, 2000);
        assert_eq!(end.figures.rounds, 2);
    }
}

#[test]
fn messages_that_wait_for_nothing_share_a_round() {
    let ends = run(2, |party| {
        let peer = 1 - party.id();
        party.spawn(3, |_, party| {
            (0..5).try_for_each(|_| party.send(peer, &[1]))?;
            (0..5).try_for_each(|_| party.receive(peer, 1).map(drop))
        })
    });
    assert_eq!(ends[0].figures.rounds, 1);
}

#[test]
fn rounds_run_on_through_threads() {
    let ends = run(2, |party| {
        exchange(party, &[0])?;
        party.spawn(2, |index, party| {
            (0..=index).try_for_each(|_| exchange(party, &[0]).map(drop))
        })?;
        exchange(party, &[0])
    });
    assert_eq!(ends[1].figures.rounds, 4);
}

#[test]
fn nested_threads_meet_their_own_twins() {
    let ends = run(3, |party| {
        party.spawn(3, |outer, party| {
            party.spawn(2, |inner, party| {
                Ok(exchange(party, &[(2 * outer + inner) as u8])?.concat())
            })
        })
    });
    let expected: Vec<Vec<u8>> = (0..6).map(|tag| vec![tag; 3]).collect();
    assert_eq!(ends[1].output.concat(), expected);
}

#[test]
fn large_messages_cross_without_deadlock() {
    let message = Prg::from_seed(&[1; 32]).vector::<u8>(8 << 20);
    let ends = run(2, |party| {
        Ok(exchange(party, &message)?[1 - party.id()] == message)
    });
    assert!(ends.iter().all(|end| end.output));
}

#[test]
fn a_wrong_length_blames_its_sender() {
    let network = Network::new(2).tamper(|envelope, payload| payload.truncate(4 - envelope.from));
    let ends = network.try_run(|party| exchange(party, &[0; 4]));
    let error = ends[0].as_ref().unwrap_err();
    assert_eq!(error.to_string(), "party 1 sent 3 bytes where 4 were due");
    assert!(ends[1].is_err(), "no party ends well alone");
}

#[test]
fn silence_blames_the_silent_party() {
    let network = Network::new(2).timeout(Duration::from_millis(50));
    let ends = network.try_run(|party| match party.id() {
        0 => party.receive(1, 1).map(drop),
        _ => {
            std::thread::sleep(Duration::from_secs(1));
            Ok(())
        }
    });
    assert!(matches!(
        ends[0],
        Err(Error::Lost {
            party: 1,
            symptom: Symptom::Timeout,
            ..
        })
    ));
}

#[test]
fn a_failed_thread_cancels_its_siblings_and_keeps_its_cause() {
    let ends = Network::new(2).try_run(|party| {
        party.spawn(3, |index, party| match (party.id(), index) {
            (0, 2) => Err(Error::Abort("the real cause".to_owned())),
            (id, _) => party.receive(1 - id, 1),
        })
    });
    assert_eq!(ends[0].as_ref().unwrap_err().to_string(), "the real cause");
    assert_eq!(ends[1].as_ref().unwrap_err().blame(), Some(0));
}

#[test]
fn columns_take_rows_in_any_order() {
    let ends = run(2, |party| {
        let column = party.column("a", 2)?;
        column.write(1, &[3, 4])?;
        column.write(0, &[1, 2])
    });
    assert_eq!(ends[0].columns["a"], [1, 2, 3, 4]);
}

#[test]
fn random_bytes_never_decode_past_the_limit() {
    let mut prg = Prg::from_seed(&[2; 32]);
    let mut refused = 0;
    for length in 0..2000 {
        match Message::read(&mut Cursor::new(prg.vector::<u8>(length % 80))) {
            Ok(message) => assert!(message.payload.len() <= MAX_MESSAGE_BYTES),
            Err(cause) => refused += usize::from(cause.to_string().contains("past the limit")),
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_frame_decodes_to_what_was_encoded() {
    let header = Header {
        stream: u64::MAX - 1,
        depth: 7,
        phase: 2,
    };
    // From 16 KiB on, the header is padded.
    let payloads = [0, 7, (16 << 10) - 1, 16 << 10, 7].map(|length| vec![9; length]);
    let mut wire = Vec::new();
    for payload in &payloads {
        header.write(payload, &mut wire).unwrap();
    }
    let mut unread = wire.as_slice();
    for payload in payloads {
        let message = Message::read(&mut unread).unwrap();
        assert_eq!((message.header, message.payload), (header, payload));
    }
    assert!(unread.is_empty());
}

/// Enough small rounds for the reading threads to lend their streams.
fn chat(party: &weir_party::Party) -> weir_party::Result<()> {
    (0..1000_u32).try_for_each(|round| {
        assert_eq!(
            exchange(party, &round.to_le_bytes())?[0],
            round.to_le_bytes()
        );
        Ok(())
    })
}

#[test]
fn pauses_threads_and_large_messages_may_follow_many_small_ones() {
    run(2, |party| {
        chat(party)?;
        assert_eq!(exchange(party, &vec![7; 8 << 20])?[0].len(), 8 << 20);
        chat(party)?;
        std::thread::sleep(Duration::from_millis(30 * party.id() as u64));
        party.spawn(3, |_, party| chat(party))
    });
}

#[test]
fn silence_and_departure_show_after_many_small_messages() {
    for (pause, expected) in [(1500, Symptom::Timeout), (0, Symptom::Disconnect)] {
        let network = Network::new(2).timeout(Duration::from_secs(1));
        let ends = network.try_run(|party| {
            chat(party)?;
            if party.id() == 0 {
                return party.receive(1, 1).map(drop);
            }
            std::thread::sleep(Duration::from_millis(pause));
            Err(Error::Abort("gone".into()))
        });
        assert!(matches!(ends[0], Err(Error::Lost { symptom, .. }) if symptom == expected));
    }
}
