//! Small polynomials as they are drawn, and whole ones as they travel.

use weir_lattice::proof::{Witness, row};
use weir_lattice::{Error, Evaluation, Poly, Ring, Words, sample};
use weir_party::{Prg, Result};
use zeroize::Zeroizing;

/// A polynomial by its slots, the form in which all arithmetic and all messages have it.
pub type Slots = Poly<Evaluation>;

/// A sampler of small coefficients.
pub type Distribution = fn(&mut Prg, &mut [i64]);

/// One thread's secret randomness.
pub struct Sampler {
    prg: Prg,
    small: Zeroizing<Words>,
    /// What was drawn since the last [`Self::take_witness`], if a proof will need it.
    drawn: Option<Witness>,
}

impl Sampler {
    pub fn new(degree: usize, for_proof: bool) -> Self {
        Self {
            prg: Prg::from_os(),
            small: Zeroizing::new(Words::zeroed(degree)),
            drawn: for_proof.then(Vec::new),
        }
    }

    pub fn ternary(&mut self, ring: &Ring, poly: &mut Slots) {
        ring.transform_small(poly, self.draw(sample::ternary));
    }

    pub fn error(&mut self, ring: &Ring, poly: &mut Slots) {
        ring.transform_small(poly, self.draw(sample::error));
    }

    /// The polynomials drawn, in order.
    pub fn take_witness(&mut self) -> Witness {
        self.drawn.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Adds the rows that `rows` makes to the witness, if there is one.
    pub fn record(&mut self, rows: impl FnOnce() -> Witness) {
        if let Some(drawn) = &mut self.drawn {
            drawn.extend(rows());
        }
    }

    /// The coefficients of a fresh polynomial.
    pub fn draw(&mut self, distribution: Distribution) -> &[i64] {
        let small = self.small.signed();
        distribution(&mut self.prg, small);
        if let Some(drawn) = &mut self.drawn {
            drawn.push(row(small));
        }
        small
    }
}

pub fn pack(ring: &Ring, polys: &[&Slots]) -> Vec<u8> {
    let mut bytes = vec![0; polys.len() * ring.packed_bytes()];
    for (poly, part) in polys.iter().zip(bytes.chunks_mut(ring.packed_bytes())) {
        ring.pack(poly, part);
    }
    bytes
}

/// Decodes polynomial number `index` of a message from `sender`, whose length has been checked.
pub fn unpack(
    ring: &Ring,
    sender: usize,
    message: &[u8],
    index: usize,
    poly: &mut Slots,
) -> Result<()> {
    let part = message.chunks(ring.packed_bytes()).nth(index);
    let unpacked = ring.unpack(part.unwrap_or_default(), poly);
    unpacked.map_err(Error::sent_by(sender))
}

/// The limbs of `poly` from number `first` on, as an element of `ring`.
pub fn restrict(poly: &Slots, first: usize, ring: &Ring) -> Slots {
    let mut part: Slots = ring.zero();
    let limbs = poly.limbs(first..first + ring.limbs().len());
    part.residues_mut().copy_from_slice(limbs);
    part
}
