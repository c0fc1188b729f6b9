//! From plaintexts to multipliers modulo q.

use super::Worker;
use crate::{Evaluation, Poly, sample};

impl Worker<'_> {
    /// Makes a multiplier: `poly` is modulo q, and its limbs modulo p hold the plaintext.
    pub fn lift(&mut self, poly: &mut Poly<Evaluation>) {
        self.lift_with(poly, false);
    }

    /// Makes the multiplier m + p·u, for a fresh ternary u: see [`Self::evaluate_blinded`].
    pub fn lift_blinded(&mut self, poly: &mut Poly<Evaluation>) {
        sample::ternary(&mut self.prg, self.small.signed());
        self.lift_with(poly, true);
    }

    fn lift_with(&mut self, poly: &mut Poly<Evaluation>, blinded: bool) {
        let (limbs, kept) = (self.bfv.ring.limbs(), self.bfv.plain.limbs().len());
        let (lift, coefficients) = (&self.bfv.lift, &mut self.sums[0]);
        for (i, limb) in limbs[..kept].iter().enumerate() {
            limb.inverse_of(coefficients.limb_mut(i), poly.limb(i), lift.lift_factor(i));
        }
        lift.lift(
            coefficients.limbs(0..kept),
            poly.limbs_mut(kept..limbs.len()),
        );
        for (i, limb) in limbs.iter().enumerate().skip(kept) {
            if blinded {
                let p = limb.modulus().reduce(self.bfv.plain.modulus());
                limb.add_scaled_small(poly.limb_mut(i), p, self.small.signed());
            }
            limb.forward(poly.limb_mut(i));
        }
    }
}
