//! Polynomials in a residue number system, typed by their form.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use aligned_vec::{ABox, AVec, ConstAlign};
use zeroize::Zeroize;

/// Words that start on a cache line, so that no vector access straddles two.
#[derive(Clone, PartialEq, Eq)]
pub struct Words(ABox<[u64], ConstAlign<64>>);

impl Words {
    /// `count` zero words.
    pub fn zeroed(count: usize) -> Self {
        let mut words = AVec::new(64);
        words.resize(count, 0);
        Self(words.into_boxed_slice())
    }

    /// The same words, as signed integers.
    pub fn signed(&mut self) -> &mut [i64] {
        bytemuck::cast_slice_mut(self)
    }
}

impl Deref for Words {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.0
    }
}

impl DerefMut for Words {
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

impl Zeroize for Words {
    fn zeroize(&mut self) {
        self.0.zeroize();
    }
}

/// The form in which a limb lists coefficients, the constant one first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coefficient {}

/// The form in which a limb lists values at the roots of X^N + 1: the slots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evaluation {}

/// A polynomial as one limb of N reduced residues for each prime. It may be secret, so it has no
/// `Debug`.
#[derive(Clone, PartialEq, Eq)]
pub struct Poly<Form> {
    residues: Words,
    degree: usize,
    form: PhantomData<Form>,
}

impl<Form> Poly<Form> {
    pub(crate) fn zero(degree: usize, limbs: usize) -> Self {
        Self {
            residues: Words::zeroed(degree * limbs),
            degree,
            form: PhantomData,
        }
    }

    /// The residues modulo prime `index`.
    pub fn limb(&self, index: usize) -> &[u64] {
        self.limbs(index..index + 1)
    }

    /// The residues modulo prime `index`, which must stay reduced.
    pub fn limb_mut(&mut self, index: usize) -> &mut [u64] {
        self.limbs_mut(index..index + 1)
    }

    /// Several limbs, one after another.
    pub fn limbs(&self, range: Range<usize>) -> &[u64] {
        &self.residues[range.start * self.degree..range.end * self.degree]
    }

    /// Several limbs, which must stay reduced.
    pub fn limbs_mut(&mut self, range: Range<usize>) -> &mut [u64] {
        &mut self.residues[range.start * self.degree..range.end * self.degree]
    }

    /// Every limb.
    pub fn residues(&self) -> &[u64] {
        &self.residues
    }

    /// Every limb, which must stay reduced.
    pub fn residues_mut(&mut self) -> &mut [u64] {
        &mut self.residues
    }

    /// The same memory under another form, with no transform: for a buffer about to be refilled.
    pub fn reuse<Other>(self) -> Poly<Other> {
        Poly {
            residues: self.residues,
            degree: self.degree,
            form: PhantomData,
        }
    }
}

impl<Form> Zeroize for Poly<Form> {
    fn zeroize(&mut self) {
        self.residues.zeroize();
    }
}
