//! Products for an honest majority (Ben-Or, Goldwasser and Wigderson), in one round.

use weir_party::{Party, Prg, Result};

use super::{Field, Products, Zeros};

/// One thread's randomness.
pub struct Bgw {
    own: Box<Prg>,
    zeros: Zeros,
}

impl Bgw {
    /// Runs the setup, and gives one instance for each thread.
    pub fn connect(party: &Party) -> Result<Vec<Self>> {
        let instance = |zeros| Self {
            own: Box::new(Prg::from_os()),
            zeros,
        };
        Ok(Zeros::connect(party)?.into_iter().map(instance).collect())
    }

    /// t.
    pub fn degree(party: &Party) -> usize {
        (party.parties() - 1) / 2
    }

    /// The factors become Shamir shares of degree t, below n/2. Their products lie on a polynomial
    /// of degree 2t, so Lagrange's weights make them additive shares. A sharing of zero hides all
    /// of that polynomial but its constant term.
    pub fn multiply<F: Field>(
        &mut self,
        party: &Party,
        field: &F,
        products: &Products<F::Element>,
    ) -> Result<Vec<F::Element>> {
        let factors = self.reshare(party, field, &[products.scalars, products.vectors].concat())?;
        let (scalars, vectors) = factors.split_at(products.scalars.len());
        let mut weighted = vec![F::Element::default(); scalars.len()];
        field.add_multiple(&mut weighted, &lagrange_weight(party, field), scalars);
        let mut shares = self
            .zeros
            .share(party, field, scalars.len() * products.width);
        let on_polynomials = Products {
            scalars: &weighted,
            vectors,
            ..*products
        };
        on_polynomials.add_own(field, &mut shares);
        Ok(shares)
    }

    /// From additive shares to Shamir shares: each party shares its own, and sums what it gets.
    fn reshare<F: Field>(
        &mut self,
        party: &Party,
        field: &F,
        additive: &[F::Element],
    ) -> Result<Vec<F::Element>> {
        let draw = |_| field.random(&mut self.own, additive.len());
        let coefficients: Vec<_> = (0..Self::degree(party)).map(draw).collect();
        let share_for = |receiver: usize| {
            let (point, mut power) = (point_of(field, receiver), field.number(1));
            let mut share = additive.to_vec();
            for coefficient in &coefficients {
                power = field.product(&power, &point);
                field.add_multiple(&mut share, &power, coefficient);
            }
            share
        };
        for peer in party.peers() {
            party.send(peer, &field.encode(&share_for(peer)))?;
        }
        let mut shares = share_for(party.id());
        field.collect(party, &mut shares)?;
        Ok(shares)
    }
}

fn point_of<F: Field>(field: &F, party: usize) -> F::Element {
    field.number(party as i64 + 1)
}

/// This party's weight in interpolating all parties' points at zero.
fn lagrange_weight<F: Field>(party: &Party, field: &F) -> F::Element {
    let (mut above, mut below) = (field.number(1), field.number(1));
    for peer in party.peers() {
        let mut distance = [point_of(field, peer)];
        above = field.product(&above, &distance[0]);
        field.subtract(&mut distance, &[point_of(field, party.id())]);
        below = field.product(&below, &distance[0]);
    }
    field.product(&above, &field.invert(&below))
}
