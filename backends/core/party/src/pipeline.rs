//! The order of work that keeps a link full in constant memory.
//!
//! A batch passes through stages, each of which needs a message that the peer sent in the stage
//! before. Running each stage a fixed number of batches behind hides the link's delay.
//!
//! ```
//! use weir_party::pipeline::steps;
//!
//! let order: Vec<_> = steps(['q', 'a'], 3, 2).collect();
//! assert_eq!(order, [('q', 0), ('q', 1), ('q', 2), ('a', 0), ('a', 1), ('a', 2)]);
//! ```

use std::ops::Range;

/// What a party sends between two stages of one batch. That covers 1 Gbit/s at 100 ms of round
/// trip with room to spare. It is fixed, since messages never depend on the network.
const BYTES_IN_FLIGHT: usize = 12 << 20;

/// Every `(stage, batch)`, with each stage `lag` batches behind the one before.
pub fn steps<Stage: Copy, const STAGES: usize>(
    stages: [Stage; STAGES],
    batches: u64,
    lag: u64,
) -> impl Iterator<Item = (Stage, u64)> {
    let lag = lag.min(batches);
    (0..batches + lag * (STAGES as u64 - 1)).flat_map(move |tick| {
        stages
            .into_iter()
            .zip(0..)
            .filter_map(move |(stage, depth)| {
                let batch = tick.checked_sub(depth * lag)?;
                (batch < batches).then_some((stage, batch))
            })
    })
}

/// The lag for `threads` threads that each send `bytes_per_batch`, over all stages and peers.
pub fn lag(bytes_per_batch: usize, threads: usize) -> u64 {
    BYTES_IN_FLIGHT.div_ceil((bytes_per_batch * threads).max(1)) as u64
}

/// Thread number `index`'s even share of `0..total`.
pub fn split(total: u64, threads: usize, index: usize) -> Range<u64> {
    let edge = |index: usize| (u128::from(total) * index as u128 / threads as u128) as u64;
    edge(index)..edge(index + 1)
}
