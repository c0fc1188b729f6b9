//! Builds a circuit gate by gate, leaving out gates whose output is already at hand.

use std::ops::Not;

use crate::{Bit, Circuit, Gate, Literal, Operation};

impl Bit {
    fn wire(wire: usize) -> Self {
        Self::Literal(Literal {
            wire: wire as u32,
            negated: false,
        })
    }

    fn negated_if(self, negate: bool) -> Self {
        match self {
            Self::Constant(value) => Self::Constant(value ^ negate),
            Self::Literal(Literal { wire, negated }) => Self::Literal(Literal {
                wire,
                negated: negated ^ negate,
            }),
        }
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

pub(crate) struct Builder {
    circuit: Circuit,
    input_wires: usize,
}

impl Builder {
    /// An empty circuit, and its input wires.
    pub fn new(input_widths: Vec<usize>) -> (Self, Vec<Bit>) {
        let circuit = Circuit {
            input_widths,
            gates: Vec::new(),
            outputs: Vec::new(),
            written_gates: 0,
        };
        let input_wires = circuit.input_wires();
        let builder = Self {
            circuit,
            input_wires,
        };
        (builder, (0..input_wires).map(Bit::wire).collect())
    }

    pub fn and(&mut self, left: Bit, right: Bit) -> Bit {
        self.circuit.written_gates += 1;
        match (left, right) {
            (Bit::Constant(true), other) | (other, Bit::Constant(true)) => other,
            (Bit::Literal(a), Bit::Literal(b)) if a.wire != b.wire => {
                self.gate(Operation::And, [a, b])
            }
            _ if left == right => left,
            _ => Bit::Constant(false),
        }
    }

    pub fn xor(&mut self, left: Bit, right: Bit) -> Bit {
        self.circuit.written_gates += 1;
        match (left, right) {
            (Bit::Constant(value), other) | (other, Bit::Constant(value)) => {
                other.negated_if(value)
            }
            (Bit::Literal(a), Bit::Literal(b)) if a.wire == b.wire => Bit::Constant(a != b),
            (Bit::Literal(a), Bit::Literal(b)) => {
                let plain = [a, b].map(|literal| Literal {
                    negated: false,
                    ..literal
                });
                self.gate(Operation::Xor, plain)
                    .negated_if(a.negated ^ b.negated)
            }
        }
    }

    pub fn finish(self, outputs: Vec<Vec<Bit>>) -> Circuit {
        Circuit {
            outputs,
            ..self.circuit
        }
    }

    fn gate(&mut self, operation: Operation, inputs: [Literal; 2]) -> Bit {
        let output = self.input_wires + self.circuit.gates.len();
        self.circuit.gates.push(Gate {
            operation,
            inputs,
            output: output as u32,
        });
        Bit::wire(output)
    }
}
