//! Why parameters or a peer's bytes were refused.

/// A refused parameter or encoding.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("the ring degree {0} is not a power of two from 16 to 2^17")]
    Degree(usize),
    #[error("{0} is not a modulus from 2 to 2^60")]
    Modulus(u64),
    #[error("{prime} is not a prime that is 1 modulo 2·{degree}")]
    Prime { prime: u64, degree: usize },
    #[error("a basis needs 1 to 48 pairwise coprime moduli, not {0:?}")]
    Basis(Vec<u64>),
    #[error("there are too few {bits}-bit primes that are 1 modulo {step}")]
    TooFewPrimes { bits: u32, step: u64 },
    #[error("no ring in the security table holds a {0}-bit modulus at 128 bits")]
    Insecure(u32),
    #[error("the ring engine failed: {0}")]
    Engine(String),
    #[error("an encoded polynomial has {found} bytes instead of {expected}")]
    Length { expected: usize, found: usize },
    #[error("an encoded residue is not below its modulus {0}")]
    Residue(u64),
}

/// The result of building parameters or decoding.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Blames `party` for bytes that did not decode.
    pub fn sent_by(party: usize) -> impl FnOnce(Self) -> weir_party::Error {
        move |error| weir_party::Error::peer(party, format!("sent a bad polynomial: {error}"))
    }
}

impl From<Error> for weir_party::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Length { .. } | Error::Residue(_) | Error::Engine(_) => {
                Self::Abort(error.to_string())
            }
            _ => Self::Unsupported(error.to_string()),
        }
    }
}
