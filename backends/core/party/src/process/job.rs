//! The job that the harness gives a party.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Deserializer};

use crate::{Error, Keys, Result};

const CONTRACT: u32 = 1;
const RELEASE: &str = env!("CARGO_PKG_VERSION");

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
        self.agreement_under(RELEASE)
    }

    /// Another release's messages may have the same lengths and another meaning.
    fn agreement_under(&self, release: &str) -> [u8; 32] {
        let keys = self.keys.common();
        let terms = serde_json::json!([release, self.protocol, self.peers.len(), keys]);
        blake3::derive_key("weir job, contract 1", terms.to_string().as_bytes())
    }
}

fn seconds<'de, D: Deserializer<'de>>(field: D) -> Result<Duration, D::Error> {
    Duration::try_from_secs_f64(f64::deserialize(field)?).map_err(serde::de::Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parties_of_different_releases_disagree() {
        let text = r#"{"contract": 1, "party": 0, "protocol": "triple-ot", "keys": {},
            "listen": "", "peers": [{"address": ""}], "channel": "plain", "output": "",
            "timeout_seconds": 1}"#;
        let job = Job::read(text.as_bytes()).expect("a valid job");
        assert_ne!(job.agreement(), job.agreement_under("0.1.0"));
    }
}
