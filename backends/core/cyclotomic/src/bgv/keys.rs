//! KeyGen, and the distributions of small polynomials.

use weir_lattice::sample;
use weir_party::Prg;
use zeroize::Zeroizing;

use super::{Bgv, Level, Preimage};
use crate::{Planes, Wide};

/// The distribution of secret keys, which decides that of the other small polynomials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Secret {
    /// That of the homomorphic encryption standard: uniform on {−1, 0, 1}, errors of σ = 3.24.
    Ternary,
    /// The paper's: HWT(`weight`) for keys, CB(0.5) for v, and CB(10) for errors.
    Sparse {
        /// The number of coefficients that are not zero.
        weight: usize,
    },
}

impl Secret {
    /// The largest magnitude of an error: 2σ².
    pub fn error_bound(self) -> u32 {
        match self {
            Self::Ternary => sample::ERROR_BOUND,
            Self::Sparse { .. } => 20,
        }
    }
}

/// The two's complement widths of a ternary coefficient and of an error.
const TERNARY_BITS: u32 = 2;
const ERROR_BITS: u32 = 6;

/// sk and e, with b = a·sk + 2^T·e.
pub struct SecretKey {
    pub(crate) secret: Zeroizing<Wide>,
    pub(crate) error: Zeroizing<Wide>,
    /// The transform of sk.
    pub(super) spectra: Zeroizing<Planes>,
}

/// b and a, in the order of the ciphertext's halves that they go into.
pub struct PublicKey(pub [Planes; 2]);

impl Bgv {
    /// A uniform polynomial modulo q₁.
    pub fn uniform(&self, prg: &mut Prg) -> Planes {
        let moduli = self.moduli(Level::Fresh);
        let mut residues = self.polynomial(moduli.len());
        for (plane, &modulus) in residues.iter_mut().zip(moduli) {
            sample::uniform(prg, modulus, plane);
        }
        residues
    }

    /// Samples sk and e.
    pub fn secret_key(&self, prg: &mut Prg) -> SecretKey {
        let secret = self.ternary(|small| match self.parameters.secret {
            Secret::Ternary => sample::ternary(prg, small),
            Secret::Sparse { weight } => sample::sparse(prg, weight, small),
        });
        self.secret_key_from(secret, self.error(prg))
    }

    /// The key with the centred coefficients `secret` and `error`.
    pub fn secret_key_from(&self, secret: Wide, error: Wide) -> SecretKey {
        let residues = Zeroizing::new(self.ring.split(&secret, self.ring.moduli.len()));
        SecretKey {
            spectra: self.ring.spectra(&residues).into(),
            secret: secret.into(),
            error: error.into(),
        }
    }

    /// b, for the uniform polynomial `a`.
    pub fn public_half(&self, a: &Planes, key: &SecretKey) -> Planes {
        let preimage = Preimage::of_key(self, &key.secret, &key.error);
        let [b] = self.image([&self.ring.spectra(a)], &preimage);
        b
    }

    pub(super) fn error(&self, prg: &mut Prg) -> Wide {
        let bound = self.parameters.secret.error_bound();
        Wide::small(self.parameters.dimension(), ERROR_BITS, |small| {
            sample::binomial(prg, bound, small);
        })
    }

    /// v, the factor of the public key in an encryption.
    pub(super) fn ephemeral(&self, prg: &mut Prg) -> Wide {
        self.ternary(|small| match self.parameters.secret {
            Secret::Ternary => sample::ternary(prg, small),
            Secret::Sparse { .. } => sample::binomial(prg, 1, small),
        })
    }

    fn ternary(&self, sample: impl FnOnce(&mut [i64])) -> Wide {
        Wide::small(self.parameters.dimension(), TERNARY_BITS, sample)
    }
}
