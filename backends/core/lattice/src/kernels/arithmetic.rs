//! Pointwise arithmetic modulo one prime.

use super::{Factor, Lanes, ModularSum, Reducer, Weight, level, load_ahead, prefetch_ahead};
use crate::Modulus;

/// Sets each step of `$own` to `$result`, in which `$x` is its old value and `$at` its position.
macro_rules! update {
    ($own:ident, $bits:expr, |$x:ident: $lanes:ident, $at:ident| $result:expr) => {
        with_lanes!(level($own.len(), $bits), $lanes => {
            for (step, own) in $own.chunks_exact_mut($lanes::COUNT).enumerate() {
                prefetch_ahead(own);
                let ($x, $at) = ($lanes::load(own), step * $lanes::COUNT);
                Lanes::store($result, own);
            }
        })
    };
}

/// Sums need no multiplier, so they run on vectors at any width.
const ANY_WIDTH: u32 = 0;

type Pair<'a> = (&'a [u64], &'a [u64]);

pub(crate) fn add(modulus: Modulus, sum: &mut [u64], term: &[u64]) {
    update!(sum, ANY_WIDTH, |x: L, at| {
        let p = L::splat(modulus.value());
        x.add(L::load(&term[at..])).reduce_once(p)
    });
}

pub(crate) fn subtract(modulus: Modulus, difference: &mut [u64], term: &[u64]) {
    update!(difference, ANY_WIDTH, |x: L, at| {
        let p = L::splat(modulus.value());
        x.add(p).sub(L::load(&term[at..])).reduce_once(p)
    });
}

pub(crate) fn set_small(modulus: Modulus, residues: &mut [u64], small: &[u64]) {
    update!(residues, ANY_WIDTH, |_x: L, at| {
        let p = L::splat(modulus.value());
        L::load(&small[at..]).add(p).reduce_once(p)
    });
}

pub(crate) fn add_small(modulus: Modulus, sum: &mut [u64], small: &[u64]) {
    update!(sum, ANY_WIDTH, |x: L, at| {
        let p = L::splat(modulus.value());
        let term = L::load(&small[at..]).add(p).reduce_once(p);
        x.add(term).reduce_once(p)
    });
}

pub(crate) fn scale(modulus: Modulus, residues: &mut [u64], factor: Factor) {
    update!(residues, modulus.bits(), |x: L, _at| x.scale(&factor));
}

/// The words of `term` are residues, or signed with smaller magnitudes.
pub(crate) fn add_scaled(modulus: Modulus, sum: &mut [u64], factor: Factor, term: &[u64]) {
    update!(sum, modulus.bits(), |x: L, at| {
        let p = L::splat(modulus.value());
        let product = load_ahead::<L>(term, at).add(p).scale(&factor);
        x.add(product).reduce_once(p)
    });
}

pub(crate) fn multiply(reducer: &Reducer, residues: &mut [u64], factors: &[u64]) {
    let reducer = *reducer;
    update!(residues, reducer.modulus.bits(), |x: L, at| {
        let zero = <L as Lanes>::Modular::of(&reducer, L::splat(0).operand());
        let factor = load_ahead::<L>(factors, at).operand();
        (zero.add_product(&reducer, 0, x.operand(), factor)).residue(&reducer)
    });
}

pub(crate) fn dot(reducer: &Reducer, sum: &mut [u64], pairs: &[Pair], keep: bool) {
    // The commonest lengths get loops of their own, which keep their sums in registers.
    match *pairs {
        [first] => dot_of(*reducer, sum, [first], keep),
        [first, second] => dot_of(*reducer, sum, [first, second], keep),
        _ => dot_of(*reducer, sum, pairs, keep),
    }
}

fn dot_of<'a>(reducer: Reducer, sum: &mut [u64], pairs: impl AsRef<[Pair<'a>]>, keep: bool) {
    update!(sum, reducer.modulus.bits(), |x: L, at| {
        let first = if keep {
            x.operand()
        } else {
            L::splat(0).operand()
        };
        let mut sum = <L as Lanes>::Modular::of(&reducer, first);
        for (index, (a, b)) in pairs.as_ref().iter().enumerate() {
            let (a, b) = (L::load(&a[at..]), load_ahead::<L>(b, at));
            sum = sum.add_product(&reducer, index, a.operand(), b.operand());
        }
        sum.residue(&reducer)
    });
}

pub(crate) fn combine(reducer: &Reducer, sum: &mut [u64], own: u64, terms: &[(u64, &[u64])]) {
    let (reducer, own) = (*reducer, Weight::new(own));
    update!(sum, reducer.modulus.bits(), |x: L, at| {
        let zero = <L as Lanes>::Modular::of(&reducer, L::splat(0).operand());
        let mut sum = zero.add_product(&reducer, 0, x.operand(), L::weight(own));
        for (index, &(factor, term)) in terms.iter().enumerate() {
            let (term, factor) = (load_ahead::<L>(term, at), L::weight(Weight::new(factor)));
            sum = sum.add_product(&reducer, index + 1, term.operand(), factor);
        }
        sum.residue(&reducer)
    });
}
