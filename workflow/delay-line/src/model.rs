//! When each frame leaves: queues and delays on a virtual clock, which a late turn cannot distort.

use std::collections::BTreeMap;

use crate::layout::{Layout, Nanos, Path};

struct Transit<F> {
    frame: F,
    source: usize,
    target: usize,
    bytes: u64,
    /// How many queues it has passed.
    passed: usize,
    /// When its last bit left the previous queue. Its first bit's time is its key in the schedule.
    tail: Nanos,
}

/// Items in order of time, and of insertion where times are equal.
struct Schedule<T> {
    items: BTreeMap<(Nanos, u64), T>,
    inserted: u64,
}

impl<T> Schedule<T> {
    fn new() -> Self {
        Self {
            items: BTreeMap::new(),
            inserted: 0,
        }
    }

    fn insert(&mut self, time: Nanos, item: T) {
        self.inserted += 1;
        self.items.insert((time, self.inserted), item);
    }

    fn first_time(&self) -> Option<Nanos> {
        self.items.first_key_value().map(|(key, _)| key.0)
    }

    fn pop_until(&mut self, limit: Nanos) -> Option<(Nanos, T)> {
        let first = self
            .items
            .first_entry()
            .filter(|entry| entry.key().0 <= limit)?;
        Some((first.key().0, first.remove()))
    }
}

/// The frames of type `F` that are under way.
///
/// The delay that all paths have in common is served first. The model may therefore run that far
/// ahead of the clock, and a frame seldom costs a turn of its own between two queues.
pub struct Model<'a, F> {
    layout: &'a Layout,
    lookahead: Nanos,
    queue_free_at: Vec<Nanos>,
    /// By source and target: when the latest frame ended its delay. Jitter never reorders.
    latest: Vec<Vec<Nanos>>,
    travelling: Schedule<Transit<F>>,
    leaving: Schedule<(usize, F)>,
    random: fastrand::Rng,
}

impl<'a, F> Model<'a, F> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            lookahead: layout
                .all_paths()
                .map(|path| path.least_delay_ns)
                .min()
                .unwrap_or(0),
            queue_free_at: vec![0; layout.queues.len()],
            latest: vec![vec![0; layout.ports.len()]; layout.ports.len()],
            travelling: Schedule::new(),
            leaving: Schedule::new(),
            random: fastrand::Rng::with_seed(1),
        }
    }

    /// No frame leaves sooner than this after it entered.
    pub fn lookahead(&self) -> Nanos {
        self.lookahead
    }

    pub fn enter(&mut self, source: usize, target: usize, bytes: u64, time: Nanos, frame: F) {
        let tail = time + self.lookahead;
        self.travelling.insert(
            tail,
            Transit {
                frame,
                source,
                target,
                bytes,
                passed: 0,
                tail,
            },
        );
    }

    /// The next frame that is due, with its target. All arrivals before `now` must have entered.
    pub fn leave(&mut self, now: Nanos) -> Option<(usize, F)> {
        while let Some((head, transit)) = self.travelling.pop_until(now + self.lookahead) {
            self.advance(head, transit);
        }
        self.leaving.pop_until(now).map(|(_, due)| due)
    }

    /// The earliest time at which `leave` may have a frame.
    pub fn next_due(&self) -> Option<Nanos> {
        self.travelling
            .first_time()
            .into_iter()
            .chain(self.leaving.first_time())
            .min()
    }

    /// Takes a frame through its next queue. None if it is dropped.
    fn advance(&mut self, head: Nanos, mut transit: Transit<F>) -> Option<()> {
        let layout = self.layout;
        let path = layout.paths[transit.source][transit.target].as_ref()?;
        match path.queues.get(transit.passed) {
            Some(&queue) => {
                let mut head = self.transmit(queue, head, &mut transit)?;
                if transit.passed == path.queues.len() {
                    head = self.propagate(path, head, &mut transit)?;
                }
                self.travelling.insert(head, transit);
            }
            None => {
                self.transmit(layout.ports[transit.target].downlink, head, &mut transit)?;
                self.leaving
                    .insert(transit.tail, (transit.target, transit.frame));
            }
        }
        Some(())
    }

    /// Returns when the first bit leaves. Frames cut through, since one may stand for many
    /// packets: only the slowest link's time on the wire adds to the delay.
    fn transmit(&mut self, index: usize, head: Nanos, transit: &mut Transit<F>) -> Option<Nanos> {
        let queue = &self.layout.queues[index];
        let time_for = |bytes: u64| (bytes as f64 * 8e9 / queue.bits_per_second as f64) as Nanos;
        let start = head.max(self.queue_free_at[index]);
        if start - head > time_for(queue.capacity_bytes) {
            return None;
        }
        self.queue_free_at[index] = start + time_for(transit.bytes);
        transit.tail = transit.tail.max(self.queue_free_at[index]);
        transit.passed += 1;
        Some(start)
    }

    /// Returns when the first bit reaches the downlink.
    fn propagate(&mut self, path: &Path, head: Nanos, transit: &mut Transit<F>) -> Option<Nanos> {
        if self.random.f64() < path.loss {
            return None;
        }
        let delay = path.least_delay_ns - self.lookahead + self.random.u64(..=path.spread_ns);
        let latest = &mut self.latest[transit.source][transit.target];
        *latest = (head + delay).max(*latest);
        transit.tail += *latest - head;
        Some(*latest)
    }
}

#[cfg(test)]
mod tests;
