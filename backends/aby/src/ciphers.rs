//! The Paillier and DGK engine on ABY's routines.

use std::iter::zip;

use cxx::UniquePtr;
use rug::Integer;
use rug::integer::Order;
use weir_factoring::{Ciphers, Evaluator, Owner, Sums, dgk, paillier, random_bits};
use weir_party::{Error, Prg, Result};

use crate::bridge::{self, failed};

/// ABY's encryption, decryption and double exponentiation.
pub struct AbyCiphers;

impl Ciphers for AbyCiphers {
    fn paillier_owner(&self, key: &paillier::SecretKey, _: u64) -> Result<Box<dyn Owner>> {
        let [p, q] = key.primes.each_ref().map(words);
        let owner = bridge::new_paillier_owner(&p, &q, &words(&key.public.h_n));
        Ok(Box::new(AbyOwner(owner.map_err(failed)?)))
    }

    fn paillier_evaluator(&self, key: &paillier::PublicKey, _: u64) -> Result<Box<dyn Evaluator>> {
        Ok(Box::new(AbyEvaluator {
            modulus: key.n.clone().square(),
            plaintext_base: PlaintextBase::OnePlus(key.n.clone()),
            h: key.h_n.clone(),
            randomness_bits: key.reply_randomness_bits(),
        }))
    }

    /// Tests the key first, since ABY decrypts wrongly under a bad one without a word.
    fn dgk_owner(&self, key: &dgk::SecretKey, _: u64) -> Result<Box<dyn Owner>> {
        let dgk::PublicKey { sizes, n, g, h } = &key.public;
        let ([p, q], inverse_generator) = (&key.primes, &key.inverse_generator());
        let numbers = [p, q, g, h, &key.orders[0], inverse_generator].map(words);
        let [p, q, g_words, h, order, inverse] = &numbers;
        let owner = bridge::new_dgk_owner(p, q, g_words, h, order, inverse, sizes.plaintext as u32);
        let owner = AbyOwner(owner.map_err(failed)?);

        let (prg, top) = (
            &mut Prg::from_os(),
            Integer::from(1) << (sizes.plaintext - 1),
        );
        let random = random_bits(prg, sizes.plaintext);
        let plaintexts = vec![0.into(), 1.into(), top.clone(), top * 2 - 1, random];
        if g.jacobi(n) != 1 || owner.decrypt(&owner.encrypt(&plaintexts, prg)) != Some(plaintexts) {
            return Err(Error::Abort("the DGK key failed its test".into()));
        }
        Ok(Box::new(owner))
    }

    fn dgk_evaluator(&self, key: &dgk::PublicKey, _: u64) -> Result<Box<dyn Evaluator>> {
        Ok(Box::new(AbyEvaluator {
            modulus: key.n.clone(),
            plaintext_base: PlaintextBase::Any(key.g.clone()),
            h: key.h.clone(),
            randomness_bits: key.sizes.randomness(),
        }))
    }
}

struct AbyOwner(UniquePtr<bridge::Owner>);

impl Owner for AbyOwner {
    /// ABY draws its randomness from the operating system itself.
    fn encrypt(&self, plaintexts: &[Integer], _: &mut Prg) -> Vec<Integer> {
        let encrypt = |plaintext| integer(&self.0.encrypt(&words(plaintext)));
        plaintexts.iter().map(encrypt).collect()
    }

    fn decrypt(&self, ciphertexts: &[Integer]) -> Option<Vec<Integer>> {
        let decrypt = |ciphertext| integer(&self.0.decrypt(&words(ciphertext)));
        Some(ciphertexts.iter().map(decrypt).collect())
    }
}

enum PlaintextBase {
    /// 1 + n, whose powers modulo n² take one product.
    OnePlus(Integer),
    Any(Integer),
}

struct AbyEvaluator {
    modulus: Integer,
    plaintext_base: PlaintextBase,
    h: Integer,
    randomness_bits: usize,
}

impl AbyEvaluator {
    /// ABY's `*_encrypt_fb` overwrite their randomness before using it, so GMP does this step.
    fn encrypt(&self, mask: &Integer, prg: &mut Prg) -> Integer {
        let power = |base: &Integer, exponent: &Integer| {
            base.clone()
                .pow_mod(exponent, &self.modulus)
                .expect("no exponent is negative")
        };
        let plaintext = match &self.plaintext_base {
            PlaintextBase::OnePlus(n) => Integer::from(n * mask) + 1,
            PlaintextBase::Any(g) => power(g, mask),
        };
        plaintext * power(&self.h, &random_bits(prg, self.randomness_bits))
    }
}

impl Evaluator for AbyEvaluator {
    /// The triple protocol's terms come in pairs.
    fn evaluate(&self, sums: &Sums, masks: &[Integer], prg: &mut Prg) -> Vec<Integer> {
        let modulus = words(&self.modulus);
        let mut products = zip(sums.ciphertexts.as_chunks().0, sums.scalars.as_chunks().0).map(
            |([first, second], &[x, y])| {
                integer(&bridge::double_power(
                    &words(first),
                    x,
                    &words(second),
                    y,
                    &modulus,
                ))
            },
        );
        let reply = |mask| {
            let multiply = |reply: Integer, product| reply * product % &self.modulus;
            products
                .by_ref()
                .take(sums.terms / 2)
                .fold(self.encrypt(mask, prg), multiply)
        };
        masks.iter().map(reply).collect()
    }
}

fn words(number: &Integer) -> Vec<u64> {
    number.to_digits(Order::Lsf)
}

fn integer(words: &[u64]) -> Integer {
    Integer::from_digits(words, Order::Lsf)
}
