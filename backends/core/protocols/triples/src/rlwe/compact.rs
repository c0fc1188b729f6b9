//! Compact BFV on centred ℓ-bit values, with one modulus for the whole plaintext.

use weir_lattice::bfv::{Bfv, Parameters, SecretKey, Worker};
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
}

impl Compact {
    /// The smallest secure ring for triples of `bits` bits.
    pub fn new(ring: &dyn RingEngine, bits: u32) -> Result<Self> {
        // Two products of centred values and a centred mask lie well within ±p/2.
        let span = Integer::from(3) << (mask_bits(bits) - 1);
        Ok(Self {
            bfv: Bfv::new(ring, Parameters::blinded(&span, 2)?)?,
            bits,
            secret_key: None,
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
            public_key_bytes: 0,
            ciphertext_bytes: self.bfv.ciphertext_bytes(),
            reply_bytes: self.bfv.reply_bytes(),
        }
    }

    fn generate_keys(&mut self) -> Result<Vec<u8>> {
        self.secret_key = Some(self.bfv.worker(Prg::from_os()).generate_secret());
        Ok(Vec::new())
    }

    /// A blinded multiplier re-randomises each reply, so there is no public key.
    fn add_public_key(&mut self, _owner: usize, _key: &[u8]) -> Result<()> {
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
        }
        let [first, second] = &mut self.multipliers;
        self.worker.lift_blinded(first);
        self.worker.lift(second);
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
        (bfv.plain()).set_integers(&mut self.slots, masks, mask_bits(*bits), Sign::Centred);
        let products = [0, 1].map(|k| (ciphertexts[k], &*self.multipliers[k]));
        let evaluated = self.worker.evaluate_blinded(&products, &self.slots, reply);
        evaluated.map_err(weir_lattice::Error::sent_by(owner))
    }

    fn decrypt(&mut self, reply: &[u8], values: &mut [u64]) -> Result<()> {
        Ok((self.worker).decrypt_integers(self.secret_key, reply, &mut self.slots, values)?)
    }
}
