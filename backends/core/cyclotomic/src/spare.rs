//! A thread's last few freed buffers. Taking one again spares a pass that would zero it, and it is
//! likely to be in cache.

use std::cell::RefCell;
use std::collections::VecDeque;

use weir_lattice::Words;

/// What a thread keeps at most.
const KEPT_WORDS: usize = 6 << 20;
const KEPT_BUFFERS: usize = 48;

thread_local! {
    static SPARE: RefCell<VecDeque<Words>> = const { RefCell::new(VecDeque::new()) };
}

/// `count` words, which the caller must write before it reads them.
pub fn take(count: usize) -> Words {
    let reused = SPARE.with_borrow_mut(|spare| {
        let newest = spare.iter().rposition(|words| words.len() == count)?;
        spare.remove(newest)
    });
    reused.unwrap_or_else(|| Words::zeroed(count))
}

pub fn keep(words: Words) {
    SPARE.with_borrow_mut(|spare| {
        spare.push_back(words);
        let held = |spare: &VecDeque<Words>| spare.iter().map(|words| words.len()).sum::<usize>();
        while spare.len() > KEPT_BUFFERS || held(spare) > KEPT_WORDS {
            spare.pop_front();
        }
    });
}
