//! One batch of triples and masks: where its values lie among the inputs, and the steps of
//! Π_Triple that need no message.

use std::ops::Range;

use weir_party::{Party, Prg, Result, Seed};
use weir_shares::{Domain, MaskColumns, PowerOfTwo, Share, TripleColumns, Wide};

use crate::authenticate::Inputs;
use crate::coins::Coins;
use crate::multiply::{Candidates, Products};
use crate::parameters::Parameters;
use crate::zeros::Zeros;

/// The runs of authenticated values, in order. Each has one value for each triple, but the last.
#[derive(Clone, Copy)]
enum Run {
    A,
    B,
    C,
    VictimA,
    VictimC,
    /// Masks the upper s bits of c.
    Upper,
    /// This party's input masks.
    Masks,
}

/// Values that are authenticated for each triple.
pub(crate) const INPUTS_PER_TRIPLE: usize = Run::Masks as usize;

pub(crate) struct Batch<const N: usize, const M: usize> {
    /// Its rows in the columns of triples.
    pub triples: Range<u64>,
    /// Its rows in the columns of masks.
    pub masks: Range<u64>,
    pub coins: Coins,
    pub products: Products<N>,
    pub inputs: Inputs<M>,
    /// The coin of the consistency checks and the sacrifice.
    pub challenge: Seed,
    /// Shares of each ρ and then each σ. A value is replaced when it has been opened.
    pub openings: Vec<Share<Wide<M>>>,
}

impl<const N: usize, const M: usize> Batch<N, M> {
    pub(crate) fn size(&self) -> usize {
        self.triples.clone().count()
    }

    /// What this party authenticates.
    pub(crate) fn values(
        &self,
        parameters: &Parameters,
        candidates: Candidates<N>,
        prg: &mut Prg,
    ) -> Vec<Wide<M>> {
        let Candidates {
            a,
            b,
            c,
            victim_a,
            victim_c,
        } = candidates;
        let random = prg.vector(self.size() + self.masks.clone().count());
        let low = Wide::<N>::ones(parameters.share_bits);
        let mut values = Vec::with_capacity(5 * self.size() + random.len() + 2);
        let runs = [a, b, c, victim_a, victim_c, random];
        values.extend(runs.iter().flatten().map(|&value| (value & low).resize()));
        // ρ and σ are opened in the wider ring, where the victims must mask every bit.
        let victims = &mut values[Run::VictimA as usize * self.size()..][..2 * self.size()];
        for (victim, upper) in victims.iter_mut().zip(prg.vector::<u64>(2 * self.size())) {
            *victim += Wide::from(upper) << parameters.share_bits;
        }
        values
    }

    fn shares(&self, run: Run) -> impl Iterator<Item = Share<Wide<M>>> {
        self.inputs.sums(run as usize * self.size(), self.size())
    }

    /// Shares of t·x − x̂ for each triple, where t is public and random.
    fn against_victim(
        &self,
        ring: &PowerOfTwo<M>,
        run: Run,
        victim: Run,
    ) -> impl Iterator<Item = Share<Wide<M>>> {
        let factors = Prg::derive(&self.challenge, "sacrifice", 0).vector::<u64>(self.size());
        let terms = self.shares(run).zip(self.shares(victim)).zip(factors);
        terms.map(|((x, victim), t)| ring.sub_shares(ring.scale(x, t.into()), victim))
    }

    /// Shares of ρ = t·a − â.
    pub(crate) fn rho(&self, ring: &PowerOfTwo<M>) -> Vec<Share<Wide<M>>> {
        self.against_victim(ring, Run::A, Run::VictimA).collect()
    }

    /// Shares of σ = t·c − ĉ − ρ·b, once ρ is open.
    pub(crate) fn sigma(&self, ring: &PowerOfTwo<M>) -> Vec<Share<Wide<M>>> {
        let products = self.shares(Run::B).zip(&self.openings);
        let products = products.map(|(b, rho)| ring.scale(b, rho.value));
        let terms = self
            .against_victim(ring, Run::C, Run::VictimC)
            .zip(products);
        terms
            .map(|(left, right)| ring.sub_shares(left, right))
            .collect()
    }

    /// Writes (a, b, c + 2^k·r), modulo 2^(k+s).
    pub(crate) fn write_triples(
        &self,
        parameters: &Parameters,
        columns: &TripleColumns,
    ) -> Result<()> {
        let ring = &PowerOfTwo::<M>::new(parameters.share_bits);
        let place = Wide::from(1) << (parameters.share_bits - parameters.mac_bits);
        let [a, b] = [Run::A, Run::B].map(|run| self.shares(run).collect::<Vec<_>>());
        let c = self.shares(Run::C).zip(self.shares(Run::Upper));
        let c: Vec<_> = c
            .map(|(c, r)| ring.add_shares(c, ring.scale(r, place)))
            .collect();
        columns.write(ring, self.triples.start, [&a, &b, &c])
    }

    /// Writes every party's masks. A sharing of zero spreads each over all parties.
    pub(crate) fn write_masks(
        &self,
        party: &Party,
        parameters: &Parameters,
        columns: &MaskColumns,
        zeros: &mut Zeros,
    ) -> Result<()> {
        let (ring, first) = (
            &PowerOfTwo::<M>::new(parameters.share_bits),
            Run::Masks as usize * self.size(),
        );
        let own = &self.inputs.values[first..][..self.masks.clone().count()];
        for (owner, (columns, macs)) in columns.shared.iter().zip(&self.inputs.macs).enumerate() {
            let mut values = zeros.shares(own.len());
            if owner == party.id() {
                values
                    .iter_mut()
                    .zip(own)
                    .for_each(|(value, &mask)| *value += mask);
            }
            let shares = values.into_iter().zip(&macs[first..]);
            let shares: Vec<_> = shares.map(|(value, &mac)| Share { value, mac }).collect();
            columns.write(ring, self.masks.start, &shares)?;
        }
        columns.write_own(ring, self.masks.start, own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_errors_in_a_triple_and_its_victim_do_not_cancel() {
        let run = weir_testkit::run(2, |party| {
            let mut inputs = Inputs::<3>::default();
            inputs.values = [0, 0, 1, 0, 1].map(Wide::from).to_vec();
            let batch = Batch::<2, 3> {
                triples: 0..1,
                masks: 0..0,
                coins: Coins::commit(party, &mut Prg::from_os())?,
                products: Products::default(),
                inputs,
                challenge: [5; 32],
                openings: vec![Share::default()],
            };
            Ok(batch.sigma(&PowerOfTwo::new(192))[0].value)
        });
        assert!(run[0].output.0[0] > u64::from(u32::MAX));
    }
}
