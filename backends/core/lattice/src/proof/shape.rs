//! The sizes of a proof, and the bounds that it proves.

use super::Challenges;
use super::gaussian::{FRACTION_BITS, TAIL};
use crate::sample::{ERROR_BOUND, ERROR_VARIANCE};

/// A false statement passes with probability at most 2^-`STATISTICAL_BITS`.
pub const STATISTICAL_BITS: u32 = 40;

/// An honest prover rejects 27% of its attempts, and all of these with probability 2^-60.
pub(super) const ATTEMPTS: u32 = 32;

/// How many times wider than the whole of S·C its masks are.
const MASK_RATIO: f64 = 30.0;

/// What is known of an honest witness's row.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    /// The largest magnitude of a coefficient.
    pub bound: f64,
    /// The deviation, if the coefficients are independent with tails no heavier than a Gaussian's.
    pub deviation: Option<f64>,
}

impl Spread {
    /// A row from [`crate::sample::ternary`].
    pub fn ternary() -> Self {
        let (bound, deviation) = (1.0, Some((2.0_f64 / 3.0).sqrt()));
        Self { bound, deviation }
    }

    /// A row from [`crate::sample::error`].
    pub fn error() -> Self {
        let (bound, deviation) = (ERROR_BOUND.into(), Some(ERROR_VARIANCE.sqrt()));
        Self { bound, deviation }
    }

    /// Any row within `bound`.
    pub fn within(bound: f64) -> Self {
        let deviation = None;
        Self { bound, deviation }
    }

    /// The most by which multiplying by such a polynomial lengthens another, except with
    /// probability 2^-86.
    pub fn stretch(self, degree: usize) -> f64 {
        let (degree, deviation) = (degree as f64, self.deviation.unwrap_or(f64::INFINITY));
        (degree * self.bound).min(12.0 * deviation * degree.sqrt())
    }
}

/// The sizes of a proof. They depend on no modulus, so that moduli can be chosen from them.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(super) degree: usize,
    pub(super) challenges: Challenges,
    pub(super) columns: usize,
    /// Each row's responses lie within ±2^this, which is [`TAIL`] deviations.
    pub(super) range_bits: Vec<u32>,
}

impl Shape {
    /// For up to `statements` witnesses with these `rows`.
    pub fn new(degree: usize, challenges: Challenges, statements: u64, rows: &[Spread]) -> Self {
        // Every attempt is another chance to cheat, and a proof may have two stages.
        let soundness_bits = STATISTICAL_BITS + ATTEMPTS.ilog2() + 1;
        let columns = soundness_bits.div_ceil(challenges.bits(degree)) as usize;
        let statements = statements.max(1) as f64;
        let range_bits = |row: &Spread| {
            let typical = row.deviation.unwrap_or(f64::INFINITY) * statements.sqrt();
            let worst = row.bound * statements * (degree as f64).sqrt();
            let column = worst.min(longest(degree, typical));
            let deviation = MASK_RATIO * column * ((columns * rows.len()) as f64).sqrt();
            ((TAIL * deviation) as u128).ilog2() + 1
        };
        Self {
            degree,
            challenges,
            columns,
            range_bits: rows.iter().map(range_bits).collect(),
        }
    }

    /// What an accepted proof shows of `row`, as a bound X on the extracted x: no coefficient of
    /// h·x exceeds X times the [`Spread::stretch`] of h.
    ///
    /// With [`Challenges::Monomials`], x is a preimage of twice the target. With
    /// [`Challenges::Bits`], it is one of the target itself, and no longer than X.
    pub fn proven(&self, row: usize) -> f64 {
        let inverse_length = match self.challenges {
            Challenges::Monomials => (self.degree as f64).sqrt(),
            Challenges::Bits => 1.0,
        };
        2.0 * self.longest_response(row) * inverse_length
    }

    pub(super) fn deviation(&self, row: usize) -> f64 {
        (1_u128 << self.range_bits[row]) as f64 / TAIL
    }

    pub(super) fn longest_response(&self, row: usize) -> f64 {
        longest(self.degree, self.deviation(row))
    }

    /// log₂ M as an exponent, for an M that bounds the ratio of the ideal to the real density of Z,
    /// except with probability 2^-65.
    pub(super) fn log_repetitions() -> i128 {
        let natural = 9.5 / MASK_RATIO + 0.5 / (MASK_RATIO * MASK_RATIO);
        (natural * std::f64::consts::LOG2_E * (1_u128 << FRACTION_BITS) as f64) as i128
    }
}

/// The Euclidean length that independent coefficients exceed with probability 2^-72.
fn longest(degree: usize, deviation: f64) -> f64 {
    deviation * ((degree as f64).sqrt() + 10.0)
}
