//! The ring engine on SEAL's arithmetic.

use cxx::{Exception, UniquePtr};
use weir_lattice::{BaseConverter, Crt, Error, LimbEngine, Result, RingEngine};

use crate::bridge;

/// SEAL's transforms, products and base conversion.
#[derive(Clone, Copy, Debug)]
pub struct SealRing;

impl RingEngine for SealRing {
    fn limb(&self, degree: usize, prime: u64) -> Result<Box<dyn LimbEngine>> {
        let limb = bridge::new_limb(degree.ilog2() as i32, prime).map_err(refused)?;
        Ok(Box::new(Limb { limb, degree }))
    }

    fn converter(&self, from: &[u64], to: &[u64]) -> Result<Box<dyn BaseConverter>> {
        Ok(Box::new(Converter {
            source: Crt::new(from)?,
            converter: bridge::new_converter(from, to).map_err(refused)?,
            sources: from.len(),
            targets: to.len(),
        }))
    }
}

fn refused(exception: Exception) -> Error {
    Error::Engine(format!("SEAL: {exception}"))
}

/// SEAL trusts every length, so they are asserted here.
struct Limb {
    limb: UniquePtr<bridge::Limb>,
    degree: usize,
}

impl LimbEngine for Limb {
    fn forward(&self, residues: &mut [u64]) {
        assert_eq!(residues.len(), self.degree);
        self.limb.forward(residues);
    }

    fn inverse(&self, residues: &mut [u64], scale: u64) {
        assert_eq!(residues.len(), self.degree);
        self.limb.inverse(residues, scale);
    }

    fn dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        let Some(((left, right), rest)) = pairs.split_first() else {
            return sum.fill(0);
        };
        let length = sum.len();
        self.limb
            .set_product(sum, &left[..length], &right[..length]);
        self.add_dot(sum, rest);
    }

    fn add_dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        let length = sum.len();
        for (left, right) in pairs {
            self.limb
                .add_product(sum, &left[..length], &right[..length]);
        }
    }

    fn multiply(&self, residues: &mut [u64], factors: &[u64]) {
        self.limb.multiply(residues, &factors[..residues.len()]);
    }
}

struct Converter {
    converter: UniquePtr<bridge::Converter>,
    source: Crt,
    sources: usize,
    targets: usize,
}

impl BaseConverter for Converter {
    fn convert(&self, input: &[u64], dither: Option<&[u64]>, output: &mut [u64]) {
        // SEAL's exact conversion guesses in floating point, and would round unlike other engines.
        let mut overflow = vec![0; input.len() / self.sources];
        self.source.overflow(input, dither, &mut overflow);
        assert_eq!(output.len(), overflow.len() * self.targets);
        self.converter.convert(input, &overflow, output);
    }
}
