//! The buffers that one item of a loop frees, kept for the next. Taking one again spares the pass
//! that would zero it.

use std::cell::RefCell;

use weir_lattice::Words;

thread_local! {
    static SPARE: RefCell<Option<Vec<Words>>> = const { RefCell::new(None) };
}

/// Runs `work`, during which this thread keeps the buffers that it frees.
pub fn reusing<T>(work: impl FnOnce() -> T) -> T {
    let outer = SPARE.replace(Some(Vec::new()));
    let result = work();
    SPARE.set(outer);
    result
}

/// `count` words, which the caller must write before it reads them.
pub fn take(count: usize) -> Words {
    let reused = SPARE.with_borrow_mut(|spare| {
        let spare = spare.as_mut()?;
        let newest = spare.iter().rposition(|words| words.len() == count)?;
        Some(spare.remove(newest))
    });
    reused.unwrap_or_else(|| Words::zeroed(count))
}

pub fn keep(words: Words) {
    SPARE.with_borrow_mut(|spare| spare.as_mut().map(|spare| spare.push(words)));
}
