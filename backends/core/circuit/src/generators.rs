//! The built-in circuits. Each takes one value from party 0 and one from party 1.

use crate::builder::Builder;
use crate::{Bit, Circuit};

/// The width of each input of `and:N`, and of its output.
const REGISTER_HALF: usize = 128;

/// The circuit, or why its size is not offered. None if `name` names no generator.
pub(crate) fn by_name(name: &str) -> Option<Result<Circuit, String>> {
    let (generator, size) = name.split_once(':')?;
    let (generate, largest): (fn(usize) -> Circuit, usize) = match generator {
        "and" => (and_gates, 10_000_000),
        "adder" => (adder, 32_768),
        "multiplier" => (multiplier, 2_048),
        "comparison" => (comparison, 32_768),
        _ => return None,
    };
    let size = size
        .parse()
        .ok()
        .filter(|size| (1..=largest).contains(size));
    let refusal = || format!("the size must be a number from 1 to {largest}");
    Some(size.map(generate).ok_or_else(refusal))
}

/// The first `count` gates of the shift register s(t + 256) = s(t) ⊕ s(t + 1), with each sum made
/// of three AND gates. Unlike a random net of ANDs, it never forgets its input.
fn and_gates(count: usize) -> Circuit {
    let (mut builder, mut register) = Builder::new(vec![REGISTER_HALF; 2]);
    let mut wires: Vec<Bit> = Vec::with_capacity(count);
    for gate in 0..count {
        let [left, right] = [register[gate / 3], register[gate / 3 + 1]];
        wires.push(match gate % 3 {
            0 => builder.and(left, right),
            1 => builder.and(!left, !right),
            _ => builder.and(!wires[gate - 2], !wires[gate - 1]),
        });
        if gate % 3 == 2 {
            register.push(wires[gate]);
        }
    }
    builder.finish(vec![wires.split_off(count.saturating_sub(REGISTER_HALF))])
}

/// a + b modulo 2^`bits`.
fn adder(bits: usize) -> Circuit {
    let (mut builder, inputs) = Builder::new(vec![bits; 2]);
    let (mut sum, term) = (inputs[..bits].to_vec(), &inputs[bits..]);
    add(&mut builder, &mut sum, term);
    builder.finish(vec![sum])
}

/// a · b modulo 2^`bits`.
fn multiplier(bits: usize) -> Circuit {
    let (mut builder, inputs) = Builder::new(vec![bits; 2]);
    let (a, b) = inputs.split_at(bits);
    let mut product = Vec::new();
    for (shift, &factor) in b.iter().enumerate() {
        let kept = a[..bits - shift].iter();
        let row: Vec<Bit> = kept.map(|&bit| builder.and(bit, factor)).collect();
        match shift {
            0 => product = row,
            _ => add(&mut builder, &mut product[shift..], &row),
        }
    }
    builder.finish(vec![product])
}

/// Whether a < b, unsigned: the carry out of ¬a + b.
fn comparison(bits: usize) -> Circuit {
    let (mut builder, inputs) = Builder::new(vec![bits; 2]);
    let (a, b) = inputs.split_at(bits);
    let mut carry = builder.and(!a[0], b[0]);
    for (&a, &b) in a.iter().zip(b).skip(1) {
        let partial = builder.xor(!a, carry);
        carry = carry_out(&mut builder, partial, b, carry);
    }
    builder.finish(vec![vec![carry]])
}

/// A ripple-carry adder, with one AND gate for each bit but the last.
fn add(builder: &mut Builder, sum: &mut [Bit], term: &[Bit]) {
    let mut carry = Bit::Constant(false);
    for (position, (sum, &term_bit)) in sum.iter_mut().zip(term).enumerate() {
        let partial = if position == 0 {
            *sum
        } else {
            builder.xor(*sum, carry)
        };
        *sum = builder.xor(partial, term_bit);
        carry = match position {
            _ if position + 1 == term.len() => carry,
            0 => builder.and(partial, term_bit),
            _ => carry_out(builder, partial, term_bit, carry),
        };
    }
}

/// The majority of a, b and `carry`, where `partial` is a ⊕ `carry`.
fn carry_out(builder: &mut Builder, partial: Bit, b: Bit, carry: Bit) -> Bit {
    let other = builder.xor(b, carry);
    let both = builder.and(partial, other);
    builder.xor(both, carry)
}
