//! Paillier and DGK as schemes for the triple protocol: packing, masks and the wire format.
//!
//! A number travels as a fixed count of little-endian bytes.

use std::collections::BTreeMap;

use rug::Integer;
use rug::integer::Order;
use weir_party::{Error, Prg, Result};
use weir_triples::ahe::missing_key;
use weir_triples::{Ahe, AheWorker, Layout};

use crate::cipher::{Ciphers, Evaluator, Owner, Sums};
use crate::parameters::{Cipher, Parameters};
use crate::{dgk, paillier};

/// One party's keys.
pub struct Scheme<'a> {
    parameters: Parameters,
    engine: &'a dyn Ciphers,
    own: Option<Key<dyn Owner>>,
    peers: BTreeMap<usize, Key<dyn Evaluator>>,
}

struct Key<Role: ?Sized> {
    role: Box<Role>,
    /// Every ciphertext is below this.
    modulus: Integer,
}

impl<'a> Scheme<'a> {
    /// A scheme without keys.
    pub fn new(parameters: Parameters, engine: &'a dyn Ciphers) -> Self {
        Self {
            parameters,
            engine,
            own: None,
            peers: BTreeMap::new(),
        }
    }

    fn ciphertext_modulus(&self, n: &Integer) -> Integer {
        match self.parameters.cipher {
            Cipher::Paillier => n.clone().square(),
            Cipher::Dgk => n.clone(),
        }
    }

    fn encode(&self, numbers: &[Integer], bytes: &mut [u8]) {
        for (number, bytes) in numbers
            .iter()
            .zip(bytes.chunks_mut(self.parameters.number_bytes()))
        {
            number.write_digits(bytes, Order::Lsf);
        }
    }

    /// None unless every number lies between 0 and `modulus`.
    fn decode(&self, bytes: &[u8], modulus: &Integer) -> Option<Vec<Integer>> {
        let numbers = bytes.chunks(self.parameters.number_bytes());
        let numbers = numbers.map(|bytes| Integer::from_digits(bytes, Order::Lsf));
        numbers
            .map(|number| (number > 0 && number < *modulus).then_some(number))
            .collect()
    }
}

impl Ahe for Scheme<'_> {
    fn layout(&self) -> Layout {
        self.parameters.layout()
    }

    /// The public key is n, then h^n for Paillier, or g and h for DGK.
    fn generate_keys(&mut self) -> Result<Vec<u8>> {
        let (prg, uses) = (&mut Prg::from_os(), self.parameters.encryptions());
        let (role, n, bases) = match self.parameters.cipher {
            Cipher::Paillier => {
                let key = paillier::SecretKey::generate(self.parameters.key_bits, prg);
                (
                    self.engine.paillier_owner(&key, uses)?,
                    key.public.n,
                    vec![key.public.h_n],
                )
            }
            Cipher::Dgk => {
                let key = dgk::SecretKey::generate(self.parameters.dgk_sizes(), prg);
                (
                    self.engine.dgk_owner(&key, uses)?,
                    key.public.n,
                    vec![key.public.g, key.public.h],
                )
            }
        };
        let mut public_key = vec![0; self.layout().public_key_bytes];
        let (head, rest) = public_key.split_at_mut(self.parameters.key_bits / 8);
        n.write_digits(head, Order::Lsf);
        self.encode(&bases, rest);
        let modulus = self.ciphertext_modulus(&n);
        self.own = Some(Key { role, modulus });
        Ok(public_key)
    }

    fn add_public_key(&mut self, owner: usize, key: &[u8]) -> Result<()> {
        let (key_bits, uses) = (self.parameters.key_bits, self.parameters.replies());
        let (head, rest) = key.split_at(key_bits / 8);
        let n = Integer::from_digits(head, Order::Lsf);
        if n.is_even() || n.significant_bits() as usize != key_bits {
            let cause = format!("sent a modulus that is not an odd number of {key_bits} bits");
            return Err(Error::peer(owner, cause));
        }
        let modulus = self.ciphertext_modulus(&n);
        let role = match (
            self.parameters.cipher,
            self.decode(rest, &modulus).as_deref(),
        ) {
            (Cipher::Paillier, Some([h_n])) => {
                let h_n = h_n.clone();
                self.engine
                    .paillier_evaluator(&paillier::PublicKey { n, h_n }, uses)?
            }
            (Cipher::Dgk, Some([g, h])) => {
                let (sizes, g, h) = (self.parameters.dgk_sizes(), g.clone(), h.clone());
                self.engine
                    .dgk_evaluator(&dgk::PublicKey { sizes, n, g, h }, uses)?
            }
            _ => return Err(Error::peer(owner, "sent a public key that is out of range")),
        };
        self.peers.insert(owner, Key { role, modulus });
        Ok(())
    }

    fn worker(&self) -> Result<Box<dyn AheWorker + '_>> {
        let own = self.own.as_ref();
        Ok(Box::new(Worker {
            scheme: self,
            own: own.ok_or_else(missing_key)?,
            multipliers: Vec::new(),
            prg: Prg::from_os(),
        }))
    }
}

struct Worker<'a> {
    scheme: &'a Scheme<'a>,
    own: &'a Key<dyn Owner>,
    /// The two scalars of each slot, side by side.
    multipliers: Vec<u64>,
    prg: Prg,
}

impl AheWorker for Worker<'_> {
    /// Each value is encrypted at its place in the pack, which spares the peer all shifting.
    fn encrypt(&mut self, values: &[u64], ciphertext: &mut [u8]) -> Result<()> {
        let parameters = &self.scheme.parameters;
        let place = |(&value, shift)| Integer::from(value) << shift;
        let plaintexts: Vec<_> = values
            .iter()
            .zip(parameters.shifts().cycle())
            .map(place)
            .collect();
        let ciphertexts = self.own.role.encrypt(&plaintexts, &mut self.prg);
        self.scheme.encode(&ciphertexts, ciphertext);
        Ok(())
    }

    fn set_multipliers(&mut self, [first, second]: [&[u64]; 2]) -> Result<()> {
        let scalars = first.iter().zip(second).flat_map(<[_; 2]>::from);
        self.multipliers = scalars.copied().collect();
        Ok(())
    }

    fn multiply_and_mask(
        &mut self,
        owner: usize,
        ciphertexts: [&[u8]; 2],
        masks: &[u64],
        reply: &mut [u8],
    ) -> Result<()> {
        let (scheme, parameters) = (self.scheme, &self.scheme.parameters);
        let key = scheme.peers.get(&owner).ok_or_else(missing_key)?;
        let [Some(first), Some(second)] = ciphertexts.map(|own| scheme.decode(own, &key.modulus))
        else {
            return Err(Error::peer(owner, "sent a ciphertext that is out of range"));
        };
        let ciphertexts: Vec<_> = first
            .into_iter()
            .zip(second)
            .flat_map(<[_; 2]>::from)
            .collect();
        let sums = Sums {
            ciphertexts: &ciphertexts,
            scalars: &self.multipliers,
            scalar_bits: parameters.bits,
            terms: 2 * parameters.pack_size(),
        };
        let layout = parameters.layout();
        let place = |(words, shift): (&[u64], usize)| {
            Integer::from_digits(words, Order::Lsf).keep_bits(layout.mask_bits) << shift
        };
        let pack = |masks: &[u64]| -> Integer {
            masks
                .chunks(layout.mask_words())
                .zip(parameters.shifts())
                .map(place)
                .sum()
        };
        let masks = masks.chunks(layout.mask_words() * parameters.pack_size());
        let masks: Vec<_> = masks.map(pack).collect();
        scheme.encode(&key.role.evaluate(&sums, &masks, &mut self.prg), reply);
        Ok(())
    }

    fn decrypt(&mut self, reply: &[u8], values: &mut [u64]) -> Result<()> {
        let parameters = &self.scheme.parameters;
        let replies = self.scheme.decode(reply, &self.own.modulus);
        let packs = replies.and_then(|replies| self.own.role.decrypt(&replies));
        let packs = packs.ok_or_else(|| Error::Abort("it is no ciphertext".into()))?;
        for (pack, values) in packs.iter().zip(values.chunks_mut(parameters.pack_size())) {
            for (value, shift) in values.iter_mut().zip(parameters.shifts()) {
                *value = Integer::from(pack >> shift).to_u64_wrapping();
            }
        }
        Ok(())
    }
}
