//! What a protocol says about its own run.

use serde::Serialize;
use serde_json::{Map, Value};

/// A protocol's part of the `result` event. All of it is public.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Outcome {
    /// Items made.
    pub produced: u64,
    /// The modulus of the values, in decimal.
    pub modulus: Option<String>,
    /// The modulus of authenticated shares and their MACs, in decimal.
    pub mac_modulus: Option<String>,
    /// Opened outputs, in hexadecimal.
    pub outputs: Vec<String>,
    /// Computational security of the parameters that ran.
    pub security_bits: u32,
    /// Statistical security; none where nothing rests on it.
    pub statistical_bits: Option<u32>,
    /// The engines that came from the backend's own library.
    pub library_work: Vec<&'static str>,
    /// Derived parameters, by name.
    pub parameters: Map<String, Value>,
    /// Library versions, by name.
    pub libraries: Map<String, Value>,
}

impl Outcome {
    /// Records a derived parameter.
    #[must_use]
    pub fn with_parameter(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.parameters.insert(name.to_owned(), value.into());
        self
    }
}
