//! The Galois ring Z[ζ]/2^T that every slot is a copy of, ζ being a primitive m-th root of unity.
//!
//! All of this is public and runs once, on matrices of the slot's small degree d.

use rug::Integer;

use super::matrix::Matrix;
use crate::Wide;

/// The ring, seen through a linear form λ whose d conjugates are a basis of all linear forms.
pub struct GaloisRing {
    /// λ(ζ^e), for every exponent e below m.
    pub form: Wide,
    /// From an element's conjugate forms to its coefficients in ζ.
    pub from_forms: Matrix,
    /// From an element's coefficients to the w with Tr(element · z) = Σ w_u · λ(τ^u z) for all z.
    pub to_normal_basis: Matrix,
}

impl GaloisRing {
    /// `conjugates[u]` is the exponent by which the automorphism τ^u raises ζ.
    pub fn new(index: usize, conjugates: &[usize], bits: u32) -> Option<Self> {
        let degree = conjugates.len();
        let binary = binary_factor(index, degree)?;
        let start = normal_form(binary, index, degree, conjugates)?;
        let minimal = lift(binary, degree, bits);
        let start = (0..degree).map(|k| Integer::from(start >> k & 1));
        let form = recur(&minimal, start.collect(), index, bits);
        let forms = Matrix::from_fn(degree, degree, bits, |u, k| {
            form.integer(k * conjugates[u] % index)
        });
        let from_forms = forms.inverse()?;
        let traces = recur(&minimal, power_sums(&minimal), 2 * degree, bits);
        let pairing = Matrix::from_fn(degree, degree, bits, |k, l| traces.integer(k + l));
        Some(Self {
            form,
            to_normal_basis: from_forms.transposed().times(&pairing),
            from_forms,
        })
    }
}

/// An irreducible factor of Φ_m modulo 2, as a bit mask: the minimal polynomial of a root that is
/// sought in F_2[X]/g for one g after another.
fn binary_factor(index: usize, degree: usize) -> Option<u64> {
    let cofactor = ((1 << degree) - 1) / index as u64;
    ((1 << degree | 1)..2 << degree).step_by(2).find_map(|g| {
        let times = |x, y| binary_product(x, y, g, degree);
        let power = |base, exponent: u64| {
            let step = |x, bit| times(times(x, x), if exponent >> bit & 1 == 1 { base } else { 1 });
            (0..u64::BITS - exponent.leading_zeros())
                .rev()
                .fold(1, step)
        };
        let root = power(2, cofactor);
        if power(root, index as u64) != 1 {
            return None;
        }
        let powers = std::iter::successors(Some(1), |&x| Some(times(x, root)));
        // X^m - 1 has no other divisor of this degree.
        dependency(powers.take(degree + 1)).filter(|relation| relation >> degree == 1)
    })
}

fn binary_product(x: u64, y: u64, modulus: u64, degree: usize) -> u64 {
    (0..degree).rev().fold(0, |sum, bit| {
        let doubled = (sum << 1) ^ (modulus * (sum >> (degree - 1)));
        doubled ^ (x * (y >> bit & 1))
    })
}

/// The first subset of `vectors` whose sum over F_2 is zero.
fn dependency(vectors: impl Iterator<Item = u64>) -> Option<u64> {
    let mut basis: Vec<(u64, u64)> = Vec::new();
    for (position, mut vector) in vectors.enumerate() {
        let mut subset = 1 << position;
        for &(known, members) in &basis {
            if vector ^ known < vector {
                (vector, subset) = (vector ^ known, subset ^ members);
            }
        }
        if vector == 0 {
            return Some(subset);
        }
        basis.push((vector, subset));
    }
    None
}

/// The bits λ(1), λ(ζ), ... of a form whose conjugates are independent modulo 2.
fn normal_form(binary: u64, index: usize, degree: usize, conjugates: &[usize]) -> Option<u64> {
    let powers = std::iter::successors(Some(1), |&x| Some(binary_product(x, 2, binary, degree)));
    let powers: Vec<u64> = powers.take(index).collect();
    (1..1 << degree).find(|form: &u64| {
        let value = |exponent: usize| u64::from((powers[exponent % index] & form).count_ones() & 1);
        let conjugate = |&by: &usize| (0..degree).map(|k| value(k * by) << k).sum();
        dependency(conjugates.iter().map(conjugate)).is_none()
    })
}

/// The divisor of Φ_m modulo 2^bits above `binary`. Squaring the roots permutes those of the
/// divisor, and brings those of any other lift one bit closer to them.
fn lift(binary: u64, degree: usize, bits: u32) -> Vec<Integer> {
    let start = (0..=degree).map(|k| Integer::from(binary >> k & 1));
    (1..bits).fold(start.collect(), |f: Vec<Integer>, _| {
        let coefficient = |k: usize| {
            let mut sum = Integer::new();
            for i in (2 * k).saturating_sub(degree)..=degree.min(2 * k) {
                match (i + degree) % 2 {
                    0 => sum += &f[i] * &f[2 * k - i],
                    _ => sum -= &f[i] * &f[2 * k - i],
                }
            }
            sum.keep_bits(bits)
        };
        (0..=degree).map(coefficient).collect()
    })
}

/// Tr(ζ^k) for k below the degree, by Newton's identities.
fn power_sums(minimal: &[Integer]) -> Vec<Integer> {
    let degree = minimal.len() - 1;
    let mut sums = vec![Integer::from(degree)];
    for k in 1..degree {
        let earlier = Integer::dot(minimal[degree - k + 1..].iter().zip(&sums[1..]));
        sums.push(-(Integer::from(earlier) + &minimal[degree - k] * Integer::from(k)));
    }
    sums
}

/// Continues the values of a linear form at 1, ζ, ζ², ... up to `length` of them. The coefficients
/// of ζ^e lead from any d values in a row to the one that lies e after the first.
fn recur(minimal: &[Integer], start: Vec<Integer>, length: usize, bits: u32) -> Wide {
    let (degree, run) = (start.len(), (length * start.len()).isqrt());
    let zero = Integer::new();
    let times_root = |power: &Vec<Integer>| {
        let shifted = std::iter::once(&zero).chain(&power[..degree - 1]);
        let reduce = |(x, m): (&Integer, _)| Integer::from(x - &power[degree - 1] * m);
        let coefficients = shifted.zip(minimal).map(reduce);
        Some(coefficients.map(|x| x.keep_bits(bits)).collect())
    };
    let one = (0..degree).map(|k| Integer::from(k == 0)).collect();
    let powers = std::iter::successors(Some(one), times_root).take(run + degree);
    let powers: Vec<Vec<Integer>> = powers.collect();
    let next = |window: &Vec<Integer>| {
        let value = |power: &Vec<Integer>| Integer::from(Integer::dot(power.iter().zip(window)));
        Some((powers[run..].iter().map(|p| value(p).keep_bits(bits))).collect())
    };
    let windows = std::iter::successors(Some(start), next).take(length.div_ceil(run));
    let windows = Wide::from_integers(&windows.flatten().collect::<Vec<_>>(), bits);
    let columns = (0..degree).flat_map(|k| powers[..run].iter().map(move |p| p[k].clone()));
    let columns = Wide::from_integers(&columns.collect::<Vec<_>>(), bits);
    (windows.transform(&columns.runs(run), bits)).slice(0..length)
}
