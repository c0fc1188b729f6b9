//! The PRF's public inputs, chosen so that Property J (Definition 7) holds.

use std::collections::HashMap;

use weir_circuit::{Circuit, Schedule};

use crate::scheme::ROWS;

/// Which input each row of each garbled gate uses.
pub enum Points {
    /// Every row has its own.
    Fresh,
    /// Gates of one colour use the same four. Gates that share an input wire differ in colour.
    Reused {
        colours: Vec<u32>,
        /// How many gates have each colour.
        uses: Vec<usize>,
    },
}

impl Points {
    /// Gives each gate the first colour that neither of its wires has met. With fan-out f that takes
    /// fewer than 2f colours, and so fewer than the paper's 8f points.
    pub fn reused(circuit: &Circuit, schedule: &Schedule) -> Self {
        let mut met = Met {
            first_open: vec![(0, 0); circuit.wires()],
            later: HashMap::new(),
        };
        let (mut colours, mut uses) = (Vec::with_capacity(schedule.garbled.len()), Vec::new());
        for gate in &schedule.garbled {
            let colour = met.take_first_free(gate.input_wires());
            uses.resize(uses.len().max(colour as usize + 1), 0);
            uses[colour as usize] += 1;
            colours.push(colour);
        }
        Self::Reused { colours, uses }
    }

    #[inline]
    pub fn at(&self, gate: usize, row: usize) -> usize {
        match self {
            Self::Fresh => ROWS * gate + row,
            Self::Reused { colours, .. } => ROWS * colours[gate] as usize + row,
        }
    }

    /// How many gates have each colour, where points are reused.
    pub fn uses(&self) -> Option<&[usize]> {
        match self {
            Self::Fresh => None,
            Self::Reused { uses, .. } => Some(uses),
        }
    }
}

/// The colours that each wire has met, as a sparse set of 64-bit words.
struct Met {
    /// For each wire, the index and content of its first word that is not full.
    first_open: Vec<(u32, u64)>,
    later: HashMap<(usize, u32), u64>,
}

impl Met {
    fn take_first_free(&mut self, wires: [usize; 2]) -> u32 {
        let [left, right] = wires.map(|wire| self.first_open[wire].0);
        let mut index = left.max(right);
        let taken = loop {
            match self.word(wires[0], index) | self.word(wires[1], index) {
                u64::MAX => index += 1,
                taken => break taken,
            }
        };
        for wire in wires {
            let (first, word) = &mut self.first_open[wire];
            let bit = 1 << taken.trailing_ones();
            match *first == index {
                true => *word |= bit,
                false => *self.later.entry((wire, index)).or_default() |= bit,
            }
            while *word == u64::MAX {
                *first += 1;
                *word = self.later.remove(&(wire, *first)).unwrap_or(0);
            }
        }
        64 * index + taken.trailing_ones()
    }

    fn word(&self, wire: usize, index: u32) -> u64 {
        match self.first_open[wire] {
            (first, word) if first == index => word,
            _ => self.later.get(&(wire, index)).copied().unwrap_or(0),
        }
    }
}
