//! Section 5: the randomised function F_k(A) = A·k + E in Z_p\[X\]/(X^N + 1).
//!
//! A label is a key's N coefficients as 16-bit integers. The last is the external value, and
//! counts as zero in the key.

mod elements;
mod parameters;
#[cfg(test)]
mod tests;

use bytemuck::{cast_slice, cast_slice_mut};
pub use parameters::Parameters;
use weir_lattice::{Limb, RingEngine, Words, sample, wire};
use weir_party::{Outcome, Party, Prg, Result, Seed};

use self::elements::Elements;
use crate::homomorphic::{KeyHomomorphicPrf, Points, Role};
use crate::kernels::{self, prefetch};
use crate::scheme::{Block, Layout, Query, ROWS};
use crate::sharing::{Multiplier, Products, Residues, Rounds, STATISTICAL_BITS, Transport};

pub struct Rlwe {
    parameters: Parameters,
    ring: Residues,
    elements: Elements,
}

impl Rlwe {
    pub fn new(
        parameters: Parameters,
        engine: &dyn RingEngine,
        seed: &Seed,
        points: &Points,
    ) -> Result<Self> {
        let ring = Residues(Limb::new(engine, parameters.degree, parameters.prime)?);
        let count = ROWS * points.uses().map_or(0, <[_]>::len);
        Ok(Self {
            elements: Elements::new(engine, &ring, parameters.degree, seed, count),
            parameters,
            ring,
        })
    }

    /// A·(k_u + k_v), as coefficients.
    fn pad(&self, query: &Query, pad: &mut [u32]) {
        kernels::sum_to_residues(query.labels.map(cast_slice), self.parameters.prime, pad);
        pad[self.parameters.degree - 1] = 0;
        self.elements.multiply(&self.ring, query.point, pad);
    }

    /// One party's noise or key. For a sum of n, a dealer takes a·B + B' with a² < n from two
    /// draws, since n would take too long. That has nearly the same variance.
    fn draw_small(&self, prg: &mut Prg, role: Role, small: &mut [i64], spare: &mut [i64]) {
        sample::binomial(prg, self.parameters.noise_bound, small);
        let weight = (role.summands() - 1).isqrt() as i32;
        if weight > 0 {
            sample::binomial(prg, self.parameters.noise_bound, spare);
            kernels::add_small_multiple(small, weight, spare);
        }
    }

    fn unpack(&self, row: &[Block], residues: &mut [u64]) -> bool {
        wire::unpack(self.ring.0.modulus(), cast_slice(row), residues).is_ok()
    }

    fn pack(&self, residues: &[u64], row: &mut [Block]) {
        wire::pack(self.ring.0.modulus(), residues, cast_slice_mut(row));
    }

    /// Transforms are faster on whole cache lines.
    fn residues(&self) -> Words {
        Words::zeroed(self.parameters.degree)
    }

    fn zeros<T: Clone + Default>(&self) -> Vec<T> {
        vec![T::default(); self.parameters.degree]
    }
}

impl KeyHomomorphicPrf for Rlwe {
    type Field = Residues;
    /// ⌈√p⌉ times a coefficient of a label, or times a share of one.
    type Part = u64;

    fn layout(&self) -> Layout {
        let degree = self.parameters.degree;
        Layout {
            label: degree * size_of::<i16>() / size_of::<Block>(),
            row: wire::packed_bytes(self.ring.0.modulus(), degree) / size_of::<Block>(),
            gate_nanos: 2 * degree,
        }
    }

    fn describe(&self) -> Outcome {
        let outcome = Outcome {
            security_bits: self.parameters.security_bits(),
            statistical_bits: Some(STATISTICAL_BITS),
            ..Outcome::default()
        };
        outcome
            .with_parameter("degree", self.parameters.degree)
            .with_parameter("prime", self.parameters.prime)
            .with_parameter("noise_bound", self.parameters.noise_bound)
            .with_parameter("failure_probability", self.parameters.failure)
    }

    fn draw_label(&self, prg: &mut Prg, role: Role, external: bool, label: &mut [Block]) {
        let mut key = self.zeros();
        self.draw_small(prg, role, &mut key, &mut self.zeros());
        key[self.parameters.degree - 1] = external.into();
        kernels::convert(&key, cast_slice_mut(label), |small| small as i16);
    }

    fn is_individual_label(&self, label: &[Block]) -> bool {
        let magnitudes = cast_slice::<_, i16>(label).iter().map(|c| c.unsigned_abs());
        u32::from(magnitudes.fold(0, u16::max)) <= self.parameters.noise_bound
    }

    fn add_label(&self, sum: &mut [Block], label: &[Block]) {
        for (sum, &term) in cast_slice_mut::<_, i16>(sum)
            .iter_mut()
            .zip(cast_slice(label))
        {
            *sum = sum.wrapping_add(term);
        }
    }

    #[inline]
    fn external(&self, label: &[Block]) -> bool {
        cast_slice::<_, i16>(label)[self.parameters.degree - 1] != 0
    }

    fn embed(&self, label: &[Block]) -> Vec<u64> {
        let mut message = self.lift(label);
        self.ring.0.scale(&mut message, self.parameters.scale());
        message
    }

    /// Equations 11 and 15.
    fn encrypt(
        &self,
        prg: &mut Prg,
        role: Role,
        queries: &[Query],
        messages: &[&[u64]],
        rows: &mut [Block],
    ) {
        let (mut sum, mut noise, mut spare) = (self.residues(), self.zeros(), self.zeros());
        let mut pad = self.residues();
        let pad = &mut cast_slice_mut(&mut pad)[..self.parameters.degree];
        for ((query, message), row) in queries
            .iter()
            .zip(messages)
            .zip(rows.chunks_mut(self.layout().row))
        {
            self.pad(query, pad);
            kernels::convert(pad, &mut sum, u64::from);
            self.draw_small(prg, role, &mut noise, &mut spare);
            self.ring.0.add_small(&mut sum, &noise);
            self.ring.0.add(&mut sum, message);
            self.pack(&sum, row);
        }
    }

    /// Step 3b of Figure 6.
    fn decrypt(&self, queries: &[Query], rows: &[&[Block]], labels: &mut [Block]) -> bool {
        let (mut pad, mut residues, mut intact) = (self.residues(), self.residues(), true);
        let Parameters { prime, degree, .. } = self.parameters;
        let pad = &mut cast_slice_mut(&mut pad)[..degree];
        let (scale, largest) = (self.parameters.scale(), self.parameters.largest_key());
        for ((query, row), label) in queries
            .iter()
            .zip(rows)
            .zip(labels.chunks_mut(self.layout().label))
        {
            prefetch(row);
            self.pad(query, pad);
            intact &= self.unpack(row, &mut residues);
            let label = cast_slice_mut(label);
            kernels::round_difference((&residues, pad), [prime, scale, largest], label);
            intact &= matches!(label[degree - 1], 0 | 1);
        }
        intact
    }

    fn is_row(&self, row: &[Block]) -> bool {
        self.unpack(row, &mut self.zeros())
    }

    fn combine_rows(&self, sum: &mut [Block], share: &[Block]) {
        let (mut total, mut term) = (self.zeros(), self.zeros());
        self.unpack(sum, &mut total);
        self.unpack(share, &mut term);
        self.ring.0.add(&mut total, &term);
        self.pack(&total, sum);
    }

    fn field(&self) -> &Residues {
        &self.ring
    }

    fn lift(&self, label: &[Block]) -> Vec<u64> {
        let mut residues = self.zeros();
        kernels::sum_to_residues(
            [cast_slice(label), &self.zeros()],
            self.parameters.prime,
            &mut residues,
        );
        residues.into_iter().map(u64::from).collect()
    }

    fn multiply(
        &self,
        party: &Party,
        multiplier: &mut Multiplier,
        products: &Products<u64, i64>,
    ) -> Result<Vec<u64>> {
        multiplier.vectors(party, &self.ring, products)
    }

    /// f is linear, so each party applies it to its share.
    fn embed_shares(
        &self,
        _: &Party,
        _: &mut Multiplier,
        mut shares: Vec<u64>,
    ) -> Result<Vec<u64>> {
        self.ring.0.scale(&mut shares, self.parameters.scale());
        Ok(shares)
    }

    fn bytes_per_row(&self, transport: Transport, parties: usize) -> usize {
        let sent = match transport {
            Transport::Ot(Rounds::Constant) => self.ring.0.modulus().bits() as usize + 1,
            Transport::Ot(Rounds::Growing) | Transport::Bgw => 2,
        };
        let held = 2 * self.parameters.degree * size_of::<u64>();
        sent * self.layout().row * size_of::<Block>() + held / (parties - 1)
    }
}
