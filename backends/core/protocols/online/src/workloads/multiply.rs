//! Table 3: chains of multiplications, `width` side by side on each thread.
//!
//! Party 0 gives x and party 1 gives y. Chain j starts at x + j, and each round multiplies it by
//! 2y + 1. The output is the sum of the chains. The factor is odd so that, modulo 2^k too, an error
//! in any product reaches the output.

use weir_party::{Party, Result};

use super::inputs::Inputs;
use crate::{Algebra, Keys, Needs, Program, Session, Sharing};

pub struct Multiply<'a> {
    keys: &'a Keys,
    threads: usize,
    rounds: u64,
}

impl<'a> Multiply<'a> {
    pub fn new(keys: &'a Keys, threads: usize) -> Self {
        let rounds = keys.count.div_ceil((keys.width * threads) as u64);
        Self {
            keys,
            threads,
            rounds,
        }
    }

    /// The count, rounded up to whole rounds.
    pub fn products(&self) -> u64 {
        self.rounds * (self.keys.width * self.threads) as u64
    }
}

impl Program for Multiply<'_> {
    fn needs(&self, _: &Party, _: Sharing) -> Result<Needs> {
        Ok(Needs {
            products: self.products(),
            inputs: vec![1, 1],
            outputs: 1,
            ..Needs::default()
        })
    }

    fn run<D: Algebra>(&self, session: &mut Session<D>) -> Result<Vec<u128>> {
        let (machine, width) = (&mut session.machine, self.keys.width);
        let domain = &machine.context.domain;
        let inputs = Inputs::open(machine.party, self.keys, &[1, 1], self.keys.bits)?;
        let [x, y] = inputs.share_pair(machine, 0..1)?.map(|shares| shares[0]);
        let one = machine.constant(domain.integer(1));
        let factor = domain.add_shares(domain.times(y, 2), one);

        let each = Needs {
            products: self.rounds * width as u64,
            ..Needs::default()
        };
        let sums = session.fork(&vec![each; self.threads], |thread, machine| {
            let first = domain.add_shares(x, domain.times(one, (thread * width) as u128));
            let starts = std::iter::successors(Some(first), |&it| Some(domain.add_shares(it, one)));
            let (mut chains, factors) = (Vec::from_iter(starts.take(width)), vec![factor; width]);
            for _ in 0..self.rounds {
                machine.multiply(&mut chains, &factors)?;
            }
            Ok(domain.sum(&chains))
        })?;
        session.output(&[domain.sum(&sums)])
    }
}
