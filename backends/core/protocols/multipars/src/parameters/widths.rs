//! How wide values and shares are at each step.

/// The widths of values and shares.
#[derive(Clone, Copy, Debug)]
pub struct Widths {
    /// k as it was asked for.
    pub output: u32,
    /// k as the protocol runs, which is at least s.
    pub value: u32,
    /// s.
    pub key: u32,
    /// δ.
    pub tweak: u32,
}

impl Widths {
    /// k + s: finished shares, and the inputs of Auth.
    pub fn share(self) -> u32 {
        self.value + self.key
    }

    /// s + δ: what truncation removes. The low δ bits of an honest a are zero.
    pub fn truncated(self) -> u32 {
        self.key + self.tweak
    }

    /// k + 2s + δ: shares before truncation.
    pub fn wide(self) -> u32 {
        self.share() + self.truncated()
    }

    /// k + 2s + 2δ: the bits of a product of plaintexts that unpacking reads.
    pub fn product(self) -> u32 {
        self.wide() + self.tweak
    }
}
