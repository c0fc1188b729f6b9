//! Coefficients of the ring.

use weir_lattice::{Limb, wire};
use weir_party::Prg;
use weir_party::cpu::vectorized;

use crate::sharing::{Field, reduce_once};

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
