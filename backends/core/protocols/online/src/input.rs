//! Input: a party's values become shares.

use weir_party::{Prg, Result, Seed};
use weir_shares::Share;
use weir_stored::Kind;

use crate::algebra::{Algebra, Shared};
use crate::machine::{Context, Machine};
use crate::openings::receive_values;

impl<D: Algebra> Machine<'_, D> {
    /// Shares `counts[j]` values of each party j, in one round. `own` holds this party's.
    pub fn input(&mut self, counts: &[usize], own: &[D::Element]) -> Result<Vec<Vec<Shared<D>>>> {
        let mut own_shares = match (own.is_empty(), self.context.has_macs()) {
            (true, _) => Vec::new(),
            (false, true) => self.send_masked(own)?,
            (false, false) => self.deal(own)?,
        };
        let mut shares = Vec::new();
        for (owner, &count) in counts.iter().enumerate() {
            let (party, domain) = (self.party, &self.context.domain);
            let is_mine = owner == party.id();
            shares.push(match (count, self.context.has_macs(), is_mine) {
                (0, ..) => Vec::new(),
                (_, true, true) => self.unmask(owner, &own_shares)?,
                (_, true, false) => {
                    self.unmask(owner, &receive_values(party, domain, owner, count)?)?
                }
                (_, false, true) => without_macs(std::mem::take(&mut own_shares)),
                (_, false, false) => {
                    without_macs(Prg::from_seed(&party.receive_array(owner)?).vector(count))
                }
            });
        }
        self.trim()?;
        Ok(shares)
    }

    /// Broadcasts each value less its mask, and returns those differences.
    fn send_masked(&mut self, values: &[D::Element]) -> Result<Vec<D::Element>> {
        let (domain, mut masked) = (&self.context.domain, values.to_vec());
        let masks = self
            .supply
            .parts(Kind::Masks(self.party.id()), values.len())?;
        masks[1].zip(masked.iter_mut(), |value, mask| {
            *value = domain.sub(*value, mask.value);
        })?;
        (self.party).send_to_all(&domain.encode(masked.iter().copied()))?;
        Ok(masked)
    }

    fn unmask(&mut self, owner: usize, masked: &[D::Element]) -> Result<Vec<Shared<D>>> {
        let Context { domain, key, .. } = self.context;
        if self.party.parties() > 2 {
            self.openings.note_broadcast(domain, *key, masked);
        }
        let mut shares: Vec<_> = masked.iter().map(|&value| self.constant(value)).collect();
        let masks = self.supply.parts(Kind::Masks(owner), masked.len())?;
        masks[0].zip(shares.iter_mut(), |share, mask| {
            *share = domain.add_shares(*share, mask);
        })?;
        Ok(shares)
    }

    /// Without MACs, each peer's shares are a seed's. Returns this party's own.
    fn deal(&self, values: &[D::Element]) -> Result<Vec<D::Element>> {
        let (mut own, mut seeds) = (values.to_vec(), Prg::from_os());
        for peer in self.party.peers() {
            let seed: Seed = seeds.random();
            self.party.send(peer, &seed)?;
            for (own, theirs) in own
                .iter_mut()
                .zip(Prg::from_seed(&seed).vector(values.len()))
            {
                *own = self.context.domain.sub(*own, theirs);
            }
        }
        Ok(own)
    }
}

fn without_macs<Element: Default>(values: Vec<Element>) -> Vec<Share<Element>> {
    let share = |value| Share {
        value,
        mac: Element::default(),
    };
    values.into_iter().map(share).collect()
}
