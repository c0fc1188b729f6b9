//! Where a protocol's shares go: named columns of rows, each row a few 64-bit words.

use std::io;
use std::sync::Arc;

use crate::meter::Meter;
use crate::{Error, Result};

/// Keeps a party's columns.
pub trait ShareStore: Send + Sync {
    /// The column `name`, made empty on first use.
    fn column(&self, name: &str, words: usize) -> io::Result<Arc<dyn ColumnStore>>;
}

/// Keeps one column, as words in row order.
pub trait ColumnStore: Send + Sync {
    /// Writes `words`, from word number `offset` on.
    fn write(&self, offset: u64, words: &[u64]) -> io::Result<()>;
    /// Reads what was written there.
    fn read(&self, offset: u64, words: &mut [u64]) -> io::Result<()>;
}

/// A column of shares. Threads may write different rows at once, in any order.
pub struct Column {
    pub(crate) name: String,
    pub(crate) words: usize,
    pub(crate) store: Arc<dyn ColumnStore>,
    pub(crate) meter: Arc<Meter>,
}

impl Column {
    /// Words per row.
    pub fn words(&self) -> usize {
        self.words
    }

    /// Writes whole rows, least significant word first.
    pub fn write(&self, first_row: u64, rows: &[u64]) -> Result<()> {
        debug_assert!(rows.len().is_multiple_of(self.words));
        let write = || self.store.write(first_row * self.words as u64, rows);
        let written = self.meter.as_sink(write);
        written.map_err(Error::io(format_args!("write the shares `{}`", self.name)))
    }

    /// Reads whole rows back. Unlike writing, this counts as the protocol's CPU time.
    pub fn read(&self, first_row: u64, rows: &mut [u64]) -> Result<()> {
        let read = self.store.read(first_row * self.words as u64, rows);
        read.map_err(Error::io(format_args!("read the shares `{}`", self.name)))
    }
}
