//! One run for each message of a protocol, in which that message is altered.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use weir_party::{Party, Prg, Result};

use crate::{Finished, Network};

/// Flips one seeded bit in each of party 0's messages to party 1 in turn. Either both parties
/// abort, or `check` gets what they made. Returns how many runs aborted.
///
/// # Panics
/// If one party finishes and the other does not, or if the unaltered run fails.
pub fn alter_each_message<T: Send>(
    protocol: impl Fn(&Party) -> Result<T> + Sync,
    check: impl Fn(&[Finished<T>]),
) -> usize {
    let mut aborted = 0;
    for target in 0.. {
        let reached = Arc::new(AtomicBool::new(false));
        let relays = Arc::clone(&reached);
        let network = Network::new(2).tamper(move |envelope, message| {
            if (envelope.from, envelope.index) == (0, target) {
                relays.store(true, Ordering::Relaxed);
                let mut prg = Prg::derive(&[6; 32], "altered bit", target as u64);
                let bit = prg.below(8 * message.len() as u64) as usize;
                message[bit / 8] ^= 1 << (bit % 8);
            }
        });
        let finished: Vec<_> = network.try_run(&protocol).into_iter().flatten().collect();
        let altered = reached.load(Ordering::Relaxed);
        if altered && finished.is_empty() {
            aborted += 1;
            continue;
        }
        assert_eq!(finished.len(), 2, "a party failed at message {target}");
        check(&finished);
        if !altered {
            break;
        }
    }
    aborted
}
