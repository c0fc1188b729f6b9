//! Bytes.

use weir_party::Prg;
use weir_party::cpu::vectorized;

use crate::sharing::Field;

/// GF(2^8), which holds the bits of `bmr`. A share's lowest bit is a share of the value's.
pub struct Bytes;

impl Field for Bytes {
    type Element = u8;

    fn number(&self, value: i64) -> u8 {
        value as u8
    }

    fn random(&self, prg: &mut Prg, count: usize) -> Vec<u8> {
        prg.vector(count)
    }

    fn add(&self, sum: &mut [u8], terms: &[u8]) {
        sum.iter_mut()
            .zip(terms)
            .for_each(|(sum, term)| *sum ^= term);
    }

    fn subtract(&self, difference: &mut [u8], terms: &[u8]) {
        self.add(difference, terms);
    }

    fn add_multiple(&self, sum: &mut [u8], factor: &u8, terms: &[u8]) {
        let mut multiples = [*factor; 8];
        for bit in 1..8 {
            let lower = multiples[bit - 1];
            multiples[bit] = lower << 1 ^ (lower >> 7).wrapping_neg() & 0x1b;
        }
        vectorized(
            #[inline(always)]
            || {
                for (sum, term) in sum.iter_mut().zip(terms) {
                    for (bit, multiple) in multiples.iter().enumerate() {
                        *sum ^= multiple & (term >> bit & 1).wrapping_neg();
                    }
                }
            },
        );
    }

    fn invert(&self, value: &u8) -> u8 {
        let mut candidates = 1..=u8::MAX;
        candidates
            .find(|inverse| self.product(value, inverse) == 1)
            .unwrap_or(0)
    }

    fn encode(&self, elements: &[u8]) -> Vec<u8> {
        elements.to_vec()
    }

    fn decode(&self, bytes: &[u8], count: usize) -> Option<Vec<u8>> {
        (bytes.len() == count).then(|| bytes.to_vec())
    }
}
