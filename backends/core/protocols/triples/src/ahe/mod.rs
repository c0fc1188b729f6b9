//! Additively homomorphic encryption (section 2.4 of the paper), a batch at a time.
//!
//! A value is a word below 2^ℓ. A scheme may read values and masks as unsigned or as two's
//! complement, since both agree modulo 2^ℓ.

mod protocol;

use weir_party::{Error, Result};

pub use self::protocol::make_triples;

/// σ: a mask hides its value to within 2^-σ.
pub const SMUDGING_BITS: u32 = 40;

/// The sizes that a scheme's parameters fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Values in one batch.
    pub slots: usize,
    /// Width of a mask: ℓ where 2^ℓ divides the plaintext modulus, else the smudging width.
    pub mask_bits: u32,
    /// Length of a public key.
    pub public_key_bytes: usize,
    /// Length of one encrypted batch.
    pub ciphertext_bytes: usize,
    /// Length of the reply to two encrypted batches.
    pub reply_bytes: usize,
}

impl Layout {
    /// Words in one mask.
    pub fn mask_words(&self) -> usize {
        self.mask_bits.div_ceil(64) as usize
    }
}

/// One party's keys: its own pair, and its peers' public keys.
pub trait Ahe: Send + Sync {
    /// The sizes of batches and messages.
    fn layout(&self) -> Layout;

    /// KeyGen: makes this party's key pair, and returns the public key.
    fn generate_keys(&mut self) -> Result<Vec<u8>>;

    /// Checks and keeps the public key of party `owner`.
    fn add_public_key(&mut self, owner: usize, key: &[u8]) -> Result<()>;

    /// One thread's working memory and randomness. Called once the keys are in place.
    fn worker(&self) -> Result<Box<dyn AheWorker + '_>>;
}

/// The algorithms of a scheme. Every slice has the length that the [`Layout`] gives it.
pub trait AheWorker {
    /// Enc, under this party's key.
    fn encrypt(&mut self, values: &[u64], ciphertext: &mut [u8]) -> Result<()>;

    /// Encodes the scalars of the calls to [`Self::multiply_and_mask`] that follow, which are at
    /// most one for each owner.
    fn set_multipliers(&mut self, multipliers: [&[u64]; 2]) -> Result<()>;

    /// ct₀ ⊙ multiplier₀ ⊕ ct₁ ⊙ multiplier₁ ⊕ Enc′(masks), under the key of party `owner`.
    ///
    /// The reply must reveal nothing but its plaintext. Each mask has [`Layout::mask_words`]
    /// words, least significant first.
    fn multiply_and_mask(
        &mut self,
        owner: usize,
        ciphertexts: [&[u8]; 2],
        masks: &[u64],
        reply: &mut [u8],
    ) -> Result<()>;

    /// Dec of a reply, modulo 2^ℓ. Higher bits of each word may hold anything.
    fn decrypt(&mut self, reply: &[u8], values: &mut [u64]) -> Result<()>;
}

/// For a scheme that is used before its keys are in place.
pub fn missing_key() -> Error {
    Error::Invalid("a key is used before it is set".into())
}
