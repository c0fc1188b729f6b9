//! The four fields that values are shared in.

use rug::Integer;
use rug::integer::Order;
use rug::ops::RemRoundingAssign;
use weir_lattice::{Limb, sample, wire};
use weir_party::Prg;
use weir_party::cpu::vectorized;

use super::Field;

/// `value` modulo `modulus`, if it is below twice that.
#[inline(always)]
pub fn reduce_once(value: u64, modulus: u64) -> u64 {
    let reduced = value.wrapping_sub(modulus);
    reduced.wrapping_add(modulus & (reduced as i64 >> 63) as u64)
}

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

/// The integers modulo the Ring-LWE prime, which is below 2^24.
pub struct Residues(pub Limb);

impl Residues {
    pub fn prime(&self) -> u64 {
        self.0.modulus().value()
    }

    /// Uniform residues, each to within 2^-40.
    pub fn fill(&self, prg: &mut Prg, residues: &mut [u64]) {
        let prime = u64::from(self.prime() as u32);
        prg.fill(residues);
        vectorized(
            #[inline(always)]
            || {
                for word in residues {
                    *word = ((*word >> 32) * prime + (((*word & 0xffff_ffff) * prime) >> 32)) >> 32;
                }
            },
        );
    }
}

impl Field for Residues {
    type Element = u64;

    fn number(&self, value: i64) -> u64 {
        // A fixed-point quotient, since the time of a division may depend on the value.
        let prime = self.prime();
        let positive = (prime << (56 - prime.ilog2())).wrapping_add_signed(value);
        let quotient = (u128::from(positive) * u128::from(u64::MAX / prime)) >> 64;
        reduce_once(positive - quotient as u64 * prime, prime)
    }

    fn random(&self, prg: &mut Prg, count: usize) -> Vec<u64> {
        let mut residues = vec![0; count];
        self.fill(prg, &mut residues);
        residues
    }

    fn add(&self, sum: &mut [u64], terms: &[u64]) {
        self.0.add(sum, terms);
    }

    fn subtract(&self, difference: &mut [u64], terms: &[u64]) {
        self.0.subtract(difference, terms);
    }

    fn add_multiple(&self, sum: &mut [u64], factor: &u64, terms: &[u64]) {
        let factors = [*factor; 512];
        for (sum, terms) in sum.chunks_mut(512).zip(terms.chunks(512)) {
            self.0.add_dot(sum, &[(&factors[..terms.len()], terms)]);
        }
    }

    fn invert(&self, value: &u64) -> u64 {
        self.0.modulus().invert(*value).unwrap_or(0)
    }

    fn encode(&self, elements: &[u64]) -> Vec<u8> {
        let mut bytes = vec![0; wire::packed_bytes(self.0.modulus(), elements.len())];
        wire::pack(self.0.modulus(), elements, &mut bytes);
        bytes
    }

    fn decode(&self, bytes: &[u8], count: usize) -> Option<Vec<u64>> {
        let mut residues = vec![0; count];
        let rest = wire::unpack(self.0.modulus(), bytes, &mut residues).ok()?;
        rest.is_empty().then_some(residues)
    }
}

/// The integers modulo the DDH prime. Sums are left unreduced, so that short ones stay short.
pub struct BigPrime(pub Integer);

impl BigPrime {
    pub fn bits(&self) -> u32 {
        self.0.significant_bits()
    }

    pub fn reduced(&self, mut value: Integer) -> Integer {
        value.rem_euc_assign(&self.0);
        value
    }

    fn element_bytes(&self) -> usize {
        self.bits().div_ceil(8) as usize
    }
}

/// A uniform integer below 2^`bits`.
pub fn random_integer(prg: &mut Prg, bits: u32) -> Integer {
    let mut words = vec![0; bits.div_ceil(64) as usize];
    sample::wide(prg, bits, &mut words);
    Integer::from_digits(&words, Order::Lsf)
}

impl Field for BigPrime {
    type Element = Integer;

    fn number(&self, value: i64) -> Integer {
        value.into()
    }

    fn random(&self, prg: &mut Prg, count: usize) -> Vec<Integer> {
        let draw = |_| self.reduced(random_integer(prg, self.bits() + 64));
        (0..count).map(draw).collect()
    }

    fn add(&self, sum: &mut [Integer], terms: &[Integer]) {
        sum.iter_mut()
            .zip(terms)
            .for_each(|(sum, term)| *sum += term);
    }

    fn subtract(&self, difference: &mut [Integer], terms: &[Integer]) {
        difference
            .iter_mut()
            .zip(terms)
            .for_each(|(sum, term)| *sum -= term);
    }

    fn add_multiple(&self, sum: &mut [Integer], factor: &Integer, terms: &[Integer]) {
        for (sum, term) in sum.iter_mut().zip(terms) {
            *sum += factor * term;
            sum.rem_euc_assign(&self.0);
        }
    }

    fn invert(&self, value: &Integer) -> Integer {
        value.clone().invert(&self.0).unwrap_or_default()
    }

    fn encode(&self, elements: &[Integer]) -> Vec<u8> {
        let mut words = vec![0_u64; elements.len() * self.element_bytes() / 8];
        for (element, words) in elements
            .iter()
            .zip(words.chunks_mut(self.element_bytes() / 8))
        {
            self.reduced(element.clone())
                .write_digits(words, Order::Lsf);
        }
        bytemuck::cast_slice(&words).to_vec()
    }

    fn decode(&self, bytes: &[u8], count: usize) -> Option<Vec<Integer>> {
        let words: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
        let element = |words| Some(Integer::from_digits(words, Order::Lsf)).filter(|x| *x < self.0);
        let elements = words.chunks(self.element_bytes() / 8).map(element);
        (bytes.len() == count * self.element_bytes()).then(|| elements.collect())?
    }
}
