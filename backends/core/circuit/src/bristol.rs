//! Bristol Fashion, and the older Bristol format.

use crate::builder::Builder;
use crate::{Bit, Circuit, MAX_VALUE_BITS, MAX_WIRES};

/// A line's number, and what is wrong there.
type Fault = (usize, String);

pub(crate) fn parse(text: &str) -> Result<Circuit, Fault> {
    let mut lines = filled_lines(text).peekable();
    let (first, sizes) = header_line(lines.next(), 1, "the numbers of gates and wires")?;
    let [gates, wires] = sizes[..] else {
        return Err((first, "expected the numbers of gates and wires".into()));
    };
    if gates.max(wires) > MAX_WIRES {
        return Err((first, format!("more than {MAX_WIRES} gates or wires")));
    }

    let (second, widths) = header_line(lines.next(), first, "the inputs' widths")?;
    let is_gate = |(_, line): &(usize, &str)| line.contains(|c: char| c.is_ascii_alphabetic());
    let (inputs, (third, outputs)) = match (&widths[..], lines.peek().is_none_or(is_gate)) {
        (&[a, b, output], true) => (vec![a, b], (second, vec![output])),
        _ => {
            let inputs = counted(second, &widths, "input")?;
            let line = lines.next_if(|line| !is_gate(line));
            let (third, widths) = header_line(line, second, "the outputs' widths")?;
            (inputs, (third, counted(third, &widths, "output")?))
        }
    };
    total_bits(&inputs, wires, "input").map_err(|cause| (second, cause))?;
    let output_bits = total_bits(&outputs, wires, "output").map_err(|cause| (third, cause))?;

    let mut netlist = Netlist::new(inputs, wires);
    let mut found = 0;
    for (number, line) in lines {
        found += 1;
        if found > gates {
            return Err((number, format!("more gates than the {gates} declared")));
        }
        netlist.read_gate(line).map_err(|cause| (number, cause))?;
    }
    if found < gates {
        return Err((first, format!("{gates} gates declared, but {found} found")));
    }

    let mut output_wires = wires - output_bits..wires;
    let mut value = |&width: &usize| -> Result<Vec<Bit>, Fault> {
        let unset = |wire| (third, format!("output wire {wire} is never set"));
        let own = output_wires.by_ref().take(width);
        own.map(|wire| netlist.wires[wire].ok_or_else(|| unset(wire)))
            .collect()
    };
    let outputs = outputs.iter().map(&mut value).collect::<Result<_, _>>()?;
    Ok(netlist.builder.finish(outputs))
}

/// The lines that are not blank, with their numbers. LF, CRLF and CR each end a line.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines).filter(|(_, line)| !line.trim().is_empty())
}

fn header_line(
    line: Option<(usize, &str)>,
    previous: usize,
    expected: &str,
) -> Result<(usize, Vec<usize>), Fault> {
    let (at, line) = line.ok_or_else(|| (previous, format!("expected {expected} next")))?;
    let numbers: Result<_, _> = line.split_whitespace().map(number).collect();
    Ok((at, numbers.map_err(|cause| (at, cause))?))
}

fn number(word: &str) -> Result<usize, String> {
    let digits = word.len() <= 18 && word.bytes().all(|byte| byte.is_ascii_digit());
    let parsed = word.parse().ok().filter(|_| digits);
    parsed.ok_or_else(|| format!("{} is not a number", quoted(word)))
}

fn quoted(word: &str) -> String {
    let start: String = word.chars().take(20).collect();
    format!("'{}'", start.escape_debug())
}

/// The widths that follow their count.
fn counted(line: usize, numbers: &[usize], kind: &str) -> Result<Vec<usize>, Fault> {
    let (declared, found) = (numbers[0], numbers.len() - 1);
    if declared != found {
        let cause = format!("{declared} {kind} values declared, but {found} widths found");
        return Err((line, cause));
    }
    Ok(numbers[1..].to_vec())
}

fn total_bits(widths: &[usize], wires: usize, kind: &str) -> Result<usize, String> {
    let bits = widths.iter().copied().fold(0, usize::saturating_add);
    match bits {
        0 => Err(format!("no {kind} bits")),
        _ if bits > MAX_VALUE_BITS => Err(format!("more than {MAX_VALUE_BITS} {kind} bits")),
        _ if bits > wires => Err(format!("{bits} {kind} bits, but only {wires} wires")),
        _ => Ok(bits),
    }
}

/// What the file's wires carry so far.
struct Netlist {
    builder: Builder,
    wires: Vec<Option<Bit>>,
    numbers: Vec<usize>,
}

impl Netlist {
    fn new(input_widths: Vec<usize>, count: usize) -> Self {
        let (builder, inputs) = Builder::new(input_widths);
        let mut wires: Vec<_> = inputs.into_iter().map(Some).collect();
        wires.resize(count, None);
        Self {
            builder,
            wires,
            numbers: Vec::new(),
        }
    }

    fn read_gate(&mut self, line: &str) -> Result<(), String> {
        let mut words = line.split_whitespace();
        let name = words.next_back().unwrap_or_default();
        let known = ["XOR", "AND", "INV", "NOT", "EQ", "EQW", "MAND"];
        let kind = known
            .into_iter()
            .find(|kind| kind.eq_ignore_ascii_case(name));
        let kind = kind.ok_or_else(|| format!("unknown gate {}", quoted(name)))?;
        self.numbers.clear();
        for word in words {
            self.numbers.push(number(word)?);
        }
        let [reads, sets, ref wires @ ..] = self.numbers[..] else {
            return Err("expected the numbers of input and output wires".into());
        };
        let (fits, shape) = match kind {
            "XOR" | "AND" => ([reads, sets] == [2, 1], "2 inputs and 1 output"),
            "MAND" => (sets > 0 && reads == 2 * sets, "2 inputs for each output"),
            _ => ([reads, sets] == [1, 1], "1 input and 1 output"),
        };
        if !fits {
            return Err(format!("{kind} has {shape}, not {reads} and {sets}"));
        }
        if wires.len() != reads + sets {
            let (declared, found) = (reads + sets, wires.len());
            return Err(format!("{declared} wires declared, but {found} found"));
        }

        let (inputs, outputs) = wires.split_at(reads);
        if kind != "EQ" {
            for &wire in inputs {
                value_of(&self.wires, wire)?;
            }
        }
        for (index, &output) in outputs.iter().enumerate() {
            let input = |side: usize| value_of(&self.wires, inputs[side * sets + index]);
            let value = match kind {
                "XOR" => self.builder.xor(input(0)?, input(1)?),
                "AND" | "MAND" => self.builder.and(input(0)?, input(1)?),
                "INV" | "NOT" => !input(0)?,
                "EQW" => input(0)?,
                _ if inputs[0] < 2 => Bit::Constant(inputs[0] == 1),
                _ => return Err(format!("EQ sets 0 or 1, not {}", inputs[0])),
            };
            if state_of(&self.wires, output)?.is_some() {
                return Err(format!("wire {output} is set twice"));
            }
            self.wires[output] = Some(value);
        }
        Ok(())
    }
}

fn state_of(wires: &[Option<Bit>], wire: usize) -> Result<Option<Bit>, String> {
    let last = wires.len() - 1;
    let beyond = || format!("wire {wire} is out of range: the last is {last}");
    wires.get(wire).copied().ok_or_else(beyond)
}

fn value_of(wires: &[Option<Bit>], wire: usize) -> Result<Bit, String> {
    state_of(wires, wire)?.ok_or_else(|| format!("wire {wire} is used before it is set"))
}
