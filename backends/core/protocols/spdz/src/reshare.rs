//! From ciphertexts to public values, shares and MACs. A cheater can add errors to each, which
//! sacrificing finds.
//!
//! Ciphertexts are made on demand by `make(index, leads)`. The parties take turns to lead, and
//! only the leader needs c0.

use std::collections::VecDeque;

use weir_party::{Broadcast, Result};
use weir_shares::{Domain, Share, Wide};

use crate::bgv::{self, Ciphertext, Plaintext};
use crate::session::{Hidden, Shares, Worker};
use crate::stream::{Step, exchange_each, steps};

impl<const W: usize> Worker<'_, W> {
    /// DistDec: every party learns the plaintexts.
    pub fn decrypt(
        &mut self,
        count: usize,
        make: impl Fn(usize, bool) -> Ciphertext,
    ) -> Result<Vec<Plaintext<W>>> {
        let (party, bgv, secret) = (self.party, self.session.bgv, &self.session.keys.secret);
        let send = |index| {
            let leads = index % party.parties() == party.id();
            let share = bgv.decryption_share(secret, make(index, leads), leads, &[], &mut self.prg);
            Ok(bgv::pack(&bgv.low, &[share]))
        };
        let mut broadcast = Broadcast::default();
        let combine = |_, messages: Vec<Vec<u8>>| {
            let [sum] = bgv::unpack_sum(&bgv.low, &messages)?;
            let plaintext = bgv.decode(sum);
            broadcast.note(party, bytemuck::cast_slice(&plaintext));
            Ok(plaintext)
        };
        let plaintexts = exchange_each(party, 0..count, bgv.low.packed_bytes(), send, combine)?;
        broadcast.check(party)?;
        Ok(plaintexts)
    }

    /// Reshare: decrypts m + f for each mask f, and turns the mask into m with little noise.
    pub fn reshare(
        &mut self,
        masks: &mut [Hidden<W>],
        make: impl Fn(usize, bool) -> Ciphertext,
    ) -> Result<()> {
        let (bgv, is_first) = (self.session.bgv, self.party.id() == 0);
        let masked = self.decrypt(masks.len(), |index, leads| {
            let mut sum = make(index, leads);
            bgv::add(&bgv.low, &mut sum, &masks[index].ciphertext);
            sum
        })?;
        for (mask, masked) in masks.iter_mut().zip(masked) {
            bgv.subtract_from(&masked, &mut mask.ciphertext);
            for (share, public) in mask.share.iter_mut().zip(masked) {
                *share = bgv.field.sub(public.times_bit(is_first.into()), *share);
            }
        }
        Ok(())
    }

    /// Shares of plaintexts whose ciphertexts are of no more use.
    pub fn share(
        &mut self,
        count: usize,
        make: impl Fn(usize, bool) -> Ciphertext,
    ) -> Result<Vec<Plaintext<W>>> {
        if !self.session.bgv.parameters.is_paper() {
            return self.decrypt_to_shares(count, make);
        }
        let mut masks = self.random(count);
        self.reshare(&mut masks, make)?;
        Ok(masks.into_iter().map(|hidden| hidden.share).collect())
    }

    /// The slots of each plaintext, with their MACs.
    pub fn authenticate(&mut self, values: Vec<Hidden<W>>) -> Result<Vec<Shares<W>>> {
        let session = self.session;
        let macs = self.share(values.len(), |index, leads| {
            let factors = [&session.encrypted_mac_key, &values[index].ciphertext];
            session.multiply(factors, leads)
        })?;
        let pair = |(value, mac): (Hidden<W>, _)| {
            let [values, macs] = [value.share, mac].map(|share| session.bgv.roots.slots(share));
            let pairs = values.into_iter().zip(macs);
            pairs.map(|(value, mac)| Share { value, mac }).collect()
        };
        Ok(values.into_iter().zip(macs).map(pair).collect())
    }

    /// Decrypts to the leader alone, each other party hiding the plaintext under a mask f_i and
    /// keeping −f_i. No mask is encrypted, so this needs no EncCommit.
    ///
    /// The leader smudges too. Otherwise the others could make its sum wrap around q0, and the run
    /// abort, depending on the noise.
    fn decrypt_to_shares(
        &mut self,
        count: usize,
        make: impl Fn(usize, bool) -> Ciphertext,
    ) -> Result<Vec<Plaintext<W>>> {
        let (party, bgv, secret) = (self.party, self.session.bgv, &self.session.keys.secret);
        let (mut shares, mut led) = (Vec::with_capacity(count), VecDeque::new());
        let bytes = bgv.low.packed_bytes();
        for (step, index) in steps(party, count, bytes) {
            let leader = index % party.parties();
            let leads = leader == party.id();
            if let Step::Send = step {
                let prg = &mut self.prg;
                let mask = bgv.random_plaintext(prg, if leads { 0 } else { bgv.degree() });
                let own = bgv.decryption_share(secret, make(index, leads), leads, &mask, prg);
                match leads {
                    true => led.push_back([own]),
                    false => party.send(leader, &bgv::pack(&bgv.low, &[own]))?,
                }
                let negate = |value| bgv.field.sub(Wide::ZERO, value);
                shares.push(mask.into_iter().map(negate).collect());
            } else if let Some(mut sum) = leads.then(|| led.pop_front()).flatten() {
                for peer in party.peers() {
                    let term = bgv::unpack(&bgv.low, peer, &party.receive(peer, bytes)?)?;
                    bgv::add(&bgv.low, &mut sum, &term);
                }
                let [sum] = sum;
                shares[index] = bgv.decode(sum);
            }
        }
        Ok(shares)
    }
}
