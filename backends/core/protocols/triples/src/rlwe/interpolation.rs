//! Case I of section 4.4: BGV whose plaintext modulus is a multiple of 2^ℓ, so that masks need no
//! smudging, with the tweaked interpolation packing.

use std::collections::BTreeMap;

use weir_cyclotomic::bgv::{
    Bgv, Ciphertext, DrowningKey, Level, Parameters, Product, PublicKey, Secret, SecretKey,
};
use weir_cyclotomic::packing::{Packing, Slots};
use weir_cyclotomic::{Planes, Wide};
use weir_lattice::bfv::STATISTICAL_BITS;
use weir_lattice::{Integer, RingEngine};
use weir_party::{Error, Prg, Result, Seed};

use crate::ahe::missing_key;
use crate::{Ahe, AheWorker, Layout};

/// 2^13 − 1 has 630 slots of degree 13, which hold 4,410 values at a tweak of 4 bits.
const SLOTS: Slots = Slots {
    index: 8191,
    degree: 13,
};

/// The scheme of `packing: interpolation`.
pub struct Interpolation {
    bgv: Bgv,
    packing: Packing,
    bits: u32,
    secret_key: Option<SecretKey>,
    public_keys: BTreeMap<usize, DrowningKey>,
}

impl Interpolation {
    /// The parameters for triples of `bits` bits.
    pub fn new(ring: &dyn RingEngine, bits: u32) -> Result<Self> {
        let (tweaks, secret) = (2 * SLOTS.tweak_bits(), Secret::Ternary);
        let (index, plain_bits) = (SLOTS.index, bits + tweaks);
        // Over 2^2T, two products have 2φ from their plaintexts and 11 deviations of 3.24·√(2φ)
        // from their errors. Enc′ adds e·v − sk·e₁, over 2^T.
        let expansion = Parameters::expansion(index);
        let products = (expansion.clone().sqrt() * 36 + &expansion) << plain_bits;
        let noise: Integer = (products + expansion * 2 * secret.error_bound()) << plain_bits;
        let drowning_bits = (noise * index as u32).significant_bits() + STATISTICAL_BITS - 1;
        let parameters = Parameters {
            index,
            plain_bits,
            reply_bits: plain_bits,
            drowning_bits,
            modulus_bits: drowning_bits + 2,
            switched_bits: plain_bits + Parameters::switching_margin(index, secret),
            secret,
            precision: None,
        };
        if !parameters.is_within_standard() {
            return Err(weir_lattice::Error::Insecure(parameters.modulus_bits).into());
        }
        Ok(Self {
            bgv: Bgv::new(ring, parameters)?,
            packing: Packing::new(ring, SLOTS, [plain_bits, plain_bits, tweaks])?,
            bits,
            secret_key: None,
            public_keys: BTreeMap::new(),
        })
    }

    /// The derived parameters.
    pub fn parameters(&self) -> &Parameters {
        self.bgv.parameters()
    }

    /// A seed, then the half that `first` computes from the uniform half which the seed expands to.
    fn seeded(&self, prg: &mut Prg, first: impl FnOnce(&mut Prg, &Planes) -> Planes) -> Vec<u8> {
        let seed: Seed = prg.random();
        let first = first(prg, &self.bgv.uniform(&mut Prg::from_seed(&seed)));
        [&seed, &self.bgv.encode(Level::Fresh, &[first])[..]].concat()
    }

    /// The inverse of [`Self::seeded`].
    fn expand(&self, owner: usize, bytes: &[u8]) -> Result<Ciphertext> {
        let short = || Error::peer(owner, "sent a ciphertext without a seed");
        let (seed, mut rest) = bytes.split_first_chunk().ok_or_else(short)?;
        let first = self.bgv.decode_polynomial(Level::Fresh, &mut rest);
        let first = first.map_err(weir_lattice::Error::sent_by(owner))?;
        Ok([first, self.bgv.uniform(&mut Prg::from_seed(seed))])
    }

    fn pack(&self, values: &[u64]) -> Wide {
        self.packing.pack(&Wide::from_words(values, self.bits))
    }
}

impl Ahe for Interpolation {
    fn layout(&self) -> Layout {
        let seeded_bytes = size_of::<Seed>() + self.bgv.polynomial_bytes(Level::Fresh);
        Layout {
            slots: SLOTS.capacity(),
            mask_bits: self.bits,
            public_key_bytes: seeded_bytes,
            ciphertext_bytes: seeded_bytes,
            reply_bytes: 2 * self.bgv.polynomial_bytes(Level::Switched),
        }
    }

    fn generate_keys(&mut self) -> Result<Vec<u8>> {
        let mut prg = Prg::from_os();
        let secret = self.bgv.secret_key(&mut prg);
        let public = self.seeded(&mut prg, |_, a| self.bgv.public_half(a, &secret));
        self.secret_key = Some(secret);
        Ok(public)
    }

    fn add_public_key(&mut self, owner: usize, key: &[u8]) -> Result<()> {
        let key = PublicKey(self.expand(owner, key)?);
        self.public_keys.insert(owner, self.bgv.drowning_key(&key));
        Ok(())
    }

    fn worker(&self) -> Result<Box<dyn AheWorker + '_>> {
        Ok(Box::new(InterpolationWorker {
            scheme: self,
            secret_key: self.secret_key.as_ref().ok_or_else(missing_key)?,
            prg: Prg::from_os(),
            multipliers: Vec::new(),
        }))
    }
}

struct InterpolationWorker<'a> {
    scheme: &'a Interpolation,
    secret_key: &'a SecretKey,
    prg: Prg,
    multipliers: Vec<Wide>,
}

impl AheWorker for InterpolationWorker<'_> {
    fn encrypt(&mut self, values: &[u64], ciphertext: &mut [u8]) -> Result<()> {
        let (scheme, plaintext) = (self.scheme, self.scheme.pack(values));
        ciphertext.copy_from_slice(&scheme.seeded(&mut self.prg, |prg, uniform| {
            (scheme.bgv).encrypt_with_secret(prg, self.secret_key, uniform, &plaintext)
        }));
        Ok(())
    }

    fn set_multipliers(&mut self, multipliers: [&[u64]; 2]) -> Result<()> {
        self.multipliers = multipliers.map(|values| self.scheme.pack(values)).into();
        Ok(())
    }

    fn multiply_and_mask(
        &mut self,
        owner: usize,
        [first, second]: [&[u8]; 2],
        masks: &[u64],
        reply: &mut [u8],
    ) -> Result<()> {
        let (scheme, prg) = (self.scheme, &mut self.prg);
        let key = scheme.public_keys.get(&owner).ok_or_else(missing_key)?;
        let ciphertexts = [scheme.expand(owner, first)?, scheme.expand(owner, second)?];
        let ciphertexts = ciphertexts.map(|ciphertext| scheme.bgv.multiplicand(ciphertext));
        let product = Product {
            factors: self.multipliers.iter().collect(),
            mask: &(scheme.packing).mask_of(prg, &Wide::from_words(masks, scheme.bits)),
        };
        let replies = (scheme.bgv).multiply(prg, key, &ciphertexts.each_ref(), &[product]);
        reply.copy_from_slice(&scheme.bgv.encode(Level::Switched, replies.as_flattened()));
        Ok(())
    }

    fn decrypt(&mut self, mut reply: &[u8], values: &mut [u64]) -> Result<()> {
        let Interpolation { bgv, packing, .. } = self.scheme;
        let plaintext = bgv.decrypt(self.secret_key, bgv.decode(Level::Switched, &mut reply)?);
        let invalid = || Error::Abort("a reply is not a valid packing".into());
        values.copy_from_slice(&packing.unpack(&plaintext).ok_or_else(invalid)?.to_words());
        Ok(())
    }
}
