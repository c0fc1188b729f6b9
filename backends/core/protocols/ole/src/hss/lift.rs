//! From a polynomial modulo m to a short one modulo p, and the rows that prove it short.

use weir_lattice::{Coefficient, Poly, Sign};
use zeroize::Zeroizing;

use super::tower::Tower;
use crate::polys::{Distribution, Sampler, Slots};

/// One thread's working memory for lifts.
pub struct Lifter<'a> {
    tower: &'a Tower,
    coefficients: Zeroizing<Poly<Coefficient>>,
    /// The coefficients as integers of two words. Only an active run needs them.
    words: Zeroizing<Vec<u64>>,
}

impl<'a> Lifter<'a> {
    pub fn new(tower: &'a Tower) -> Self {
        let words = 2 * tower.p.degree() * usize::from(tower.is_active());
        Self {
            tower,
            coefficients: Zeroizing::new(tower.p.zero()),
            words: Zeroizing::new(vec![0; words]),
        }
    }

    /// Extends `u` from m to p, with centred coefficients, whose digits join the witness.
    pub fn centred(&mut self, u: &mut Slots, sampler: &mut Sampler) {
        self.centre(u, sampler);
        for (i, limb) in self.tower.middle_limbs() {
            u.limb_mut(i).copy_from_slice(self.coefficients.limb(i));
            limb.forward(u.limb_mut(i));
        }
    }

    /// The same, plus m times a polynomial from `distribution`, whose row follows the digits.
    pub fn blinded(&mut self, u: &mut Slots, distribution: Distribution, sampler: &mut Sampler) {
        self.centre(u, sampler);
        let multiple = sampler.draw(distribution);
        for (i, limb) in self.tower.middle_limbs() {
            let (sum, m) = (u.limb_mut(i), limb.modulus().reduce(self.tower.m.modulus()));
            limb.set_small(sum, multiple);
            limb.combine(sum, m, &[(1, self.coefficients.limb(i))]);
            limb.forward(sum);
        }
    }

    /// Sets `u` to what [`Self::centred`] made, from its digits, which take far less memory.
    pub fn recall(&mut self, digits: &[Zeroizing<Vec<i32>>], u: &mut Slots) {
        let p = &self.tower.p;
        self.tower.digits().join(digits, &mut self.words);
        p.set_integers(u, &self.words, 128, Sign::Centred);
        for (i, limb) in p.limbs().iter().enumerate() {
            limb.forward(u.limb_mut(i));
        }
    }

    fn centre(&mut self, u: &Slots, sampler: &mut Sampler) {
        let (tower, coefficients) = (self.tower, &mut *self.coefficients);
        for (i, limb) in tower.m.limbs().iter().enumerate() {
            limb.inverse_of(coefficients.limb_mut(i), u.limb(i), 1);
        }
        tower.m_to_p.extend(coefficients);
        sampler.record(|| {
            (tower.past_m).to_integers(coefficients, Sign::Centred, &mut self.words);
            tower.digits().split(&self.words)
        });
    }
}
