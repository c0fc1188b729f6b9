//! Cheaters that act on whole messages, and so fit all three protocols.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;
use weir_party::{Outcome, Party, Prg, Result};
use weir_testkit::Network;

use super::{assert_products, verdict};
use crate::OleKeys;

const MARK: &[u8] = b"!";

/// Ends the setup in [`assert_replay_is_caught`].
pub fn mark(party: &Party) -> Result<()> {
    weir_party::exchange(party, MARK).map(drop)
}

/// The cheater is honest for a group of `rows` products, then sends all of that group again.
///
/// `run` sets up, calls [`mark`], and makes the given count of products.
pub fn assert_replay_is_caught(
    cheater: usize,
    rows: u64,
    run: impl Fn(&Party, u64) -> Result<()> + Sync,
) {
    let sent = Arc::new(Mutex::new(Vec::new()));
    let recorder = Arc::clone(&sent);
    let network = Network::new(2).tamper(move |envelope, message| {
        if envelope.from == cheater {
            recorder.lock().push(message.clone());
        }
    });
    verdict(&network, cheater, rows, |party| {
        if party.id() != cheater {
            return run(party, 2 * rows);
        }
        run(party, rows)?;
        let recorded = sent.lock().clone();
        let group = recorded.iter().skip_while(|&message| message != MARK);
        for message in group.skip(1) {
            party.send(1 - cheater, message)?;
        }
        // The peer may need more attempts than were recorded, and must not wait for them.
        party.send(1 - cheater, MARK)?;
        loop {
            party.receive_any(1 - cheater)?;
        }
    });
}

/// Flips a bit in each message of `cheater` in turn. Its peer must blame it, or end with right shares.
///
/// `unproved` gives the bytes of a message, by its length, that its sender is free to choose.
pub fn assert_no_altered_message_gives_a_wrong_product(
    cheater: usize,
    keys: &OleKeys,
    unproved: impl Fn(usize) -> Range<usize> + Clone + Send + Sync + 'static,
    run: impl Fn(&Party) -> Result<Outcome> + Sync,
) {
    let mut prg = Prg::from_seed(&[cheater as u8; 32]);
    for index in 0.. {
        let (bit, unproved): (usize, _) = (prg.random(), unproved.clone());
        let alter = move |message: &mut Vec<u8>| {
            let (free, at) = (unproved(message.len()), bit / 8 % message.len().max(1));
            match message.get_mut(if free.contains(&at) { free.end } else { at }) {
                Some(byte) => *byte ^= 1 << (bit % 8),
                None if free.is_empty() => message.push(0),
                None => {}
            }
        };
        let Some(ends) = run_altered(cheater, index, |_| true, alter, &run) else {
            return assert!(index > 10);
        };
        if let Err(error) = &ends[1 - cheater] {
            assert_eq!(error.blame(), Some(cheater), "message {index}: {error}");
        } else {
            assert_products(&ends.into_iter().flatten().collect::<Vec<_>>(), keys);
        }
    }
}

/// Spoils the nonce in each of the `answers` that `cheater` gives to a proof's challenge. Nothing
/// but the opening of its first message depends on that.
pub fn assert_every_first_message_is_binding(
    cheater: usize,
    answers: usize,
    run: impl Fn(&Party) -> Result<Outcome> + Sync,
) {
    // Polynomials fill whole blocks of 64 bytes, and only an answer has a nonce before them.
    let is_answer = |message: &[u8]| message.len() > 64 && message.len() % 64 == 32;
    for index in 0..answers {
        let ends = run_altered(cheater, index, is_answer, |answer| answer[0] ^= 1, &run).unwrap();
        let error = ends[1 - cheater].as_ref().unwrap_err().to_string();
        assert!(error.ends_with("its equations do not hold"), "{error}");
    }
}

/// Alters number `index` of the messages of `cheater` that `counts`. None if there are fewer.
fn run_altered(
    cheater: usize,
    index: usize,
    counts: impl Fn(&[u8]) -> bool + Send + Sync + 'static,
    alter: impl Fn(&mut Vec<u8>) + Send + Sync + 'static,
    run: impl Fn(&Party) -> Result<Outcome> + Sync,
) -> Option<Vec<Result<weir_testkit::Finished<Outcome>>>> {
    let seen = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&seen);
    let network = Network::new(2).tamper(move |envelope, message| {
        if envelope.from == cheater && counts(message) && counter.fetch_add(1, Relaxed) == index {
            alter(message);
        }
    });
    let ends = network.try_run(run);
    (seen.load(Relaxed) > index).then_some(ends)
}
