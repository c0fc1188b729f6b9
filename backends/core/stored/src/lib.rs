//! The tuples that an earlier run left with a party, and the record of which are spent.
//!
//! Each party keeps its own record, beside its shares. An honest party's record alone is enough
//! to keep a tuple from a second use.

mod kind;
mod record;

use std::fs::{File, TryLockError};
use std::io::Read;
use std::path::{Path, PathBuf};

use weir_party::{Error, InputFile, Party, Result, broadcast, exchange};

pub use crate::kind::{Amounts, Kind};
use crate::record::Record;

const UNFINISHED_CHECK: &str = "a MAC check failed or was interrupted";
/// NumPy's header for two dimensions ends within this.
const HEADER_BYTES: u64 = 128;

/// One party's folder of shares, which no other process can spend while this exists.
pub struct Stored {
    folder: PathBuf,
    record: Record,
    _lock: File,
}

impl Stored {
    /// Refuses a folder that is in use or retired.
    pub fn open(folder: &Path) -> Result<Self> {
        let place = folder.display();
        let lock = File::open(folder).map_err(Error::io(format_args!("open {place}")))?;
        // Waiting could deadlock, with two runs that each hold one party's folder.
        lock.try_lock().map_err(|refusal| match refusal {
            TryLockError::WouldBlock => {
                Error::Invalid(format!("another run is spending the tuples in {place}"))
            }
            TryLockError::Error(cause) => Error::io(format_args!("lock {place}"))(cause),
        })?;
        let record = Record::read(folder)?;
        if let Some(reason) = &record.retired {
            let cause = format!("all tuples in {place} are retired ({reason}): make new ones");
            return Err(Error::Invalid(cause));
        }
        Ok(Self {
            folder: folder.to_owned(),
            record,
            _lock: lock,
        })
    }

    /// The rows of the column `name`, spent or not. A column that was never made has none.
    pub fn rows(&self, name: &str) -> Result<u64> {
        let path = self.path(name);
        if !path.exists() {
            return Ok(0);
        }
        let mut header = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header))
            .map_err(Error::io(format_args!("read {}", path.display())))?;
        let header = String::from_utf8_lossy(&header);
        let shape = header.split_once("'shape': (").map(|(_, shape)| shape);
        let rows = shape.and_then(|shape| shape.split(',').next()?.parse().ok());
        rows.ok_or_else(|| self.damaged(name))
    }

    /// The column `name`, with `words` words to a row. Use only the rows that [`take`](Self::take)
    /// has given.
    pub fn column(&self, name: &str, words: usize) -> Result<InputFile> {
        InputFile::open(&self.path(name), self.rows(name)?, words).map_err(|_| self.damaged(name))
    }

    /// Marks the next `wanted` tuples as spent, durably, and returns the first row of each kind.
    ///
    /// All parties start after the last row that any of them has spent. `name` tells this set of
    /// tuples from others. If one kind is short, nothing is spent.
    pub fn take(&mut self, party: &Party, name: &str, wanted: &Amounts) -> Result<Amounts> {
        let terms = format!("{name} {wanted:?}");
        let digest = blake3::derive_key("weir stored tuples", terms.as_bytes());
        let digests = exchange(party, &digest)?;
        if let Some(peer) = digests.iter().position(|theirs| *theirs != digest) {
            return Err(Error::peer(peer, "holds or wants other stored tuples"));
        }
        let used = |kind: &Kind| self.record.used.get(&kind.key()).copied().unwrap_or(0);
        let mine: Vec<u64> = wanted.keys().map(used).collect();
        let views = broadcast(party, bytemuck::cast_slice(&mine))?;

        let mut firsts = Amounts::new();
        for (index, (&kind, &count)) in wanted.iter().enumerate() {
            let view = |view: &Vec<u8>| bytemuck::pod_read_unaligned(&view[8 * index..][..8]);
            let first = views.iter().map(view).fold(0, u64::max);
            let made = self.rows(&kind.columns()[0])?;
            if let Some(peer) = party.peers().find(|&peer| view(&views[peer]) > made) {
                let cause = format!("claims to have spent more {kind} than the {made} stored");
                return Err(Error::peer(peer, cause));
            }
            let left = made.saturating_sub(first);
            if count > left {
                return Err(Error::Invalid(format!(
                    "too little preprocessing: this run needs {count} {kind}, \
                     and {left} are left of the {made} that were stored"
                )));
            }
            firsts.insert(kind, first.min(made));
        }
        for (kind, first) in &firsts {
            self.record.used.insert(kind.key(), first + wanted[kind]);
        }
        self.record.write(&self.folder)?;
        Ok(firsts)
    }

    /// Runs a MAC check. Every tuple is retired first, and comes back only if the check passes,
    /// since a check that ends in any other way may have revealed the key.
    pub fn guard<T>(&mut self, check: impl FnOnce() -> Result<T>) -> Result<T> {
        if let Some(reason) = self.record.retired.replace(UNFINISHED_CHECK.into()) {
            return Err(Error::Abort(reason));
        }
        self.record.write(&self.folder)?;
        let passed = check()?;
        self.record.retired = None;
        self.record.write(&self.folder)?;
        Ok(passed)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.npy"))
    }

    fn damaged(&self, name: &str) -> Error {
        let path = self.path(name);
        Error::Invalid(format!("{} is missing or damaged", path.display()))
    }
}
