//! The public ring elements A, and their products with keys.

use weir_lattice::{NarrowTransform, RingEngine, Words};
use weir_party::{Prg, Seed};

use crate::kernels;
use crate::sharing::Residues;

/// The most elements that are kept. Greedy colouring seldom uses later ones.
const MOST_KEPT: usize = 2048;

pub struct Elements {
    seed: Seed,
    /// Where the engine has one. The prime is small, so it does twice the work in a register.
    narrow: Option<NarrowTransform>,
    /// The first elements, in the slots of the transform that is in use.
    kept: Vec<Vec<u32>>,
    degree: usize,
}

impl Elements {
    /// Keeps the first `count`.
    pub fn new(
        engine: &dyn RingEngine,
        ring: &Residues,
        degree: usize,
        seed: &Seed,
        count: usize,
    ) -> Self {
        let mut elements = Self {
            seed: *seed,
            narrow: engine.narrow_transform(degree, ring.prime() as u32),
            kept: Vec::new(),
            degree,
        };
        let kept = (0..count.min(MOST_KEPT)).map(|point| elements.expand(ring, point));
        elements.kept = kept.collect();
        elements
    }

    /// `key` ·= A(`point`), as coefficients.
    pub fn multiply(&self, ring: &Residues, point: usize, key: &mut [u32]) {
        match self.kept.get(point) {
            Some(element) => self.multiply_by(ring, element, key),
            None => self.multiply_by(ring, &self.expand(ring, point), key),
        }
    }

    fn multiply_by(&self, ring: &Residues, element: &[u32], key: &mut [u32]) {
        if let Some(narrow) = &self.narrow {
            narrow.fwd(key);
            narrow.mul_assign_normalize(key, element);
            return narrow.inv(key);
        }
        let [mut product, element] = [&*key, element].map(widened);
        ring.0.forward(&mut product);
        ring.0.multiply(&mut product, &element);
        ring.0.inverse(&mut product);
        kernels::convert(&product, key, |residue| residue as u32);
    }

    /// The coefficients are drawn, since transforms differ in their slots.
    fn expand(&self, ring: &Residues, point: usize) -> Vec<u32> {
        let (mut wide, mut slots) = (Words::zeroed(self.degree), vec![0; self.degree]);
        let mut prg = Prg::derive(&self.seed, "ring element", point as u64);
        ring.fill(&mut prg, &mut wide);
        if self.narrow.is_none() {
            ring.0.forward(&mut wide);
        }
        kernels::convert(&wide, &mut slots, |residue| residue as u32);
        if let Some(narrow) = &self.narrow {
            narrow.fwd(&mut slots);
        }
        slots
    }
}

fn widened(residues: &[u32]) -> Words {
    let mut wide = Words::zeroed(residues.len());
    kernels::convert(residues, &mut wide, u64::from);
    wide
}
