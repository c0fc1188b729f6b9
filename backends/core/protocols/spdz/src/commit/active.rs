//! EncCommit against an active adversary.
//!
//! Each party commits by hash to t target ciphertexts and to many masks with wider randomness.
//! Some of the masks are opened at random, and the rest fall into t buckets of b. A target is sent
//! when it is needed, with the witness of its sum with each mask of its bucket. So a batch of any
//! size holds only seeds and hashes.

use weir_lattice::{Modulus, Words, wire};
use weir_party::{Broadcast, Error, Party, Prg, Result, Seed};
use weir_shares::{Domain, Wide};
use zeroize::Zeroizing;

use super::buckets::{Buckets, SPARES, WITNESS_BOUND};
use super::{CHANGED, Committed, Encryptor, STRAYED, blame};
use crate::bgv::{self, Ciphertext, Witness};
use crate::seeds::{CommittedSeeds, digest, split};
use crate::stream::{check_each, exchange_on_threads};

const HASHES_PER_MESSAGE: usize = 16;

/// A batch whose opened masks were right. Its items are the targets, and then the masks.
pub struct Batch {
    buckets: Buckets,
    /// This party's, by item.
    seeds: Zeroizing<Vec<Seed>>,
    /// By party, then by item.
    hashes: Vec<Vec<[u8; 32]>>,
    /// The closed masks, a bucket after another.
    masks: Vec<usize>,
    delivered: usize,
    discarded: usize,
    /// By party.
    rejections: Vec<usize>,
}

impl Batch {
    pub fn commit<const W: usize>(
        party: &Party,
        encryptor: Encryptor<W>,
        buckets: Buckets,
        prg: &mut Prg,
    ) -> Result<Self> {
        let committed = CommittedSeeds::commit(party, buckets.items(), prg)?;
        let seeds = Zeroizing::new(committed.own().to_vec());
        let make = |item| encryptor.encrypt(&witness(encryptor, buckets, item, &seeds[item]));
        Self::cut_and_choose(party, encryptor, buckets, committed, make)
    }

    /// Announces the ciphertexts that `make` gives, and checks the masks that are opened.
    pub fn cut_and_choose<const W: usize>(
        party: &Party,
        encryptor: Encryptor<W>,
        buckets: Buckets,
        mut committed: CommittedSeeds,
        make: impl Fn(usize) -> Vec<u8> + Sync,
    ) -> Result<Self> {
        let items: Vec<_> = (0..committed.own().len()).collect();
        let groups: Vec<_> = items.chunks(HASHES_PER_MESSAGE).collect();
        let hash = |&item: &usize| digest(&make(item));
        let announce = |group: usize| Ok(groups[group].iter().flat_map(hash).collect());
        let (bytes, mut hashes) = (32 * HASHES_PER_MESSAGE, vec![Vec::new(); party.parties()]);
        for messages in exchange_on_threads(party, groups.len(), bytes, announce, |_, all| Ok(all))?
        {
            for (hashes, message) in hashes.iter_mut().zip(messages) {
                committed.broadcast.note(party, &message);
                hashes.extend(split(&message));
            }
        }

        let (mut challenge, mut masks) = (committed.challenge(party)?, items.clone());
        masks.drain(..buckets.targets);
        for last in 1..masks.len() {
            masks.swap(last, challenge.below(last as u64 + 1) as usize);
        }
        let opened = masks.split_off(buckets.closed_masks());
        let (seeds, peers) = (committed.open(party, &opened)?, party.peers());
        check_each(party, opened.len(), |at| {
            let cheated = |&peer: &usize| {
                let mask = witness(encryptor, buckets, opened[at], &seeds[peer][at]);
                digest(&encryptor.encrypt(&mask)) != hashes[peer][opened[at]]
            };
            blame(peers.clone().find(cheated), STRAYED)
        })?;
        Ok(Self {
            buckets,
            seeds: Zeroizing::new(committed.own().to_vec()),
            hashes,
            masks,
            delivered: 0,
            discarded: 0,
            rejections: vec![0; party.parties()],
        })
    }

    /// How many more ciphertexts the batch gives.
    pub fn left(&self) -> usize {
        self.buckets.targets - SPARES - self.delivered
    }

    /// Sends and checks up to `count` more targets. Any that a party rejects is left out.
    pub fn deliver<T: Send, const W: usize>(
        &mut self,
        party: &Party,
        encryptor: Encryptor<W>,
        count: usize,
        convert: impl Fn(Committed<W>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (bgv, first) = (encryptor.bgv, self.delivered + self.discarded);
        let (count, bytes) = (count.min(self.left()), self.message_bytes(encryptor));
        let (id, make) = (party.id(), |at| Ok(self.respond(encryptor, first + at)));
        let check = |at: usize, messages: Vec<Vec<u8>>| {
            let rejects: Vec<_> = messages.iter().map(|sent| sent[bytes - 1] != 1).collect();
            if rejects.contains(&true) {
                return Ok((rejects, None));
            }
            let ciphertext = |(sender, message): (usize, &Vec<u8>)| match sender == id {
                true => bgv::unpack(&bgv.fresh, sender, message),
                false => self.verify(encryptor, sender, first + at, message),
            };
            let ciphertexts = messages.iter().enumerate().map(ciphertext);
            let committed = Committed {
                ciphertexts: ciphertexts.collect::<Result<_>>()?,
                message: bgv.switch_message(self.own_witness(encryptor, first + at).message),
            };
            Ok((rejects, Some(convert(committed))))
        };
        let (mut broadcast, mut results) = (Broadcast::default(), Vec::new());
        for (rejects, result) in exchange_on_threads(party, count, bytes, make, check)? {
            broadcast.note(party, &[result.is_some().into()]);
            (self.rejections.iter_mut().zip(rejects)).for_each(|(sum, it)| *sum += usize::from(it));
            results.extend(result);
        }
        broadcast.check(party)?;
        self.delivered += results.len();
        self.discarded += count - results.len();
        let cheater = party.peers().find(|&peer| self.rejections[peer] > SPARES);
        blame(cheater, "claimed too many rejections in EncCommit")?;
        match self.discarded <= SPARES {
            true => Ok(results),
            false => Err(Error::Abort("EncCommit had too many rejections".into())),
        }
    }

    /// The target, a witness for each mask of its bucket, and 1. Or all zeros, to reject it.
    fn respond<const W: usize>(&self, encryptor: Encryptor<W>, target: usize) -> Vec<u8> {
        let (field, bytes) = (encryptor.bgv.field, self.message_bytes(encryptor));
        let secret = self.own_witness(encryptor, target);
        let mut message = encryptor.encrypt(&secret);
        message.reserve(bytes - message.len());
        for &mask in self.bucket(target) {
            let mut sum = self.own_witness(encryptor, mask);
            if !add_within(&field, &mut sum, &secret, self.buckets.mask_bits) {
                return vec![0; bytes];
            }
            message.extend(field.encode(sum.message));
            let (start, range) = (message.len(), self.range());
            message.resize(start + wire::packed_bytes(range, sum.randomness.len()), 0);
            wire::pack(range, &sum.randomness, &mut message[start..]);
        }
        message.push(1);
        message
    }

    /// `sender`'s target, once each witness has given its sum with a committed mask.
    fn verify<const W: usize>(
        &self,
        encryptor: Encryptor<W>,
        sender: usize,
        target: usize,
        message: &[u8],
    ) -> Result<Ciphertext> {
        let (bgv, hashes) = (encryptor.bgv, &self.hashes[sender]);
        let (ciphertext, mut rest) = message.split_at(bgv.ciphertext_bytes());
        let unless = |holds: bool, fault| blame((!holds).then_some(sender), fault);
        unless(digest(ciphertext) == hashes[target], CHANGED)?;
        let ciphertext = bgv::unpack(&bgv.fresh, sender, ciphertext)?;
        let mut sum = Witness {
            message: vec![Wide::ZERO; encryptor.message_len()],
            randomness: Words::zeroed(3 * bgv.degree()),
            wide_bits: Some(self.buckets.mask_bits),
        };
        for &mask in self.bucket(target) {
            sum.message.fill(Wide::ZERO);
            bgv.field.add_message(sender, rest, &mut sum.message)?;
            // The encoding has no room for randomness out of range.
            let packed = &rest[sum.message.len() * bgv.field.bytes()..];
            rest = wire::unpack(self.range(), packed, &mut sum.randomness)
                .map_err(weir_lattice::Error::sent_by(sender))?;
            let difference = bgv.encrypt(encryptor.key, &sum, Some(&ciphertext));
            let fault = "could not open a masked ciphertext in EncCommit";
            unless(digest(&difference) == hashes[mask], fault)?;
        }
        Ok(ciphertext)
    }

    fn own_witness<const W: usize>(&self, encryptor: Encryptor<W>, item: usize) -> Witness<W> {
        witness(encryptor, self.buckets, item, &self.seeds[item])
    }

    /// The masks that hide `target`, and no other.
    pub fn bucket(&self, target: usize) -> &[usize] {
        &self.masks[target * self.buckets.size..][..self.buckets.size]
    }

    fn range(&self) -> Modulus {
        Modulus::new(1 << self.buckets.mask_bits).expect("the parameters bound a mask's width")
    }

    fn message_bytes<const W: usize>(&self, encryptor: Encryptor<W>) -> usize {
        let bgv = encryptor.bgv;
        let randomness = wire::packed_bytes(self.range(), 3 * bgv.degree());
        let witness = encryptor.message_len() * bgv.field.bytes() + randomness;
        bgv.ciphertext_bytes() + self.buckets.size * witness + 1
    }
}

/// The witness of a target or a mask.
pub fn witness<const W: usize>(
    encryptor: Encryptor<W>,
    buckets: Buckets,
    item: usize,
    seed: &Seed,
) -> Witness<W> {
    if item < buckets.targets {
        return encryptor.witness(seed, 0);
    }
    let prg = &mut Prg::derive(seed, "mask", 0);
    (encryptor.bgv).wide_witness(prg, encryptor.message_len(), buckets.mask_bits)
}

/// Adds `secret` to `mask`, and tells whether the sum lies where every honest secret could have
/// put it. That has the same probability for all of them, and such a sum is uniform.
pub fn add_within<const W: usize>(
    field: &impl Domain<Element = Wide<W>>,
    mask: &mut Witness<W>,
    secret: &Witness<W>,
    mask_bits: u32,
) -> bool {
    let sums = mask.randomness.signed();
    let first_error = sums.len() / 3;
    // A message that wraps around p carries into e0.
    let messages = mask.message.iter_mut().zip(&secret.message);
    for ((sum, &term), error) in messages.zip(&mut sums[first_error..]) {
        *sum = field.add(*sum, term);
        *error += i64::from(sum.overflowing_sub(term).1);
    }
    let (largest, mut signs) = ((1 << mask_bits) - 1 - WITNESS_BOUND, 0);
    for (sum, &term) in sums.iter_mut().zip(secret.randomness.iter()) {
        *sum += term as i64;
        signs |= (*sum - WITNESS_BOUND) | (largest - *sum);
    }
    signs >= 0
}
