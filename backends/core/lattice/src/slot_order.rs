//! Puts the slots of any engine in the standard order.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::{Error, LimbEngine, NativeRing, Result, RingEngine};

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
    let own = roots(&*limb, degree);
    let standard = roots(&*NativeRing.limb(degree, prime)?, degree);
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
