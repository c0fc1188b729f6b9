//! `spent.json`, which `weir export` reads and writes too.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use weir_party::{Error, Result};

const NAME: &str = "spent.json";
const FORMAT: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Record {
    format: u32,
    /// How many rows of each kind are spent, from the first on.
    #[serde(default)]
    pub used: BTreeMap<String, u64>,
    /// Why no tuple may be used any more.
    pub retired: Option<String>,
}

impl Record {
    /// A folder without a record has spent nothing.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(NAME);
        let text = match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                return Ok(Self {
                    format: FORMAT,
                    used: BTreeMap::new(),
                    retired: None,
                });
            }
            read => read.map_err(Error::io(format_args!("read {}", path.display())))?,
        };
        let record = serde_json::from_slice::<Self>(&text).ok();
        record.filter(|it| it.format == FORMAT).ok_or_else(|| {
            Error::Invalid(format!(
                "{} is damaged or from a later release, so no tuple is known to be unspent",
                path.display()
            ))
        })
    }

    /// Once this returns, the record outlives a crash or a loss of power.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let replace = || -> io::Result<()> {
            let mut draft = NamedTempFile::new_in(folder)?;
            draft.write_all(&serde_json::to_vec(self)?)?;
            draft.as_file().sync_all()?;
            draft.persist(folder.join(NAME))?;
            File::open(folder)?.sync_all()
        };
        let path = folder.join(NAME);
        replace().map_err(Error::io(format_args!("write {}", path.display())))
    }
}
