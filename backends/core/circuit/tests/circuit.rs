//! Files, generators and schedules.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use weir_circuit::{Circuit, Schedule};

/// Every kind of gate: (a ⊕ b) ∧ ¬c, a constant, and two products.
const SAMPLE: &str = "7 11\n2 2 1\n2 1 3\n\n2 1 0 1 3 XOR\n1 1 2 4 INV\n2 1 3 4 5 AND\n1 1 1 6 EQ\n\
                      1 1 5 7 EQW\n2 1 6 0 8 XOR\n4 2 0 1 2 6 9 10 MAND\n";

fn bits(values: &[u64], width: usize) -> Vec<bool> {
    (0..values.len() * width)
        .map(|bit| values[bit / width] >> (bit % width) & 1 == 1)
        .collect()
}

fn number(bits: &[bool]) -> u64 {
    bits.iter()
        .rfold(0, |number, &bit| number << 1 | u64::from(bit))
}

/// Evaluates in slots, as an evaluator does: a step's gates all read before any stores.
fn evaluate_by_schedule(circuit: &Circuit, inputs: &[bool], free_xor: bool) -> Vec<Vec<bool>> {
    let schedule = Schedule::new(circuit, free_xor);
    let mut slots = inputs.to_vec();
    slots.resize(schedule.slot_count, false);
    let output = |slots: &[bool], gate| {
        let [left, right, output] = schedule.slots_of(gate);
        assert!(left != right && output != left && output != right);
        (output, gate.apply([slots[left], slots[right]]))
    };
    for step in &schedule.steps {
        let outputs: Vec<_> = schedule.garbled[step.garbled.clone()]
            .iter()
            .map(|gate| output(&slots, gate))
            .collect();
        outputs
            .into_iter()
            .rev()
            .for_each(|(slot, value)| slots[slot] = value);
        for gate in &schedule.free[step.free.clone()] {
            let (slot, value) = output(&slots, gate);
            slots[slot] = value;
        }
    }
    circuit.output_values(
        circuit
            .output_wires()
            .map(|wire| slots[schedule.slots[wire] as usize]),
    )
}

#[test]
fn every_gate_does_what_its_name_says() {
    let circuit = Circuit::parse("sample", SAMPLE).expect("the sample is valid");
    for input in 0..8 {
        let [a, b, c] = [1, 2, 4].map(|bit| input & bit != 0);
        assert_eq!(
            circuit.evaluate(&[a, b, c]),
            [vec![(a ^ b) & !c], vec![!a, a & c, b]]
        );
    }
}

#[test]
fn the_older_format_and_any_spacing_give_the_same_circuit() {
    let parse = |text: &str| Circuit::parse("sample", text).expect("the text is valid");
    assert_eq!(
        parse("1 3\n1 1 1\n\n2 1 0 1 2 AND"),
        parse("1 3\n2 1 1\n1 1\n2 1 0 1 2 AND\n")
    );
    for end in ["\r\n", "\r", " \t\n\n"] {
        assert_eq!(
            parse(&format!(
                "\u{feff}\n{}",
                SAMPLE.replace('\n', end).to_lowercase()
            )),
            parse(SAMPLE)
        );
    }
}

#[test]
fn a_malformed_file_is_refused_with_line_and_cause() {
    for (old, new, expected) in [
        ("7 11", "8 11", "1: 8 gates declared, but 7 found"),
        ("7 11", "6 11", "11: more gates than the 6 declared"),
        ("7 11", "7 12", "3: output wire 11 is never set"),
        (
            "2 2 1\n",
            "3 2 1\n",
            "2: 3 input values declared, but 2 widths found",
        ),
        (
            "0 1 3 XOR",
            "0 11 3 XOR",
            "5: wire 11 is out of range: the last is 10",
        ),
        (
            "0 1 3 XOR",
            "0 4 3 XOR",
            "5: wire 4 is used before it is set",
        ),
        ("2 4 INV", "2 3 INV", "6: wire 3 is set twice"),
        ("INV", "NAND", "6: unknown gate 'NAND'"),
    ] {
        let refusal = Circuit::parse("sample", &SAMPLE.replacen(old, new, 1)).expect_err(new);
        assert_eq!(refusal.to_string(), format!("sample:{expected}"));
    }
}

#[test]
fn slots_are_reused() {
    let circuit = Circuit::load("and:100000").expect("the generator exists");
    assert_eq!(circuit.gates().len(), 100_000);
    assert!(Schedule::new(&circuit, false).slot_count < 1200);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn generators_compute_their_functions(width in 1..=48_usize, a: u64, b: u64, free_xor: bool) {
        let mask = (1 << width) - 1;
        let (a, b) = (a & mask, b & mask);
        let functions = [("adder", a + b), ("multiplier", a.wrapping_mul(b)), ("comparison", u64::from(a < b))];
        for (name, expected) in functions {
            let circuit = Circuit::load(&format!("{name}:{width}"))?;
            let outputs = evaluate_by_schedule(&circuit, &bits(&[a, b], width), free_xor);
            prop_assert_eq!(number(&outputs[0]), expected & mask);
        }
    }

    /// Each edit changes the text further. Whatever parses must be safe to schedule and evaluate.
    #[test]
    fn a_mutated_file_is_refused_or_sound(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..2_usize, "[0-9]|[0-9 \n\r]{0,3}|AND|EQ|MAND|9{20}|\\PC"), 1..6),
    ) {
        let mut text: Vec<char> = SAMPLE.chars().collect();
        for (position, removed, inserted) in edits {
            let position = position.index(text.len());
            text.splice(position..position + removed, inserted.chars());
            if let Ok(circuit) = Circuit::parse("sample", &String::from_iter(&text)) {
                let inputs = vec![true; circuit.input_wires()];
                prop_assert_eq!(evaluate_by_schedule(&circuit, &inputs, true), circuit.evaluate(&inputs));
            }
        }
    }
}
