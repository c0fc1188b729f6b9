//! The public linear map of a proof.

use zeroize::Zeroizing;

use super::Shape;
use crate::{Evaluation, Integer, Limb, Modulus, Poly, Ring, Words};

/// A weighted sum of a witness's rows, which a ring element may multiply.
#[derive(Clone)]
pub struct Term<'a> {
    rows: Vec<(usize, Integer)>,
    factor: Option<&'a Poly<Evaluation>>,
}

impl<'a> Term<'a> {
    /// One row as it is.
    pub fn row(row: usize) -> Self {
        Self::sum([(row, 1.into())])
    }

    /// Rows with their weights. The whole sum costs one transform.
    pub fn sum(rows: impl IntoIterator<Item = (usize, Integer)>) -> Self {
        let (rows, factor) = (rows.into_iter().collect(), None);
        Self { rows, factor }
    }

    /// The sum times `factor`.
    #[must_use]
    pub fn times(self, factor: &'a Poly<Evaluation>) -> Self {
        let factor = Some(factor);
        Self { factor, ..self }
    }
}

/// A sparse matrix over a ring.
#[derive(Clone)]
pub struct Matrix<'a> {
    /// Where its equations hold.
    pub ring: &'a Ring,
    /// Each equation's terms.
    pub equations: Vec<Vec<Term<'a>>>,
}

impl Matrix<'_> {
    /// The product with integer polynomials within the ranges of `shape`, one result for each equation.
    pub(super) fn image(&self, shape: &Shape, rows: &[Vec<i64>]) -> Vec<Poly<Evaluation>> {
        let ring = self.ring;
        let mut image = vec![ring.zero(); self.equations.len()];
        let mut terms: Vec<_> = (self.equations.iter().enumerate())
            .flat_map(|(equation, terms)| terms.iter().map(move |term| (equation, term)))
            .collect();
        terms.sort_by_key(|&(_, term)| &term.rows);
        let rows: Vec<_> = (rows.iter().zip(&shape.range_bits))
            .map(|(row, &bits)| Raised::new(row, bits))
            .collect();
        let mut sum = Zeroizing::new(Words::zeroed(ring.degree()));
        for (i, limb) in ring.limbs().iter().enumerate() {
            for uses in terms.chunk_by(|(_, first), (_, second)| first.rows == second.rows) {
                reduce_sum(limb, &rows, &uses[0].1.rows, &mut sum);
                limb.forward(&mut sum);
                for &(equation, term) in uses {
                    let image = image[equation].limb_mut(i);
                    match term.factor {
                        None => limb.add(image, &sum),
                        Some(factor) => limb.add_dot(image, &[(&sum, factor.limb(i))]),
                    }
                }
            }
        }
        image
    }
}

/// A row plus 2^`bits`, which makes it positive, in pieces that [`Limb::combine`] takes.
struct Raised {
    bits: u32,
    pieces: Vec<Zeroizing<Vec<u64>>>,
}

impl Raised {
    const PIECE_BITS: u32 = Modulus::FAST_BITS;

    fn new(row: &[i64], bits: u32) -> Self {
        let piece = |shift: u32| {
            let cut = |&value: &i64| {
                (value + (1 << bits)) as u64 >> shift & ((1 << Self::PIECE_BITS) - 1)
            };
            Zeroizing::new(row.iter().map(cut).collect())
        };
        let shifts = (0..=bits).step_by(Self::PIECE_BITS as usize);
        Self {
            bits,
            pieces: shifts.map(piece).collect(),
        }
    }
}

/// `sum` = Σ weight·row, modulo one prime.
fn reduce_sum(limb: &Limb, rows: &[Raised], weights: &[(usize, Integer)], sum: &mut [u64]) {
    let (mut terms, mut excess) = (Vec::new(), Integer::new());
    for (row, weight) in weights {
        let Raised { bits, pieces } = &rows[*row];
        excess -= weight.clone() << bits;
        for (piece, place) in pieces.iter().zip(0..) {
            let weight = weight.clone() << (place * Raised::PIECE_BITS);
            terms.push((limb.modulus().reduce(&weight), &piece[..]));
        }
    }
    sum.fill(limb.modulus().reduce(&excess));
    limb.combine(sum, 1, &terms);
}
