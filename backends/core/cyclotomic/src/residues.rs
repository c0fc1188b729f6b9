//! From [`Wide`] integers to residues and back.

use rug::Integer;
use weir_lattice::digits::DIGIT_BITS;
use weir_lattice::{Error, Limb, Modulus, Result, primes};
use weir_party::cpu;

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

    /// Writes the residues of `scale` times the integers to the start of `residues`, as a padded
    /// plane.
    pub fn reduce(&self, limb: &Limb, scale: u64, residues: &mut [u64]) {
        let (modulus, bits) = (limb.modulus(), self.integers.bits());
        let mut digits = self.integers.padded_digits();
        let lowest = digits.next().unwrap_or_default();
        let residues = &mut residues[..lowest.len()];
        if bits < modulus.bits() {
            lift_small(modulus.value(), bits, lowest, residues);
            if scale != 1 {
                limb.scale(residues, scale);
            }
            return;
        }
        let weight = |bit: u32| modulus.multiply(scale, modulus.power(2, bit.into()));
        let weights = (DIGIT_BITS..).step_by(DIGIT_BITS as usize).map(weight);
        let negative = std::iter::once(modulus.value() - weight(bits));
        let signs = negative.zip(self.signs.padded_digits());
        residues.copy_from_slice(lowest);
        let terms: Vec<_> = weights.zip(digits).chain(signs).collect();
        limb.combine(residues, scale, &terms);
    }
}

/// The residues modulo p of centred integers of `bits` bits, which is fewer than p has.
fn lift_small(p: u64, bits: u32, integers: &[u64], residues: &mut [u64]) {
    cpu::vectorized(
        #[inline(always)]
        || {
            for (residue, &word) in residues.iter_mut().zip(integers) {
                *residue = word + ((word >> (bits - 1)).wrapping_neg() & (p - (1 << bits)));
            }
        },
    );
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
        let overflow = sum.rounded_quotients(FRACTION_BITS);
        terms.push(overflow.digits());
        self.weights.transform(&terms, bits)
    }
}
