//! The modulus m. It depends on `bits` and the preset alone, so users know it beforehand.

use weir_lattice::primes;
use weir_lattice::proof::Spread;
use weir_party::{Error, Preset, Result};

/// Primes that are 1 modulo this split every ring of the security table.
pub const PRIME_STEP: u64 = 1 << 16;

/// The width of the paper's primes.
pub const PAPER_PRIME_BITS: u32 = 60;

/// The prime factors of m.
pub fn plain_primes(bits: u32, preset: Preset) -> Result<Vec<u64>> {
    match (preset, bits) {
        (Preset::Default, _) => Ok(primes::spanning(bits, PRIME_STEP, &[])?),
        (Preset::Paper, 60 | 120) => paper_primes((bits / PAPER_PRIME_BITS) as usize),
        (Preset::Paper, _) => Err(Error::Unsupported(
            "the paper has parameters for 60 and 120 bits only".into(),
        )),
    }
}

/// The centred coefficients of an input.
pub fn input_spread(bits: u32) -> Spread {
    Spread::within((1_u128 << (bits - 1)) as f64)
}

/// The first `count` limbs of every parameter set in the paper. Those of m come first.
pub fn paper_primes(count: usize) -> Result<Vec<u64>> {
    Ok(primes::largest(PAPER_PRIME_BITS, PRIME_STEP, count, &[])?)
}

#[test]
fn the_declared_moduli_are_the_real_ones() {
    let declared = include_str!("../protocols.yaml");
    let default = (30..=128).map(|bits| (bits, Preset::Default));
    for (bits, preset) in default.chain([(60, Preset::Paper), (120, Preset::Paper)]) {
        let modulus = primes::product(&plain_primes(bits, preset).unwrap());
        assert_eq!(modulus.significant_bits(), bits);
        assert!(declared.contains(&format!(" {bits}: {modulus}\n")));
    }
}
