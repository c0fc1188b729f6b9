//! Long runs of messages from all to all, in bounded memory.

use std::collections::VecDeque;

use weir_party::{Party, Result, pipeline};

#[derive(Clone, Copy)]
pub enum Step {
    Send,
    Receive,
}

/// The order in which to send and receive `count` messages of at most `bytes` each.
pub fn steps(party: &Party, count: usize, bytes: usize) -> impl Iterator<Item = (Step, usize)> {
    let lag = pipeline::lag(bytes, party.threads());
    let steps = pipeline::steps([Step::Send, Step::Receive], count as u64, lag);
    steps.map(|(step, index)| (step, index as usize))
}

/// For each index, sends `make`'s message to all, and gives every party's to `take`.
///
/// Each is sent as soon as it is made, so a slower party is never silent for long.
pub fn exchange_each<T>(
    party: &Party,
    count: usize,
    bytes: usize,
    mut make: impl FnMut(usize) -> Result<Vec<u8>>,
    mut take: impl FnMut(usize, Vec<Vec<u8>>) -> Result<T>,
) -> Result<Vec<T>> {
    let (mut sent, mut taken) = (VecDeque::new(), Vec::with_capacity(count));
    for (step, index) in steps(party, count, bytes) {
        if let Step::Send = step {
            let own = make(index)?;
            party.send_to_all(&own)?;
            sent.push_back(own);
        } else if let Some(own) = sent.pop_front() {
            let messages = party.peers().map(|peer| party.receive(peer, own.len()));
            let mut messages = messages.collect::<Result<Vec<_>>>()?;
            messages.insert(party.id(), own);
            taken.push(take(index, messages)?);
        }
    }
    Ok(taken)
}

/// Runs `count` local checks. An empty message after every few keeps faster peers from timing out.
pub fn check_each(
    party: &Party,
    count: usize,
    mut check: impl FnMut(usize) -> Result<()>,
) -> Result<()> {
    const BETWEEN_SIGNS: usize = 32;
    for index in 0..count {
        check(index)?;
        if (index + 1).is_multiple_of(BETWEEN_SIGNS) {
            party.send_to_all(&[])?;
        }
    }
    for peer in party.peers() {
        (0..count / BETWEEN_SIGNS).try_for_each(|_| party.receive(peer, 0).map(drop))?;
    }
    Ok(())
}
