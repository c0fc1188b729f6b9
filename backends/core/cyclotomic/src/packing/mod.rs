//! Tweaked interpolation packing (Cheon, Kim and Lee, Crypto 2021).
//!
//! Modulo 2^T the ring is r slots, each a polynomial of degree below d. A slot holds D values as
//! its evaluations at 0, ..., D − 1, times 2^δ, so that plaintexts multiply value by value.
//!
//! Slots and coefficients are one cyclic convolution apart, as in Rader's transform, and a small
//! matrix leads from each slot to its values.

mod galois;
mod matrix;
#[cfg(test)]
mod tests;
mod transform;

use rug::Integer;
use weir_lattice::{Error, Result, RingEngine};
use weir_party::Prg;

use self::galois::GaloisRing;
use self::matrix::Matrix;
use self::transform::Transform;
use crate::Wide;

/// How the ring of a prime index m splits modulo 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slots {
    /// m.
    pub index: usize,
    /// d, the order of 2 modulo m.
    pub degree: usize,
}

impl Slots {
    /// The slots of a prime `index`, if their degree is below 63.
    pub fn of(index: usize) -> Option<Self> {
        let degree = (2..63).find(|degree| (1u64 << degree) % index as u64 == 1)?;
        is_prime(index).then_some(Self { index, degree })
    }

    /// r.
    pub fn count(self) -> usize {
        (self.index - 1) / self.degree
    }

    /// D.
    pub fn points(self) -> usize {
        self.degree.div_ceil(2)
    }

    /// M, the values in one plaintext.
    pub fn capacity(self) -> usize {
        self.count() * self.points()
    }

    /// δ, the power of two in the denominators of interpolation.
    pub fn tweak_bits(self) -> u32 {
        twos_in_factorial(self.points() - 1)
    }
}

/// Whether a ring index is prime.
pub fn is_prime(index: usize) -> bool {
    index > 1 && (2..=index.isqrt()).all(|divisor| !index.is_multiple_of(divisor))
}

fn twos_in_factorial(n: usize) -> u32 {
    n as u32 - n.count_ones()
}

/// The maps between values and plaintexts modulo 2^T.
pub struct Packing {
    slots: Slots,
    bits: u32,
    fibre_bits: u32,
    transform: Transform,
    interpolation: Wide,
    evaluation: Wide,
    /// Bases of the valid products, and of those that unpack to zero.
    fibre: Wide,
    kernel: Wide,
}

impl Packing {
    /// Plaintexts have `bits` bits, and products at most `product_bits`. A product is valid if its
    /// evaluations are multiples of 2^`fibre_bits`: 2δ if both factors are known to be tweaked, δ
    /// if one is.
    pub fn new(
        engine: &dyn RingEngine,
        slots: Slots,
        [bits, product_bits, fibre_bits]: [u32; 3],
    ) -> Result<Self> {
        let mut widths = vec![fibre_bits.max(1), product_bits, bits];
        widths.dedup();
        let powers = generator_powers(slots.index);
        let conjugates: Vec<usize> = powers.iter().copied().step_by(slots.count()).collect();
        let ring = GaloisRing::new(slots.index, &conjugates, bits);
        let ring = ring.ok_or(Error::Degree(slots.index - 1))?;
        let vandermonde = Matrix::from_fn(slots.points(), slots.degree, bits, |point, k| {
            Integer::u_pow_u(point as u32, k as u32).into()
        });
        let from_columns = |columns: Vec<Vec<Integer>>| {
            let entry = |k: usize, j: usize| columns[j].get(k).cloned().unwrap_or_default();
            let coefficients = Matrix::from_fn(slots.degree, columns.len(), bits, entry);
            ring.to_normal_basis.times(&coefficients).to_wide()
        };
        Ok(Self {
            slots,
            bits,
            fibre_bits,
            transform: Transform::new(engine, &powers, &ring.form, product_bits, &widths)?,
            interpolation: from_columns(tweaked_lagrange_basis(slots, bits)),
            evaluation: vandermonde.times(&ring.from_forms).to_wide(),
            fibre: from_columns(fibre_basis(slots, fibre_bits)),
            kernel: from_columns(fibre_basis(slots, bits)),
        })
    }

    /// M.
    pub fn capacity(&self) -> usize {
        self.slots.capacity()
    }

    /// The plaintext whose slots have degree below D, and evaluate to 2^δ times the M `values`.
    pub fn pack(&self, values: &Wide) -> Wide {
        self.pack_low_bits(values, self.bits)
    }

    /// The same modulo 2^`bits`, which may take fewer primes.
    pub fn pack_low_bits(&self, values: &Wide, bits: u32) -> Wide {
        let slots = (self.interpolation).transform(&values.runs(self.slots.count()), bits);
        self.transform.to_coefficients(&slots)
    }

    /// The evaluations of a product over 2^`fibre_bits`, or nothing if it is not valid.
    pub fn unpack(&self, plaintext: &Wide) -> Option<Wide> {
        let forms = self.transform.to_slots(plaintext);
        let values = (self.evaluation).transform(&forms.runs(self.slots.count()), forms.bits());
        let valid = values.resized(self.fibre_bits).is_zero();
        valid.then(|| values.shifted_down(self.fibre_bits))
    }

    /// pack′(`values`): a uniform plaintext among those that unpack to `values`.
    pub fn mask_of(&self, prg: &mut Prg, values: &Wide) -> Wide {
        let (count, untweaked) = (
            self.slots.count(),
            self.fibre_bits - self.slots.tweak_bits(),
        );
        let weights = Wide::random(prg, self.slots.index - 1, self.bits);
        let mut slots = self.kernel.transform(&weights.runs(count), self.bits);
        let values = values.shifted_up(untweaked);
        slots.add(&self.interpolation.transform(&values.runs(count), self.bits));
        self.transform.to_coefficients(&slots)
    }

    /// A uniform valid product modulo 2^`bits`: uniform values e, and a uniform member of their
    /// fibre pack′(e). Only its low bits are constrained, and all above them are uniform.
    pub fn mask(&self, prg: &mut Prg, bits: u32) -> Wide {
        let (len, narrow) = (self.slots.index - 1, self.fibre_bits.max(1));
        let weights = Wide::random(prg, len, narrow);
        let slots = (self.fibre).transform(&weights.runs(self.slots.count()), narrow);
        Wide::random(prg, len, bits).with_low_bits(&self.transform.to_coefficients(&slots))
    }
}

/// The powers of the smallest generator modulo the prime `index`.
fn generator_powers(index: usize) -> Vec<usize> {
    let powers = |base| {
        let next = |&power: &usize| Some(power * base % index).filter(|&next| next != 1);
        std::iter::successors(Some(1), next).collect::<Vec<_>>()
    };
    let mut cycles = (2..index).map(powers);
    (cycles.find(|cycle| cycle.len() == index - 1)).unwrap_or_default()
}

/// The coefficients of `leading` · Π (Y − root).
fn with_roots(leading: Integer, roots: impl Iterator<Item = usize>) -> Vec<Integer> {
    roots.fold(vec![leading], |old, root| {
        let mut new = [vec![Integer::new()], old.clone()].concat();
        new.iter_mut()
            .zip(old)
            .for_each(|(new, old)| *new -= old * root as u32);
        new
    })
}

/// For each point, the polynomial that is 2^δ there and zero at the others.
fn tweaked_lagrange_basis(slots: Slots, bits: u32) -> Vec<Vec<Integer>> {
    let modulus = Integer::from(1) << bits;
    let polynomial = |point: usize| {
        let others = (0..slots.points()).filter(|&other| other != point);
        let gaps = others.clone().map(|other| point as i64 - other as i64);
        let denominator: Integer = gaps.map(Integer::from).product();
        let twos = denominator.find_one(0).unwrap_or(0);
        let inverse = (denominator >> twos).invert(&modulus).unwrap_or_default();
        with_roots(inverse << (slots.tweak_bits() - twos), others)
    };
    (0..slots.points()).map(polynomial).collect()
}

/// A basis of the slots whose evaluations are multiples of 2^`bits`. In the falling factorials,
/// those are the ones whose coefficient k, times k!, is such a multiple for each k below D.
fn fibre_basis(slots: Slots, bits: u32) -> Vec<Vec<Integer>> {
    let polynomial = |k: usize| {
        let lacking = bits.saturating_sub(twos_in_factorial(k));
        let shift = if k < slots.points() { lacking } else { 0 };
        with_roots(Integer::from(1) << shift, 0..k)
    };
    (0..slots.degree).map(polynomial).collect()
}
