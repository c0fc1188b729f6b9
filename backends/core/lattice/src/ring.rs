//! Arithmetic on whole polynomials.

use std::ops::Range;

use rug::Integer;
use weir_party::Prg;

use crate::{
    Coefficient, Crt, Error, Evaluation, Limb, Poly, Result, RingEngine, Sign, sample, wire,
};

/// Z_q\[X\]/(X^N + 1), with q a product of distinct primes.
///
/// An operand may have more limbs than the ring, which reads only the first ones. So a polynomial
/// modulo q serves as it is modulo any prefix of q's primes.
#[derive(Clone)]
pub struct Ring {
    degree: usize,
    limbs: Vec<Limb>,
    crt: Crt,
}

impl Ring {
    /// Checks the degree and the primes. Security is the caller's to check: see [`crate::security`].
    pub fn new(engine: &dyn RingEngine, degree: usize, primes: &[u64]) -> Result<Self> {
        let limbs = primes.iter().map(|&prime| Limb::new(engine, degree, prime));
        Ok(Self {
            degree,
            crt: Crt::new(primes)?,
            limbs: limbs.collect::<Result<_>>()?,
        })
    }

    /// The ring of some of the primes, which shares their tables.
    pub fn subring(&self, range: Range<usize>) -> Result<Self> {
        let primes = self.primes();
        Ok(Self {
            degree: self.degree,
            crt: Crt::new(primes.get(range.clone()).unwrap_or_default())?,
            limbs: self.limbs[range].to_vec(),
        })
    }

    /// N.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The arithmetic of each prime.
    pub fn limbs(&self) -> &[Limb] {
        &self.limbs
    }

    /// The primes.
    pub fn primes(&self) -> Vec<u64> {
        let moduli = self.limbs.iter().map(Limb::modulus);
        moduli.map(|modulus| modulus.value()).collect()
    }

    /// q.
    pub fn modulus(&self) -> &Integer {
        self.crt.modulus()
    }

    /// Conversion between integers and residues, on slices of any length.
    pub fn crt(&self) -> &Crt {
        &self.crt
    }

    /// A new polynomial.
    pub fn zero<Form>(&self) -> Poly<Form> {
        Poly::zero(self.degree, self.limbs.len())
    }

    /// Transforms in place. Limbs past the ring's are left as they are.
    pub fn forward(&self, mut poly: Poly<Coefficient>) -> Poly<Evaluation> {
        self.update(&mut poly, |_, limb, residues| limb.forward(residues));
        poly.reuse()
    }

    /// Transforms back in place. Limbs past the ring's are left as they are.
    pub fn inverse(&self, mut poly: Poly<Evaluation>) -> Poly<Coefficient> {
        self.update(&mut poly, |_, limb, residues| limb.inverse(residues));
        poly.reuse()
    }

    /// `poly` = `source`.
    pub fn copy<Form>(&self, poly: &mut Poly<Form>, source: &Poly<Form>) {
        self.update(poly, |i, _, own| own.copy_from_slice(source.limb(i)));
    }

    /// `sum` += `term`.
    pub fn add<Form>(&self, sum: &mut Poly<Form>, term: &Poly<Form>) {
        self.update(sum, |i, limb, own| limb.add(own, term.limb(i)));
    }

    /// `difference` −= `term`.
    pub fn subtract<Form>(&self, difference: &mut Poly<Form>, term: &Poly<Form>) {
        self.update(difference, |i, limb, own| limb.subtract(own, term.limb(i)));
    }

    /// `poly` = −`poly`.
    pub fn negate<Form>(&self, poly: &mut Poly<Form>) {
        self.update(poly, |_, limb, own| limb.negate(own));
    }

    /// `poly` ·= the public `factor`.
    pub fn scale<Form>(&self, poly: &mut Poly<Form>, factor: &Integer) {
        self.update(poly, |_, limb, own| {
            limb.scale(own, limb.modulus().reduce(factor));
        });
    }

    /// `sum` += `factor`·`term`, for a public `factor`.
    pub fn add_scaled<Form>(&self, sum: &mut Poly<Form>, factor: &Integer, term: &Poly<Form>) {
        self.update(sum, |i, limb, own| {
            limb.add_scaled(own, limb.modulus().reduce(factor), term.limb(i));
        });
    }

    /// `product` ·= `factor`.
    pub fn multiply(&self, product: &mut Poly<Evaluation>, factor: &Poly<Evaluation>) {
        self.update(product, |i, limb, own| limb.multiply(own, factor.limb(i)));
    }

    /// `sum` = Σ a·b over the pairs.
    pub fn dot(&self, sum: &mut Poly<Evaluation>, pairs: &[Pair]) {
        self.update(sum, |i, limb, own| limb.dot(own, &limb_pairs(pairs, i)));
    }

    /// `sum` += Σ a·b over the pairs.
    pub fn add_dot(&self, sum: &mut Poly<Evaluation>, pairs: &[Pair]) {
        self.update(sum, |i, limb, own| limb.add_dot(own, &limb_pairs(pairs, i)));
    }

    /// Sets the coefficients to `small`, whose magnitudes are below every prime.
    pub fn set_small(&self, poly: &mut Poly<Coefficient>, small: &[i64]) {
        self.update(poly, |_, limb, own| limb.set_small(own, small));
    }

    /// Adds `small`, whose magnitudes are below every prime, to the coefficients.
    pub fn add_small(&self, sum: &mut Poly<Coefficient>, small: &[i64]) {
        self.update(sum, |_, limb, own| limb.add_small(own, small));
    }

    /// Sets `poly` to the transform of the coefficients `small`, a limb at a time.
    pub fn transform_small(&self, poly: &mut Poly<Evaluation>, small: &[i64]) {
        self.update(poly, |_, limb, own| limb.forward_small(own, small));
    }

    /// Sets the coefficients or slots to N integers: see [`Crt::split`].
    pub fn set_integers<Form>(&self, poly: &mut Poly<Form>, words: &[u64], bits: u32, sign: Sign) {
        let residues = poly.limbs_mut(0..self.limbs.len());
        self.crt.split(words, bits, sign, residues);
    }

    /// Reads the coefficients or slots as N integers: see [`Crt::join`].
    pub fn to_integers<Form>(&self, poly: &Poly<Form>, sign: Sign, words: &mut [u64]) {
        let residues = poly.limbs(0..self.limbs.len());
        self.crt.join(residues, self.degree, sign, words);
    }

    /// Sets `poly` to a uniform element. From a seeded `prg`, this is the expansion of that seed.
    pub fn set_uniform<Form>(&self, poly: &mut Poly<Form>, prg: &mut Prg) {
        self.update(poly, |_, limb, own| {
            sample::uniform(prg, limb.modulus(), own);
        });
    }

    /// The length of an encoded polynomial.
    pub fn packed_bytes(&self) -> usize {
        let moduli = self.limbs.iter().map(Limb::modulus);
        moduli.map(|p| wire::packed_bytes(p, self.degree)).sum()
    }

    /// Encodes `poly` into exactly [`Self::packed_bytes`] bytes.
    pub fn pack<Form>(&self, poly: &Poly<Form>, mut bytes: &mut [u8]) {
        for (i, limb) in self.limbs.iter().enumerate() {
            bytes = wire::pack(limb.modulus(), poly.limb(i), bytes);
        }
        debug_assert!(bytes.is_empty());
    }

    /// Decodes a peer's bytes, checking their length and every residue's range.
    pub fn unpack<Form>(&self, mut bytes: &[u8], poly: &mut Poly<Form>) -> Result<()> {
        let (expected, found) = (self.packed_bytes(), bytes.len());
        if expected != found {
            return Err(Error::Length { expected, found });
        }
        for (i, limb) in self.limbs.iter().enumerate() {
            bytes = wire::unpack(limb.modulus(), bytes, poly.limb_mut(i))?;
        }
        Ok(())
    }

    fn update<Form>(&self, poly: &mut Poly<Form>, mut step: impl FnMut(usize, &Limb, &mut [u64])) {
        for (i, limb) in self.limbs.iter().enumerate() {
            step(i, limb, poly.limb_mut(i));
        }
    }
}

type Pair<'a> = (&'a Poly<Evaluation>, &'a Poly<Evaluation>);

fn limb_pairs<'a>(pairs: &[Pair<'a>], index: usize) -> Vec<(&'a [u64], &'a [u64])> {
    let limbs = pairs.iter().map(|(a, b)| (a.limb(index), b.limb(index)));
    limbs.collect()
}
