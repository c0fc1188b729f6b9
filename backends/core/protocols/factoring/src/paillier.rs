//! Paillier's cipher, in the form of Damgård, Jurik and Nielsen.
//!
//! With n = pq and h = -x² mod n, Enc(m) = (1 + mn)·(h^n)^r mod n², for r half as long as n.

use std::iter::zip;

use rug::Integer;
use weir_montgomery::{FixedBase, LANES, Lanes, Modulus, powers, to_lanes};
use weir_party::Prg;

use crate::cipher::{Evaluator, Owner, Sums};
use crate::integers::{Crt, invert, random_below, random_prime};

/// A sum has at most 2^8 terms with 64-bit scalars, and its randomness is hidden to 2^-40.
const SMUDGING_BITS: usize = 8 + 64 + 40;

/// A public key.
#[derive(Clone)]
pub struct PublicKey {
    /// The product of two primes.
    pub n: Integer,
    /// h^n mod n².
    pub h_n: Integer,
}

/// A key pair.
pub struct SecretKey {
    /// The public half.
    pub public: PublicKey,
    /// p and q, both 3 mod 4, with gcd(p - 1, q - 1) = 2.
    pub primes: [Integer; 2],
}

impl PublicKey {
    /// The length of r in a fresh ciphertext.
    pub fn randomness_bits(&self) -> usize {
        self.n.significant_bits() as usize / 2
    }

    /// The length of r in a reply. It drowns the exponent that the sum left on h.
    pub fn reply_randomness_bits(&self) -> usize {
        self.randomness_bits() + SMUDGING_BITS
    }

    /// (1 + mn)·residue mod n².
    fn add_plaintext(&self, residue: Integer, plaintext: &Integer, n_squared: &Integer) -> Integer {
        (Integer::from(plaintext * &self.n) + 1) * residue % n_squared
    }
}

impl SecretKey {
    /// A key whose n has `bits` bits.
    pub fn generate(bits: usize, prg: &mut Prg) -> Self {
        let two = Integer::from(2);
        let p = random_prime(prg, bits / 2, &two, |_| true);
        let coprime = |half: &Integer| Integer::from(&p - 1).gcd(half) == 1;
        let q = random_prime(prg, bits / 2, &two, coprime);
        let n = Integer::from(&p * &q);
        let h = &n - random_below(prg, &n).square() % &n;
        // Modulo p², a p-th power depends only on its base modulo p.
        let half = |p: &Integer, q: &Integer| {
            let base = h.clone().secure_pow_mod(q, p);
            base.secure_pow_mod(p, &p.clone().square())
        };
        let squares = [&p, &q].map(|prime| prime.clone().square());
        let h_n = Crt::new(squares).combine((half(&p, &q), half(&q, &p)));
        Self {
            public: PublicKey { n, h_n },
            primes: [p, q],
        }
    }
}

/// The owner's work modulo the square of one prime.
struct Half {
    prime: Integer,
    square: Modulus,
    h_n: FixedBase,
    /// 1/L((1 + n)^(p - 1)) mod p, where L(x) = (x - 1)/p.
    scale: Integer,
}

impl Half {
    fn new(key: &PublicKey, prime: &Integer, width: usize) -> Self {
        let square = Modulus::new(&prime.clone().square());
        Self {
            prime: prime.clone(),
            h_n: FixedBase::new(&square, &key.h_n, key.randomness_bits(), width),
            scale: prime - invert(&Integer::from(&key.n / prime), prime),
            square,
        }
    }

    /// L(c^(p - 1) mod p²)·scale, which is the plaintext mod p.
    fn decrypt(&self, ciphertexts: &[Integer]) -> [Integer; LANES] {
        let bits = self.prime.significant_bits() as usize;
        let exponent = to_lanes(&[Integer::from(&self.prime - 1)], 64, bits.div_ceil(64));
        let term = (self.square.load(ciphertexts), exponent);
        let powers = self
            .square
            .store(&powers::product(&self.square, &[term], bits));
        powers.map(|power| power / &self.prime * &self.scale % &self.prime)
    }
}

pub(crate) struct NativeOwner {
    key: PublicKey,
    n_squared: Integer,
    halves: [Half; 2],
    modulo_n: Crt,
    modulo_n_squared: Crt,
}

impl NativeOwner {
    pub fn new(key: &SecretKey, uses: u64) -> Self {
        let width = FixedBase::width_for(uses, 7);
        Self {
            key: key.public.clone(),
            n_squared: key.public.n.clone().square(),
            halves: key
                .primes
                .each_ref()
                .map(|p| Half::new(&key.public, p, width)),
            modulo_n: Crt::new(key.primes.clone()),
            modulo_n_squared: Crt::new(key.primes.clone().map(Integer::square)),
        }
    }
}

impl Owner for NativeOwner {
    fn encrypt(&self, plaintexts: &[Integer], prg: &mut Prg) -> Vec<Integer> {
        let bits = self.key.randomness_bits();
        let encrypt = |plaintexts| {
            let r: Vec<Lanes> = prg.vector(bits / 64);
            let [low, high] = self.halves.each_ref().map(|Half { square, h_n, .. }| {
                square.store(&h_n.times_power(square, square.one(), &r))
            });
            zip(zip(low, high), plaintexts).map(|(halves, plaintext)| {
                let residue = self.modulo_n_squared.combine(halves);
                self.key.add_plaintext(residue, plaintext, &self.n_squared)
            })
        };
        plaintexts.chunks(LANES).flat_map(encrypt).collect()
    }

    fn decrypt(&self, ciphertexts: &[Integer]) -> Option<Vec<Integer>> {
        let decrypt = |ciphertexts| {
            let [low, high] = self.halves.each_ref().map(|half| half.decrypt(ciphertexts));
            zip(low, high).map(|halves| self.modulo_n.combine(halves))
        };
        Some(ciphertexts.chunks(LANES).flat_map(decrypt).collect())
    }
}

pub(crate) struct NativeEvaluator {
    key: PublicKey,
    n_squared: Modulus,
    h_n: FixedBase,
}

impl NativeEvaluator {
    pub fn new(key: &PublicKey, uses: u64) -> Self {
        // A party keeps this table for every peer, so it stays small.
        let width = FixedBase::width_for(uses, 4);
        let n_squared = Modulus::new(&key.n.clone().square());
        Self {
            key: key.clone(),
            h_n: FixedBase::new(&n_squared, &key.h_n, key.reply_randomness_bits(), width),
            n_squared,
        }
    }
}

impl Evaluator for NativeEvaluator {
    fn evaluate(&self, sums: &Sums, masks: &[Integer], prg: &mut Prg) -> Vec<Integer> {
        let modulus = &self.n_squared;
        let refresh = |sums| modulus.store(&self.h_n.times_random(modulus, sums, prg));
        zip(sums.evaluate(modulus).flat_map(refresh), masks)
            .map(|(sum, mask)| self.key.add_plaintext(sum, mask, modulus.value()))
            .collect()
    }
}
