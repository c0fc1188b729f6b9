//! The public linear map of a proof.

use crate::{Evaluation, Integer, Poly, Ring, Sign};

/// What multiplies one row of a witness.
#[derive(Clone)]
pub enum Entry<'a> {
    /// An integer.
    Scalar(Integer),
    /// A ring element.
    Poly(&'a Poly<Evaluation>),
}

impl Entry<'_> {
    /// The row as it is.
    pub fn one() -> Self {
        Self::Scalar(1.into())
    }
}

/// A sparse matrix over a ring.
#[derive(Clone)]
pub struct Matrix<'a> {
    /// Where its equations hold.
    pub ring: &'a Ring,
    /// Each equation's terms: a row of the witness, and what multiplies it.
    pub equations: Vec<Vec<(usize, Entry<'a>)>>,
}

impl Matrix<'_> {
    /// The product with integer polynomials of any size, one result for each equation.
    pub fn image<Row: AsRef<[i64]>>(&self, rows: &[Row]) -> Vec<Poly<Evaluation>> {
        let ring = self.ring;
        let mut image = vec![ring.zero(); self.equations.len()];
        let mut lifted = zeroize::Zeroizing::new(ring.zero::<Evaluation>());
        for (index, row) in rows.iter().enumerate() {
            let words = bytemuck::cast_slice(row.as_ref());
            ring.set_integers(&mut lifted, words, 64, Sign::Centred);
            for (i, limb) in ring.limbs().iter().enumerate() {
                limb.forward(lifted.limb_mut(i));
            }
            for (sum, terms) in image.iter_mut().zip(&self.equations) {
                for (_, entry) in terms.iter().filter(|(row, _)| *row == index) {
                    match entry {
                        Entry::Scalar(factor) => ring.add_scaled(sum, factor, &lifted),
                        Entry::Poly(factor) => ring.add_dot(sum, &[(factor, &lifted)]),
                    }
                }
            }
        }
        image
    }
}
