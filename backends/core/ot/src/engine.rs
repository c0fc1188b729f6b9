//! What protocols ask of an OT library: random OTs, a whole batch at a time.

use weir_party::{Party, Result};

/// OTs in a [`Row`].
pub const ROW: usize = 128;

/// One 128-bit string for each of 128 OTs. Their choice bits are one `u128`, OT `j` at bit `j`.
pub type Row = [u128; ROW];

/// Which extension a protocol wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variant {
    /// SoftSpoken's k, which is 1, 2, 4 or 8: an OT costs 128/k bits and 2^k/k AES blocks a side.
    pub field_bits: usize,
    /// Whether to run the consistency checks, which stop a cheating receiver.
    pub active: bool,
    /// Whether links also have 1-out-of-4 OTs. They take 64 more base OTs, and have no checks.
    pub of_four: bool,
}

impl Variant {
    /// Ishai, Kilian, Nissim and Petrank's extension: 128 bits an OT, against passive parties.
    pub const IKNP: Self = Self {
        field_bits: 1,
        active: false,
        of_four: false,
    };
    /// Roy's extension at 32 bits an OT, against passive parties.
    pub const SOFTSPOKEN: Self = Self {
        field_bits: 4,
        active: false,
        of_four: false,
    };

    /// The same extension against active parties.
    pub const fn checked(self) -> Self {
        Self {
            active: true,
            ..self
        }
    }

    /// The same extension with 1-out-of-4 OTs too.
    pub const fn with_four(self) -> Self {
        Self {
            of_four: true,
            ..self
        }
    }
}

/// A library's OT extension.
pub trait OtEngine: Send + Sync {
    /// The extension that this library runs when asked for `wanted`.
    fn variant(&self, wanted: Variant) -> Variant {
        wanted
    }

    /// Runs the base OTs with every peer, in both directions. All parties call it together.
    fn connect(&self, party: &Party, variant: Variant) -> Result<Box<dyn OtSession>>;
}

/// Finished base OTs, which all threads of a party share.
pub trait OtSession: Send + Sync {
    /// The link to `peer` with this number. Both ends ask for the same number, and only once.
    fn link(&self, party: &Party, peer: usize, number: u32) -> Result<Box<dyn OtLink>>;
}

/// Random OTs with one peer, in both directions.
///
/// Each batch is one `choose` here and one later `offer` at the peer, in the same order. Several
/// batches may be in flight. Protocols that run on any engine call `choose` at both ends with
/// equal lengths, and visit their peers in rising order. So an engine that cannot split the two
/// halves may run both directions in `choose`, and keep the pads for `offer`.
pub trait OtLink: Send {
    /// As receiver of `128 * choices.len()` OTs: gives `sink` each row's index and chosen pads.
    fn choose(
        &mut self,
        party: &Party,
        choices: &[u128],
        sink: &mut dyn FnMut(usize, &Row),
    ) -> Result<()>;

    /// As sender of `128 * rows` OTs: gives `sink` each row's index and its pads for 0 and for 1.
    fn offer(
        &mut self,
        party: &Party,
        rows: usize,
        sink: &mut dyn FnMut(usize, &Row, &Row),
    ) -> Result<()>;

    /// `choose` for 1-out-of-4 OTs: the bits x and y of each row choose pad x + 2y. An engine whose
    /// variant is not [`of_four`](Variant::of_four) leaves this method and the next as they are.
    fn choose_of_four(
        &mut self,
        _party: &Party,
        _choices: &[[u128; 2]],
        _sink: &mut dyn FnMut(usize, &Row),
    ) -> Result<()> {
        Err(crate::four::lacking())
    }

    /// `offer` for 1-out-of-4 OTs.
    fn offer_of_four(
        &mut self,
        _party: &Party,
        _rows: usize,
        _sink: &mut dyn FnMut(usize, &[Row; 4]),
    ) -> Result<()> {
        Err(crate::four::lacking())
    }
}
