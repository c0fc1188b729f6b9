//! Amortised zero-knowledge proofs of short preimages between two parties, after Baum, Bootle,
//! Cerulli, del Pino, Groth and Lyubashevsky (Crypto 2018), with a bound for each row.
//!
//! The prover knows short S with A·S = T, one column of S for each statement. It commits to A·Y
//! for Gaussian masks Y, and answers a coin-tossed C with Z = S·C + Y under rejection sampling.
//! Both parties prove at once. docs/proofs.md has the soundness and zero-knowledge arguments.

mod challenge;
mod ciphertexts;
mod gaussian;
mod interaction;
mod matrix;
mod preimages;
mod shape;
#[cfg(test)]
mod tests;

use self::challenge::Challenge;
pub use challenge::Challenges;
pub use ciphertexts::{Ciphertexts, KeyCommitment, prove_ciphertexts};
pub use matrix::{Matrix, Term};
pub use preimages::{Relation, prove_preimage, prove_preimages};
pub use shape::{STATISTICAL_BITS, Shape, Spread};

/// One statement's secret: the coefficients of each of its short polynomials.
pub type Witness = Vec<zeroize::Zeroizing<Vec<i32>>>;

/// A witness's row, from coefficients that fit.
pub fn row(coefficients: &[i64]) -> zeroize::Zeroizing<Vec<i32>> {
    zeroize::Zeroizing::new(coefficients.iter().map(|&value| value as i32).collect())
}

/// Writes the public polynomial of a statement and an equation, given in that order.
pub type Targets<'a> = &'a (
        dyn Fn(usize, usize, &mut crate::Poly<crate::Evaluation>) -> weir_party::Result<()> + Sync
    );
