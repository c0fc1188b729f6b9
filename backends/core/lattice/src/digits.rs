//! Sums of products of multi-word integers that lie a digit at a time.
//!
//! Each vector holds one digit of many integers, so schoolbook products and matrix products are
//! the same loop, with no shuffle.

use crate::Modulus;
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

/// One digit of some integers: Σ digits·factor, position by position, over at most 1,024 terms.
/// Its carry joins the next sum.
pub struct Sum<'a> {
    /// The products.
    pub terms: Vec<(&'a [u64], Factor<'a>)>,
    /// How many bits are kept.
    pub bits: u32,
    /// Whether it starts an integer, and so takes no carry.
    pub lowest: bool,
    /// Where the digits go.
    pub words: &'a mut [u64],
}
