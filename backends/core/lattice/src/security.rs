//! The homomorphic encryption standard's table: 128 bits against classical attacks, for a uniform
//! ternary secret and errors of deviation 3.2 or more. It does not cover sparse secrets.

use crate::{Error, Result};

/// The computational security of the table.
pub const SECURITY_BITS: u32 = 128;

/// Dimension, and the widest ciphertext modulus in bits.
const TABLE: [(usize, u32); 6] = [
    (1024, 27),
    (2048, 54),
    (4096, 109),
    (8192, 218),
    (16384, 438),
    (32768, 881),
];

/// The widest secure modulus at `dimension`, in bits: that of the last row that it reaches.
pub fn max_modulus_bits(dimension: usize) -> u32 {
    let row = TABLE.iter().rfind(|&&(rank, _)| rank <= dimension);
    row.map_or(0, |&(_, bits)| bits)
}

/// The table's degrees, in rising order.
pub fn degrees() -> impl Iterator<Item = usize> {
    TABLE.iter().map(|&(degree, _)| degree)
}

/// The smallest degree at which a modulus of `modulus_bits` is secure.
pub fn min_degree(modulus_bits: u32) -> Result<usize> {
    degrees()
        .find(|&degree| modulus_bits <= max_modulus_bits(degree))
        .ok_or(Error::Insecure(modulus_bits))
}

/// A rough level for a sparse secret, which only a paper's preset has.
pub fn sparse_bits(dimension: usize, modulus_bits: u32) -> u32 {
    /// Security times log q over the dimension, at its lowest among the Multipars paper's
    /// estimates that lie under 200 bits.
    const RATIO: f64 = 2.53;
    SECURITY_BITS.min((RATIO * dimension as f64 / f64::from(modulus_bits)) as u32)
}
