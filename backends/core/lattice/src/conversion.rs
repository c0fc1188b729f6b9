//! Moving polynomials between moduli: lifting, and dividing with rounding.

use crate::{BaseConverter, Coefficient, Error, Evaluation, Poly, Result, Ring, RingEngine};

/// Lifts coefficients to their centred representatives, and reduces them in another ring.
///
/// A coefficient within 2^-90·q of ±q/2 may take either sign, the same one on every engine.
pub struct Conversion {
    converter: Box<dyn BaseConverter>,
    sources: usize,
    targets: usize,
}

impl Conversion {
    /// The conversion between two rings of one degree.
    pub fn new(engine: &dyn RingEngine, from: &Ring, to: &Ring) -> Result<Self> {
        Ok(Self {
            converter: engine.converter(&from.primes(), &to.primes())?,
            sources: from.limbs().len(),
            targets: to.limbs().len(),
        })
    }

    /// Sets `output` to the centred `input`.
    pub fn convert(&self, input: &Poly<Coefficient>, output: &mut Poly<Coefficient>) {
        self.convert_into(input, output.limbs_mut(0..self.targets));
    }

    /// The same, into the target's limbs wherever they lie.
    pub fn convert_into(&self, input: &Poly<Coefficient>, limbs: &mut [u64]) {
        let input = input.limbs(0..self.sources);
        self.converter.convert(input, None, limbs);
    }

    /// Fills the limbs that follow the source's in `poly`, whose ring is source then target.
    pub fn extend(&self, poly: &mut Poly<Coefficient>) {
        let known = poly.limbs(0..self.sources).len();
        let limbs = poly.limbs_mut(0..self.sources + self.targets);
        let (input, output) = limbs.split_at_mut(known);
        self.converter.convert(input, None, output);
    }
}

/// Rounds from a modulus q = p·D to its prefix p: x becomes round(x/D).
///
/// BGV's switch, whose correction is a multiple of t, is this between scalings by 1/t and t.
pub struct Rescaling {
    ring: Ring,
    converter: Box<dyn BaseConverter>,
    /// 1/D modulo each prime of p.
    inverses: Vec<u64>,
}

impl Rescaling {
    /// The rounding from `ring` to its first `kept` primes.
    pub fn new(engine: &dyn RingEngine, ring: &Ring, kept: usize) -> Result<Self> {
        let primes = ring.primes();
        let refused = || Error::Basis(primes.clone());
        let (low, high) = primes.split_at_checked(kept).ok_or_else(refused)?;
        let divisor = crate::primes::product(high);
        let inverses = ring.limbs()[..kept].iter().map(|limb| {
            let prime = limb.modulus();
            prime.invert(prime.reduce(&divisor)).ok_or_else(refused)
        });
        Ok(Self {
            inverses: inverses.collect::<Result<_>>()?,
            converter: engine.converter(high, low)?,
            ring: ring.clone(),
        })
    }

    /// Sets `output`, modulo p, to the rounded `input`.
    pub fn round(&self, input: &Poly<Coefficient>, output: &mut Poly<Coefficient>) {
        self.remainder(input, output);
        self.divide(input, output);
    }

    /// The same on slots, at one transform for each prime of q. It spoils the limbs of D in `input`.
    pub fn round_slots(&self, input: &mut Poly<Evaluation>, output: &mut Poly<Evaluation>) {
        let limbs = self.ring.limbs().iter().enumerate();
        for (i, limb) in limbs.clone().skip(self.inverses.len()) {
            limb.inverse(input.limb_mut(i));
        }
        self.remainder(input, output);
        for (i, limb) in limbs.take(self.inverses.len()) {
            limb.forward(output.limb_mut(i));
        }
        self.divide(input, output);
    }

    fn remainder<Form>(&self, input: &Poly<Form>, remainder: &mut Poly<Form>) {
        let kept = self.inverses.len();
        let high = input.limbs(kept..self.ring.limbs().len());
        self.converter
            .convert(high, None, remainder.limbs_mut(0..kept));
    }

    /// Turns the remainder into (input − remainder)/D.
    fn divide<Form>(&self, input: &Poly<Form>, remainder: &mut Poly<Form>) {
        for (i, (limb, &inverse)) in self.ring.limbs().iter().zip(&self.inverses).enumerate() {
            let negated = limb.modulus().value() - inverse;
            limb.combine(remainder.limb_mut(i), negated, &[(inverse, input.limb(i))]);
        }
    }
}
