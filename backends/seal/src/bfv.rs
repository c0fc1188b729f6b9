//! The paper's encryption for one plaintext prime, through SEAL's BFV API.

use cxx::{Exception, UniquePtr};
use weir_party::{Error, Prg, Result};
use weir_triples::{Ahe, AheWorker, BfvEngine, Layout, PaperInstance};
use zeroize::Zeroizing;

use crate::bridge;

/// SEAL's BFV.
pub struct SealBfv;

impl BfvEngine for SealBfv {
    fn instance(&self, instance: &PaperInstance) -> Result<Box<dyn Ahe>> {
        Ok(Box::new(BfvKeys::new(instance)?))
    }
}

/// One party's keys for one plaintext prime.
pub struct BfvKeys {
    keys: UniquePtr<bridge::Bfv>,
    layout: Layout,
    flood_bits: u32,
}

impl BfvKeys {
    /// SEAL checks the parameters, their security included.
    pub fn new(instance: &PaperInstance) -> Result<Self> {
        let (degree, primes) = (instance.degree, &instance.primes);
        let keys = bridge::new_bfv(degree, instance.plain, primes, instance.reply_limbs);
        let pair_bytes = |limbs: usize| 2 * limbs * degree * size_of::<u64>();
        Ok(Self {
            keys: keys.map_err(|cause| Error::Unsupported(format!("SEAL: {cause}")))?,
            layout: Layout {
                slots: degree,
                mask_bits: 64,
                public_key_bytes: pair_bytes(primes.len()),
                ciphertext_bytes: pair_bytes(primes.len() - 1),
                reply_bytes: pair_bytes(instance.reply_limbs),
            },
            flood_bits: instance.flood_bits,
        })
    }

    /// How many bits the noise of a reply to this party lies below the point of failure.
    pub fn noise_budget(&self, reply: &[u8]) -> Result<i32> {
        let mut worker = self.keys.worker().map_err(failed)?;
        worker.pin_mut().noise_budget(reply).map_err(failed)
    }
}

impl Ahe for BfvKeys {
    fn layout(&self) -> Layout {
        self.layout
    }

    fn generate_keys(&mut self) -> Result<Vec<u8>> {
        let mut public_key = vec![0; self.layout.public_key_bytes];
        self.keys
            .pin_mut()
            .generate_keys(&mut public_key)
            .map_err(failed)?;
        Ok(public_key)
    }

    fn add_public_key(&mut self, owner: usize, key: &[u8]) -> Result<()> {
        let added = self.keys.pin_mut().add_public_key(owner, key);
        added.map_err(|cause| Error::peer(owner, format!("sent a bad public key: {cause}")))
    }

    fn worker(&self) -> Result<Box<dyn AheWorker + '_>> {
        Ok(Box::new(Worker {
            worker: self.keys.worker().map_err(failed)?,
            flood: Zeroizing::new(vec![0; 2 * self.layout.slots]),
            flood_bits: self.flood_bits,
            prg: Prg::from_os(),
        }))
    }
}

struct Worker<'keys> {
    worker: UniquePtr<bridge::BfvWorker<'keys>>,
    flood: Zeroizing<Vec<u64>>,
    flood_bits: u32,
    prg: Prg,
}

impl AheWorker for Worker<'_> {
    fn encrypt(&mut self, values: &[u64], ciphertext: &mut [u8]) -> Result<()> {
        self.worker
            .pin_mut()
            .encrypt(values, ciphertext)
            .map_err(failed)
    }

    fn set_multipliers(&mut self, [first, second]: [&[u64]; 2]) -> Result<()> {
        self.worker
            .pin_mut()
            .set_multipliers(first, second)
            .map_err(failed)
    }

    fn multiply_and_mask(
        &mut self,
        owner: usize,
        [first, second]: [&[u8]; 2],
        masks: &[u64],
        reply: &mut [u8],
    ) -> Result<()> {
        self.prg.fill(&mut self.flood);
        self.worker
            .pin_mut()
            .multiply_and_mask(
                owner,
                first,
                second,
                masks,
                &self.flood,
                self.flood_bits,
                reply,
            )
            .map_err(|cause| Error::peer(owner, format!("sent a bad ciphertext: {cause}")))
    }

    fn decrypt(&mut self, reply: &[u8], values: &mut [u64]) -> Result<()> {
        self.worker.pin_mut().decrypt(reply, values).map_err(failed)
    }
}

fn failed(exception: Exception) -> Error {
    Error::Abort(format!("SEAL: {exception}"))
}
