//! Sums of products of multi-word integers that lie a digit at a time.
//!
//! Each vector holds one digit of many integers, so schoolbook products, matrix products and
//! reduction modulo a prime are all the same loop, with no shuffle.

use crate::Modulus;
use crate::kernels::Reducer;
pub use crate::kernels::digits::evaluate;

/// The width of every operand.
pub const DIGIT_BITS: u32 = Modulus::FAST_BITS;

/// What multiplies a vector of digits.
#[derive(Clone, Copy)]
pub enum Factor<'a> {
    /// The same digit at every position.
    Scalar(u64),
    /// A digit for each position.
    Vector(&'a [u64]),
}

/// What becomes of a sum.
#[derive(Clone, Copy)]
pub enum Output {
    /// One digit of an integer. Its carry joins the next sum.
    Digit {
        /// How many of its bits are kept.
        bits: u32,
        /// Whether it starts an integer, and so takes no carry.
        lowest: bool,
    },
    /// See [`Output::residue`].
    Residue(Reduction),
}

/// The constants of one modulus.
#[derive(Clone, Copy)]
pub struct Reduction(pub(crate) Reducer);

impl Output {
    /// The sum's residue, for a modulus of at most [`DIGIT_BITS`] bits.
    pub fn residue(modulus: Modulus) -> Self {
        debug_assert!(modulus.bits() <= DIGIT_BITS);
        Self::Residue(Reduction(Reducer::new(modulus)))
    }
}

/// Σ digits·factor, position by position, over at most 2,048 terms.
pub struct Sum<'a> {
    /// The products.
    pub terms: Vec<(&'a [u64], Factor<'a>)>,
    /// What becomes of their sum.
    pub output: Output,
    /// Where that goes.
    pub words: &'a mut [u64],
}
