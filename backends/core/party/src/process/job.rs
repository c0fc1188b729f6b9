//! The job that the harness gives a party.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Deserializer};

use crate::{Error, Keys, Result};

const CONTRACT: u32 = 1;

#[derive(Deserialize)]
pub(super) struct Job {
    contract: u32,
    pub party: usize,
    pub protocol: String,
    pub keys: Keys,
    pub listen: String,
    pub peers: Vec<Peer>,
    pub channel: ChannelKind,
    pub private_key: Option<PathBuf>,
    pub output: PathBuf,
    #[serde(rename = "timeout_seconds", deserialize_with = "seconds")]
    pub timeout: Duration,
    pub trace: Option<PathBuf>,
}

#[derive(Deserialize)]
pub(super) struct Peer {
    pub address: String,
    pub certificate: Option<PathBuf>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ChannelKind {
    Tls,
    Plain,
}

impl Job {
    pub fn read(input: impl Read) -> Result<Self> {
        let invalid = |cause| Error::Invalid(format!("invalid job: {cause}"));
        let job: Self =
            serde_json::from_reader(input).map_err(|cause| invalid(cause.to_string()))?;
        if job.contract != CONTRACT {
            return Err(invalid(format!(
                "contract {} is not {CONTRACT}",
                job.contract
            )));
        }
        if job.party >= job.peers.len() {
            return Err(invalid(format!(
                "party {} is not among the peers",
                job.party
            )));
        }
        Ok(job)
    }

    pub fn threads(&self) -> Result<usize> {
        #[derive(Deserialize)]
        struct Threads {
            threads: Option<NonZeroUsize>,
        }
        Ok(self.keys.parse::<Threads>()?.threads.map_or(1, usize::from))
    }

    /// A digest of all that the parties must agree on.
    pub fn agreement(&self) -> [u8; 32] {
        let terms = serde_json::json!([self.protocol, self.peers.len(), self.keys.common()]);
        blake3::derive_key("weir job, contract 1", terms.to_string().as_bytes())
    }
}

fn seconds<'de, D: Deserializer<'de>>(field: D) -> Result<Duration, D::Error> {
    Duration::try_from_secs_f64(f64::deserialize(field)?).map_err(serde::de::Error::custom)
}
