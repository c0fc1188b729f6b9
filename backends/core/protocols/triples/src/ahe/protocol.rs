//! Figures 2 and 3 of the paper, between every pair of parties.
//!
//! The key's owner i sends Enc(aᵢ) and Enc(bᵢ). Its peer j returns
//! Enc(aᵢ)·bⱼ + Enc(bᵢ)·aⱼ + Enc′(r), which i decrypts to d. Each party's c is its own a·b, plus
//! every d that it decrypts, minus every r that it draws.

use std::collections::VecDeque;

use weir_lattice::{Words, sample};
use weir_party::pipeline::{lag, split, steps};
use weir_party::{Error, Party, Phase, Prg, Result, Seed, cpu};
use zeroize::Zeroizing;

use super::{Ahe, AheWorker, Layout};
use crate::{TripleColumns, TripleKeys};

#[derive(Clone, Copy)]
enum Stage {
    Encrypt,
    Reply,
    Decrypt,
}

/// Exchanges keys, as the end of the setup phase, then makes triples. Returns how many.
pub fn make_triples(party: &Party, keys: &TripleKeys, scheme: &mut dyn Ahe) -> Result<u64> {
    let layout = scheme.layout();
    party.send_to_all(&scheme.generate_keys()?)?;
    for peer in party.peers() {
        scheme.add_public_key(peer, &party.receive(peer, layout.public_key_bytes)?)?;
    }

    party.begin(Phase::Offline)?;
    let batches = keys.count.div_ceil(layout.slots as u64);
    let threads = batches.min(party.threads() as u64) as usize;
    // A party sends each peer either the ciphertexts of a batch or its reply.
    let bytes = (layout.ciphertext_bytes + layout.reply_bytes / 2) * (party.parties() - 1);
    party.spawn(threads, |index, party| {
        let own = split(batches, threads, index);
        let mut thread = Thread::new(party, keys.bits, scheme.worker()?, layout)?;
        let stages = [Stage::Encrypt, Stage::Reply, Stage::Decrypt];
        for (stage, batch) in steps(stages, own.end - own.start, lag(bytes, threads)) {
            match stage {
                Stage::Encrypt => thread.encrypt(own.start + batch)?,
                Stage::Reply => thread.reply(own.start + batch)?,
                Stage::Decrypt => thread.decrypt(own.start + batch)?,
            }
        }
        Ok(())
    })?;
    Ok(batches * layout.slots as u64)
}

/// One thread's batches.
struct Thread<'a> {
    party: &'a Party,
    worker: Box<dyn AheWorker + 'a>,
    layout: Layout,
    bits: u32,
    columns: TripleColumns,
    /// Expands to the a and b of each batch, so that they need not wait in memory.
    seed: Zeroizing<Seed>,
    prg: Prg,
    factors: [Zeroizing<Words>; 2],
    masks: Zeroizing<Words>,
    message: Vec<u8>,
    /// The c of the batches that await replies, oldest first, and buffers to use again.
    awaiting: VecDeque<Zeroizing<Words>>,
    spare: Vec<Zeroizing<Words>>,
}

impl<'a> Thread<'a> {
    fn new(
        party: &'a Party,
        bits: u32,
        worker: Box<dyn AheWorker + 'a>,
        layout: Layout,
    ) -> Result<Self> {
        let mut prg = Prg::from_os();
        Ok(Self {
            party,
            worker,
            layout,
            bits,
            columns: TripleColumns::new(party, bits)?,
            seed: Zeroizing::new(prg.random()),
            prg,
            factors: [(); 2].map(|()| secret_words(layout.slots)),
            masks: secret_words(layout.slots * layout.mask_words()),
            message: vec![0; layout.ciphertext_bytes.max(layout.reply_bytes)],
            awaiting: VecDeque::new(),
            spare: Vec::new(),
        })
    }

    /// The owner sends Enc(a) and Enc(b), the same to all its evaluators.
    fn encrypt(&mut self, batch: u64) -> Result<()> {
        let (evaluators, _) = self.roles(batch);
        if evaluators.is_empty() {
            return Ok(());
        }
        self.expand_factors(batch);
        for values in &self.factors {
            let ciphertext = &mut self.message[..self.layout.ciphertext_bytes];
            self.worker.encrypt(values, ciphertext)?;
            for &peer in &evaluators {
                self.party.send(peer, ciphertext)?;
            }
        }
        Ok(())
    }

    /// The evaluator returns the masked cross terms, and takes the mask from its c.
    fn reply(&mut self, batch: u64) -> Result<()> {
        let (evaluators, owners) = self.roles(batch);
        let (layout, first_row) = (self.layout, self.first_row(batch));
        self.expand_factors(batch);
        let [a, b] = &mut self.factors;
        let mut c = (self.spare.pop()).unwrap_or_else(|| secret_words(layout.slots));
        c.copy_from_slice(a);
        update(&mut c, b, u64::wrapping_mul);
        if !owners.is_empty() {
            self.worker.set_multipliers([b, a])?;
        }
        self.columns.write_factors(first_row, [a, b])?;

        for owner in owners {
            let first = self.party.receive(owner, layout.ciphertext_bytes)?;
            let second = self.party.receive(owner, layout.ciphertext_bytes)?;
            sample::wide(&mut self.prg, layout.mask_bits, &mut self.masks);
            let reply = &mut self.message[..layout.reply_bytes];
            (self.worker).multiply_and_mask(owner, [&first, &second], &self.masks, reply)?;
            self.party.send(owner, reply)?;
            for (c, mask) in c
                .iter_mut()
                .zip(self.masks.chunks_exact(layout.mask_words()))
            {
                *c = c.wrapping_sub(mask[0]);
            }
        }
        if evaluators.is_empty() {
            return self.finish(batch, c);
        }
        self.awaiting.push_back(c);
        Ok(())
    }

    /// The owner adds each reply's plaintext to its c.
    fn decrypt(&mut self, batch: u64) -> Result<()> {
        let (evaluators, _) = self.roles(batch);
        let awaited = evaluators.first().and_then(|_| self.awaiting.pop_front());
        let Some(mut c) = awaited else {
            return Ok(());
        };
        for peer in evaluators {
            let reply = self.party.receive(peer, self.layout.reply_bytes)?;
            let [d, _] = &mut self.factors;
            let decrypted = self.worker.decrypt(&reply, d);
            decrypted.map_err(|cause| Error::peer(peer, format!("sent a bad reply: {cause}")))?;
            update(&mut c, d, u64::wrapping_add);
        }
        self.finish(batch, c)
    }

    /// The peers that evaluate under this party's key, and those under whose keys it evaluates.
    /// They swap with every batch, so that all cores and both directions work.
    fn roles(&self, batch: u64) -> (Vec<usize>, Vec<usize>) {
        let evaluates = |&peer: &usize| (self.party.id() < peer) == batch.is_multiple_of(2);
        self.party.peers().partition(evaluates)
    }

    fn expand_factors(&mut self, batch: u64) {
        let mut prg = Prg::derive(&self.seed, "factors", batch);
        for values in &mut self.factors {
            sample::wide(&mut prg, self.bits, values);
        }
    }

    fn first_row(&self, batch: u64) -> u64 {
        batch * self.layout.slots as u64
    }

    fn finish(&mut self, batch: u64, mut c: Zeroizing<Words>) -> Result<()> {
        self.columns.write_products(self.first_row(batch), &mut c)?;
        self.spare.push(c);
        Ok(())
    }
}

fn secret_words(count: usize) -> Zeroizing<Words> {
    Zeroizing::new(Words::zeroed(count))
}

fn update(own: &mut [u64], other: &[u64], operation: impl Fn(u64, u64) -> u64) {
    cpu::vectorized(
        #[inline(always)]
        || (own.iter_mut().zip(other)).for_each(|(own, &other)| *own = operation(*own, other)),
    );
}
