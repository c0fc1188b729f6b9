//! An order of evaluation: level by level, with each wire kept only while it is needed.

use std::ops::Range;

use crate::{Circuit, Gate, Operation};

/// The most garbled gates in a step. It bounds the outputs that wait to be stored.
const MAX_STEP_GATES: usize = 1024;

/// Garbled gates that do not depend on each other, then free gates that run in order.
#[derive(Clone, Debug)]
pub struct Step {
    /// Indices into [`Schedule::garbled`]. All read their inputs before any stores its output.
    pub garbled: Range<usize>,
    /// Indices into [`Schedule::free`].
    pub free: Range<usize>,
}

/// A circuit's gates in steps, and a slot for each wire.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The gates that have a table.
    pub garbled: Vec<Gate>,
    /// The XOR gates, where they are free.
    pub free: Vec<Gate>,
    /// The order of both.
    pub steps: Vec<Step>,
    /// Where each wire's value is kept. Input wire i has slot i; outputs keep theirs to the end.
    pub slots: Vec<u32>,
    /// How many slots there are.
    pub slot_count: usize,
}

impl Schedule {
    /// Orders `circuit`. With `free_xor`, only AND gates make levels.
    pub fn new(circuit: &Circuit, free_xor: bool) -> Self {
        let is_free = |gate: &Gate| free_xor && gate.operation == Operation::Xor;
        let mut levels = vec![0_u32; circuit.wires()];
        for gate in circuit.gates() {
            let [left, right] = gate.input_wires().map(|wire| levels[wire]);
            levels[gate.output as usize] = left.max(right) + u32::from(!is_free(gate));
        }
        let level = |gate: &Gate| levels[gate.output as usize];
        let (mut free, mut garbled): (Vec<Gate>, Vec<Gate>) =
            circuit.gates().iter().partition(|gate| is_free(gate));
        free.sort_by_key(level);
        garbled.sort_by_key(level);

        let mut steps = Vec::new();
        let (mut next_garbled, mut next_free) = (0, 0);
        for current in 0..=levels.iter().copied().max().unwrap_or(0) {
            let end = |gates: &[Gate], start: usize| {
                let here = gates[start..].iter().take_while(|g| level(g) == current);
                start + here.count()
            };
            let (garbled_end, free_end) = (end(&garbled, next_garbled), end(&free, next_free));
            while (next_garbled, next_free) != (garbled_end, free_end) {
                let step_end = garbled_end.min(next_garbled + MAX_STEP_GATES);
                let is_last = step_end == garbled_end;
                let step = Step {
                    garbled: next_garbled..step_end,
                    free: next_free..if is_last { free_end } else { next_free },
                };
                (next_garbled, next_free) = (step.garbled.end, step.free.end);
                steps.push(step);
            }
        }

        let mut schedule = Self {
            garbled,
            free,
            steps,
            slots: Vec::new(),
            slot_count: 0,
        };
        (schedule.slots, schedule.slot_count) = schedule.assign_slots(circuit);
        schedule
    }

    /// Every gate in order, and whether it is garbled.
    pub fn gates(&self) -> impl Iterator<Item = (&Gate, bool)> {
        self.steps.iter().flat_map(|step| {
            let garbled = self.garbled[step.garbled.clone()].iter();
            let free = self.free[step.free.clone()].iter();
            let garbled = garbled.map(|gate| (gate, true));
            garbled.chain(free.map(|gate| (gate, false)))
        })
    }

    /// The slots of a gate's two inputs and of its output.
    #[inline]
    pub fn slots_of(&self, gate: &Gate) -> [usize; 3] {
        let [left, right] = gate.input_wires();
        [left, right, gate.output as usize].map(|wire| self.slots[wire] as usize)
    }

    /// A gate's output never takes the slot of its own input. Nor does it share one with another
    /// output of its step, unless nothing reads either, so threads may store them in any order.
    fn assign_slots(&self, circuit: &Circuit) -> (Vec<u32>, usize) {
        let mut readers = vec![0_u32; circuit.wires()];
        let gate_inputs = circuit.gates().iter().flat_map(Gate::input_wires);
        for wire in gate_inputs.chain(circuit.output_wires()) {
            readers[wire] += 1;
        }
        let unread = circuit.input_wires() as u32;
        let mut slots: Vec<u32> = (0..unread).collect();
        slots.resize(circuit.wires(), unread);
        let (mut count, mut vacant) = (unread + 1, Vec::new());
        for (gate, _) in self.gates() {
            if readers[gate.output as usize] > 0 {
                slots[gate.output as usize] = vacant.pop().unwrap_or_else(|| {
                    count += 1;
                    count - 1
                });
            }
            for wire in gate.input_wires() {
                readers[wire] -= 1;
                if readers[wire] == 0 {
                    vacant.push(slots[wire]);
                }
            }
        }
        (slots, count as usize)
    }
}
