//! Openings and their MAC check (SPDZ's MACCheck; SPDZ2k's single and batched checks).
//!
//! A failed check reveals the MAC key. So checks under one key end one at a time, and nothing made
//! under that key may be released or used after a failure.
//!
//! Modulo 2^(k+s) a check vouches for the low k bits only, and an opening shows all k + s. Unless
//! the upper s bits are random already, add 2^k times a shared random value first.

use weir_party::{Broadcast, Error, Party, Prg, Result, commit_and_open, toss_coin};

use crate::{Combinations, Domain, Share};

/// Opens `shares` to all in one round. The values are unchecked until a [`MacCheck`] has passed.
pub fn open<D: Domain>(
    party: &Party,
    domain: &D,
    shares: &[Share<D::Element>],
) -> Result<Vec<D::Element>> {
    let mut values: Vec<_> = shares.iter().map(|share| share.value).collect();
    send_opening(party, domain, shares)?;
    receive_sum(party, domain, &mut values)?;
    Ok(values)
}

/// The first half of an opening, for a pipeline.
pub fn send_opening<D: Domain>(
    party: &Party,
    domain: &D,
    shares: &[Share<D::Element>],
) -> Result<()> {
    party.send_to_all(&domain.encode(shares.iter().map(|share| share.value)))
}

/// The second half: replaces each share's value by the opened one, as [`MacCheck`] takes it.
pub fn receive_opening<D: Domain>(
    party: &Party,
    domain: &D,
    shares: &mut [Share<D::Element>],
) -> Result<()> {
    let mut values: Vec<_> = shares.iter().map(|share| share.value).collect();
    receive_sum(party, domain, &mut values)?;
    shares
        .iter_mut()
        .zip(values)
        .for_each(|(share, value)| share.value = value);
    Ok(())
}

/// Adds each peer's message to this party's own shares.
pub fn receive_sum<D: Domain>(party: &Party, domain: &D, values: &mut [D::Element]) -> Result<()> {
    party.peers().try_for_each(|peer| {
        let message = party.receive(peer, values.len() * domain.bytes())?;
        domain.add_message(peer, &message, values)
    })
}

/// Checks one opened `value` against this party's share of its MAC. Two rounds.
pub fn single_check<D: Domain>(
    party: &Party,
    domain: &D,
    key: D::Element,
    value: D::Element,
    mac: D::Element,
) -> Result<()> {
    check_each(party, domain, key, &[Share { value, mac }])
}

/// Aborts unless each of a few `openings` is right, and the same at all parties. It needs no coin.
pub fn check_opened<D: Domain>(
    party: &Party,
    domain: &D,
    key: D::Element,
    openings: &[Share<D::Element>],
) -> Result<()> {
    let mut agreement = Broadcast::default();
    agreement.note(party, &domain.encode(openings.iter().map(|x| x.value)));
    agreement.check(party)?;
    check_each(party, domain, key, openings)
}

/// SingleCheck on each of `openings`, all in the same two rounds.
fn check_each<D: Domain>(
    party: &Party,
    domain: &D,
    key: D::Element,
    openings: &[Share<D::Element>],
) -> Result<()> {
    let differences = (openings.iter()).map(|x| domain.sub(x.mac, domain.mul(key, x.value)));
    let mut sums = vec![D::Element::default(); openings.len()];
    let opened = commit_and_open(party, &domain.encode(differences))?;
    for (sender, message) in opened.iter().enumerate() {
        domain.add_message(sender, message, &mut sums)?;
    }
    match sums.into_iter().all(|sum| domain.is_zero(sum)) {
        true => Ok(()),
        false => Err(Error::Abort("the MAC check failed".into())),
    }
}

/// A batched check: random combinations of opened values, in constant memory.
#[derive(Clone, Default)]
#[must_use = "openings are unchecked until `finish`"]
pub struct MacCheck<Element> {
    /// Those of the opened values, beside those of this party's MAC shares.
    combinations: Combinations<Element>,
}

impl<Element: Copy + Default> MacCheck<Element> {
    /// Adds openings, each as the opened value beside this party's share of its MAC.
    /// `coin` must have been tossed after this party received them.
    pub fn absorb<D: Domain<Element = Element>>(
        &mut self,
        domain: &D,
        coin: &mut Prg,
        openings: &[Share<Element>],
    ) {
        let mut combined = Share::default();
        for openings in openings.chunks(1024) {
            let weights = domain.challenges(coin, openings.len());
            combined = domain.add_shares(combined, domain.combine(openings, &weights));
        }
        self.combinations.add(domain, coin, combined);
    }

    /// Tosses the coin, and absorbs `openings`. Two rounds.
    pub fn toss_and_absorb<D: Domain<Element = Element>>(
        &mut self,
        party: &Party,
        domain: &D,
        openings: &[Share<Element>],
    ) -> Result<()> {
        self.absorb(domain, &mut Prg::from_seed(&toss_coin(party)?), openings);
        Ok(())
    }

    /// Adds another thread's openings.
    pub fn merge(&mut self, other: Self) {
        self.combinations.merge(other.combinations);
    }

    /// Aborts unless every absorbed opening was right, and the same at all parties.
    pub fn finish<D: Domain<Element = Element>>(
        self,
        party: &Party,
        domain: &D,
        key: Element,
    ) -> Result<()> {
        check_opened(party, domain, key, self.combinations.sums())
    }
}
