//! Long runs of messages from all to all, in bounded memory.

use std::collections::VecDeque;
use std::ops::Range;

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
    indices: Range<usize>,
    bytes: usize,
    mut make: impl FnMut(usize) -> Result<Vec<u8>>,
    mut take: impl FnMut(usize, Vec<Vec<u8>>) -> Result<T>,
) -> Result<Vec<T>> {
    let (mut sent, mut taken) = (VecDeque::new(), Vec::with_capacity(indices.len()));
    for (step, offset) in steps(party, indices.len(), bytes) {
        let index = indices.start + offset;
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

/// Gives each thread its part of `0..count`, and joins their results.
pub fn on_threads<T: Send>(
    party: &Party,
    count: usize,
    work: impl Fn(&Party, Range<usize>) -> Result<Vec<T>> + Sync,
) -> Result<Vec<T>> {
    let threads = count.clamp(1, party.threads());
    let parts = party.spawn(threads, |thread, party| {
        let part = pipeline::split(count as u64, threads, thread);
        work(party, part.start as usize..part.end as usize)
    })?;
    Ok(parts.into_iter().flatten().collect())
}

/// [`exchange_each`], on all threads.
pub fn exchange_on_threads<T: Send>(
    party: &Party,
    count: usize,
    bytes: usize,
    make: impl Fn(usize) -> Result<Vec<u8>> + Sync,
    take: impl Fn(usize, Vec<Vec<u8>>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    on_threads(party, count, |party, part| {
        exchange_each(party, part, bytes, &make, &take)
    })
}

/// Runs `count` local checks, on all threads. An empty message after every few keeps faster peers
/// from timing out.
pub fn check_each(
    party: &Party,
    count: usize,
    check: impl Fn(usize) -> Result<()> + Sync,
) -> Result<()> {
    const BETWEEN_SIGNS: usize = 32;
    let groups = count
        .div_ceil(BETWEEN_SIGNS)
        .next_multiple_of(party.threads());
    let check_group = |group| {
        let mut indices = pipeline::split(count as u64, groups, group);
        indices.try_for_each(|index| check(index as usize))?;
        Ok(Vec::new())
    };
    exchange_on_threads(party, groups, 0, check_group, |_, _| Ok(())).map(drop)
}
