//! Section 3: one garbling and one evaluation for any key-homomorphic PRF.
//!
//! A wire's joint key is the sum of the parties' keys, so a gate takes one call of the PRF,
//! however many parties there are. XOR gates have tables, as in the paper.

mod dealing;
mod garbling;
mod hidden_bits;
mod points;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use hidden_bits::EXTERNAL_SHARE_BITS;
pub use points::Points;
use weir_party::{Outcome, Party, Prg, Result, Seed};
use zeroize::Zeroizing;

use crate::scheme::{Block, Garbling, Layout, Query, ROWS, Scheme, externals_of};
use crate::session::Session;
use crate::sharing::{Field, Multiplier, Products, Transport};

/// Whose keys and noise a process draws.
#[derive(Clone, Copy)]
pub enum Role {
    /// Its own. They are secret.
    Party,
    /// The sum of this many parties'.
    Dealer(usize),
}

impl Role {
    pub fn summands(self) -> usize {
        match self {
            Self::Party => 1,
            Self::Dealer(parties) => parties,
        }
    }
}

/// An element of the field that a PRF's labels are shared in.
pub type Element<P> = <<P as KeyHomomorphicPrf>::Field as Field>::Element;

/// A family F with F_{k + k'}(x) = F_k(x) · F_{k'}(x), and an embedding f of labels in its image.
///
/// Labels add as their keys do. So the individual label of party 0 alone carries the external value.
pub trait KeyHomomorphicPrf: Sync {
    /// The field in which the parties compute shares of a label.
    type Field: Field;
    /// A message is f(label), or one party's factor of it. It has a part for each element of a label.
    type Part;

    fn layout(&self) -> Layout;
    fn describe(&self) -> Outcome;

    /// A random key, with this external value.
    fn draw_label(&self, prg: &mut Prg, role: Role, external: bool, label: &mut [Block]);
    /// Whether one party can have drawn this label.
    fn is_individual_label(&self, label: &[Block]) -> bool;
    fn add_label(&self, sum: &mut [Block], label: &[Block]);
    fn external(&self, label: &[Block]) -> bool;

    /// f(label).
    fn embed(&self, label: &[Block]) -> Vec<Self::Part>;
    /// Equation 3 for each query: F(x)⁻¹ · message, under the sum of the query's two keys.
    fn encrypt(
        &self,
        prg: &mut Prg,
        role: Role,
        queries: &[Query],
        messages: &[&[Self::Part]],
        rows: &mut [Block],
    );
    /// Equation 7 for each query: f⁻¹(F(x) · row). False if that visibly failed.
    fn decrypt(&self, queries: &[Query], rows: &[&[Block]], labels: &mut [Block]) -> bool;
    fn is_row(&self, row: &[Block]) -> bool;
    /// The operation of F's image.
    fn combine_rows(&self, sum: &mut [Block], share: &[Block]);

    fn field(&self) -> &Self::Field;
    /// A label as a vector over the field.
    fn lift(&self, label: &[Block]) -> Vec<Element<Self>>;
    /// Shares of the products of external values and differences of labels.
    fn multiply(
        &self,
        party: &Party,
        multiplier: &mut Multiplier,
        products: &Products<Element<Self>, i64>,
    ) -> Result<Vec<Element<Self>>>;
    /// From additive shares of labels to messages whose combination over all parties is f(label).
    fn embed_shares(
        &self,
        party: &Party,
        multiplier: &mut Multiplier,
        shares: Vec<Element<Self>>,
    ) -> Result<Vec<Self::Part>>;
    /// Roughly what a party sends to a peer, or holds for it, to garble one row.
    fn bytes_per_row(&self, transport: Transport, parties: usize) -> usize;
}

/// The garbling scheme over `prf`.
pub struct Homomorphic<P> {
    pub prf: P,
    pub points: Points,
}

/// One process's labels. They are expanded from a seed whenever a gate needs them.
struct Wires<'a, P> {
    prf: &'a P,
    role: Role,
    carries_external: bool,
    seed: Zeroizing<Seed>,
    /// Both labels of each input wire.
    inputs: Zeroizing<Vec<Block>>,
}

impl<'a, P: KeyHomomorphicPrf> Wires<'a, P> {
    fn new(prf: &'a P, role: Role, process: usize, input_wires: usize) -> Self {
        let mut wires = Self {
            prf,
            role,
            carries_external: process == 0,
            seed: Zeroizing::new(Prg::from_os().random()),
            inputs: Zeroizing::default(),
        };
        wires.inputs = wires.labels(0..input_wires);
        wires
    }

    /// The labels for the external values 0 and 1, wire after wire.
    fn labels(&self, wires: impl ExactSizeIterator<Item = usize>) -> Zeroizing<Vec<Block>> {
        let width = self.prf.layout().label;
        let mut labels = Zeroizing::new(vec![0; wires.len() * 2 * width]);
        for (wire, pair) in wires.zip(labels.chunks_mut(2 * width)) {
            if let Some(given) = self.inputs.chunks(2 * width).nth(wire) {
                pair.copy_from_slice(given);
                continue;
            }
            let mut prg = Prg::derive(&self.seed, "wire", wire as u64);
            for (label, external) in pair.chunks_mut(width).zip([false, self.carries_external]) {
                self.prf.draw_label(&mut prg, self.role, external, label);
            }
        }
        labels
    }
}

impl<P: KeyHomomorphicPrf> Homomorphic<P> {
    /// Encrypts one message for each row of `gates`, under the labels of their input wires.
    fn encrypt(
        &self,
        session: &Session,
        wires: &Wires<P>,
        gates: Range<usize>,
        messages: &[&[P::Part]],
        rows: &mut [Block],
    ) {
        const TOGETHER: usize = 16;
        let (Layout { label, row, .. }, mut prg) = (self.prf.layout(), Prg::from_os());
        let parts = messages
            .chunks(TOGETHER * ROWS)
            .zip(rows.chunks_mut(TOGETHER * ROWS * row));
        for (first, (messages, rows)) in gates.step_by(TOGETHER).zip(parts) {
            let gates = &session.schedule.garbled[first..][..messages.len() / ROWS];
            let sides =
                [0, 1].map(|side| wires.labels(gates.iter().map(|gate| gate.input_wires()[side])));
            let query = |index: usize| {
                let (gate, externals) = (index / ROWS, externals_of(index % ROWS));
                let at = |side: usize| (2 * gate + usize::from(externals[side])) * label;
                Query {
                    point: self.points.at(first + gate, index % ROWS),
                    labels: [0, 1].map(|side| &sides[side][at(side)..][..label]),
                }
            };
            let queries: Vec<Query> = (0..messages.len()).map(query).collect();
            self.prf
                .encrypt(&mut prg, wires.role, &queries, messages, rows);
        }
    }
}

impl<P: KeyHomomorphicPrf> Scheme for Homomorphic<P> {
    fn layout(&self) -> Layout {
        self.prf.layout()
    }

    fn describe(&self) -> Outcome {
        let points = self.points.uses().map(|uses| ROWS * uses.len());
        self.prf.describe().with_parameter("reused_points", points)
    }

    fn deal(&self, party: &Party, session: &Session) -> Result<Garbling> {
        dealing::deal(party, session, self)
    }

    fn garble(&self, party: &Party, session: &Session, transport: Transport) -> Result<Garbling> {
        garbling::garble(party, session, self, transport)
    }

    fn is_row(&self, row: &[Block]) -> bool {
        self.prf.is_row(row)
    }

    fn combine_rows(&self, sum: &mut [Block], share: &[Block]) {
        self.prf.combine_rows(sum, share);
    }

    fn join(&self, joint: &mut [Block], _: usize, individual: &[Block]) {
        self.prf.add_label(joint, individual);
    }

    fn is_individual_label(&self, label: &[Block]) -> bool {
        self.prf.is_individual_label(label)
    }

    #[inline]
    fn external(&self, label: &[Block]) -> bool {
        self.prf.external(label)
    }

    #[inline]
    fn point(&self, gate: usize, row: usize) -> usize {
        self.points.at(gate, row)
    }

    fn decrypt(&self, queries: &[Query], rows: &[&[Block]], labels: &mut [Block]) -> bool {
        self.prf.decrypt(queries, rows, labels)
    }
}
