//! The quadratic residues modulo a safe prime, with powers and quotients in batches.

use rug::Integer;
use rug::integer::Order;
use weir_montgomery::{LANES, Lanes, Modulus, powers, to_lanes};
use weir_party::{Error, Prg, Result};

use crate::sharing::{BigPrime, Field};

/// The MODP groups of RFC 2409 and RFC 3526, by width κ: p = 2^κ − 2^(κ−64) − 1 +
/// 2^64·(⌊2^(κ−130)·π⌋ + offset). With each, its offset and its security in bits.
const GROUPS: [(u32, u32, u32); 4] = [
    (1024, 129_093, 80),
    (1536, 741_804, 90),
    (2048, 124_476, 112),
    (3072, 1_690_314, 128),
];

pub struct Group {
    pub field: BigPrime,
    pub security_bits: u32,
    /// The length of an element.
    pub words: usize,
    pub modulus: Modulus,
    /// 1 in Montgomery form.
    pub one: Vec<u64>,
}

pub fn integer(words: &[u64]) -> Integer {
    Integer::from_digits(words, Order::Lsf)
}

impl Group {
    pub fn new(bits: u32) -> Result<Self> {
        let known = GROUPS.into_iter().find(|group| group.0 == bits);
        let (_, offset, security_bits) =
            known.ok_or_else(|| Error::Invalid(format!("no group of {bits} bits")))?;
        let power = |exponent: u32| Integer::from(1) << exponent;
        let prime: Integer =
            power(bits) - power(bits - 64) - 1_u32 + ((scaled_pi(bits - 130) + offset) << 64);
        let mut group = Self {
            modulus: Modulus::new(&prime),
            field: BigPrime(prime),
            security_bits,
            words: bits as usize / 64,
            one: Vec::new(),
        };
        group.one = group.to_words(&group.join(&group.modulus.one())[0]);
        Ok(group)
    }

    pub fn prime(&self) -> &Integer {
        &self.field.0
    }

    pub fn to_words(&self, element: &Integer) -> Vec<u64> {
        let mut words = vec![0; self.words];
        element.write_digits(&mut words, Order::Lsf);
        words
    }

    /// The numbers with these digits, reduced. Their form does not change.
    pub fn join(&self, digits: &[Lanes]) -> [Integer; LANES] {
        self.modulus.join(digits).map(|x| self.field.reduced(x))
    }

    /// Each base to its exponent of at most `bits` bits, in time that does not depend on the
    /// exponent's digits.
    pub fn powers(&self, bases: &[Integer], exponents: &[Integer], bits: usize) -> Vec<Integer> {
        /// With fewer, GMP is faster than lanes that are mostly empty.
        const FEWEST: usize = 4;
        let mut results = Vec::with_capacity(bases.len());
        for (bases, exponents) in bases.chunks(LANES).zip(exponents.chunks(LANES)) {
            if bases.len() < FEWEST {
                let power = |(base, exponent): (&Integer, &Integer)| match *exponent == 0 {
                    true => Integer::from(1),
                    false => base.clone().secure_pow_mod(exponent, self.prime()),
                };
                results.extend(bases.iter().zip(exponents).map(power));
            } else {
                let term = (
                    self.modulus.load(bases),
                    to_lanes(exponents, 64, bits.div_ceil(64)),
                );
                let found = self
                    .modulus
                    .store(&powers::product(&self.modulus, &[term], bits));
                results.extend(found.into_iter().take(bases.len()));
            }
        }
        results
    }

    /// Each numerator over its denominator, for one inversion in all. What is inverted has a random
    /// factor, since the time of an inversion depends on the value.
    pub fn quotients(
        &self,
        prg: &mut Prg,
        numerators: &[&Integer],
        denominators: &[Integer],
    ) -> Vec<Integer> {
        let mut quotients = Vec::with_capacity(numerators.len());
        let mut running = self.field.random(prg, 1).remove(0);
        for (numerator, denominator) in numerators.iter().zip(denominators) {
            quotients.push(self.field.product(numerator, &running));
            running = self.field.product(&running, denominator);
        }
        running = self.field.invert(&running);
        for (quotient, denominator) in quotients.iter_mut().zip(denominators).rev() {
            *quotient = self.field.product(quotient, &running);
            running = self.field.product(&running, denominator);
        }
        quotients
    }
}

/// ⌊2^`bits`·π⌋, by Machin's formula π = 16·arctan(1/5) − 4·arctan(1/239).
fn scaled_pi(bits: u32) -> Integer {
    const GUARD_BITS: u32 = 64;
    let arctan_of_inverse = |x: i32| {
        let (mut sum, mut power) = (
            Integer::new(),
            (Integer::from(1) << (bits + GUARD_BITS)) / x,
        );
        for odd in (1_u32..).step_by(2) {
            if power == 0 {
                break;
            }
            sum += Integer::from(&power / odd);
            power /= -x * x;
        }
        sum
    };
    (arctan_of_inverse(5) * 16_u32 - arctan_of_inverse(239) * 4_u32) >> GUARD_BITS
}
