//! Puts the slots of any engine in the standard order.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::{Error, LimbEngine, Modulus, NativeRing, Result, RingEngine};

thread_local! {
    static UNSORTED: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
}

/// The engine's limb, behind a permutation if it needs one.
pub(crate) fn standard_limb(
    engine: &dyn RingEngine,
    degree: usize,
    prime: u64,
) -> Result<Box<dyn LimbEngine>> {
    let limb = engine.limb(degree, prime)?;
    if engine.has_standard_slot_order() {
        return Ok(limb);
    }
    reorder(limb, &roots(&*NativeRing.limb(degree, prime)?, degree))
}

/// The least root of X^`degree` + 1, where it is the standard ψ. Elsewhere `tfhe-ntt` does every
/// native transform, so its root is the standard.
pub(crate) fn least_root(modulus: Modulus, degree: usize) -> Option<u64> {
    if modulus.bits() > Modulus::FAST_BITS || degree < 128 {
        return None;
    }
    let p = modulus.value();
    let non_residue = (2..p).find(|&x| modulus.power(x, (p - 1) / 2) != 1)?;
    let any = modulus.power(non_residue, (p - 1) / (2 * degree as u64));
    // The roots are ± the odd powers of any one of them.
    let roots = modulus.powers(any, degree).into_iter().skip(1).step_by(2);
    roots.map(|root| root.min(p - root)).min()
}

/// ψ^(2·bitrev(i) + 1) for each slot i.
pub(crate) fn roots_from(modulus: Modulus, degree: usize, root: u64) -> Vec<u64> {
    let (powers, unused) = (
        modulus.powers(root, 2 * degree),
        (degree - 1).leading_zeros(),
    );
    let root_of = |slot: usize| powers[2 * (slot.reverse_bits() >> unused) + 1];
    (0..degree).map(root_of).collect()
}

/// `limb`, with its slots at the `standard` roots.
pub(crate) fn reorder(limb: Box<dyn LimbEngine>, standard: &[u64]) -> Result<Box<dyn LimbEngine>> {
    let own = roots(&*limb, standard.len());
    if own == standard {
        return Ok(limb);
    }
    let positions: HashMap<u64, u32> = own.into_iter().zip(0..).collect();
    let sources = standard
        .iter()
        .map(|root| positions.get(root).copied())
        .collect::<Option<_>>()
        .ok_or_else(|| Error::Engine("its transform misses a root of X^N + 1".into()))?;
    Ok(Box::new(Reordered { limb, sources }))
}

/// The transform of X, which lists the root that each slot belongs to.
fn roots(limb: &dyn LimbEngine, degree: usize) -> Vec<u64> {
    let mut monomial = vec![0; degree];
    monomial[1] = 1;
    limb.forward(&mut monomial);
    monomial
}

struct Reordered {
    limb: Box<dyn LimbEngine>,
    /// Where the engine keeps each standard slot.
    sources: Vec<u32>,
}

impl LimbEngine for Reordered {
    fn forward(&self, residues: &mut [u64]) {
        self.limb.forward(residues);
        UNSORTED.with_borrow_mut(|unsorted| {
            residues.clone_into(unsorted);
            for (slot, &source) in residues.iter_mut().zip(&self.sources) {
                *slot = unsorted[source as usize];
            }
        });
    }

    fn inverse(&self, residues: &mut [u64], scale: u64) {
        UNSORTED.with_borrow_mut(|unsorted| {
            residues.clone_into(unsorted);
            for (&slot, &source) in unsorted.iter().zip(&self.sources) {
                residues[source as usize] = slot;
            }
        });
        self.limb.inverse(residues, scale);
    }

    fn dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        self.limb.dot(sum, pairs);
    }

    fn add_dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        self.limb.add_dot(sum, pairs);
    }

    fn multiply(&self, residues: &mut [u64], factors: &[u64]) {
        self.limb.multiply(residues, factors);
    }
}
