//! What a computation will spend. It is known beforehand, so it is made or reserved at once.

use weir_stored::{Amounts, Kind};

use crate::Sharing;

/// The operations of a computation that spend tuples.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// Products of two shared values.
    pub products: u64,
    /// Squares of a shared value.
    pub squares: u64,
    /// Shared random bits.
    pub bits: u64,
    /// The inputs of each party, from party 0 on.
    pub inputs: Vec<u64>,
    /// Values that are revealed.
    pub outputs: u64,
}

impl Needs {
    /// The tuples for all of it. Kinds of which none is needed are left out.
    pub fn amounts(&self, sharing: Sharing, has_square_pairs: bool) -> Amounts {
        let square_pairs = if has_square_pairs { self.squares } else { 0 };
        let output_masks = if sharing == Sharing::Ring {
            self.outputs
        } else {
            0
        };
        let triples = self.products + (self.squares - square_pairs) + output_masks;
        let mut amounts = Amounts::from([
            (Kind::Triples, triples),
            (Kind::Squares, square_pairs),
            (Kind::Bits, self.bits),
        ]);
        if sharing != Sharing::Passive {
            amounts.extend((0..).map(Kind::Masks).zip(self.inputs.iter().copied()));
        }
        amounts.retain(|_, count| *count > 0);
        amounts
    }
}
