//! One party of a protocol run.
//!
//! A protocol sees a [`Party`] alone. All its messages, threads and shares go through that handle,
//! so they are all metered, and the protocol knows no socket or file. [`process::serve`] turns a
//! protocol into a backend's process.

mod barrier;
pub mod blocks;
mod broadcast;
pub mod channel;
mod commitment;
mod counter_mode;
pub mod cpu;
mod error;
mod inputs;
mod keys;
mod meter;
mod outcome;
mod party;
pub mod pipeline;
pub mod process;
mod random;
mod shares;
mod trace;

pub use broadcast::{Broadcast, broadcast, exchange};
pub use commitment::{Commitment, Nonce, commit, commit_and_open, toss_coin};
pub use error::{Error, Result, Symptom};
pub use inputs::InputFile;
pub use keys::{Keys, Preset};
pub use meter::{Figures, Phase, PhaseFigures};
pub use outcome::Outcome;
pub use party::{Party, Setting};
pub use random::{Prg, Seed};
pub use shares::{Column, ColumnStore, ShareStore};
pub use trace::{TraceEvent, TraceSink, TraceStep};
