//! Multi-word integers to and from residues, and the tables of base conversion.

use rug::Integer;
use rug::ops::DivRounding;

use crate::kernels::crt::{self, Basis, DIGIT_BITS, MAX_LIMBS, Target};
use crate::kernels::{Reducer, integers};
use crate::{BaseConverter, Error, Modulus, Result, primes};

/// Digits of 1/qⱼ in a base conversion: enough to place x/Q within 2^-90.
const CONVERSION_DIGITS: usize = 3;

/// How words stand for integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// From zero up.
    Unsigned,
    /// Two's complement, and so centred on zero.
    Centred,
}

/// The Chinese remainder theorem for coprime moduli qⱼ with product Q.
///
/// Integers lie one after another, least significant word first, as in a share file. Residues lie
/// a limb after another. Counts that are multiples of 32 run on vectors.
#[derive(Clone)]
pub struct Crt {
    reducers: Vec<Reducer>,
    modulus: Integer,
    /// With enough digits to tell every residue from its neighbours.
    exact: Basis,
    /// With the digits that every engine's base conversion uses.
    rounded: Basis,
}

impl Crt {
    /// Checks that the moduli are pairwise coprime.
    pub fn new(moduli: &[u64]) -> Result<Self> {
        let refused = || Error::Basis(moduli.to_vec());
        if !(1..=MAX_LIMBS).contains(&moduli.len()) {
            return Err(refused());
        }
        let modulus = primes::product(moduli);
        let mut inverses = Vec::new();
        for &value in moduli {
            let own = Modulus::new(value)?;
            let cofactor = own.reduce(&(modulus.clone() / value));
            inverses.push((own, own.factor(own.invert(cofactor).ok_or_else(refused)?)));
        }
        let basis = |count: usize| {
            let one = Integer::from(1) << (DIGIT_BITS * count as u32);
            let reciprocals = moduli.iter().map(|&value| one.clone().div_ceil(value));
            Basis {
                inverses: inverses.clone(),
                reciprocals: digit_rows(&reciprocals.collect::<Vec<_>>(), count),
            }
        };
        let sum: Integer = moduli.iter().map(|&value| Integer::from(value)).sum();
        let exact_bits = modulus.significant_bits() + sum.significant_bits() + 1;
        Ok(Self {
            reducers: inverses.iter().map(|&(own, _)| Reducer::new(own)).collect(),
            exact: basis(exact_bits.div_ceil(DIGIT_BITS).max(2) as usize),
            rounded: basis(CONVERSION_DIGITS),
            modulus,
        })
    }

    /// Q.
    pub fn modulus(&self) -> &Integer {
        &self.modulus
    }

    /// Reduces integers of `bits` bits, in ⌈`bits`/64⌉ words each. Higher bits are ignored.
    pub fn split(&self, words: &[u64], bits: u32, sign: Sign, residues: &mut [u64]) {
        let mut weights: Vec<Integer> = (0..bits)
            .step_by(integers::DIGIT_BITS as usize)
            .map(|shift| Integer::from(1) << shift)
            .collect();
        if sign == Sign::Centred {
            weights.push(Integer::from(-1) << bits);
        }
        let targets: Vec<_> = (self.reducers.iter())
            .map(|reducer| target(reducer.modulus, &weights))
            .collect();
        integers::split(words, bits, sign == Sign::Centred, &targets, residues);
    }

    /// Recovers `count` integers exactly, in [0, Q) or centred. Each is cut or sign-extended to
    /// its share of `words`.
    pub fn join(&self, residues: &[u64], count: usize, sign: Sign, words: &mut [u64]) {
        let digits = (64 * words.len() / count.max(1)).div_ceil(DIGIT_BITS as usize);
        let offset = match sign {
            Sign::Unsigned => 0,
            Sign::Centred => crt::HALF,
        };
        let weights = digit_rows(&self.weights(), digits);
        crt::join(&self.exact, &weights, offset, residues, words);
    }

    /// The multiples of Q by which fast base conversion, Σ \[xⱼ·(Q/qⱼ)⁻¹\]·Q/qⱼ, exceeds the
    /// result of [`BaseConverter::convert`].
    pub fn overflow(&self, residues: &[u64], dither: Option<&[u64]>, multiples: &mut [u64]) {
        crt::overflow(&self.rounded, residues, dither, multiples);
    }

    /// Each Q/qⱼ, then −Q.
    fn weights(&self) -> Vec<Integer> {
        let moduli = self.reducers.iter().map(|reducer| reducer.modulus.value());
        let cofactors = moduli.map(|value| self.modulus.clone() / value);
        cofactors.chain([-self.modulus.clone()]).collect()
    }
}

/// Row k holds digit k of every value, in two's complement.
fn digit_rows(values: &[Integer], count: usize) -> Vec<Vec<u64>> {
    let digit = |value: &Integer, k: usize| {
        let shifted = value.clone() >> (DIGIT_BITS * k as u32);
        shifted.keep_bits(DIGIT_BITS).to_u64_wrapping()
    };
    (0..count)
        .map(|k| values.iter().map(|value| digit(value, k)).collect())
        .collect()
}

fn target(modulus: Modulus, weights: &[Integer]) -> Target {
    Target {
        reducer: Reducer::new(modulus),
        weights: weights.iter().map(|w| modulus.reduce(w)).collect(),
    }
}

/// The native base conversion.
pub(crate) struct Converter {
    basis: Basis,
    targets: Vec<Target>,
}

impl Converter {
    pub(crate) fn new(from: &[u64], to: &[u64]) -> Result<Self> {
        let source = Crt::new(from)?;
        let weights = source.weights();
        let targets = to.iter().map(|&to| Ok(target(Modulus::new(to)?, &weights)));
        Ok(Self {
            targets: targets.collect::<Result<_>>()?,
            basis: source.rounded,
        })
    }
}

impl BaseConverter for Converter {
    fn convert(&self, input: &[u64], dither: Option<&[u64]>, output: &mut [u64]) {
        crt::convert(&self.basis, &self.targets, input, dither, output);
    }
}
