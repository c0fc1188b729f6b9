//! A party's first thread, which alone starts others, checks MACs and reveals outputs.

use std::sync::Mutex;

use weir_party::{Error, Result};
use weir_stored::{Kind, Stored};

use crate::algebra::{Algebra, Shared};
use crate::machine::Machine;
use crate::openings::Openings;
use crate::{Needs, Sharing};

/// A reactive computation. Since it is the only holder of `output`, and lends itself to no thread,
/// checks under its key run one at a time.
pub struct Session<'a, D: Algebra> {
    /// The first thread's arithmetic.
    pub machine: Machine<'a, D>,
    pub(crate) stored: Option<Stored>,
}

impl<D: Algebra> Session<'_, D> {
    /// Runs `work(index, machine)` on one thread for each of `needs`, with that many tuples.
    pub fn fork<T: Send>(
        &mut self,
        needs: &[Needs],
        work: impl Fn(usize, &mut Machine<D>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        if needs.len() == 1 {
            return Ok(vec![work(0, &mut self.machine)?]);
        }
        let (context, supply) = (self.machine.context, &mut self.machine.supply);
        let allot = |needs: &Needs| {
            let amounts = needs.amounts(context.sharing, context.has_square_pairs);
            Ok(Mutex::new(Some(supply.split_off(&amounts)?)))
        };
        let supplies: Vec<_> = needs.iter().map(allot).collect::<Result<_>>()?;
        let ended = self.machine.party.spawn(needs.len(), |index, party| {
            let supply = supplies[index].lock().ok().and_then(|mut slot| slot.take());
            let mut machine = Machine {
                party,
                context,
                supply: supply.ok_or(Error::Cancelled)?,
                openings: Openings::new(index),
            };
            Ok((work(index, &mut machine)?, machine.openings))
        })?;
        let join = |(result, openings)| {
            self.machine.openings.merge(openings);
            result
        };
        let results = ended.into_iter().map(join).collect();
        self.machine.trim()?;
        Ok(results)
    }

    /// Reveals values to all. With MACs, it first checks every opening so far, then these.
    /// The key stays secret, so the computation may go on.
    pub fn output(&mut self, shares: &[Shared<D>]) -> Result<Vec<u128>> {
        let context = self.machine.context;
        let values = match context.sharing {
            Sharing::Passive => self.machine.open_masked(shares)?,
            Sharing::Field => self.open_checked(shares)?,
            Sharing::Ring => {
                let masked = mask_upper_bits(&mut self.machine, shares)?;
                self.open_checked(&masked)?
            }
        };
        Ok(values.into_iter().map(|it| context.value(it)).collect())
    }

    fn open_checked(&mut self, shares: &[Shared<D>]) -> Result<Vec<D::Element>> {
        let machine = &mut self.machine;
        let (party, context) = (machine.party, machine.context);
        let mut open = || {
            (machine.openings).check(party, &context.domain, context.key)?;
            let values = machine.open_masked(shares)?;
            (machine.openings).check(party, &context.domain, context.key)?;
            Ok(values)
        };
        match &mut self.stored {
            Some(stored) => stored.guard(open),
            None => open(),
        }
    }
}

/// Above bit k a share holds carries, which tell of more than the value. A triple's a hides them.
fn mask_upper_bits<D: Algebra>(
    machine: &mut Machine<D>,
    shares: &[Shared<D>],
) -> Result<Vec<Shared<D>>> {
    let (domain, mut masked) = (&machine.context.domain, shares.to_vec());
    let half = domain.integer(1 << (machine.context.bits - 1));
    let shift = domain.add(half, half);
    let triples = machine.supply.parts(Kind::Triples, shares.len())?;
    triples[0].zip(masked.iter_mut(), |share, random| {
        *share = domain.add_shares(*share, domain.scale(random, shift));
    })?;
    for unused in &mut triples[1..] {
        unused.take(shares.len() as u64)?;
    }
    Ok(masked)
}
