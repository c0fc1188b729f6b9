//! Share columns in memory.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use weir_party::{ColumnStore, ShareStore};

#[derive(Default)]
pub struct MemoryStore(Mutex<BTreeMap<String, Arc<MemoryColumn>>>);

#[derive(Default)]
struct MemoryColumn(Mutex<Vec<u64>>);

impl MemoryStore {
    pub fn contents(&self) -> BTreeMap<String, Vec<u64>> {
        let columns = self.0.lock();
        let copies = columns
            .iter()
            .map(|(name, column)| (name.clone(), column.0.lock().clone()));
        copies.collect()
    }
}

impl ShareStore for MemoryStore {
    fn column(&self, name: &str, _words: usize) -> io::Result<Arc<dyn ColumnStore>> {
        Ok(self.0.lock().entry(name.to_owned()).or_default().clone())
    }
}

impl ColumnStore for MemoryColumn {
    fn write(&self, offset: u64, words: &[u64]) -> io::Result<()> {
        let (mut stored, end) = (self.0.lock(), offset as usize + words.len());
        if stored.len() < end {
            stored.resize(end, 0);
        }
        stored[offset as usize..end].copy_from_slice(words);
        Ok(())
    }

    fn read(&self, offset: u64, words: &mut [u64]) -> io::Result<()> {
        let stored = self.0.lock();
        let range = stored.get(offset as usize..offset as usize + words.len());
        words.copy_from_slice(range.ok_or(io::ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}
