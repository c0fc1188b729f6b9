//! The three kinds of share that preprocessing comes in.

use bytemuck::Pod;
use weir_party::{Error, Result};
use weir_shares::{Domain, PowerOfTwo, PrimeField, Share, Wide, power_of_two_decimal};

/// The widest ring of shares, k + s.
const MAX_SHARE_BITS: usize = 192;

/// One party's shares of a value of the domain `D`. Without MACs, `mac` stays zero.
pub type Shared<D> = Share<<D as Domain>::Element>;

/// A domain whose elements lie in memory as they do in a column.
pub trait Algebra: Domain<Element: Pod> {
    /// The width of a share.
    fn bits(&self) -> usize;

    /// The element of a public integer.
    fn integer(&self, integer: u128) -> Self::Element;

    /// The low 128 bits of the least residue.
    fn residue(&self, element: Self::Element) -> u128;

    /// The multiple of `share` by a public integer.
    fn times(&self, share: Shared<Self>, integer: u128) -> Shared<Self> {
        self.scale(share, self.integer(integer))
    }

    /// Shares of the sum.
    fn sum(&self, shares: &[Shared<Self>]) -> Shared<Self> {
        let add = |sum, &share| self.add_shares(sum, share);
        shares.iter().fold(Share::default(), add)
    }
}

impl<const N: usize> Algebra for PrimeField<N> {
    fn bits(&self) -> usize {
        self.bits()
    }

    fn integer(&self, integer: u128) -> Wide<N> {
        self.element(integer)
    }

    fn residue(&self, element: Wide<N>) -> u128 {
        element.into()
    }
}

impl<const N: usize> Algebra for PowerOfTwo<N> {
    fn bits(&self) -> usize {
        self.bits()
    }

    fn integer(&self, integer: u128) -> Wide<N> {
        Wide::from_words(&[integer as u64, (integer >> 64) as u64])
    }

    fn residue(&self, element: Wide<N>) -> u128 {
        self.reduce(element).into()
    }
}

/// How values are shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Modulo 2^k, without MACs.
    Passive,
    /// Values modulo 2^k, in shares and MACs modulo 2^(k + s).
    Ring,
    /// Values, shares and MACs modulo a prime.
    Field,
}

impl Sharing {
    /// From the moduli that preprocessing reported.
    pub(crate) fn of(modulus: &str, mac_modulus: Option<&str>) -> Self {
        match mac_modulus {
            None => Self::Passive,
            Some(same) if same == modulus => Self::Field,
            Some(_) => Self::Ring,
        }
    }
}

/// The exponent of a power of two in decimal.
pub(crate) fn exponent(modulus: &str) -> Result<usize> {
    let found = (1..=MAX_SHARE_BITS).find(|&bits| power_of_two_decimal(bits) == modulus);
    found.ok_or_else(|| Error::Unsupported(format!("no arithmetic modulo {modulus}")))
}
