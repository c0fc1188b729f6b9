//! Boolean circuits of AND and XOR gates. Negations ride on the wires, and constants are folded.
//!
//! docs/circuits.md describes the file formats and the generators.

mod bristol;
mod builder;
mod generators;
mod schedule;

use std::io::Read;

pub use schedule::{Schedule, Step};

/// The most wires in a circuit, and so the most gates.
pub const MAX_WIRES: usize = 1 << 24;
/// The most input bits of all parties together, and the most output bits.
pub const MAX_VALUE_BITS: usize = 1 << 16;
/// The longest circuit file.
pub const MAX_FILE_BYTES: usize = 1 << 29;

/// Why there is no circuit.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file breaks the format.
    #[error("{file}:{line}: {cause}")]
    Malformed {
        /// The file's name.
        file: String,
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The file cannot be read, or the generator does not offer that size.
    #[error("{name}: {cause}")]
    Unavailable {
        /// What was asked for.
        name: String,
        /// Why it cannot be had.
        cause: String,
    },
}

/// A wire, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal {
    /// Input wires come first, then one wire for each gate.
    pub wire: u32,
    /// Whether the wire's value is negated.
    pub negated: bool,
}

/// What an output, or a wire of a file, carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bit {
    /// A public value.
    Constant(bool),
    /// A wire's value.
    Literal(Literal),
}

/// What a gate computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// The product of its literals.
    And,
    /// The sum of its literals, which are never negated.
    Xor,
}

/// A gate on two different wires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    /// What it computes.
    pub operation: Operation,
    /// What it reads.
    pub inputs: [Literal; 2],
    /// The wire that it sets.
    pub output: u32,
}

impl Gate {
    /// The output, when the two input wires have these values.
    pub fn apply(&self, values: [bool; 2]) -> bool {
        let [left, right] = [0, 1].map(|side| values[side] ^ self.inputs[side].negated);
        match self.operation {
            Operation::And => left & right,
            Operation::Xor => left ^ right,
        }
    }

    /// The two input wires.
    pub fn input_wires(&self) -> [usize; 2] {
        self.inputs.map(|literal| literal.wire as usize)
    }
}

/// A valid circuit. A value's first bit is its least significant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit {
    input_widths: Vec<usize>,
    gates: Vec<Gate>,
    outputs: Vec<Vec<Bit>>,
    written_gates: usize,
}

impl Circuit {
    /// The generator's circuit of that name, such as `and:1000`, or else the file at that path.
    pub fn load(name: &str) -> Result<Self, Error> {
        let unavailable = |cause: String| Error::Unavailable {
            name: name.to_owned(),
            cause,
        };
        if let Some(generated) = generators::by_name(name) {
            return generated.map_err(unavailable);
        }
        let mut bytes = Vec::new();
        std::fs::File::open(name)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| unavailable(cause.to_string()))?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(unavailable(format!("longer than {MAX_FILE_BYTES} bytes")));
        }
        Self::parse(name, &String::from_utf8_lossy(&bytes))
    }

    /// Reads Bristol Fashion or the older Bristol format. `file` names the text in errors.
    pub fn parse(file: &str, text: &str) -> Result<Self, Error> {
        bristol::parse(text).map_err(|(line, cause)| Error::Malformed {
            file: file.to_owned(),
            line,
            cause,
        })
    }

    /// The width of each input value.
    pub fn input_widths(&self) -> &[usize] {
        &self.input_widths
    }

    /// How many input wires there are.
    pub fn input_wires(&self) -> usize {
        self.input_widths.iter().sum()
    }

    /// For each input wire, the number of the value that it belongs to.
    pub fn input_owners(&self) -> impl Iterator<Item = usize> {
        let widths = self.input_widths.iter().enumerate();
        widths.flat_map(|(value, &width)| std::iter::repeat_n(value, width))
    }

    /// How many wires there are.
    pub fn wires(&self) -> usize {
        self.input_wires() + self.gates.len()
    }

    /// The gates, each after those that it reads.
    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// How many AND and XOR gates were written, before constants were folded.
    pub fn written_gates(&self) -> usize {
        self.written_gates
    }

    /// The bits of each output value.
    pub fn outputs(&self) -> &[Vec<Bit>] {
        &self.outputs
    }

    /// The wire behind each output bit that is no constant.
    pub fn output_wires(&self) -> impl Iterator<Item = usize> {
        self.outputs.iter().flatten().filter_map(|bit| match bit {
            Bit::Constant(_) => None,
            Bit::Literal(literal) => Some(literal.wire as usize),
        })
    }

    /// The output values, from the values of [`output_wires`](Self::output_wires).
    pub fn output_values(&self, wires: impl IntoIterator<Item = bool>) -> Vec<Vec<bool>> {
        let mut wires = wires.into_iter();
        let mut value_of = |bit: &Bit| match bit {
            Bit::Constant(value) => *value,
            Bit::Literal(literal) => wires.next().unwrap_or_default() ^ literal.negated,
        };
        let values = self.outputs.iter();
        values
            .map(|bits| bits.iter().map(&mut value_of).collect())
            .collect()
    }

    /// Bytes that are equal exactly for equal circuits.
    pub fn encode(&self) -> Vec<u8> {
        let literal = |literal: Literal| 2 + 2 * literal.wire + u32::from(literal.negated);
        let mut words = vec![self.input_widths.len() as u32, self.gates.len() as u32];
        words.extend(self.input_widths.iter().map(|&width| width as u32));
        for gate in &self.gates {
            let [left, right] = gate.inputs.map(literal);
            words.extend([2 * left + gate.operation as u32, right]);
        }
        for value in &self.outputs {
            words.push(value.len() as u32);
            words.extend(value.iter().map(|&bit| match bit {
                Bit::Constant(value) => value.into(),
                Bit::Literal(wire) => literal(wire),
            }));
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    /// The output values in the clear, from the values of the input wires.
    pub fn evaluate(&self, inputs: &[bool]) -> Vec<Vec<bool>> {
        let mut values = inputs.to_vec();
        values.resize(self.input_wires(), false);
        for gate in &self.gates {
            values.push(gate.apply(gate.input_wires().map(|wire| values[wire])));
        }
        self.output_values(self.output_wires().map(|wire| values[wire]))
    }
}
