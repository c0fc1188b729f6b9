//! Runs a protocol's parties on threads of one process. For tests alone.
//!
//! ```
//! let sums = weir_testkit::run(3, |party| {
//!     Ok(weir_party::exchange(party, &[party.id() as u8])?.concat())
//! });
//! assert_eq!(sums[2].output, [0, 1, 2]);
//! ```

mod fuzz;
mod memory;
mod relay;
mod sweep;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use weir_party::{Figures, Party, Result, Setting};

use self::memory::MemoryStore;
pub use self::relay::Envelope;
use self::relay::Tamper;
pub use self::sweep::alter_each_message;

/// What one party has after a run that succeeded.
#[derive(Debug)]
pub struct Finished<T> {
    /// What its protocol returned.
    pub output: T,
    /// Its bytes and rounds. CPU time is that of the whole test process.
    pub figures: Figures,
    /// Its share columns, as words in row order.
    pub columns: BTreeMap<String, Vec<u64>>,
}

/// Runs honest parties with one thread each.
///
/// # Panics
/// If any of them fails.
pub fn run<T: Send>(
    parties: usize,
    protocol: impl Fn(&Party) -> Result<T> + Sync,
) -> Vec<Finished<T>> {
    Network::new(parties).run(protocol)
}

/// A run's setting.
#[derive(Clone)]
pub struct Network {
    parties: usize,
    threads: usize,
    timeout: Duration,
    tamper: Option<Tamper>,
}

impl Network {
    /// Honest links between `parties` parties, with one thread each.
    pub fn new(parties: usize) -> Self {
        Self {
            parties,
            threads: 1,
            timeout: Duration::from_secs(120),
            tamper: None,
        }
    }

    /// Sets the threads per party.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the longest wait for a peer.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Shows every protocol message to `tamper`, which may record or alter it.
    #[must_use]
    pub fn tamper(self, tamper: impl Fn(Envelope, &mut Vec<u8>) + Send + Sync + 'static) -> Self {
        let tamper = Some(Arc::new(tamper) as Tamper);
        Self { tamper, ..self }
    }

    /// Runs every party.
    ///
    /// # Panics
    /// If any of them fails.
    pub fn run<T: Send>(&self, protocol: impl Fn(&Party) -> Result<T> + Sync) -> Vec<Finished<T>> {
        let results = self.try_run(protocol);
        let errors: Vec<_> = results.iter().map(|result| result.as_ref().err()).collect();
        assert!(
            errors.iter().all(Option::is_none),
            "parties failed: {errors:?}"
        );
        results.into_iter().flatten().collect()
    }

    /// Runs every party. One that fails releases no columns.
    pub fn try_run<T: Send>(
        &self,
        protocol: impl Fn(&Party) -> Result<T> + Sync,
    ) -> Vec<Result<Finished<T>>> {
        let run_party = |id, links| {
            let shares = Arc::<MemoryStore>::default();
            let setting = Setting {
                id,
                threads: self.threads,
                timeout: self.timeout,
                shares: shares.clone(),
                trace: None,
                announce: |_| {},
            };
            let (output, figures) = Party::run(setting, links, &protocol)?;
            let columns = shares.contents();
            Ok(Finished {
                output,
                figures,
                columns,
            })
        };
        thread::scope(|scope| {
            let links = relay::links(self.parties, self.tamper.as_ref());
            let start = |(id, links)| scope.spawn(move || run_party(id, links));
            let threads: Vec<_> = links.into_iter().enumerate().map(start).collect();
            let ended = threads.into_iter().map(|thread| thread.join());
            ended
                .map(|ended| ended.expect("a party panicked"))
                .collect()
        })
    }
}
