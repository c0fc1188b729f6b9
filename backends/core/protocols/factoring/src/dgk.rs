//! The cipher of Damgård, Geisler and Krøigaard, with a power of two as its plaintext modulus.
//!
//! Enc(m) = g^m·h^r mod n. Modulo each prime p of n, h has a secret prime order v, and g has order
//! u·v. Decryption raises to v, and takes a logarithm in the group of order u.

use std::iter::{successors, zip};

use rug::Integer;
use weir_montgomery::{FixedBase, LANES, Lanes, Modulus, Residues, powers, to_lanes};
use weir_party::Prg;

use crate::cipher::{Evaluator, Owner, Sums};
use crate::integers::{Crt, invert, random_below, random_prime};

/// The logarithm is found this many bits at a time, so log u is a multiple of it.
pub const DIGIT_BITS: usize = 4;
/// An exponent this much longer than an order is uniform modulo it, to 2^-64.
const SPARE_BITS: usize = 64;

/// The sizes of a key, in bits.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    /// Of n.
    pub modulus: usize,
    /// Of each v: twice the security level.
    pub subgroup: usize,
    /// log u, at most 64.
    pub plaintext: usize,
}

impl Sizes {
    /// The length of an r that makes h^r uniform among the powers of h.
    pub fn randomness(&self) -> usize {
        2 * self.subgroup + SPARE_BITS
    }
}

/// A public key.
#[derive(Clone)]
pub struct PublicKey {
    /// Its sizes.
    pub sizes: Sizes,
    /// The product of two primes.
    pub n: Integer,
    /// The base of the plaintext.
    pub g: Integer,
    /// The base of the randomness.
    pub h: Integer,
}

/// A key pair.
pub struct SecretKey {
    /// The public half.
    pub public: PublicKey,
    /// p and q.
    pub primes: [Integer; 2],
    /// The order of h modulo each of them.
    pub orders: [Integer; 2],
}

impl SecretKey {
    /// A fresh key. Its g is a non-residue modulo both primes, so Jacobi symbols tell nothing.
    pub fn generate(sizes: Sizes, prg: &mut Prg) -> Self {
        let [(p, v_p, g_p, h_p), (q, v_q, g_q, h_q)] = [(); 2].map(|()| {
            let order = random_prime(prg, sizes.subgroup, &Integer::from(2), |_| true);
            let step = order.clone() << sizes.plaintext;
            let prime = random_prime(prg, sizes.modulus / 2, &step, |_| true);
            let mut element_of_order = |order: &Integer| loop {
                let root = random_below(prg, &prime);
                if root.jacobi(&prime) == -1 {
                    break root.secure_pow_mod(&Integer::from(&prime / order), &prime);
                }
            };
            let (g, h) = (element_of_order(&step), element_of_order(&order));
            (prime, order, g, h)
        });
        let crt = Crt::new([p.clone(), q.clone()]);
        let public = PublicKey {
            sizes,
            n: Integer::from(&p * &q),
            g: crt.combine((g_p, g_q)),
            h: crt.combine((h_p, h_q)),
        };
        Self {
            public,
            primes: [p, q],
            orders: [v_p, v_q],
        }
    }

    /// 1/g^v mod p, which generates the group in which decryption takes its logarithm.
    pub fn inverse_generator(&self) -> Integer {
        let (prime, g) = (&self.primes[0], self.public.g.clone());
        invert(&g.secure_pow_mod(&self.orders[0], prime), prime)
    }
}

/// Encryption modulo n, or modulo one of its primes.
pub(crate) struct Bases {
    modulus: Modulus,
    g: FixedBase,
    h: FixedBase,
}

impl Bases {
    fn new(key: &PublicKey, modulus: &Integer, randomness_bits: usize, uses: u64) -> Self {
        let (modulus, width) = (Modulus::new(modulus), FixedBase::width_for(uses, 7));
        Self {
            g: FixedBase::new(&modulus, &key.g, key.sizes.plaintext, width),
            h: FixedBase::new(&modulus, &key.h, randomness_bits, width),
            modulus,
        }
    }

    /// factor·g^m·h^r.
    fn encrypt(&self, factor: Residues, plaintexts: &[Integer], prg: &mut Prg) -> [Integer; LANES] {
        let Self { modulus, g, h } = self;
        let shifted = g.times_power(modulus, factor, &to_lanes(plaintexts, 64, 1));
        modulus.store(&h.times_random(modulus, shifted, prg))
    }
}

pub(crate) struct NativeOwner {
    sizes: Sizes,
    halves: [Bases; 2],
    crt: Crt,
    order: Vec<Lanes>,
    inverse_generator: FixedBase,
    /// The fingerprint of each 16th root of unity, by the digit that it stands for.
    roots: Vec<u64>,
}

impl NativeOwner {
    pub fn new(key: &SecretKey, uses: u64) -> Self {
        let sizes = key.public.sizes;
        let half = |prime| Bases::new(&key.public, prime, sizes.subgroup + SPARE_BITS, uses);
        let halves = key.primes.each_ref().map(half);
        let prime = &halves[0].modulus;
        let inverse_generator =
            FixedBase::new(prime, &key.inverse_generator(), sizes.plaintext, DIGIT_BITS);
        let root = |digit: u64| {
            let negated = Lanes([digit.wrapping_neg() % (1 << DIGIT_BITS); LANES]);
            let root = inverse_generator.entry(prime, sizes.plaintext / DIGIT_BITS - 1, negated);
            prime.fingerprints(&root).0[0]
        };
        Self {
            sizes,
            crt: Crt::new(key.primes.clone()),
            order: to_lanes(&key.orders[..1], 64, sizes.subgroup.div_ceil(64)),
            roots: (0..1 << DIGIT_BITS).map(root).collect(),
            inverse_generator,
            halves,
        }
    }

    /// Pohlig-Hellman, lowest digit first. None if `power` is outside the group of order u.
    fn logarithm(&self, power: Residues) -> Option<Lanes> {
        let prime = &self.halves[0].modulus;
        let length = self.sizes.plaintext / DIGIT_BITS;
        let raise = |power: &Residues| Some(powers::square(prime, power.clone(), DIGIT_BITS));
        let raised: Vec<_> = successors(Some(power), raise).take(length).collect();
        let mut logarithm = Lanes::default();
        let mut all_found = true;
        for (place, raised) in raised.into_iter().rev().enumerate() {
            let root = (0..place).fold(raised, |power, known| {
                let digit = Lanes::window(&[logarithm], known * DIGIT_BITS, DIGIT_BITS);
                let window = length - 1 - place + known;
                prime.multiply(&power, &self.inverse_generator.entry(prime, window, digit))
            });
            let (fingerprints, mut found) = (prime.fingerprints(&root), Lanes::default());
            for (&candidate, digit) in self.roots.iter().zip(0..) {
                let matches = fingerprints.equal(candidate);
                logarithm.take(matches, Lanes([digit << (place * DIGIT_BITS); LANES]));
                found.take(matches, matches);
            }
            all_found &= found.0 == [u64::MAX; LANES];
        }
        all_found.then_some(logarithm)
    }
}

impl Owner for NativeOwner {
    fn encrypt(&self, plaintexts: &[Integer], prg: &mut Prg) -> Vec<Integer> {
        let encrypt = |plaintexts| {
            let encrypt = |half: &Bases| half.encrypt(half.modulus.one(), plaintexts, prg);
            let [low, high] = self.halves.each_ref().map(encrypt);
            zip(low, high).map(|halves| self.crt.combine(halves))
        };
        plaintexts.chunks(LANES).flat_map(encrypt).collect()
    }

    fn decrypt(&self, ciphertexts: &[Integer]) -> Option<Vec<Integer>> {
        let prime = &self.halves[0].modulus;
        let mut plaintexts = Vec::new();
        for ciphertexts in ciphertexts.chunks(LANES) {
            let term = (prime.load(ciphertexts), self.order.clone());
            let power = powers::product(prime, &[term], self.sizes.subgroup);
            plaintexts.extend(self.logarithm(power)?.0.map(Integer::from));
        }
        Some(plaintexts)
    }
}

pub(crate) struct NativeEvaluator(Bases);

impl NativeEvaluator {
    pub fn new(key: &PublicKey, uses: u64) -> Self {
        Self(Bases::new(key, &key.n, key.sizes.randomness(), uses))
    }
}

impl Evaluator for NativeEvaluator {
    fn evaluate(&self, sums: &Sums, masks: &[Integer], prg: &mut Prg) -> Vec<Integer> {
        zip(sums.evaluate(&self.0.modulus), masks.chunks(LANES))
            .flat_map(|(sums, masks)| self.0.encrypt(sums, masks, prg))
            .collect()
    }
}
