//! The proof that targets have short preimages under one matrix.

use weir_party::{Party, Result};

use super::challenge::Rows;
use super::interaction::{Answer, digest, interact};
use super::{Matrix, Shape, Targets, Witness};
use crate::{Evaluation, Poly};

/// A·s = t for a short s.
pub struct Relation<'a> {
    /// A.
    pub matrix: Matrix<'a>,
    /// How short s is.
    pub shape: &'a Shape,
}

impl Relation<'_> {
    /// A·`rows`, for masks, responses or a witness.
    pub(super) fn image(&self, rows: &[Vec<i64>]) -> Vec<Poly<Evaluation>> {
        self.matrix.image(self.shape, rows)
    }

    /// Proves this relation for `witnesses`, and takes the peer's answer for `statements` of its own.
    fn interact(
        &self,
        party: &Party,
        witnesses: &[Witness],
        theirs: (&Shape, usize),
    ) -> Result<Answer> {
        let mut first_message =
            |masks: &[Rows]| digest(masks.iter().flat_map(|mask| self.image(mask)));
        let own = (self.shape, witnesses);
        Ok(interact(party, own, theirs, &mut first_message)?.1)
    }

    /// Recomputes A·Y as A·Z − T·C, given the subtraction of each column of T·C.
    fn verify(
        &self,
        answer: &Answer,
        subtract: impl Fn(usize, &mut [Poly<Evaluation>]),
    ) -> Result<()> {
        let masked = |(column, response): (usize, &Rows)| {
            let mut image = self.image(response);
            subtract(column, &mut image);
            image
        };
        let first_message = answer.responses.iter().enumerate().flat_map(masked);
        answer.require_first_message(&digest(first_message))
    }
}

/// Proves one statement, and verifies one of the peer's: `target` has a polynomial per equation.
pub fn prove_preimage(
    party: &Party,
    (own, witness): (&Relation, &Witness),
    (theirs, target): (&Relation, &[Poly<Evaluation>]),
) -> Result<()> {
    let answer = own.interact(party, std::slice::from_ref(witness), (theirs.shape, 1))?;
    let ring = theirs.matrix.ring;
    theirs.verify(&answer, |column, image| {
        answer
            .challenge
            .subtract_single(ring, column, image, target);
    })
}

/// Proves many statements at the price of one, and verifies `statements` of the peer's.
pub fn prove_preimages(
    party: &Party,
    (own, witnesses): (&Relation, &[Witness]),
    (theirs, statements, targets): (&Relation, usize, Targets),
) -> Result<()> {
    let answer = own.interact(party, witnesses, (theirs.shape, statements))?;
    let ring = theirs.matrix.ring;
    let equations = theirs.matrix.equations.len();
    let mixed = answer.challenge.mix(party, ring, equations, targets)?;
    theirs.verify(&answer, |column, image| {
        for (image, mixed) in image.iter_mut().zip(&mixed[column]) {
            ring.subtract(image, mixed);
        }
    })
}
