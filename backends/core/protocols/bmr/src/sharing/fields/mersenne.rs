//! Numbers of one word.

use weir_party::Prg;

use crate::sharing::{Field, reduce_once};

/// The integers modulo 2^61 − 1, which hold the hidden bits of the key-homomorphic schemes.
pub struct Mersenne;

impl Mersenne {
    pub const PRIME: u64 = (1 << 61) - 1;

    /// For a `value` below 2^122.
    #[inline]
    fn reduce(value: u128) -> u64 {
        reduce_once(
            (value as u64 & Self::PRIME) + (value >> 61) as u64,
            Self::PRIME,
        )
    }

    pub fn power(base: u64, exponent: u64) -> u64 {
        (0..=exponent.ilog2()).rev().fold(1, |power, bit| {
            let square = Self.product(&power, &power);
            if exponent >> bit & 1 == 1 {
                Self.product(&square, &base)
            } else {
                square
            }
        })
    }
}

impl Field for Mersenne {
    type Element = u64;

    fn number(&self, value: i64) -> u64 {
        reduce_once(Self::PRIME.wrapping_add_signed(value), Self::PRIME)
    }

    fn random(&self, prg: &mut Prg, count: usize) -> Vec<u64> {
        let words = prg.vector::<u64>(count).into_iter();
        words
            .map(|word| reduce_once(word >> 3, Self::PRIME))
            .collect()
    }

    fn add(&self, sum: &mut [u64], terms: &[u64]) {
        for (sum, term) in sum.iter_mut().zip(terms) {
            *sum = reduce_once(*sum + term, Self::PRIME);
        }
    }

    fn subtract(&self, difference: &mut [u64], terms: &[u64]) {
        for (difference, term) in difference.iter_mut().zip(terms) {
            *difference = reduce_once(*difference + Self::PRIME - term, Self::PRIME);
        }
    }

    fn add_multiple(&self, sum: &mut [u64], factor: &u64, terms: &[u64]) {
        for (sum, &term) in sum.iter_mut().zip(terms) {
            *sum = Self::reduce(u128::from(*factor) * u128::from(term) + u128::from(*sum));
        }
    }

    fn invert(&self, value: &u64) -> u64 {
        Self::power(*value, Self::PRIME - 2)
    }

    fn encode(&self, elements: &[u64]) -> Vec<u8> {
        bytemuck::cast_slice(elements).to_vec()
    }

    fn decode(&self, bytes: &[u8], count: usize) -> Option<Vec<u64>> {
        let words: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
        (bytes.len() == 8 * count && words.iter().all(|&word| word < Self::PRIME)).then_some(words)
    }
}
