//! The search for primes, which gives every party the same ones.

use rug::Integer;
use tfhe_ntt::prime::is_prime64;

use crate::{Error, Modulus, Result};

/// The `count` largest primes of exactly `bits` bits that are 1 modulo `step` and not in `avoid`.
///
/// A ring of degree N needs a `step` that is a multiple of 2N.
pub fn largest(bits: u32, step: u64, count: usize, avoid: &[u64]) -> Result<Vec<u64>> {
    let too_few = Error::TooFewPrimes { bits, step };
    if !(2..=Modulus::MAX_BITS).contains(&bits) || step == 0 {
        return Err(too_few);
    }
    let primes: Vec<u64> = (1..=((1 << bits) - 2) / step)
        .rev()
        .map(|multiple| multiple * step + 1)
        .take_while(|&candidate| candidate > 1 << (bits - 1))
        .filter(|&candidate| is_prime64(candidate) && !avoid.contains(&candidate))
        .take(count)
        .collect();
    if primes.len() == count {
        Ok(primes)
    } else {
        Err(too_few)
    }
}

/// The fewest fast primes whose widths sum to `bits`. Their product is just below 2^`bits`.
pub fn spanning(bits: u32, step: u64, avoid: &[u64]) -> Result<Vec<u64>> {
    let count = bits.div_ceil(Modulus::FAST_BITS).max(1);
    let (width, wider) = (bits / count, bits % count);
    let mut primes = largest(width + 1, step, wider as usize, avoid)?;
    primes.extend(largest(width, step, (count - wider) as usize, avoid)?);
    Ok(primes)
}

/// The narrowest result of [`spanning`] whose product exceeds `bound`.
pub fn exceeding(bound: &Integer, step: u64, avoid: &[u64]) -> Result<Vec<u64>> {
    let narrowest = bound.significant_bits().max(2);
    (narrowest..narrowest + Modulus::FAST_BITS)
        .filter_map(|bits| spanning(bits, step, avoid).ok())
        .find(|primes| product(primes) > *bound)
        .ok_or(Error::TooFewPrimes {
            bits: narrowest,
            step,
        })
}

/// The product of `primes`.
pub fn product(primes: &[u64]) -> Integer {
    primes.iter().map(|&prime| Integer::from(prime)).product()
}
