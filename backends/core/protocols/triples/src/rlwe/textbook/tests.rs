use weir_lattice::{Coefficient, Sign};

use super::worker::zero_pair;
use super::*;

/// A party that replies to itself, with these multipliers in every slot or else uniform ones.
fn with_ciphertexts(
    instance: &PaperInstance,
    multiplier: Option<u64>,
    test: impl FnOnce(&Textbook, &mut TextbookWorker, [&[u8]; 2], &[u64]),
) {
    let mut bfv = Textbook::new(instance).unwrap();
    let key = bfv.generate_keys().unwrap();
    bfv.add_public_key(0, &key).unwrap();
    let (secret, public) = bfv.own_keys.as_ref().unwrap();
    let mut worker = TextbookWorker::new(&bfv, secret, public);
    let mut values = bfv.plain.zero::<Evaluation>();
    (bfv.plain).set_uniform(&mut values, &mut Prg::from_seed(&[3; 32]));
    let values = values.limb(0);
    let ciphertexts = [(); 2].map(|()| {
        let mut bytes = vec![0; pair_bytes(&bfv.data)];
        worker.encrypt(values, &mut bytes).unwrap();
        bytes
    });
    let multipliers = multiplier.map_or(values.to_vec(), |value| vec![value; values.len()]);
    worker.set_multipliers([&multipliers; 2]).unwrap();
    test(
        &bfv,
        &mut worker,
        [&ciphertexts[0], &ciphertexts[1]],
        values,
    );
}

/// The largest distance of a phase from a multiple of q/t.
fn largest_noise(bfv: &Textbook, ring: &Ring, mut phase: Poly<Coefficient>) -> f64 {
    ring.scale(&mut phase, bfv.plain.modulus());
    let mut words = vec![0; 2 * ring.degree()];
    ring.to_integers(&phase, Sign::Centred, &mut words);
    let magnitude = |pair: &[u64]| (i128::from(pair[1] as i64) << 64 | i128::from(pair[0])).abs();
    words.chunks(2).map(magnitude).max().unwrap() as f64 / bfv.plain.modulus().to_f64()
}

fn rows() -> [PaperInstance; 4] {
    [8, 16, 32, 64].map(|bits| PaperInstance::for_width(bits).unwrap().remove(0))
}

#[test]
fn the_rows_have_the_papers_moduli() {
    assert_eq!(rows().map(|row| row.modulus_bits()), [150, 170, 218, 190]);
    assert_eq!(rows().map(|row| row.flooding_level()), [42, 46, 44, 54]);
}

#[test]
fn keys_and_encryptions_carry_secrets_and_errors() {
    let mut bfv = Textbook::new(&rows()[0]).unwrap();
    bfv.generate_keys().unwrap();
    let (ring, (secret, public)) = (&bfv.key, bfv.own_keys.as_ref().unwrap());
    let largest = |poly: Poly<Coefficient>| {
        let mut words = vec![0; ring.degree()];
        ring.to_integers(&poly, Sign::Centred, &mut words);
        words.iter().map(|&word| (word as i64).abs()).max().unwrap()
    };
    assert_eq!(largest(ring.inverse((**secret).clone())), 1);
    let [mut error, a] = public.clone();
    ring.add_dot(&mut error, &[(&a, secret)]);
    let [c0, c1] = TextbookWorker::new(&bfv, secret, public).encrypt_zero(&zero_pair(ring));
    for error in [ring.inverse(error), c0, c1] {
        assert!((8..=21).contains(&largest(error)));
    }
}

#[test]
fn real_noise_is_within_the_bound_that_flooding_hides() {
    for row in rows() {
        with_ciphertexts(&row, None, |bfv, worker, ciphertexts, masks| {
            let sum = worker.evaluate(&bfv.public_keys[&0], ciphertexts, masks);
            let noise = largest_noise(bfv, &bfv.data, worker.phase(&bfv.data, sum.unwrap()));
            assert!((1.0..16.0).contains(&(row.noise_bound() / noise)));
        });
    }
}

#[test]
fn replies_are_flooded_and_rerandomised() {
    for row in rows() {
        with_ciphertexts(&row, Some(0), |bfv, worker, ciphertexts, masks| {
            let (mut bytes, mut reply) = (vec![0; pair_bytes(&bfv.reply)], zero_pair(&bfv.reply));
            (worker.multiply_and_mask(0, ciphertexts, masks, &mut bytes)).unwrap();
            read_pair(&bfv.reply, &bytes, &mut reply).unwrap();
            // Without a fresh encryption, a product by zero would have c₁ = 0.
            assert!(!reply[1].residues().contains(&0));
            let noise = largest_noise(bfv, &bfv.reply, worker.phase(&bfv.reply, reply));
            let scale = bfv.reply.modulus().to_f64() / row.plain as f64;
            assert!((0.24..0.3).contains(&(noise / scale)));
        });
    }
}
