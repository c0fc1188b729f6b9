//! Evaluating a user's circuit, step by step.

use weir_party::{Party, Result, pipeline};
use weir_shares::Share;

use super::inputs::Inputs;
use super::schedule::{Gate, Step, Wire};
use crate::keys::MAX_WIDTH;
use crate::{Algebra, Keys, Machine, Needs, Program, Session, Shared, Sharing};

/// With fewer products than this for each, threads cost more than they save.
const PRODUCTS_PER_THREAD: usize = 4096;

/// A checked circuit with its schedule.
pub struct Plan<'a> {
    pub(super) keys: &'a Keys,
    pub(super) gates: &'a [Gate],
    pub(super) wires: Vec<Wire>,
    pub(super) steps: Vec<Step>,
}

/// The values of each wire. A public wire holds them in the clear, in `value`.
type Values<D> = Vec<Vec<Shared<D>>>;

impl Plan<'_> {
    /// Products and squares of shared values.
    pub fn products(&self) -> u64 {
        self.length(self.steps.iter().flat_map(|step| &step.products))
    }

    fn length<'g>(&self, gates: impl IntoIterator<Item = &'g usize>) -> u64 {
        let lengths = gates.into_iter().map(|&gate| self.wires[gate].length);
        lengths.sum::<usize>() as u64
    }

    fn is_square(&self, gate: usize) -> bool {
        matches!(self.gates[gate], Gate::Mul(x, y) if x == y)
    }

    fn input_counts(&self, parties: usize) -> Vec<u64> {
        let mut counts = vec![0; parties];
        for gate in self.gates {
            if let Gate::Input(owner, length) = *gate {
                counts[owner] += length as u64;
            }
        }
        counts
    }

    fn share_inputs<D: Algebra>(&self, machine: &mut Machine<D>) -> Result<Values<D>> {
        let (party, domain) = (machine.party, &machine.context.domain);
        let counts = self.input_counts(party.parties());
        let inputs = Inputs::open(party, self.keys, &counts, self.keys.bits)?;
        let mut by_owner = vec![Vec::new(); party.parties()];
        for first in (0..counts.iter().copied().fold(0, u64::max)).step_by(MAX_WIDTH) {
            let now = |count: &u64| MAX_WIDTH.min(count.saturating_sub(first) as usize);
            let now: Vec<_> = counts.iter().map(now).collect();
            let own = inputs.read(domain, first, now[party.id()])?;
            for (all, shares) in by_owner.iter_mut().zip(machine.input(&now, &own)?) {
                all.extend(shares);
            }
        }
        let mut by_owner: Vec<_> = by_owner.into_iter().map(Vec::into_iter).collect();
        let values = self.gates.iter().map(|gate| match *gate {
            Gate::Input(owner, length) => by_owner[owner].by_ref().take(length).collect(),
            _ => Vec::new(),
        });
        Ok(values.collect())
    }

    fn reveal<D: Algebra>(
        &self,
        session: &mut Session<D>,
        gates: &[usize],
        values: &mut Values<D>,
    ) -> Result<()> {
        let mut shares = Vec::new();
        for &gate in gates {
            if let Gate::Output(x) = self.gates[gate] {
                shares.extend_from_slice(&values[x]);
            }
        }
        let domain = &session.machine.context.domain;
        let opened = session.output(&shares)?.into_iter();
        self.scatter::<D>(gates, opened.map(|it| clear(domain, it)), values);
        Ok(())
    }

    fn multiply<D: Algebra>(
        &self,
        session: &mut Session<D>,
        gates: &[usize],
        values: &mut Values<D>,
    ) -> Result<()> {
        let has_square_pairs = session.machine.context.has_square_pairs;
        let (squares, products): (Vec<usize>, Vec<usize>) =
            (gates.iter()).partition(|&&gate| has_square_pairs && self.is_square(gate));
        let operands = |gates: &[usize], side: usize| {
            let mut shares = Vec::new();
            for &gate in gates {
                if let Gate::Mul(x, y) = self.gates[gate] {
                    let repeated = values[[x, y][side]].iter().cycle();
                    shares.extend(repeated.take(self.wires[gate].length));
                }
            }
            shares
        };
        let all = [
            operands(&products, 0),
            operands(&products, 1),
            operands(&squares, 0),
        ];

        let threads = (all[0].len() + all[2].len()) / PRODUCTS_PER_THREAD;
        let threads = threads.clamp(1, session.machine.party.threads());
        let parts_of = |thread| {
            all.each_ref().map(|shares: &Vec<Shared<D>>| {
                let part = pipeline::split(shares.len() as u64, threads, thread);
                &shares[part.start as usize..part.end as usize]
            })
        };
        let needs_of = |thread| Needs {
            products: parts_of(thread)[0].len() as u64,
            squares: parts_of(thread)[2].len() as u64,
            ..Needs::default()
        };
        let needs: Vec<_> = (0..threads).map(needs_of).collect();
        let results = session.fork(&needs, |thread, machine| {
            let [left, right, bases] = parts_of(thread);
            let (mut left, mut bases) = (left.to_vec(), bases.to_vec());
            machine.round(&mut left, right, &mut bases)?;
            Ok([left, bases])
        })?;
        for (side, gates) in [products, squares].iter().enumerate() {
            let shares = results.iter().flat_map(|result| &result[side]);
            self.scatter::<D>(gates, shares.copied(), values);
        }
        Ok(())
    }

    fn scatter<D: Algebra>(
        &self,
        gates: &[usize],
        mut results: impl Iterator<Item = Shared<D>>,
        values: &mut Values<D>,
    ) {
        for &gate in gates {
            values[gate] = results.by_ref().take(self.wires[gate].length).collect();
        }
    }

    /// The values of a gate that needs no message, unless they are there already.
    fn local<D: Algebra>(
        &self,
        machine: &Machine<D>,
        gate: usize,
        values: &Values<D>,
    ) -> Option<Vec<Shared<D>>> {
        let (domain, wire) = (&machine.context.domain, self.wires[gate]);
        let pairs = |x: usize, y: usize| {
            let [x, y] = [x, y].map(|read| values[read].iter().copied().cycle());
            x.zip(y).take(wire.length)
        };
        let as_term =
            |read: usize, share: Shared<D>| match self.wires[read].is_public && !wire.is_public {
                true => machine.constant(share.value),
                false => share,
            };
        let terms = |x, y| pairs(x, y).map(move |pair| (as_term(x, pair.0), as_term(y, pair.1)));
        Some(match self.gates[gate] {
            Gate::Input(..) => return None,
            Gate::Constant(low, high) => {
                vec![clear(domain, u128::from(high) << 64 | u128::from(low))]
            }
            Gate::Add(x, y) => terms(x, y).map(|(x, y)| domain.add_shares(x, y)).collect(),
            Gate::Sub(x, y) => terms(x, y).map(|(x, y)| domain.sub_shares(x, y)).collect(),
            Gate::Mul(x, y) => {
                let (x, public) = if self.wires[y].is_public {
                    (x, y)
                } else {
                    (y, x)
                };
                let scale = |(x, factor): (_, Shared<D>)| domain.scale(x, factor.value);
                pairs(x, public).map(scale).collect()
            }
            Gate::Sum(x) => vec![domain.sum(&values[x])],
            Gate::Slice(x, first, length) => values[x][first..first + length].to_vec(),
            Gate::Output(x) => values[x].clone(),
        })
    }
}

fn clear<D: Algebra>(domain: &D, integer: u128) -> Shared<D> {
    Share {
        value: domain.integer(integer),
        mac: Default::default(),
    }
}

impl Program for Plan<'_> {
    fn needs(&self, party: &Party, _: Sharing) -> Result<Needs> {
        let products = self.steps.iter().flat_map(|step| &step.products);
        let squares = self.length(products.filter(|&&gate| self.is_square(gate)));
        Ok(Needs {
            products: self.products() - squares,
            squares,
            bits: 0,
            inputs: self.input_counts(party.parties()),
            outputs: self.length(self.steps.iter().flat_map(|step| &step.outputs)),
        })
    }

    fn run<D: Algebra>(&self, session: &mut Session<D>) -> Result<Vec<u128>> {
        let mut values = self.share_inputs(&mut session.machine)?;
        for step in &self.steps {
            if !step.outputs.is_empty() {
                self.reveal(session, &step.outputs, &mut values)?;
            }
            self.multiply(session, &step.products, &mut values)?;
            for &gate in &step.local {
                if let Some(result) = self.local(&session.machine, gate, &values) {
                    values[gate] = result;
                }
            }
        }
        let context = session.machine.context;
        let outputs = self.gates.iter().zip(values);
        let outputs = outputs.filter(|(gate, _)| matches!(gate, Gate::Output(_)));
        let shares = outputs.flat_map(|(_, values)| values);
        Ok(shares.map(|share| context.value(share.value)).collect())
    }
}
