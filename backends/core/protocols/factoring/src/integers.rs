//! Random numbers, primes and remainders for the keys.

use std::sync::LazyLock;

use rug::Integer;
use rug::integer::IsPrime;
use rug::ops::RemRounding;
pub use weir_montgomery::random_bits;
use weir_party::Prg;

/// GMP runs Baillie-PSW, then this many Miller-Rabin rounds less 24.
const PRIME_TESTS: u32 = 28;

/// Within 2^-128 of uniform below `bound`.
pub fn random_below(prg: &mut Prg, bound: &Integer) -> Integer {
    random_bits(prg, bound.significant_bits() as usize + 128) % bound
}

/// A prime `step·f + 1`, with an odd f that `suits`. Two such primes make `2·bits` bits.
pub fn random_prime(
    prg: &mut Prg,
    bits: usize,
    step: &Integer,
    suits: impl Fn(&Integer) -> bool,
) -> Integer {
    let quarter = (Integer::from(1) << (bits - 2)) / step;
    let least = Integer::from(&quarter + 1) * 3;
    let span = quarter - 4;
    loop {
        let cofactor = (random_below(prg, &span) + &least) | 1u32;
        let candidate: Integer = Integer::from(&cofactor * step) + 1;
        let is_prime = || candidate.is_probably_prime(PRIME_TESTS) != IsPrime::No;
        if !has_small_factor(&candidate) && suits(&cofactor) && is_prime() {
            return candidate;
        }
    }
}

/// GMP tries few divisors before its first exponentiation. These spare a third of those.
fn has_small_factor(candidate: &Integer) -> bool {
    static PRODUCTS: LazyLock<[Integer; 2]> =
        LazyLock::new(|| [47, 1 << 16].map(|limit| Integer::primorial(limit).into()));
    let shares_a_factor = |product| Integer::from(candidate.gcd_ref(product)) != 1;
    PRODUCTS.iter().any(shares_a_factor)
}

/// `1/value` modulo `modulus`, for numbers that a key's construction makes coprime.
pub fn invert(value: &Integer, modulus: &Integer) -> Integer {
    value.clone().invert(modulus).expect("coprime numbers")
}

/// The Chinese remainder theorem for two coprime moduli.
pub struct Crt {
    moduli: [Integer; 2],
    second_inverse: Integer,
}

impl Crt {
    pub fn new(moduli: [Integer; 2]) -> Self {
        let second_inverse = invert(&moduli[1], &moduli[0]);
        Self {
            moduli,
            second_inverse,
        }
    }

    /// The number with these two remainders.
    pub fn combine(&self, (first, second): (Integer, Integer)) -> Integer {
        let quotient = ((first - &second) * &self.second_inverse).rem_euc(&self.moduli[0]);
        quotient * &self.moduli[1] + second
    }
}
