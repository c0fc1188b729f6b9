//! The CRT optimisation (section 4.2): one instance of the scheme for each plaintext prime.

use weir_lattice::{Crt, Sign, Words};
use weir_party::Result;
use zeroize::Zeroizing;

use super::{BfvEngine, PaperInstance};
use crate::ahe::SMUDGING_BITS;
use crate::{Ahe, AheWorker, Layout};

/// The scheme of `preset: paper`. A message is its instances' messages, one after another.
pub struct PlaintextCrt {
    instances: Vec<Box<dyn Ahe>>,
    crt: Crt,
    bits: u32,
    /// The layout of one instance.
    each: Layout,
}

impl PlaintextCrt {
    /// For triples of `bits` bits, given the instances of a row of Table 1.
    pub fn new(bfv: &dyn BfvEngine, bits: u32, instances: &[PaperInstance]) -> Result<Self> {
        let primes: Vec<u64> = instances.iter().map(|instance| instance.plain).collect();
        let crt = Crt::new(&primes)?;
        let instances = instances.iter().map(|instance| bfv.instance(instance));
        let instances = instances.collect::<Result<Vec<_>>>()?;
        Ok(Self {
            each: instances[0].layout(),
            instances,
            crt,
            bits,
        })
    }
}

impl Ahe for PlaintextCrt {
    fn layout(&self) -> Layout {
        let count = self.instances.len();
        Layout {
            slots: self.each.slots,
            mask_bits: 2 * self.bits + SMUDGING_BITS + 1,
            public_key_bytes: count * self.each.public_key_bytes,
            ciphertext_bytes: count * self.each.ciphertext_bytes,
            reply_bytes: count * self.each.reply_bytes,
        }
    }

    fn generate_keys(&mut self) -> Result<Vec<u8>> {
        let keys = self.instances.iter_mut().map(|each| each.generate_keys());
        Ok(keys.collect::<Result<Vec<_>>>()?.concat())
    }

    fn add_public_key(&mut self, owner: usize, key: &[u8]) -> Result<()> {
        let keys = key.chunks(self.each.public_key_bytes);
        (self.instances.iter_mut().zip(keys))
            .try_for_each(|(each, key)| each.add_public_key(owner, key))
    }

    fn worker(&self) -> Result<Box<dyn AheWorker + '_>> {
        let workers = self.instances.iter().map(|instance| instance.worker());
        let words = self.instances.len() * self.each.slots;
        Ok(Box::new(CrtWorker {
            scheme: self,
            workers: workers.collect::<Result<_>>()?,
            residues: [(); 2].map(|()| Zeroizing::new(Words::zeroed(words))),
        }))
    }
}

struct CrtWorker<'a> {
    scheme: &'a PlaintextCrt,
    workers: Vec<Box<dyn AheWorker + 'a>>,
    residues: [Zeroizing<Words>; 2],
}

/// Instance number `index`'s part of a message or of residues.
fn part(index: usize, length: usize) -> std::ops::Range<usize> {
    index * length..(index + 1) * length
}

impl AheWorker for CrtWorker<'_> {
    fn encrypt(&mut self, values: &[u64], ciphertext: &mut [u8]) -> Result<()> {
        let (
            PlaintextCrt {
                crt, bits, each, ..
            },
            residues,
        ) = (self.scheme, &mut self.residues[0]);
        crt.split(values, *bits, Sign::Unsigned, residues);
        for (i, worker) in self.workers.iter_mut().enumerate() {
            let ciphertext = &mut ciphertext[part(i, each.ciphertext_bytes)];
            worker.encrypt(&residues[part(i, each.slots)], ciphertext)?;
        }
        Ok(())
    }

    fn set_multipliers(&mut self, multipliers: [&[u64]; 2]) -> Result<()> {
        let PlaintextCrt {
            crt, bits, each, ..
        } = self.scheme;
        for (residues, values) in self.residues.iter_mut().zip(multipliers) {
            crt.split(values, *bits, Sign::Unsigned, residues);
        }
        for (i, worker) in self.workers.iter_mut().enumerate() {
            worker.set_multipliers(self.residues.each_ref().map(|r| &r[part(i, each.slots)]))?;
        }
        Ok(())
    }

    fn multiply_and_mask(
        &mut self,
        owner: usize,
        ciphertexts: [&[u8]; 2],
        masks: &[u64],
        reply: &mut [u8],
    ) -> Result<()> {
        let (PlaintextCrt { crt, each, .. }, residues) = (self.scheme, &mut self.residues[0]);
        crt.split(
            masks,
            self.scheme.layout().mask_bits,
            Sign::Unsigned,
            residues,
        );
        for (i, worker) in self.workers.iter_mut().enumerate() {
            worker.multiply_and_mask(
                owner,
                ciphertexts.map(|bytes| &bytes[part(i, each.ciphertext_bytes)]),
                &residues[part(i, each.slots)],
                &mut reply[part(i, each.reply_bytes)],
            )?;
        }
        Ok(())
    }

    fn decrypt(&mut self, reply: &[u8], values: &mut [u64]) -> Result<()> {
        let (PlaintextCrt { crt, each, .. }, residues) = (self.scheme, &mut self.residues[0]);
        for (i, worker) in self.workers.iter_mut().enumerate() {
            let reply = &reply[part(i, each.reply_bytes)];
            worker.decrypt(reply, &mut residues[part(i, each.slots)])?;
        }
        crt.join(residues, each.slots, Sign::Unsigned, values);
        Ok(())
    }
}
