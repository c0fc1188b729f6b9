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
        let public = bgv.public_key(&a, &bgv.public_half(&a, &secret));
        Self {
            bgv,
            prg,
            secret,
            public,
        }
    }

    fn reply(&mut self, plaintext: &Wide, factor: &Wide, mask: &Wide) -> Ciphertext {
        let opening = self.bgv.opening(&mut self.prg, plaintext);
        let ciphertext = self.bgv.encrypt(&self.public, &opening);
        let products = [Product {
            factors: vec![factor],
            mask,
        }];
        (self
            .bgv
            .multiply(&mut self.prg, &self.public, &[&ciphertext], &products))
        .remove(0)
    }
}

#[test]
fn a_switched_reply_decrypts_to_the_masked_product() {
    for secret in [Secret::Ternary, Secret::Sparse { weight: 90 }] {
        let mut fixture = Fixture::new(Parameters {
            secret,
            ..PARAMETERS
        });
        let [plaintext, mask, scalar] = [(256, 60), (256, 55), (1, 55)]
            .map(|(len, bits)| Wide::random(&mut fixture.prg, len, bits));
        let reply = fixture.reply(&plaintext, &fixture.bgv.constant(&scalar), &mask);
        let mut expected = Wide::sum_of_products(&[(&plaintext, &scalar)], 55);
        expected.add(&mask);
        assert!(fixture.bgv.decrypt(&fixture.secret, &reply) == expected);
        assert!(reply.iter().all(|half| half.count() == 2));
    }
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
    assert!(reply[1] != fixture.bgv.scaled_error(&Wide::zero(256, 2)));

    let whole = Parameters {
        reply_bits: 199,
        switched_bits: 200,
        ..PARAMETERS
    };
    let whole = Bgv::new(&NativeRing, whole).unwrap();
    let noise = whole.decrypt(&fixture.secret, &reply);
    assert!(noise.resized(55).is_zero());
    for bit in 55..198 {
        let mut differs_from_sign = noise.shifted_down(bit).resized(1);
        differs_from_sign.add(&noise.signs());
        let ones: u64 = differs_from_sign.to_words().iter().sum();
        assert!((80..176).contains(&ones), "bit {bit}");
    }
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
