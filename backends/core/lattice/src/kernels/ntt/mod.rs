//! Negacyclic transforms for fast primes.
//!
//! Slot i holds the value at ψ^(2·bitrev(i) + 1). The stages form a binary tree whose node k
//! splits with the twiddle w = ψ^bitrev(k). One table of N words serves both directions: 1/w is
//! minus the twiddle of the node that mirrors k in its level.

mod avx2;
mod avx512;

use weir_party::cpu::{self, Level};

use super::arithmetic;
use crate::Modulus;

/// The transform for one prime and degree.
pub(crate) struct VectorTransform(Tables);

enum Tables {
    Avx2(avx2::Transform),
    Avx512(avx512::Twiddles),
}

impl VectorTransform {
    /// None without vector instructions. `root` is ψ for a fast prime, and `degree` is at least 128.
    pub(crate) fn new(modulus: Modulus, degree: usize, root: u64) -> Option<Self> {
        let twiddles = || {
            let (powers, unused) = (modulus.powers(root, degree), (degree - 1).leading_zeros());
            let of = |node: usize| powers[node.reverse_bits() >> unused];
            (0..degree).map(of).collect::<Vec<_>>()
        };
        Some(Self(match cpu::level() {
            Level::Scalar => return None,
            Level::Avx2 => Tables::Avx2(avx2::Transform::new(modulus, &twiddles())),
            Level::Avx512 => Tables::Avx512(avx512::Twiddles::new(modulus, &twiddles())),
        }))
    }

    /// Transforms `residues`, or else the signed words of `small` into them.
    pub(crate) fn forward(&self, residues: &mut [u64], small: Option<&[u64]>) {
        match &self.0 {
            Tables::Avx2(own) => with_lanes!(@avx2, L = (), own.forward(residues, small)),
            Tables::Avx512(own) => {
                if let Some(small) = small {
                    arithmetic::set_small(own.modulus, residues, small);
                }
                with_lanes!(@avx512, L = (), avx512::forward(own, residues))
            }
        }
    }

    /// The inverse transform of `residues`, or else of `source`, times N·`scale`.
    pub(crate) fn inverse(&self, residues: &mut [u64], source: Option<&[u64]>, scale: u64) {
        match &self.0 {
            Tables::Avx2(own) => with_lanes!(@avx2, L = (), own.inverse(residues, source, scale)),
            Tables::Avx512(own) => {
                if let Some(source) = source {
                    residues.copy_from_slice(source);
                }
                with_lanes!(@avx512, L = (), avx512::inverse(own, residues, scale))
            }
        }
    }
}
