//! The steps that only hide: right tuples would come out without them.

use std::sync::{Arc, Mutex};

use weir_lattice::{Coefficient, Evaluation, NativeRing, Poly, Sign};
use weir_party::{Preset, Prg};
use weir_shares::{Domain, Wide};
use weir_testkit::Finished;
use zeroize::Zeroizing;

use super::{DEGREE, any_key, scheme, seeded, small, worker};
use crate::bgv::{self, Bgv, Ciphertext};
use crate::commit::buckets::Buckets;
use crate::keygen::run::{Authors, Run, Stage};
use crate::parameters::{PAPER_WEIGHT, Parameters};
use crate::session::Session;
use crate::{Amounts, Scheme, Security, make_in};

/// The magnitudes of a polynomial's centred coefficients.
fn magnitudes(bgv: &Bgv<1>, poly: &Poly<Coefficient>) -> Vec<f64> {
    let mut words = vec![0; 4 * bgv.degree()];
    bgv.low.to_integers(poly, Sign::Centred, &mut words);
    let magnitude = |words: &[u64]| {
        let value = Wide::<4>::from_words(words);
        let Wide(words) = if words[3] >> 63 == 1 { -value } else { value };
        let push = |high: f64, &word: &u64| high * 64_f64.exp2() + word as f64;
        words.iter().rev().fold(0.0, push)
    };
    words.chunks(4).map(magnitude).collect()
}

#[test]
fn at_full_size_each_party_smudges_forty_bits_above_a_products_noise() {
    let parameters = Parameters::choose(&scheme(Security::Covert, 2), 2).unwrap();
    let bgv = Bgv::<1>::new(&NativeRing, parameters).unwrap();
    let finished = weir_testkit::run(2, |party| {
        let session = Session::establish(party, &bgv, seeded(party, 0))?;
        let value = worker(party, &session, [1, 0])?.random(1).remove(0);
        let product = session.multiply([&value.ciphertext; 2], true);
        Ok((session.keys.secret, product))
    });
    require_smudged(&bgv, &finished);
}

#[test]
fn smudging_hides_the_noisiest_ciphertexts_that_the_active_enc_commit_admits() {
    let bgv = small::<1>(scheme(Security::Active, 2), 2);
    let mask_bits = Buckets::widest_mask(bgv.parameters.batch, 2, DEGREE).unwrap();
    let finished = weir_testkit::run(2, |party| {
        let session = Session::establish(party, &bgv, seeded(party, 0))?;
        let mut worst = bgv.wide_witness(&mut Prg::from_seed(&[8; 32]), DEGREE, mask_bits);
        worst.randomness.fill((1 << mask_bits) - 1);
        let message = bgv.encrypt(&session.keys.public, &worst, None);
        let value = bgv.switch_modulus(bgv::unpack_sum(&bgv.fresh, &vec![message; 2])?);
        let product = session.multiply([&value; 2], true);
        Ok((session.keys.secret, product))
    });
    require_smudged(&bgv, &finished);
}

/// A party's key share, beside the product that all have.
type Holding = (Zeroizing<Poly<Evaluation>>, Ciphertext);

fn require_smudged(bgv: &Bgv<1>, finished: &[Finished<Holding>]) {
    let (ring, [body, uniform]) = (&bgv.low, &finished[0].output.1);
    let mut noise = body.clone();
    for (secret, product) in finished.iter().map(|finished| &finished.output) {
        let mut exact = uniform.clone();
        ring.multiply(&mut exact, secret);
        ring.subtract(&mut noise, &exact);
        let prg = &mut Prg::from_seed(&[4; 32]);
        let mut smudge = bgv.decryption_share(secret, product.clone(), false, &[], prg);
        ring.add(&mut smudge, &ring.inverse(exact));
        let widest = magnitudes(bgv, &smudge).into_iter().fold(0.0, f64::max);
        assert_eq!(widest.log2().round() as u32 + 1, bgv.parameters.smudge_bits);
    }
    let mut noise = ring.inverse(noise);
    ring.scale(&mut noise, &bgv.field.prime().into());
    let total = magnitudes(bgv, &noise).into_iter().sum::<f64>() / bgv.field.prime() as f64;
    assert!(total.log2() + 40.0 < f64::from(bgv.parameters.smudge_bits));
}

#[test]
fn every_polynomial_of_key_generation_has_an_error_of_its_own() {
    let bgv = small::<1>(scheme(Security::Covert, 2), 2);
    // With all sums still zero, a message is its errors alone.
    let message = |stage| Run::new(&bgv).contribution(&bgv, stage, &Authors::new(&bgv, &[[5; 32]]));
    let [b] = bgv::unpack(&bgv.top, 0, &message(Stage::PublicKey)).unwrap();
    let [c0, c1] = bgv::unpack(&bgv.top, 0, &message(Stage::Secret)).unwrap();
    let [z0, z1] = bgv::unpack(&bgv.top, 0, &message(Stage::Square)).unwrap();
    let errors = [b, c0, c1, z0, z1].map(|poly| magnitudes(&bgv, &bgv.top.inverse(poly)));
    // c0 holds p1·s_i as well, which is a multiple of no prime of q0.
    for (index, error) in errors.iter().enumerate() {
        let small = error.iter().filter(|&&size| (1.0..=21.0).contains(&size));
        assert!(small.count() > DEGREE / 8 && !errors[..index].contains(error));
    }
}

#[test]
fn every_part_of_a_witness_is_drawn_and_reaches_its_ciphertext() {
    let bgv = small::<1>(scheme(Security::Active, 2), 2);
    let (key, prg) = (any_key(&bgv), &mut Prg::from_seed(&[9; 32]));
    for mut witness in [bgv.witness(prg, DEGREE), bgv.wide_witness(prg, DEGREE, 30)] {
        assert!(!witness.message.contains(&Wide::ZERO));
        for part in [0, DEGREE, 2 * DEGREE] {
            let before = bgv.encrypt(&key, &witness, None);
            let part = &mut witness.randomness[part..][..DEGREE];
            assert!(part.iter().filter(|&&word| word != 0).count() > DEGREE / 2);
            part.fill(0);
            assert_ne!(bgv.encrypt(&key, &witness, None), before);
        }
    }
}

#[test]
fn key_shares_are_dense_except_in_the_papers_preset() {
    let weight = |preset| {
        let scheme = Scheme {
            preset,
            ..scheme(Security::Covert, 2)
        };
        let bgv = small::<1>(scheme, 2);
        let secret = bgv
            .top
            .inverse((*Authors::new(&bgv, &[[6; 32]]).secret).clone());
        magnitudes(&bgv, &secret).into_iter().sum::<f64>() as usize
    };
    assert_eq!(weight(Preset::Paper), PAPER_WEIGHT);
    assert!((70..=100).contains(&weight(Preset::Default)));
}

/// Sacrificed against itself, a tuple would pass, and ρ would be a public multiple of a.
#[test]
fn a_sacrifice_opens_no_multiple_of_a_tuple_that_is_kept() {
    let bgv = small::<1>(scheme(Security::Covert, 2), 2);
    let (field, rows) = (bgv.field, DEGREE / 2);
    for (column, triples, squares) in [("a", rows, 0), ("square_a", 0, rows)] {
        let openings = Arc::new(Mutex::new([None, None]));
        let (heard, bytes) = (openings.clone(), (2 * triples + squares) * field.bytes());
        let network = weir_testkit::Network::new(2).tamper(move |at, message| {
            if message.len() == bytes {
                heard.lock().unwrap()[at.from].get_or_insert_with(|| message.clone());
            }
        });
        let amounts = Amounts {
            triples: triples as u64,
            squares: squares as u64,
            ..Amounts::default()
        };
        let finished = network.run(|party| make_in(party, &bgv, amounts));
        let (mut rho, mut a) = ([Wide::ZERO; 2], [Wide::ZERO; 2]);
        for (opening, end) in openings.lock().unwrap().iter().zip(&finished) {
            field
                .add_message(0, opening.as_ref().unwrap(), &mut rho)
                .unwrap();
            field
                .add_message(0, bytemuck::cast_slice(&end.columns[column]), &mut a)
                .unwrap();
        }
        assert_ne!(field.mul(rho[0], a[1]), field.mul(rho[1], a[0]));
    }
}

#[test]
fn the_opened_combination_of_masks_is_hidden_by_one_that_is_not_kept() {
    let bgv = small::<1>(scheme(Security::Covert, 2), 2);
    let opening = Arc::new(Mutex::new(Vec::new()));
    let (heard, bytes) = (opening.clone(), 2 * bgv.field.bytes());
    let network = weir_testkit::Network::new(2).tamper(move |envelope, message| {
        if envelope.from == 0 && message.len() == bytes {
            heard.lock().unwrap().clone_from(message);
        }
    });
    let finished = network.run(|party| {
        let session = Session::establish(party, &bgv, seeded(party, 0))?;
        let mut worker = worker(party, &session, [0, 1])?;
        let mut masks = worker.masks(1)?;
        let keep_last = |shares: &mut Vec<_>| {
            shares[..DEGREE - 1].fill(Default::default());
            shares[DEGREE - 1]
        };
        let pads: Vec<weir_shares::Share<_>> = masks[0].shared.iter_mut().map(keep_last).collect();
        worker.sacrifice_masks(&mut masks)?;
        assert_eq!(masks[0].shared[0].len(), DEGREE - 1);
        Ok(bgv.field.encode(pads.iter().map(|pad| pad.value)))
    });
    assert_eq!(*opening.lock().unwrap(), finished[0].output);
}
