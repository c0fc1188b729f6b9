use std::collections::HashSet;

use weir_lattice::NativeRing;
use weir_party::Prg;

use super::*;
use crate::Wide;

const PARAMETERS: Parameters = Parameters {
    index: 257,
    plain_bits: 60,
    reply_bits: 55,
    drowning_bits: 198,
    modulus_bits: 200,
    switched_bits: 65,
    secret: Secret::Ternary,
    precision: None,
};

/// Enc′ takes 4 of its 10 primes, and the product 5.
const LIMITED: Parameters = Parameters {
    drowning_bits: 448,
    modulus_bits: 450,
    precision: Some(Precision {
        factor_bits: 55,
        guard_bits: 60,
    }),
    ..PARAMETERS
};

struct Fixture {
    bgv: Bgv,
    prg: Prg,
    secret: SecretKey,
    public: PublicKey,
}

impl Fixture {
    fn new(parameters: Parameters) -> Self {
        let (bgv, mut prg) = (
            Bgv::new(&NativeRing, parameters).unwrap(),
            Prg::from_seed(&[1; 32]),
        );
        let (a, secret) = (bgv.uniform(&mut prg), bgv.secret_key(&mut prg));
        let public = PublicKey([bgv.public_half(&a, &secret), a]);
        Self {
            bgv,
            prg,
            secret,
            public,
        }
    }

    fn encrypt(&mut self, plaintext: &Wide) -> Ciphertext {
        let opening = self.bgv.opening(&mut self.prg, plaintext);
        (self.bgv).encrypt(&self.bgv.encryption_key(&self.public), &opening)
    }

    fn reply(&mut self, plaintext: &Wide, factor: &Wide, mask: &Wide) -> Ciphertext {
        let (ciphertext, bgv) = (self.encrypt(plaintext), &self.bgv);
        let (key, ciphertext) = (bgv.drowning_key(&self.public), bgv.multiplicand(ciphertext));
        let factors = vec![factor];
        let products = [Product { factors, mask }];
        (bgv.multiply(&mut self.prg, &key, &[&ciphertext], &products)).remove(0)
    }
}

#[test]
fn a_switched_reply_decrypts_to_the_masked_product() {
    let sparse = Parameters {
        secret: Secret::Sparse { weight: 90 },
        ..PARAMETERS
    };
    for parameters in [PARAMETERS, sparse, LIMITED] {
        let mut fixture = Fixture::new(parameters);
        let [plaintext, mask, scalar] = [(256, 60), (256, 55), (1, 55)]
            .map(|(len, bits)| Wide::random(&mut fixture.prg, len, bits));
        let mut expected = Wide::sum_of_products(&[(&plaintext, &scalar)], 55);
        expected.add(&mask);
        for factor in [fixture.bgv.constant(&scalar).resized(55), scalar] {
            let reply = fixture.reply(&plaintext, &factor, &mask);
            assert!(reply.iter().all(|half| half.count() == 2));
            assert!(fixture.bgv.decrypt(&fixture.secret, reply) == expected);
        }
    }
}

/// Whether a reply is, bit for bit, what the same randomness gives if all of it is computed modulo
/// q₁ and then switched.
fn is_exact(parameters: Parameters, factor_bits: u32) -> bool {
    let mut fixture = Fixture::new(parameters);
    let [plaintext, mask, factor] =
        [60, 55, factor_bits].map(|bits| Wide::random(&mut fixture.prg, 256, bits));
    let ciphertext = fixture.encrypt(&plaintext);
    let Fixture {
        bgv, prg, public, ..
    } = &mut fixture;
    let reply = |bgv: &Bgv, drowning: &[_]| {
        let ciphertext = bgv.lasting_multiplicand(ciphertext.clone());
        let (factors, mask) = (vec![&factor], &mask);
        let (key, products) = (bgv.drowning_key(public), [Product { factors, mask }]);
        bgv.multiply_with(&key, &[&ciphertext], &products, drowning)
    };
    let short = [bgv.drowning(prg, &mask)];
    let (limited, [mut whole]) = (reply(bgv, &short), [bgv.drowning(prg, &mask)]);

    let (noise, bits) = (&short[0].noise, parameters.drowning_bits + 1);
    let divisor = Wide::from_integers(std::slice::from_ref(&bgv.to_drowning.divisor), bits);
    whole.noise = Wide::sum_of_products(&[(&noise.sign_extended(bits), &divisor)], bits);
    whole.ephemeral = short[0].ephemeral.clone();
    assert!(whole.noise.resized(55) == mask);
    let widest = (0..256).map(|i| whole.noise.integer(i).keep_signed_bits(bits).abs());
    assert_eq!(widest.max().unwrap().significant_bits(), bits - 1);

    let (moduli, kept) = (&bgv.ring.moduli, bgv.to_reply.kept);
    let switch = |kept| Switch::new(&NativeRing, moduli, kept, 55).unwrap();
    [bgv.to_drowning, bgv.to_product, bgv.to_reply] =
        [moduli.len(), moduli.len(), kept].map(switch);
    reply(bgv, &[whole]) == limited
}

#[test]
fn a_reply_of_limited_precision_is_the_exact_one() {
    let bgv = Fixture::new(LIMITED).bgv;
    let primes = [bgv.to_drowning.kept, bgv.to_product.kept];
    assert_eq!((primes, bgv.ring.moduli.len()), ([4, 5], 10));
    assert!(is_exact(LIMITED, 55));
    assert!(!is_exact(LIMITED, 150), "a factor too wide for the primes");
}

/// With every input zero, all that the key's owner sees must come from Enc′: a fresh c₁, and noise
/// that is uniform in the plaintext's upper bits and on up to the drowning bound.
#[test]
fn a_reply_is_rerandomised_and_drowned() {
    let mut fixture = Fixture::new(Parameters {
        switched_bits: 200,
        ..PARAMETERS
    });
    let reply = fixture.reply(
        &Wide::zero(256, 60),
        &Wide::zero(256, 55),
        &Wide::zero(256, 55),
    );
    assert!(distinct_residues(&reply[1]) > 250);

    let whole = Parameters {
        reply_bits: 199,
        switched_bits: 200,
        ..PARAMETERS
    };
    let whole = Bgv::new(&NativeRing, whole).unwrap();
    let noise = whole.decrypt(&fixture.secret, reply);
    assert!(noise.resized(55).is_zero());
    for bit in 55..198 {
        let mut differs_from_sign = noise.shifted_down(bit).resized(1);
        differs_from_sign.add(&noise.signs());
        let ones: u64 = differs_from_sign.to_words().iter().sum();
        assert!((80..176).contains(&ones), "bit {bit}");
    }
}

/// Under a key of zeros, only the errors that Ring-LWE needs are left.
#[test]
fn keys_ciphertexts_and_replies_have_errors() {
    let mut fixture = Fixture::new(Parameters {
        switched_bits: 200,
        ..PARAMETERS
    });
    let [plaintext, zeros] = [60, 55].map(|bits| Wide::zero(256, bits));
    let zero = fixture.bgv.ring.split(&zeros, 4);
    let b = fixture.bgv.public_half(&zero, &fixture.secret);
    fixture.public = PublicKey([zero.clone(), zero]);
    let [first, second] = fixture.encrypt(&plaintext);
    let [_, drowned] = fixture.reply(&plaintext, &zeros, &zeros);
    for polynomial in [b, first, second, drowned] {
        assert!((12..=43).contains(&distinct_residues(&polynomial)));
    }
    assert!(distinct_residues(&Fixture::new(PARAMETERS).encrypt(&plaintext)[1]) > 250);
}

fn distinct_residues(polynomial: &Planes) -> usize {
    polynomial.plane(0).iter().collect::<HashSet<_>>().len()
}

#[test]
fn a_sparse_key_has_its_weight() {
    let secret = Secret::Sparse { weight: 90 };
    let key = Fixture::new(Parameters {
        secret,
        ..PARAMETERS
    })
    .secret;
    let count = |value| {
        key.secret
            .to_words()
            .iter()
            .filter(|&&x| x == value)
            .count()
    };
    assert_eq!(count(1) + count(3), 90);
    assert!(count(1) > 20 && count(3) > 20);
}

#[test]
#[should_panic(expected = "too wide a product")]
fn a_factor_beyond_the_precision_is_refused() {
    let [plaintext, factor, mask] = [60, 56, 55].map(|bits| Wide::zero(256, bits));
    Fixture::new(LIMITED).reply(&plaintext, &factor, &mask);
}

/// Security is judged by the power of two, and drowning may be 1/32 narrower than its own.
#[test]
fn the_moduli_lie_just_below_their_powers_of_two() {
    for modulus_bits in 390..490 {
        let parameters = Parameters {
            index: 65537,
            switched_bits: 227,
            modulus_bits,
            ..LIMITED
        };
        let (all, [kept, ..]) = parameters.primes(1 << 18).unwrap();
        for (primes, bits) in [(&all[..kept], 227), (&all[kept..], modulus_bits - 227)] {
            assert_eq!(primes::product(primes) >> (bits - 5), 31, "{modulus_bits}");
        }
    }
}
