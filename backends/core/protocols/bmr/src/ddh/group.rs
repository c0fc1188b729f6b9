//! The quadratic residues modulo a safe prime, with products and powers in batches.

use rug::Integer;
use rug::integer::Order;
use weir_party::{Error, Result};

#[cfg(target_arch = "x86_64")]
use crate::kernels::montgomery::{LANES, Montgomery};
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
    /// R modulo p, where a product of two elements is divided by R.
    one: Vec<u64>,
    #[cfg(target_arch = "x86_64")]
    lanes: Option<Montgomery>,
}

pub fn integer(words: &[u64]) -> Integer {
    Integer::from_digits(words, Order::Lsf)
}

impl Group {
    /// `vectors` allows vector instructions.
    pub fn new(bits: u32, vectors: bool) -> Result<Self> {
        let known = GROUPS.into_iter().find(|group| group.0 == bits);
        let (_, offset, security_bits) =
            known.ok_or_else(|| Error::Invalid(format!("no group of {bits} bits")))?;
        let power = |exponent: u32| Integer::from(1) << exponent;
        let prime: Integer =
            power(bits) - power(bits - 64) - 1_u32 + ((scaled_pi(bits - 130) + offset) << 64);
        #[cfg(target_arch = "x86_64")]
        let lanes = Montgomery::new(&prime.to_digits(Order::Lsf)).filter(|_| vectors);
        #[cfg(target_arch = "x86_64")]
        let radix_bits = lanes.as_ref().map_or(0, Montgomery::radix_bits);
        #[cfg(not(target_arch = "x86_64"))]
        let (radix_bits, _) = (0, vectors);
        let mut group = Self {
            field: BigPrime(prime),
            security_bits,
            words: bits as usize / 64,
            one: Vec::new(),
            #[cfg(target_arch = "x86_64")]
            lanes,
        };
        group.one = group.to_words(&group.field.reduced(power(radix_bits)));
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

    /// `element` in the form that tables hold.
    pub fn to_factor(&self, element: &Integer) -> Integer {
        self.field.product(element, &integer(&self.one))
    }

    /// The product of each list, in which all elements but one went through [`Self::to_factor`].
    pub fn products(&self, lists: &[Vec<&[u64]>]) -> Vec<Integer> {
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = &self.lanes {
            let mut order: Vec<usize> = (0..lists.len()).collect();
            order.sort_by_key(|&index| lists[index].len());
            let mut products = vec![Integer::new(); lists.len()];
            for indices in order.rchunks(LANES) {
                let lists: Vec<_> = indices.iter().map(|&index| &lists[index][..]).collect();
                for (&index, words) in indices.iter().zip(lanes.products(&lists, &self.one)) {
                    products[index] = self.field.reduced(integer(&words));
                }
            }
            return products;
        }
        let product = |list: &Vec<&[u64]>| {
            let (mut product, mut factor) = (Integer::from(1), Integer::new());
            for words in list {
                factor.assign_digits(words, Order::Lsf);
                product *= &factor;
                product %= self.prime();
            }
            product
        };
        lists.iter().map(product).collect()
    }

    /// Each base to its exponent of at most `bits` bits, in time that does not depend on the
    /// exponent's digits.
    pub fn powers(&self, bases: &[Integer], exponents: &[Integer], bits: u32) -> Vec<Integer> {
        let mut powers = Vec::with_capacity(bases.len());
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = &self.lanes {
            // With a single base, GMP is faster than a register that is mostly empty.
            let batches = bases.chunks(LANES).zip(exponents.chunks(LANES));
            for (bases, exponents) in batches.take_while(|(bases, _)| bases.len() > 1) {
                let bases: Vec<_> = bases
                    .iter()
                    .map(|base| self.to_words(&self.to_factor(base)))
                    .collect();
                let exponents: Vec<_> = exponents
                    .iter()
                    .map(|exponent| self.to_words(exponent))
                    .collect();
                let [bases, exponents] = [&bases, &exponents]
                    .map(|all| all.iter().map(Vec::as_slice).collect::<Vec<_>>());
                let results = lanes.powers(&bases, &exponents, bits as usize, &self.one);
                powers.extend(
                    results
                        .iter()
                        .map(|words| self.field.reduced(integer(words))),
                );
            }
        }
        let power = |(base, exponent): (&Integer, &Integer)| match exponent.significant_bits() {
            0 => Integer::from(1),
            used => {
                debug_assert!(used <= bits);
                base.clone().secure_pow_mod(exponent, self.prime())
            }
        };
        powers.extend(bases.iter().zip(exponents).skip(powers.len()).map(power));
        powers
    }

    /// Each numerator over its denominator, for one inversion in all.
    pub fn quotients(&self, numerators: &[&Integer], denominators: &[Integer]) -> Vec<Integer> {
        let (mut quotients, mut running) = (Vec::with_capacity(numerators.len()), Integer::from(1));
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
