//! Share columns as NumPy files. They get their header and their name only when the run has
//! succeeded, and are deleted when it aborts.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tempfile::{NamedTempFile, TempPath};

use crate::{ColumnStore, ShareStore};

/// Room for any shape, since the number of rows is known only at the end.
const HEADER_BYTES: u64 = 128;
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

const _: () = assert!(
    cfg!(target_endian = "little"),
    "words are stored as they lie in memory"
);

pub(super) struct NpyFolder {
    folder: PathBuf,
    columns: Mutex<BTreeMap<String, (Arc<NpyFile>, TempPath)>>,
}

struct NpyFile {
    file: File,
    words: usize,
}

impl NpyFolder {
    pub fn new(folder: PathBuf) -> Self {
        let columns = Mutex::default();
        Self { folder, columns }
    }

    /// Gives every column its header and its name. No existing file is replaced.
    pub fn release(&self) -> io::Result<()> {
        for (name, (column, path)) in std::mem::take(&mut *self.columns.lock()) {
            column.write_header()?;
            path.persist_noclobber(self.folder.join(format!("{name}.npy")))?;
        }
        Ok(())
    }
}

impl ShareStore for NpyFolder {
    fn column(&self, name: &str, words: usize) -> io::Result<Arc<dyn ColumnStore>> {
        let mut columns = self.columns.lock();
        if let Some((column, _)) = columns.get(name) {
            return Ok(column.clone());
        }
        // Temporary files are made with mode 0600.
        let (file, path) = NamedTempFile::new_in(&self.folder)?.into_parts();
        let column = Arc::new(NpyFile { file, words });
        columns.insert(name.to_owned(), (column.clone(), path));
        Ok(column)
    }
}

impl NpyFile {
    fn write_header(&self) -> io::Result<()> {
        let words = self.words as u64;
        let rows = self.file.metadata()?.len().saturating_sub(HEADER_BYTES) / (8 * words);
        let fields =
            format!("{{'descr': '<u8', 'fortran_order': False, 'shape': ({rows}, {words}), }}");
        let length = HEADER_BYTES as usize - MAGIC.len() - size_of::<u16>();
        let text = format!("{fields:<width$}\n", width = length - 1);
        let header = [MAGIC, &(length as u16).to_le_bytes(), text.as_bytes()].concat();
        self.file.write_all_at(&header, 0)
    }
}

impl ColumnStore for NpyFile {
    fn write(&self, offset: u64, words: &[u64]) -> io::Result<()> {
        self.file
            .write_all_at(bytemuck::cast_slice(words), HEADER_BYTES + 8 * offset)
    }

    fn read(&self, offset: u64, words: &mut [u64]) -> io::Result<()> {
        self.file
            .read_exact_at(bytemuck::cast_slice_mut(words), HEADER_BYTES + 8 * offset)
    }
}
