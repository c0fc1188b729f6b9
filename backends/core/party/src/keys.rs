//! The experiment's keys, as the harness resolved them.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Error, Result};

/// Whose parameters a protocol runs with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// The fastest at 128-bit computational and 40-bit statistical security.
    #[default]
    Default,
    /// The publication's parameters and messages.
    Paper,
}

/// The experiment's keys. Not `Debug`: some hold this party's inputs.
#[derive(Clone, Default, Deserialize)]
pub struct Keys(Map<String, Value>);

impl Keys {
    /// Reads the keys into a protocol's own struct, which may leave some out.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.0).map_err(|cause| Error::Invalid(format!("invalid keys: {cause}")))
    }

    /// The keys on which all parties must agree: inputs and paths are each party's own.
    pub(crate) fn common(&self) -> Value {
        let is_common = |value: &Value| match value {
            Value::Bool(_) | Value::Number(_) => true,
            Value::String(text) => !text.starts_with('/'),
            _ => false,
        };
        let common = self.0.iter().filter(|(_, value)| is_common(value));
        common.map(|(key, value)| (key, value.clone())).collect()
    }
}
