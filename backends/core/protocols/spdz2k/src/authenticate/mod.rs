//! Π_Auth: each party inputs a vector, and all get shares of its MACs.

use weir_ot::Session;
use weir_party::{Error, Party, Prg, Result, Seed};
use weir_shares::{
    Combinations, PowerOfTwo, Share, Wide, check_opened, receive_opening, send_opening,
};

use crate::parameters::Parameters;
use crate::vole::{Unchecked, Vole, masked_combination};
use crate::zeros::Zeros;

/// One thread's vector OLEs.
pub(crate) struct Authenticator<const M: usize> {
    key: u64,
    ring: PowerOfTwo<M>,
    voles: Vec<Vole<M>>,
    /// Masked random combinations of all inputs so far, for [`check_consistency`].
    pub combinations: Combinations<Wide<M>>,
}

/// One batch of inputs.
#[derive(Default)]
pub(crate) struct Inputs<const M: usize> {
    /// This party's vector. Two random entries follow it: the masks of Π_Auth's check and of the
    /// vector OLE's.
    pub values: Vec<Wide<M>>,
    /// For each party's vector, this party's shares of the MACs.
    pub macs: Vec<Vec<Wide<M>>>,
    sent: Vec<Unchecked<M>>,
    received: Vec<Unchecked<M>>,
}

impl<const M: usize> Inputs<M> {
    /// Shares of the sums of all parties' entries `first..first + count`.
    pub(crate) fn sums(&self, first: usize, count: usize) -> impl Iterator<Item = Share<Wide<M>>> {
        (first..first + count).map(|entry| Share {
            value: self.values[entry],
            mac: self.macs.iter().map(|macs| macs[entry]).sum(),
        })
    }

    fn vole_weights(&self, coin: &Seed) -> Vec<u64> {
        Prg::derive(coin, "vector OLE", 0).vector(self.values.len())
    }
}

impl<const M: usize> Authenticator<M> {
    pub(crate) fn new(
        party: &Party,
        parameters: &Parameters,
        session: &Session,
        key: u64,
        thread: usize,
    ) -> Result<Self> {
        let vole = |peer| Vole::new(parameters, session, key, peer, thread);
        let voles = party.peers().map(vole).collect::<Result<_>>()?;
        Ok(Self {
            key,
            ring: PowerOfTwo::new(parameters.check_bits),
            voles,
            combinations: Combinations::default(),
        })
    }

    /// What this party sends to all peers for `length` entries.
    pub(crate) fn message_bytes(&self, length: usize) -> usize {
        self.voles
            .iter()
            .map(|vole| vole.message_bytes(length))
            .sum()
    }

    /// Step 1: inputs `values` to a vector OLE with each peer.
    pub(crate) fn send(
        &mut self,
        party: &Party,
        mut values: Vec<Wide<M>>,
        prg: &mut Prg,
    ) -> Result<Inputs<M>> {
        values.extend(prg.random::<[Wide<M>; 2]>());
        let mut inputs = self.own_inputs(party, values);
        for vole in &mut self.voles {
            let macs = &mut inputs.macs[party.id()];
            inputs.sent.push(vole.send(party, &inputs.values, macs)?);
        }
        Ok(inputs)
    }

    /// `values`, with this party's own term of their MACs.
    fn own_inputs(&self, party: &Party, values: Vec<Wide<M>>) -> Inputs<M> {
        let mut macs = vec![Vec::new(); party.parties()];
        macs[party.id()] = values.iter().map(|&value| value * self.key).collect();
        Inputs {
            values,
            macs,
            ..Inputs::default()
        }
    }

    /// Step 2: takes the peers' inputs.
    pub(crate) fn receive(&mut self, party: &Party, inputs: &mut Inputs<M>) -> Result<()> {
        for vole in &mut self.voles {
            let macs = &mut inputs.macs[vole.peer];
            macs.resize(inputs.values.len(), Wide::ZERO);
            inputs.received.push(vole.receive(party, macs)?);
        }
        Ok(())
    }

    /// Step 3, with a coin tossed after step 2: proves each vector OLE consistent.
    pub(crate) fn prove(&self, party: &Party, inputs: &mut Inputs<M>, coin: &Seed) -> Result<()> {
        let weights = inputs.vole_weights(coin);
        let mut voles = self.voles.iter().zip(std::mem::take(&mut inputs.sent));
        voles.try_for_each(|(vole, sent)| vole.prove(party, &inputs.values, &sent, &weights))
    }

    /// Step 4: checks the peers' proofs, and adds the batch to the combinations.
    pub(crate) fn verify(
        &mut self,
        party: &Party,
        inputs: &mut Inputs<M>,
        coin: &Seed,
    ) -> Result<()> {
        let weights = inputs.vole_weights(coin);
        for (vole, received) in self.voles.iter().zip(std::mem::take(&mut inputs.received)) {
            vole.verify(party, &received, &weights)?;
        }
        // The last entry has masked those proofs, so the one before it is the mask here.
        let (length, mut combination) = (inputs.values.len() - 1, Share::default());
        for (owner, macs) in inputs.macs.iter().enumerate() {
            let weights = Prg::derive(coin, "inputs", owner as u64).vector(length);
            combination.mac += masked_combination(&macs[..length], &weights);
            if owner == party.id() {
                combination.value = masked_combination(&inputs.values[..length], &weights);
            }
        }
        let coin = &mut Prg::derive(coin, "sums", 0);
        self.combinations.add(&self.ring, coin, combination);
        Ok(())
    }
}

/// Step 5: aborts if a party gave different vectors or keys to different peers.
pub(crate) fn check_consistency<const M: usize>(
    party: &Party,
    ring: &PowerOfTwo<M>,
    key: Wide<M>,
    combinations: &Combinations<Wide<M>>,
    zeros: &mut Zeros,
) -> Result<()> {
    // Whoever saw each honest party's own part could make up for having used several keys.
    let mut sums = combinations.sums().to_vec();
    for (zero, sum) in zeros.shares(sums.len()).into_iter().zip(&mut sums) {
        sum.value += zero;
    }
    send_opening(party, ring, &sums)?;
    receive_opening(party, ring, &mut sums)?;
    check_opened(party, ring, key, &sums).map_err(|error| match error {
        Error::Abort(cause) => Error::Abort(format!("inconsistent authentication: {cause}")),
        other => other,
    })
}

#[cfg(test)]
mod tests;
