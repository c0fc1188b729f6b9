//! The prime fields of SPDZ, in constant time.
//!
//! Each prime is 2^bits − gap with a small gap, so products reduce by folding and elements stay
//! plain residues. Each is 1 modulo 2^20, so that a ring of any degree in use splits into slots.

use std::hint::select_unpredictable;

use weir_party::{Error, Prg, Result};

use crate::{Domain, Share, Wide};

/// The widths of the primes, with their gaps.
const PRIMES: [(usize, u64); 3] = [
    (32, (1 << 20) - 1),
    (64, (1 << 32) - 1),
    (128, (9 << 32) - 1),
];

/// The integers modulo a prime of 32 or 64 bits (`N` = 1), or 128 bits (`N` = 2).
/// Elements are least residues.
#[derive(Clone, Copy, Debug)]
pub struct PrimeField<const N: usize> {
    bits: usize,
    gap: u64,
    prime: Wide<N>,
}

impl<const N: usize> PrimeField<N> {
    /// The field whose prime has `bits` bits.
    pub fn new(bits: usize) -> Result<Self> {
        let found = PRIMES.iter().find(|prime| prime.0 == bits);
        let &(_, gap) = found
            .filter(|_| bits.div_ceil(64) == N)
            .ok_or_else(|| Error::Invalid(format!("primes have 32, 64 or 128 bits, not {bits}")))?;
        let prime = Wide::ones(bits) - Wide::from(gap - 1);
        Ok(Self { bits, gap, prime })
    }

    /// The prime's width.
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The prime.
    pub fn prime(&self) -> u128 {
        u128::from(self.prime)
    }

    /// The security of a MAC check, which a forgery passes with probability 2/p.
    pub fn statistical_bits(&self) -> u32 {
        self.prime().ilog2() - 1
    }

    /// The element of a public integer.
    pub fn element(&self, integer: u128) -> Wide<N> {
        let residue = integer % self.prime();
        Wide::from_words(&[residue as u64, (residue >> 64) as u64])
    }

    /// Uniform elements, by rejection, which shows nothing about those that are kept.
    pub fn fill_uniform(&self, prg: &mut Prg, elements: &mut [Wide<N>]) {
        let mask = Wide::ones(self.bits);
        prg.fill(elements);
        for element in elements {
            *element = *element & mask;
            while !self.holds(*element) {
                *element = prg.random::<Wide<N>>() & mask;
            }
        }
    }

    /// `base` to the public `exponent`.
    pub fn power(&self, base: Wide<N>, exponent: u128) -> Wide<N> {
        let bits = (0..u128::BITS - exponent.leading_zeros()).rev();
        bits.fold(Wide::from(1), |power, bit| {
            let square = self.mul(power, power);
            match exponent >> bit & 1 {
                1 => self.mul(square, base),
                _ => square,
            }
        })
    }

    /// 1/`element`, and zero for zero.
    pub fn invert(&self, element: Wide<N>) -> Wide<N> {
        self.power(element, self.prime() - 2)
    }

    #[inline(always)]
    fn holds(&self, integer: Wide<N>) -> bool {
        integer.overflowing_sub(self.prime).1
    }

    /// Reduces `low` + 2^(64·N)·`carry`, which is below twice the prime.
    #[inline(always)]
    fn reduce_once(&self, low: Wide<N>, carry: bool) -> Wide<N> {
        let (reduced, borrow) = low.overflowing_sub(self.prime);
        select(borrow & !carry, low, reduced)
    }

    /// Reduces any `low` + 2^(64·N)·`high`, where the prime fills its words.
    #[inline(always)]
    fn reduce_wide(&self, mut low: Wide<N>, high: Wide<N>) -> Wide<N> {
        // 2^bits is the gap. One fold leaves a top word of at most the gap, and gap² is below p.
        let mut top = 0;
        for (word, high) in low.0.iter_mut().zip(high.0) {
            (*word, top) = high.carrying_mul_add(self.gap, *word, top);
        }
        let (sum, carry) = low.overflowing_add(Wide::from(top) * self.gap);
        self.reduce_once(sum, carry)
    }

    #[inline(always)]
    fn reduce_products(&self, Products { low, high, carries }: Products<N>) -> Wide<N> {
        if N == 1 && self.bits == 32 {
            // 2^64 is gap², and `high` has only counted carries.
            let upper = self.reduce_narrow(high.0[0] * self.gap * self.gap);
            return self.add(self.reduce_narrow(low.0[0]), upper);
        }
        // A carry is worth the gap in `high`. What has just wrapped has room for one more.
        let (high, wrapped) = high.overflowing_add(Wide::from(carries * self.gap));
        self.reduce_wide(low, high + Wide::from(self.gap).times_bit(wrapped.into()))
    }

    /// Barrett's reduction, whose quotient is short by at most one.
    #[inline(always)]
    fn reduce_narrow(&self, product: u64) -> Wide<N> {
        const PRIME: u64 = (1 << PRIMES[0].0) - PRIMES[0].1;
        let (_, quotient) = product.carrying_mul(u64::MAX / PRIME, 0);
        self.reduce_once(Wide::from(product - quotient * PRIME), false)
    }
}

/// An unreduced sum of products: `low` + 2^(64·N)·(`high` + 2^(64·N)·`carries`).
#[derive(Clone, Copy, Default)]
struct Products<const N: usize> {
    low: Wide<N>,
    high: Wide<N>,
    carries: u64,
}

impl<const N: usize> Products<N> {
    #[inline(always)]
    fn add(&mut self, left: Wide<N>, right: Wide<N>) {
        let (low, high) = left.widening_mul(right);
        let (low, carry) = self.low.overflowing_add(low);
        // A product's high half is never all ones.
        let (high, carry) = (self.high).overflowing_add(high + Wide::from(u64::from(carry)));
        (self.low, self.high) = (low, high);
        self.carries += u64::from(carry);
    }
}

#[inline(always)]
fn select<const N: usize>(choice: bool, set: Wide<N>, clear: Wide<N>) -> Wide<N> {
    Wide(std::array::from_fn(|index| {
        select_unpredictable(choice, set.0[index], clear.0[index])
    }))
}

impl<const N: usize> Domain for PrimeField<N> {
    type Element = Wide<N>;

    #[inline(always)]
    fn add(&self, left: Wide<N>, right: Wide<N>) -> Wide<N> {
        self.sub(left, self.prime - right)
    }

    #[inline(always)]
    fn sub(&self, left: Wide<N>, right: Wide<N>) -> Wide<N> {
        let (difference, borrow) = left.overflowing_sub(right);
        select(borrow, difference + self.prime, difference)
    }

    #[inline(always)]
    fn mul(&self, left: Wide<N>, right: Wide<N>) -> Wide<N> {
        if N == 1 && self.bits == 32 {
            return self.reduce_narrow(left.0[0] * right.0[0]);
        }
        let (low, high) = left.widening_mul(right);
        self.reduce_wide(low, high)
    }

    /// Products add up unreduced, so a term costs one multiplication. There are under 2^24.
    #[inline(always)]
    fn combine(&self, shares: &[Share<Wide<N>>], weights: &[Wide<N>]) -> Share<Wide<N>> {
        let (mut value, mut mac) = (Products::default(), Products::default());
        for (share, &weight) in shares.iter().zip(weights) {
            value.add(share.value, weight);
            mac.add(share.mac, weight);
        }
        Share {
            value: self.reduce_products(value),
            mac: self.reduce_products(mac),
        }
    }

    fn is_zero(&self, element: Wide<N>) -> bool {
        element == Wide::ZERO
    }

    fn challenges(&self, prg: &mut Prg, count: usize) -> Vec<Wide<N>> {
        let mut elements = vec![Wide::ZERO; count];
        self.fill_uniform(prg, &mut elements);
        elements
    }

    fn words(&self) -> usize {
        N
    }

    #[inline(always)]
    fn append_words(&self, element: Wide<N>, out: &mut Vec<u64>) {
        out.extend(element.0);
    }

    #[inline(always)]
    fn read_words(&self, row: &[u64]) -> Wide<N> {
        Wide::from_words(row)
    }

    fn bytes(&self) -> usize {
        self.bits / 8
    }

    #[inline(always)]
    fn append_bytes(&self, element: Wide<N>, out: &mut Vec<u8>) {
        element.append_bytes(self.bytes(), out);
    }

    #[inline(always)]
    fn read_bytes(&self, message: &[u8]) -> Option<Wide<N>> {
        let mut element = Wide::from_bytes(message);
        if N == 1 && self.bits == 32 {
            element = element & Wide::ones(32);
        }
        self.holds(element).then_some(element)
    }
}
