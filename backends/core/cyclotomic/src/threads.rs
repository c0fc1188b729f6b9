//! Spreading independent items over a party's threads.

use std::collections::VecDeque;

use weir_party::{Party, Result, pipeline};

use crate::spare;

/// `work` of every item below `count`, in order. Each thread takes a run of them.
pub fn map<T: Send>(
    party: &Party,
    count: usize,
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    exchange(
        party,
        count,
        usize::MAX,
        |_, item| work(item),
        |_, _, done| Ok(done),
    )
}

/// Runs `send` and later `receive` for every item below `count`, and returns the results in order.
///
/// Receiving lags far enough behind to keep the link full, with `bytes` sent to each peer per item.
pub fn exchange<Sent, T: Send>(
    party: &Party,
    count: usize,
    bytes: usize,
    send: impl Fn(&Party, usize) -> Result<Sent> + Sync,
    receive: impl Fn(&Party, usize, Sent) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let threads = party.threads().min(count).max(1);
    let lag = pipeline::lag(bytes.saturating_mul(threads * (party.parties() - 1)), 1);
    let run = |thread, party: &Party| {
        let items = pipeline::split(count as u64, threads, thread);
        let (mut waiting, mut results) = (VecDeque::new(), Vec::new());
        for (sending, step) in pipeline::steps([true, false], items.end - items.start, lag) {
            let item = (items.start + step) as usize;
            if sending {
                waiting.push_back(send(party, item)?);
            } else if let Some(sent) = waiting.pop_front() {
                results.push(receive(party, item, sent)?);
            }
        }
        Ok(results)
    };
    let runs = party.spawn(threads, |thread, party| {
        spare::reusing(|| run(thread, party))
    })?;
    Ok(runs.into_iter().flatten().collect())
}
