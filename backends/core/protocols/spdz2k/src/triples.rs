//! Π_Triple on one thread, as a pipeline of batches.

use std::collections::VecDeque;
use std::ops::Range;

use weir_ot::{OtLink, ROW};
use weir_party::pipeline::{lag, split, steps};
use weir_party::{Broadcast, Error, Party, Prg, Result};
use weir_shares::{
    Combinations, Domain, MacCheck, MaskColumns, PowerOfTwo, TripleColumns, Wide, receive_opening,
    send_opening,
};

use crate::authenticate::{Authenticator, Inputs};
use crate::batch::{Batch, INPUTS_PER_TRIPLE};
use crate::coins::{Coin, Coins};
use crate::multiply::Products;
use crate::parameters::Parameters;
use crate::zeros::Zeros;

/// The most groups of 128 triples in a batch.
const BATCH_GROUPS: usize = 2;
/// The most input masks in a batch.
const BATCH_MASKS: usize = 4096;

/// The protocol's steps, cut wherever one waits for a message.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Choose,
    Correct,
    Multiply,
    Combine,
    Authenticate,
    OpenRho,
    OpenSigma,
    Sacrifice,
    Output,
}

const STAGES: [Stage; 9] = {
    use Stage::*;
    [
        Choose,
        Correct,
        Multiply,
        Combine,
        Authenticate,
        OpenRho,
        OpenSigma,
        Sacrifice,
        Output,
    ]
};

pub(crate) struct Worker<'a, const N: usize, const M: usize> {
    party: &'a Party,
    parameters: &'a Parameters,
    ring: PowerOfTwo<M>,
    links: Vec<(usize, Box<dyn OtLink>)>,
    authenticator: Authenticator<M>,
    message: Vec<u8>,
    zeros: Zeros,
    prg: Prg,
    coins_seen: Broadcast,
    openings: MacCheck<Wide<M>>,
    triple_columns: TripleColumns,
    mask_columns: Option<MaskColumns>,
}

impl<'a, const N: usize, const M: usize> Worker<'a, N, M> {
    pub(crate) fn new(
        party: &'a Party,
        parameters: &'a Parameters,
        links: Vec<(usize, Box<dyn OtLink>)>,
        authenticator: Authenticator<M>,
        zeros: Zeros,
    ) -> Result<Self> {
        let output = &PowerOfTwo::<M>::new(parameters.share_bits);
        let mask_columns = (parameters.masks > 0).then(|| MaskColumns::new(party, output));
        Ok(Self {
            party,
            parameters,
            ring: PowerOfTwo::new(parameters.check_bits),
            links,
            authenticator,
            message: Vec::new(),
            zeros,
            prg: Prg::from_os(),
            coins_seen: Broadcast::default(),
            openings: MacCheck::default(),
            triple_columns: TripleColumns::new(party, output)?,
            mask_columns: mask_columns.transpose()?,
        })
    }

    /// Makes this thread's part. Returns what is left to check: the inputs, and the openings.
    pub(crate) fn run(
        mut self,
        thread: usize,
    ) -> Result<(Combinations<Wide<M>>, MacCheck<Wide<M>>)> {
        let groups = split(
            self.parameters.triples / ROW as u64,
            self.party.threads(),
            thread,
        );
        let masks = split(self.parameters.masks, self.party.threads(), thread);
        let length = |rows: &Range<u64>| rows.end - rows.start;
        let batches = length(&groups)
            .div_ceil(BATCH_GROUPS as u64)
            .max(length(&masks).div_ceil(BATCH_MASKS as u64));
        let part = |rows: &Range<u64>, number: u64, scale: u64| {
            let part = split(length(rows), batches as usize, number as usize);
            (rows.start + part.start) * scale..(rows.start + part.end) * scale
        };

        // `window[0]` is batch number `finished`.
        let (mut window, mut finished) = (VecDeque::new(), 0);
        for (stage, number) in steps(STAGES, batches, self.lag()) {
            if stage == Stage::Choose {
                window.push_back(
                    self.start(part(&groups, number, ROW as u64), part(&masks, number, 1))?,
                );
            }
            self.advance(stage, &mut window[(number - finished) as usize])?;
            if stage == Stage::Output {
                window.pop_front();
                finished += 1;
            }
        }
        self.coins_seen.check(self.party)?;
        Ok((self.authenticator.combinations, self.openings))
    }

    /// Π_Triple: multiply, combine, authenticate, sacrifice, output.
    fn advance(&mut self, stage: Stage, batch: &mut Batch<N, M>) -> Result<()> {
        let (party, ring) = (self.party, &self.ring);
        match stage {
            Stage::Choose => {
                let mut links = self.links.iter_mut();
                links.try_for_each(|(_, link)| batch.products.request(party, &mut **link))
            }
            Stage::Correct => {
                batch.coins.receive_commitments(party)?;
                let mut links = self.links.iter_mut();
                links.try_for_each(|(peer, link)| {
                    batch
                        .products
                        .respond(party, *peer, &mut **link, &mut self.message)
                })
            }
            Stage::Multiply => {
                party
                    .peers()
                    .try_for_each(|peer| batch.products.finish(party, peer))?;
                batch.coins.open(party, Coin::Combination)
            }
            Stage::Combine => {
                let coin = batch
                    .coins
                    .receive(party, Coin::Combination, &mut self.coins_seen)?;
                let candidates =
                    std::mem::take(&mut batch.products).combine(&mut Prg::from_seed(&coin));
                let values = batch.values(self.parameters, candidates, &mut self.prg);
                batch.inputs = self.authenticator.send(party, values, &mut self.prg)?;
                Ok(())
            }
            Stage::Authenticate => {
                self.authenticator.receive(party, &mut batch.inputs)?;
                batch.coins.open(party, Coin::Checks)
            }
            Stage::OpenRho => {
                batch.challenge = batch
                    .coins
                    .receive(party, Coin::Checks, &mut self.coins_seen)?;
                self.authenticator
                    .prove(party, &mut batch.inputs, &batch.challenge)?;
                batch.openings = batch.rho(ring);
                send_opening(party, ring, &batch.openings)
            }
            Stage::OpenSigma => {
                self.authenticator
                    .verify(party, &mut batch.inputs, &batch.challenge)?;
                receive_opening(party, ring, &mut batch.openings)?;
                let sigma = batch.sigma(ring);
                batch.openings.extend(&sigma);
                send_opening(party, ring, &sigma)
            }
            Stage::Sacrifice => {
                let (size, shares) = (batch.size(), PowerOfTwo::new(self.parameters.share_bits));
                let sigma = &mut batch.openings[size..];
                receive_opening(party, ring, sigma)?;
                if !sigma.iter().all(|sigma| shares.is_zero(sigma.value)) {
                    return Err(Error::Abort("the sacrifice found a wrong triple".into()));
                }
                batch.coins.open(party, Coin::MacCheck)
            }
            Stage::Output => {
                let coin = batch
                    .coins
                    .receive(party, Coin::MacCheck, &mut self.coins_seen)?;
                self.openings
                    .absorb(ring, &mut Prg::from_seed(&coin), &batch.openings);
                if let Some(columns) = &self.mask_columns {
                    batch.write_masks(party, self.parameters, columns, &mut self.zeros)?;
                }
                batch.write_triples(self.parameters, &self.triple_columns)
            }
        }
    }

    fn start(&mut self, triples: Range<u64>, masks: Range<u64>) -> Result<Batch<N, M>> {
        Ok(Batch {
            products: Products::sample(
                self.parameters,
                triples.clone().count() / ROW,
                &mut self.prg,
            ),
            coins: Coins::commit(self.party, &mut self.prg)?,
            triples,
            masks,
            inputs: Inputs::default(),
            challenge: Default::default(),
            openings: Vec::new(),
        })
    }

    fn lag(&self) -> u64 {
        let Parameters {
            tau,
            share_bits,
            variant,
            ..
        } = *self.parameters;
        let rows = BATCH_GROUPS * tau;
        let products = variant.message_bytes(rows) + rows * ROW * share_bits.div_ceil(8);
        let macs = self
            .authenticator
            .message_bytes(BATCH_GROUPS * ROW * INPUTS_PER_TRIPLE);
        lag(products * self.links.len() + macs, self.party.threads())
    }
}
