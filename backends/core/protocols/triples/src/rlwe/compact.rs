//! Compact BFV on centred ℓ-bit values, with one modulus for the whole plaintext.

use std::collections::BTreeMap;

use weir_lattice::bfv::{Bfv, Ciphertext, Parameters, SecretKey, Worker};
use weir_lattice::{Evaluation, Integer, Poly, RingEngine, Sign};
use weir_party::{Prg, Result};
use zeroize::Zeroizing;

use crate::ahe::{SMUDGING_BITS, missing_key};
use crate::{Ahe, AheWorker, Layout};

/// The scheme of `preset: default`.
pub struct Compact {
    bfv: Bfv,
    bits: u32,
    secret_key: Option<SecretKey>,
    public_keys: BTreeMap<usize, Ciphertext>,
}

impl Compact {
    /// The smallest secure ring for triples of `bits` bits.
    pub fn new(ring: &dyn RingEngine, bits: u32) -> Result<Self> {
        // Two products of centred values and a centred mask, on either side of zero.
        let span = (Integer::from(1) << (2 * bits)) + (Integer::from(1) << mask_bits(bits));
        Ok(Self {
            bfv: Bfv::new(ring, Parameters::smallest(&span, 2)?)?,
            bits,
            secret_key: None,
            public_keys: BTreeMap::new(),
        })
    }

    /// The derived parameters.
    pub fn parameters(&self) -> &Parameters {
        self.bfv.parameters()
    }
}

fn mask_bits(bits: u32) -> u32 {
    2 * bits + SMUDGING_BITS
}

impl Ahe for Compact {
    fn layout(&self) -> Layout {
        Layout {
            slots: self.bfv.ring().degree(),
            mask_bits: mask_bits(self.bits),
            public_key_bytes: self.bfv.ciphertext_bytes(),
            ciphertext_bytes: self.bfv.ciphertext_bytes(),
            reply_bytes: self.bfv.reply_bytes(),
        }
    }

    fn generate_keys(&mut self) -> Result<Vec<u8>> {
        let (secret, public) = self.bfv.worker(Prg::from_os()).generate_keys();
        self.secret_key = Some(secret);
        Ok(public)
    }

    fn add_public_key(&mut self, owner: usize, key: &[u8]) -> Result<()> {
        let key = self.bfv.decode(key);
        let key = key.map_err(weir_lattice::Error::sent_by(owner))?;
        self.public_keys.insert(owner, key);
        Ok(())
    }

    fn worker(&self) -> Result<Box<dyn AheWorker + '_>> {
        Ok(Box::new(CompactWorker {
            scheme: self,
            secret_key: self.secret_key.as_ref().ok_or_else(missing_key)?,
            worker: self.bfv.worker(Prg::from_os()),
            slots: Zeroizing::new(self.bfv.plain().zero()),
            multipliers: [(); 2].map(|()| Zeroizing::new(self.bfv.ring().zero())),
        }))
    }
}

struct CompactWorker<'a> {
    scheme: &'a Compact,
    secret_key: &'a SecretKey,
    worker: Worker<'a>,
    slots: Zeroizing<Poly<Evaluation>>,
    multipliers: [Zeroizing<Poly<Evaluation>>; 2],
}

impl AheWorker for CompactWorker<'_> {
    fn encrypt(&mut self, values: &[u64], ciphertext: &mut [u8]) -> Result<()> {
        let Compact { bfv, bits, .. } = self.scheme;
        (bfv.plain()).set_integers(&mut self.slots, values, *bits, Sign::Centred);
        (self.worker).encrypt(self.secret_key, &self.slots, ciphertext);
        Ok(())
    }

    fn set_multipliers(&mut self, multipliers: [&[u64]; 2]) -> Result<()> {
        let Compact { bfv, bits, .. } = self.scheme;
        for (poly, values) in self.multipliers.iter_mut().zip(multipliers) {
            bfv.plain().set_integers(poly, values, *bits, Sign::Centred);
            self.worker.lift(poly);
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
        let Compact { bfv, bits, .. } = self.scheme;
        let key = self
            .scheme
            .public_keys
            .get(&owner)
            .ok_or_else(missing_key)?;
        (bfv.plain()).set_integers(&mut self.slots, masks, mask_bits(*bits), Sign::Centred);
        let products = [0, 1].map(|k| (ciphertexts[k], &*self.multipliers[k]));
        let evaluated = self.worker.evaluate(key, &products, &self.slots, reply);
        evaluated.map_err(weir_lattice::Error::sent_by(owner))
    }

    fn decrypt(&mut self, reply: &[u8], values: &mut [u64]) -> Result<()> {
        (self.worker).decrypt(self.secret_key, reply, &mut self.slots)?;
        (self.scheme.bfv.plain()).to_integers(&self.slots, Sign::Centred, values);
        Ok(())
    }
}
