//! The ring layer against big-integer arithmetic.

mod arithmetic;
mod conversion;
mod encoding;
mod engines;
mod levels;
mod sampling;

use weir_lattice::{Integer, NativeRing, Poly, Ring, primes};
use weir_party::Prg;

const DEGREE: usize = 512;

fn prg() -> Prg {
    Prg::from_seed(&[7; 32])
}

fn ring(bits: u32, limbs: usize) -> Ring {
    let primes = primes::largest(bits, 2 * DEGREE as u64, limbs, &[]).expect("primes");
    Ring::new(&NativeRing, DEGREE, &primes).expect("a ring")
}

fn poly_of<Form>(ring: &Ring, values: &[Integer]) -> Poly<Form> {
    let mut poly = ring.zero();
    for (i, limb) in ring.limbs().iter().enumerate() {
        for (residue, value) in poly.limb_mut(i).iter_mut().zip(values) {
            *residue = limb.modulus().reduce(value);
        }
    }
    poly
}

/// Uniform integers in [0, bound).
fn integers_below(prg: &mut Prg, bound: &Integer) -> Vec<Integer> {
    let words = bound.significant_digits::<u64>() + 1;
    let mut draw = || Integer::from_digits(&prg.vector::<u64>(words), rug::integer::Order::Lsf);
    (0..DEGREE).map(|_| draw() % bound).collect()
}

fn centred(value: &Integer, modulus: &Integer) -> Integer {
    value.clone().div_rem_round(modulus.clone()).1
}
