//! Multi-word integers to and from residues, and the tables of base conversion.

use rug::Integer;
use rug::ops::DivRounding;

use crate::kernels::crt::{self, Basis, DIGIT_BITS, Input, MAX_LIMBS, MAX_SPARE};
use crate::kernels::{Reducer, Target, Weight, integers};
use crate::{BaseConverter, Error, Modulus, Result, primes};

/// A base conversion places x/Q within 2 to the minus this.
const CONVERSION_BITS: u32 = 90;
/// The same, where values near ±Q/2 do not occur or may take either sign.
const COARSE_BITS: u32 = 32;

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
    pub(crate) rounded: Basis,
    coarse: Basis,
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
        let narrowest = inverses.iter().map(|(own, _)| own.bits()).min();
        let spare = MAX_SPARE.min(narrowest.unwrap_or(1) - 1);
        let sum: Integer = moduli.iter().map(|&value| Integer::from(value)).sum();
        let basis = |precision: u32| {
            let count = (precision + sum.significant_bits() - spare).div_ceil(DIGIT_BITS);
            let one = Integer::from(1) << (DIGIT_BITS * count + spare);
            let reciprocals = moduli.iter().map(|&value| one.clone().div_ceil(value));
            Basis {
                inverses: inverses.clone(),
                reciprocals: digit_rows(&reciprocals.collect::<Vec<_>>(), count as usize),
                spare,
            }
        };
        Ok(Self {
            reducers: inverses.iter().map(|&(own, _)| Reducer::new(own)).collect(),
            exact: basis(modulus.significant_bits() + 1),
            rounded: basis(CONVERSION_BITS),
            coarse: basis(COARSE_BITS),
            modulus,
        })
    }

    /// Q.
    pub fn modulus(&self) -> &Integer {
        &self.modulus
    }

    /// Reduces integers of `bits` bits, in ⌈`bits`/64⌉ words each. Higher bits are ignored.
    pub fn split(&self, words: &[u64], bits: u32, sign: Sign, residues: &mut [u64]) {
        integers::split(words, bits, sign == Sign::Centred, &self.reducers, residues);
    }

    /// Recovers `count` integers exactly, in [0, Q) or centred. Each is cut or sign-extended to
    /// its share of `words`.
    pub fn join(&self, residues: &[u64], count: usize, sign: Sign, words: &mut [u64]) {
        let offset = match sign {
            Sign::Unsigned => 0,
            Sign::Centred => crt::HALF,
        };
        let input = Input {
            offset,
            ..Input::new(residues, false, None)
        };
        self.join_on(&self.exact, input, count, words);
    }

    /// [`Self::join`], faster, for centred integers of magnitude below (1/2 − 2^-32)·Q. Limb j has
    /// been multiplied by [`Self::inverse`] of j.
    pub(crate) fn join_scaled(&self, residues: &[u64], count: usize, words: &mut [u64]) {
        self.join_on(&self.coarse, Input::new(residues, true, None), count, words);
    }

    fn join_on(&self, basis: &Basis, input: Input, count: usize, words: &mut [u64]) {
        let digits = (64 * words.len() / count.max(1)).div_ceil(DIGIT_BITS as usize);
        basis.join(input, &digit_rows(&self.weights(), digits), words);
    }

    /// (Q/qⱼ)⁻¹.
    pub(crate) fn inverse(&self, j: usize) -> u64 {
        self.exact.inverses[j].1.value()
    }

    /// The multiples of Q by which fast base conversion, Σ \[xⱼ·(Q/qⱼ)⁻¹\]·Q/qⱼ, exceeds the
    /// result of [`BaseConverter::convert`].
    pub fn overflow(&self, residues: &[u64], dither: Option<&[u64]>, multiples: &mut [u64]) {
        self.rounded
            .overflow(Input::new(residues, false, dither), multiples);
    }

    /// Each Q/qⱼ, then −Q.
    fn weights(&self) -> Vec<Integer> {
        let moduli = self.reducers.iter().map(|reducer| reducer.modulus.value());
        let cofactors = moduli.map(|value| self.modulus.clone() / value);
        cofactors.chain([-self.modulus.clone()]).collect()
    }
}

/// Row k holds digit k of every value, in two's complement.
fn digit_rows(values: &[Integer], count: usize) -> Vec<Vec<Weight>> {
    let digit = |value: &Integer, k: usize| {
        let shifted = value.clone() >> (DIGIT_BITS * k as u32);
        Weight::new(shifted.keep_bits(DIGIT_BITS).to_u64_wrapping())
    };
    (0..count)
        .map(|k| values.iter().map(|value| digit(value, k)).collect())
        .collect()
}

fn target(modulus: Modulus, weights: &[Integer]) -> Target {
    Target {
        reducer: Reducer::new(modulus),
        constant: 0,
        weights: weights
            .iter()
            .map(|w| Weight::new(modulus.reduce(w)))
            .collect(),
    }
}

/// The native base conversion.
pub(crate) struct Converter {
    source: Crt,
    targets: Vec<Target>,
}

impl Converter {
    pub(crate) fn new(from: &[u64], to: &[u64]) -> Result<Self> {
        let source = Crt::new(from)?;
        let weights = source.weights();
        let targets = to.iter().map(|&to| Ok(target(Modulus::new(to)?, &weights)));
        Ok(Self {
            targets: targets.collect::<Result<_>>()?,
            source,
        })
    }
}

impl BaseConverter for Converter {
    fn convert(&self, input: &[u64], dither: Option<&[u64]>, output: &mut [u64]) {
        let input = Input::new(input, false, dither);
        self.source.rounded.convert(input, &self.targets, output);
    }

    fn lift_factor(&self, limb: usize) -> u64 {
        self.source.inverse(limb)
    }

    fn lift(&self, input: &[u64], output: &mut [u64]) {
        let input = Input::new(input, true, None);
        self.source.coarse.convert(input, &self.targets, output);
    }
}
