//! The sizes of a proof, and the slack that they leave a cheating prover.

use rug::Integer;
use weir_lattice::digits::DIGIT_BITS;

use crate::Wide;

/// rep: the attempts that a prover has under rejection sampling.
pub const ATTEMPTS: u32 = 16;
/// P: a proof's attempt fails once in this many.
const FAILURE_ODDS: u32 = 256;
/// log Z: masks exceed what they hide by this many bits, where nothing is rejected.
const ZERO_KNOWLEDGE_BITS: u32 = 80;

/// The space that each entry of the challenge matrix W comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Challenges {
    /// The m polynomials 1 + X + ... + X^(i−1), whose differences are units.
    Ring,
    /// The integers below 2^`bits`.
    Integers {
        /// 1 for binary challenges.
        bits: u32,
    },
}

/// The parameters of one proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The ring's index m.
    pub index: usize,
    /// Chal.
    pub challenges: Challenges,
    /// V, the masks and responses.
    pub rows: usize,
    /// U, the most statements that it covers.
    pub batch: usize,
    /// Figure 17 if so, else Figure 15.
    pub rejection_sampling: bool,
}

impl Shape {
    /// The bits of challenge that leave a knowledge error of 2^-`security` (equation 7).
    pub fn challenge_bits(security: u32) -> u32 {
        security + ATTEMPTS.ilog2() + 2
    }

    /// V for [`Challenges::Ring`].
    pub fn ring_rows(index: usize, security: u32) -> usize {
        let enough = |&rows: &u32| {
            let challenges = Integer::from(Integer::u_pow_u(index as u32, rows));
            challenges.significant_bits() > Self::challenge_bits(security)
        };
        (1..).find(enough).unwrap_or(0) as usize
    }

    /// The most that a prover who passes can have in a coefficient whose honest bound is `bound`.
    ///
    /// The extractor divides a difference of responses by one of challenges.
    pub fn extracted(&self, bound: u32) -> Integer {
        self.growth() << self.response_bits(bound)
    }

    /// ϑ: how much a challenge, or the inverse of a difference of two, stretches a polynomial.
    fn growth(&self) -> Integer {
        match self.challenges {
            Challenges::Ring => Integer::from(self.index - 1),
            Challenges::Integers { bits } => Integer::from((1u64 << bits) - 1),
        }
    }

    /// The bound on a coefficient of W times witnesses within `bound`.
    fn shift(&self, bound: u32) -> Integer {
        self.growth() * self.batch as u64 * bound
    }

    /// The two's complement width of masks and responses: S′·`bound`, up to a power of two. The
    /// encoding has no room for more, and that is the verifier's check of the norm.
    pub(super) fn response_bits(&self, bound: u32) -> u32 {
        let headroom = match self.rejection_sampling {
            true => Integer::from(3 * (self.index - 1) * self.rows) * FAILURE_ODDS + 1,
            false => Integer::from(1) << ZERO_KNOWLEDGE_BITS,
        };
        (self.shift(bound) * headroom).significant_bits() + 1
    }

    /// Whether `response` lies where every witness within `bound` is as likely to have put it.
    /// A sum that wrapped around does not.
    pub(super) fn may_reveal(&self, response: &Wide, bound: u32) -> bool {
        if !self.rejection_sampling {
            return true;
        }
        let dropped = response.bits().saturating_sub(DIGIT_BITS);
        let top = response.shifted_down(dropped);
        let margin = (-(-self.shift(bound) >> dropped)).to_i64_wrapping();
        let half = 1 << (top.bits() - 1);
        let outside = |&word: &u64| {
            let from_bottom = word as i64 ^ half;
            (from_bottom - margin) | (2 * half - 1 - margin - from_bottom)
        };
        top.digit(0).iter().map(outside).fold(0, |any, x| any | x) >= 0
    }
}
