//! A party's own inputs, which the harness has checked and laid out like a share file.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::{Error, Result};

/// Magic, version 1.0 and the length of the text that follows.
const PREAMBLE_BYTES: usize = 10;

/// Rows of words in a NumPy file. Threads may read different rows at once.
pub struct InputFile {
    file: File,
    start: u64,
    words: usize,
}

impl InputFile {
    /// Refuses anything but a whole `<u8` array of shape (`rows`, `words`).
    pub fn open(path: &Path, rows: u64, words: usize) -> Result<Self> {
        let failed = || Error::io("read the inputs");
        let file = File::open(path).map_err(failed())?;
        let mut preamble = [0; PREAMBLE_BYTES];
        file.read_exact_at(&mut preamble, 0).map_err(failed())?;
        let mut header = vec![0; u16::from_le_bytes([preamble[8], preamble[9]]).into()];
        let read = file.read_exact_at(&mut header, PREAMBLE_BYTES as u64);
        let start = (PREAMBLE_BYTES + header.len()) as u64;
        let length = file.metadata().map_err(failed())?.len();
        let expected =
            format!("{{'descr': '<u8', 'fortran_order': False, 'shape': ({rows}, {words})");
        let whole = read.is_ok() && length == start + 8 * rows * words as u64;
        if !whole || !header.starts_with(expected.as_bytes()) {
            let cause = format!("the inputs are not a `<u8` array of shape ({rows}, {words})");
            return Err(Error::Invalid(cause));
        }
        Ok(Self { file, start, words })
    }

    /// Reads whole rows, least significant word first.
    pub fn read(&self, first_row: u64, rows: &mut [u64]) -> Result<()> {
        let offset = self.start + 8 * first_row * self.words as u64;
        let read = self
            .file
            .read_exact_at(bytemuck::cast_slice_mut(rows), offset);
        read.map_err(Error::io("read the inputs"))
    }
}
