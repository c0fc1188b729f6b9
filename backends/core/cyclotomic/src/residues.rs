//! From [`Wide`] integers to residues and back.

use rug::Integer;
use weir_lattice::digits::{self, DIGIT_BITS, Factor, Output, Sum};
use weir_lattice::{Error, Modulus, Result, primes};

use crate::{Planes, Wide};

/// Fractional bits of Σ yⱼ/qⱼ. They place an integer within 2^-25·Q.
const FRACTION_BITS: u32 = 81;
/// Bits of its whole part, which is below the number of primes.
const WHOLE_BITS: u32 = 8;

/// Integers read as centred, ready to be reduced.
pub struct Centred<'a> {
    integers: &'a Wide,
    signs: Wide,
}

impl<'a> Centred<'a> {
    pub fn new(integers: &'a Wide) -> Self {
        let signs = integers.signs();
        Self { integers, signs }
    }

    pub fn len(&self) -> usize {
        self.integers.len()
    }

    /// Writes the residues modulo one prime.
    pub fn reduce(&self, modulus: Modulus, residues: &mut [u64]) {
        digits::evaluate(&mut [self.sum(0, modulus, residues)]);
    }

    /// The integers times 2^`shift`, modulo each of `moduli`.
    pub fn split(&self, shift: u32, moduli: &[Modulus]) -> Planes {
        let mut residues = Planes::zero(moduli.len(), self.len());
        let planes = residues.iter_mut().zip(moduli);
        let sums = planes.map(|(words, &modulus)| self.sum(shift, modulus, words));
        digits::evaluate(&mut sums.collect::<Vec<_>>());
        residues
    }

    fn sum(&'a self, shift: u32, modulus: Modulus, words: &'a mut [u64]) -> Sum<'a> {
        let weight = |bit: u32| modulus.power(2, u64::from(shift + bit));
        let weights = (0..).step_by(DIGIT_BITS as usize).map(weight);
        let sign = (
            self.signs.digit(0),
            modulus.value() - weight(self.integers.bits()),
        );
        let terms = self
            .integers
            .digits()
            .into_iter()
            .zip(weights)
            .chain([sign]);
        Sum {
            terms: terms.map(|(d, w)| (d, Factor::Scalar(w))).collect(),
            output: Output::residue(modulus),
            words,
        }
    }
}

/// Recovers x = Σ yⱼ·Q/qⱼ − round(Σ yⱼ/qⱼ)·Q, centred, modulo a power of two.
pub struct Joiner {
    /// (Q/qⱼ)⁻¹, by which residue j is multiplied to give yⱼ. Inverse transforms do that for free.
    pub scales: Vec<u64>,
    reciprocals: Wide,
    weights: Wide,
}

impl Joiner {
    /// Joins x times `multiplier`, to at most `bits` bits.
    pub fn new(moduli: &[Modulus], multiplier: &Integer, bits: u32) -> Result<Self> {
        let primes: Vec<u64> = moduli.iter().map(|modulus| modulus.value()).collect();
        let product = primes::product(&primes);
        let quotients = |x: Integer| primes.iter().map(move |&prime| x.clone() / prime);
        let scale = |(modulus, cofactor): (&Modulus, _)| modulus.invert(modulus.reduce(&cofactor));
        let scales = moduli.iter().zip(quotients(product.clone())).map(scale);
        let reciprocals: Vec<_> = quotients(Integer::from(1) << FRACTION_BITS).collect();
        let widest = reciprocals.iter().map(Integer::significant_bits).max();
        let weights = quotients(product.clone()).chain([-product.clone()]);
        let weights: Vec<_> = weights.map(|weight| weight * multiplier).collect();
        Ok(Self {
            scales: (scales.collect::<Option<_>>()).ok_or_else(|| Error::Basis(primes.clone()))?,
            reciprocals: Wide::from_integers(&reciprocals, widest.unwrap_or(1)),
            weights: Wide::from_integers(&weights, bits),
        })
    }

    /// The integers whose yⱼ are `scaled`.
    pub fn join(&self, scaled: &Planes, bits: u32) -> Wide {
        let mut terms: Vec<_> = scaled.iter().map(|plane| vec![plane]).collect();
        let sum = (self.reciprocals).transform(&terms, FRACTION_BITS + WHOLE_BITS);
        let mut halves = sum.shifted_down(FRACTION_BITS - 1);
        halves.add(&Wide::small(scaled.len(), 1, |ones| ones.fill(1)));
        let overflow = halves.shifted_down(1);
        terms.push(overflow.digits());
        self.weights.transform(&terms, bits)
    }
}
