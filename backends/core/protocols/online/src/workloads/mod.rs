//! What `online` can compute.

mod circuit;
mod comparison;
mod inner_product;
mod inputs;
mod multiply;
mod schedule;

use std::ops::Range;

use weir_party::{Party, pipeline};

pub use self::comparison::Comparison;
pub use self::inner_product::InnerProduct;
pub use self::multiply::Multiply;
pub use self::schedule::Circuit;

/// Each thread's share of `count` rows.
fn rows_by_thread(party: &Party, count: u64) -> Vec<Range<u64>> {
    let threads = party.threads();
    let rows = |thread| pipeline::split(count, threads, thread);
    (0..threads).map(rows).collect()
}

/// `rows`, in stretches of at most `width`.
fn stretches(rows: &Range<u64>, width: usize) -> impl Iterator<Item = Range<u64>> + use<> {
    let end = rows.end;
    (rows.clone().step_by(width)).map(move |first| first..end.min(first + width as u64))
}
