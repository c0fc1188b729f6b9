//! The public linear map of a proof.

use zeroize::Zeroizing;

use crate::{Coefficient, Evaluation, Integer, Poly, Ring, Sign};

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
    /// The product with integer polynomials of any size, one result for each equation.
    pub fn image<Row: AsRef<[i64]>>(&self, rows: &[Row]) -> Vec<Poly<Evaluation>> {
        let ring = self.ring;
        let mut image = vec![ring.zero(); self.equations.len()];
        let terms: Vec<_> = (self.equations.iter().enumerate())
            .flat_map(|(equation, terms)| terms.iter().map(move |term| (equation, term)))
            .collect();
        let (mut sum, mut spare) = (Zeroizing::new(ring.zero()), None);
        for (index, (_, Term { rows: weights, .. })) in terms.iter().enumerate() {
            let shares_the_sum = |(_, term): &&(usize, &Term)| term.rows == *weights;
            if terms[..index].iter().any(|term| shares_the_sum(&term)) {
                continue;
            }
            self.transform_sum(rows, weights, &mut sum, &mut spare);
            for (equation, term) in terms[index..].iter().filter(shares_the_sum) {
                match term.factor {
                    None => ring.add(&mut image[*equation], &sum),
                    Some(factor) => ring.add_dot(&mut image[*equation], &[(factor, &sum)]),
                }
            }
        }
        image
    }

    fn transform_sum<Row: AsRef<[i64]>>(
        &self,
        rows: &[Row],
        weights: &[(usize, Integer)],
        sum: &mut Poly<Evaluation>,
        spare: &mut Option<Zeroizing<Poly<Coefficient>>>,
    ) {
        let ring = self.ring;
        let words = |row: usize| bytemuck::cast_slice(rows[row].as_ref());
        let [(first, weight), others @ ..] = weights else {
            return sum.residues_mut().fill(0);
        };
        ring.set_integers(sum, words(*first), 64, Sign::Centred);
        if *weight != 1 {
            ring.scale(sum, weight);
        }
        for (row, weight) in others {
            let term = spare.get_or_insert_with(|| Zeroizing::new(ring.zero()));
            ring.set_integers(term, words(*row), 64, Sign::Centred);
            for (i, limb) in ring.limbs().iter().enumerate() {
                let weight = limb.modulus().reduce(weight);
                limb.combine(sum.limb_mut(i), 1, &[(weight, term.limb(i))]);
            }
        }
        for (i, limb) in ring.limbs().iter().enumerate() {
            limb.forward(sum.limb_mut(i));
        }
    }
}
