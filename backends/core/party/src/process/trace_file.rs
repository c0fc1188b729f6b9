//! A trace as a file of JSON lines.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use parking_lot::Mutex;

use crate::{Error, Result, TraceEvent, TraceSink};

/// Holds the first failure in place of the file, so that recording cannot fail.
pub(super) struct TraceFile(Mutex<io::Result<BufWriter<File>>>);

impl TraceFile {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).map_err(Error::io("create the trace"))?;
        Ok(Self(Mutex::new(Ok(BufWriter::new(file)))))
    }

    pub fn finish(&self) -> Result<()> {
        let closed = Err(io::ErrorKind::BrokenPipe.into());
        let file = std::mem::replace(&mut *self.0.lock(), closed);
        let flushed = file.and_then(|mut file| file.flush());
        flushed.map_err(Error::io("write the trace"))
    }
}

impl TraceSink for TraceFile {
    fn record(&self, event: TraceEvent) {
        let mut state = self.0.lock();
        if let Ok(file) = &mut *state
            && let Err(cause) = writeln!(file, "{}", serde_json::json!(event))
        {
            *state = Err(cause);
        }
    }
}
