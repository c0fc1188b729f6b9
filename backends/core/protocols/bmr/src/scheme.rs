//! What the online phase asks of a garbling scheme, and what the offline phase leaves for it.

use weir_party::{Outcome, Party, Result};
use zeroize::Zeroizing;

use crate::session::Session;
use crate::sharing::Transport;

/// Labels and rows are whole blocks, whatever a scheme keeps in them.
pub type Block = u128;

/// The rows of a gate. The one for the external values α and β is number 2α + β.
pub const ROWS: usize = 4;

/// The external values α and β of a row.
pub fn externals_of(row: usize) -> [bool; 2] {
    [row & 2 != 0, row & 1 != 0]
}

/// A scheme's sizes, in blocks. A label is a wire's key together with its external value.
#[derive(Clone, Copy)]
pub struct Layout {
    /// A joint label.
    pub label: usize,
    /// A row of a garbled gate.
    pub row: usize,
    /// Roughly what a gate costs to evaluate. It decides which levels are worth sharing out.
    pub gate_nanos: usize,
}

/// One use of a scheme's pseudorandom function.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// The function's public input.
    pub point: usize,
    /// The labels of the gate's two input wires.
    pub labels: [&'a [Block]; 2],
}

/// The output of the functionality F_GC to one process.
pub struct Garbling {
    /// The rows of every garbled gate, in the schedule's order.
    pub table: Vec<Block>,
    pub wires: WireSecrets,
}

/// What one process knows about the input and output wires.
pub struct WireSecrets {
    /// For each input wire, its individual labels for the external values 0 and 1.
    pub input_labels: Zeroizing<Vec<Block>>,
    /// The hidden bits λ of its own input wires.
    pub input_masks: Zeroizing<Vec<bool>>,
    /// The hidden bits of the output wires.
    pub output_masks: Vec<bool>,
}

pub trait Scheme: Sync {
    fn layout(&self) -> Layout;

    /// The scheme's parameters and their security level.
    fn describe(&self) -> Outcome;

    /// The offline phase with party 0 as the dealer.
    fn deal(&self, party: &Party, session: &Session) -> Result<Garbling>;

    /// The setup and the offline phase among all parties. It begins the latter itself.
    fn garble(&self, party: &Party, session: &Session, transport: Transport) -> Result<Garbling>;

    /// Whether a peer's row is in range.
    fn is_row(&self, row: &[Block]) -> bool;

    /// Adds one party's share of a row to another's.
    fn combine_rows(&self, sum: &mut [Block], share: &[Block]);

    /// Whether a peer's individual label is in range.
    fn is_individual_label(&self, label: &[Block]) -> bool;

    /// Adds a process's individual label to a joint one.
    fn join(&self, joint: &mut [Block], process: usize, individual: &[Block]);

    /// The external value of a joint label.
    fn external(&self, label: &[Block]) -> bool;

    /// The public input for a row of the garbled gate with this index.
    fn point(&self, gate: usize, row: usize) -> usize;

    /// Decrypts each row to a label. False if that visibly failed.
    fn decrypt(&self, queries: &[Query], rows: &[&[Block]], labels: &mut [Block]) -> bool;
}
