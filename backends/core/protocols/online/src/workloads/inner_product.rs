//! The inner product of party 0's and party 1's `count` inputs, `width` terms at a time.

use weir_party::{Party, Result};
use weir_shares::Share;

use super::inputs::Inputs;
use super::{rows_by_thread, stretches};
use crate::{Algebra, Keys, Needs, Program, Session, Sharing};

pub struct InnerProduct<'a>(pub &'a Keys);

fn needs_of(terms: u64) -> Needs {
    Needs {
        products: terms,
        inputs: vec![terms; 2],
        ..Needs::default()
    }
}

impl Program for InnerProduct<'_> {
    fn needs(&self, _: &Party, _: Sharing) -> Result<Needs> {
        Ok(Needs {
            outputs: 1,
            ..needs_of(self.0.count)
        })
    }

    fn run<D: Algebra>(&self, session: &mut Session<D>) -> Result<Vec<u128>> {
        let (keys, party) = (self.0, session.machine.party);
        let domain = &session.machine.context.domain;
        let inputs = Inputs::open(party, keys, &[keys.count; 2], keys.bits)?;
        let rows = rows_by_thread(party, keys.count);
        let needs: Vec<_> = rows.iter().map(|it| needs_of(it.end - it.start)).collect();
        let sums = session.fork(&needs, |thread, machine| {
            stretches(&rows[thread], keys.width).try_fold(Share::default(), |sum, rows| {
                let [mut x, y] = inputs.share_pair(machine, rows)?;
                machine.multiply(&mut x, &y)?;
                Ok(domain.add_shares(sum, domain.sum(&x)))
            })
        })?;
        session.output(&[domain.sum(&sums)])
    }
}
