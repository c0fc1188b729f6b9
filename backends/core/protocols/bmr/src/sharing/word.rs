//! Lazy arithmetic modulo primes just below a power of two, in a form that the compiler vectorises.

use bytemuck::Pod;

use super::{Mersenne, reduce_once};

const LOW: u64 = u32::MAX as u64;

/// Holds a residue on the wire, and has an OT for each of its bits.
pub trait Word: Pod + Into<u64> {
    const BITS: usize = 8 * size_of::<Self>();
    /// No pad exceeds the prime times 2^`HEADROOM`.
    const HEADROOM: u32;

    fn narrow(residue: u64) -> Self;

    /// A number whose residue is within 2^-60 of uniform.
    fn from_pad(pad: u128, prime: u64) -> u64;

    /// A number that is `residue`·2^`bit` modulo the prime, for `bit` up to `BITS`.
    fn times_power(residue: u64, bit: usize) -> u64;

    fn reduce(value: u64, prime: u64) -> u64;

    /// The residue of a sum of up to 2^30 terms.
    #[inline(always)]
    fn sum(terms: impl Iterator<Item = u64>, prime: u64) -> u64 {
        let add = |(low, high), term: u64| (low + (term & LOW), high + (term >> 32));
        let (low, high) = terms.fold((0, 0), add);
        let high = Self::times_power(Self::reduce(high, prime), 32);
        Self::reduce(Self::reduce(high, prime) + low, prime)
    }
}

/// For primes within 2^13 of 2^32.
impl Word for u32 {
    const HEADROOM: u32 = 27;

    #[inline(always)]
    fn narrow(residue: u64) -> Self {
        residue as Self
    }

    /// The pad's low 96 bits, folded.
    #[inline(always)]
    fn from_pad(pad: u128, prime: u64) -> u64 {
        let (low, high, gap) = (pad as u64, (pad >> 64) as u64, gap(prime));
        (low & LOW) + (low >> 32) * gap + (high & LOW) * ((gap * gap) & LOW)
    }

    #[inline(always)]
    fn times_power(residue: u64, bit: usize) -> u64 {
        residue << bit
    }

    #[inline(always)]
    fn reduce(value: u64, prime: u64) -> u64 {
        let fold = |value: u64| (value & LOW) + (value >> 32) * gap(prime);
        reduce_once(fold(fold(value)), prime)
    }
}

/// 2^32 modulo `prime`.
#[inline(always)]
fn gap(prime: u64) -> u64 {
    prime.wrapping_neg() & LOW
}

/// For [`Mersenne::PRIME`] alone.
impl Word for u64 {
    const HEADROOM: u32 = 0;

    #[inline(always)]
    fn narrow(residue: u64) -> Self {
        residue
    }

    #[inline(always)]
    fn from_pad(pad: u128, _: u64) -> u64 {
        pad as u64 >> 3
    }

    #[inline(always)]
    fn times_power(residue: u64, bit: usize) -> u64 {
        let turn = if bit < 61 { bit } else { bit - 61 };
        residue << turn & Mersenne::PRIME | residue >> (61 - turn)
    }

    #[inline(always)]
    fn reduce(value: u64, prime: u64) -> u64 {
        reduce_once((value & prime) + (value >> 61), prime)
    }
}
