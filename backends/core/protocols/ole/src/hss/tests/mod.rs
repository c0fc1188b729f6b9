//! Honest runs, mostly in a ring far too small to be secure.

mod cheaters;
mod replies;

use std::sync::Arc;

use parking_lot::Mutex;
use weir_lattice::{Integer, NativeRing, Sign, primes};
use weir_party::{Preset, Prg};
use weir_testkit::Network;

use super::*;
use crate::Security::{self, Active, Passive};
use crate::polys::unpack;
use crate::testing::{assert_products, keys};

const DEGREE: usize = 64;
const PER_PROOF: u64 = 3;
const VARIANTS: [Variant; 3] = [Variant::PublicKey, Variant::SecretKey, Variant::Homomorphic];
/// Those of the paper's figures, which have lasting keys and a passive form.
const FIGURES: [Variant; 2] = [Variant::PublicKey, Variant::SecretKey];

fn toy(variant: Variant, keys: &OleKeys) -> Tower {
    let parameters = Parameters::at_degree(variant, keys, DEGREE, PER_PROOF).unwrap();
    Tower::new(&NativeRing, parameters).unwrap()
}

/// Two proofs' worth of one-word products.
fn small(security: Security) -> OleKeys {
    keys(31, 2 * PER_PROOF * DEGREE as u64, security)
}

fn set_up_honestly<'a>(party: &Party, tower: &'a Tower) -> Result<Box<dyn OneRound + 'a>> {
    set_up(party, tower, || KeyPair::generate(party, &tower.q))
}

fn run_toy(party: &Party, tower: &Tower, keys: &OleKeys) -> Result<Outcome> {
    let columns = Columns::new(party, keys, &tower.m)?;
    let protocol = set_up_honestly(party, tower)?;
    schedule::run(party, tower, protocol.as_ref(), &columns)?;
    Ok(columns.outcome())
}

#[test]
fn shares_sum_to_the_products() {
    for variant in VARIANTS {
        let passive = FIGURES.contains(&variant).then_some(Passive);
        for security in passive.into_iter().chain([Active]) {
            for (bits, threads) in [(30, 1), (51, 2), (64, 1), (65, 3), (120, 1), (128, 2)] {
                let keys = keys(bits, 7 * DEGREE as u64 - 9, security);
                let (tower, network) = (toy(variant, &keys), Network::new(2).threads(threads));
                assert_products(&network.run(|party| run_toy(party, &tower, &keys)), &keys);
            }
        }
    }
}

#[test]
fn the_papers_parameters_work() {
    for (variant, bits, limbs) in [
        (Variant::SecretKey, 120, 8 + 6),
        (Variant::PublicKey, 60, 2 * (6 + 4)),
    ] {
        let keys = OleKeys {
            preset: Preset::Paper,
            ..keys(bits, 1, Passive)
        };
        let parties = weir_testkit::run(2, |party| run(party, variant, &keys, &NativeRing));
        assert_products(&parties, &keys);
        let sent = parties
            .iter()
            .map(|party| party.figures.phases[&Phase::Offline].bytes);
        assert_eq!(sent.sum::<u64>(), limbs * 60 * 16384 / 8);
    }
}

#[test]
fn moduli_meet_the_propositions_and_the_security_table() {
    for (variant, terms) in FIGURES.into_iter().zip([3_u32, 1]) {
        for (bits, count) in (30..=128).zip([1, 1 << 21, 1 << 40].into_iter().cycle()) {
            let [passive, active] = [Passive, Active]
                .map(|security| Parameters::choose(variant, &keys(bits, count, security)).unwrap());
            for parameters in [&passive, &active] {
                let [m, p_over_m, q_over_p] = parameters
                    .primes
                    .each_ref()
                    .map(|level| primes::product(level));
                let degree = parameters.degree as u64;
                let common: Integer =
                    Integer::from(count.div_ceil(degree)) * degree * degree * 21 * terms;
                assert!(q_over_p > common.clone() << 41 && p_over_m > (common * &m) << 40);
                let width = (m * p_over_m * q_over_p).significant_bits();
                assert!(width <= weir_lattice::security::max_modulus_bits(parameters.degree));
                assert_eq!(parameters.statistical_bits(), 40);
            }
            for level in [1, 2] {
                let [passive, active] =
                    [&passive, &active].map(|p| primes::product(&p.primes[level]));
                assert!(active > passive << 15, "no room for slack");
            }
        }
    }
}

#[test]
fn active_roundings_survive_a_boundary_and_a_halved_error() {
    let tower = &toy(Variant::SecretKey, &small(Active));
    let Tower { m, p, q, .. } = tower;
    for (from, to) in [(q, p), (p, m)] {
        // The shares sum to 7/2. Doubled, they would round apart.
        let half: Integer = (from.modulus().clone() + 1) / 2;
        let boundary: Integer = from.modulus().clone() / to.modulus() / 2;
        let values: [Integer; 2] = [(boundary.clone() + 4) * &half, (3 - boundary) * &half];
        let rounded = weir_testkit::run(2, |party| {
            let (mut share, mut rounded) = (from.zero(), to.zero());
            from.transform_small(&mut share, &[1; DEGREE]);
            from.scale(&mut share, &values[party.id()]);
            let rounding = Rounding::agree(party, tower)?;
            if to.modulus() == p.modulus() {
                rounding.to_p(&mut share, &mut rounded);
            } else {
                rounding.double(p, &mut share);
                rounding.to_m(&mut share, &mut rounded);
            }
            Ok(rounded)
        });
        let mut sum = rounded[0].output.clone();
        to.add(&mut sum, &rounded[1].output);
        assert!(sum == to.zero());
    }
}

#[test]
fn ciphertexts_of_one_input_differ_and_carry_noise() {
    for variant in FIGURES {
        let tower = toy(variant, &small(Active));
        let seen = Arc::new(Mutex::new(Vec::new()));
        weir_testkit::run(2, |party| {
            let protocol = set_up_honestly(party, &tower)?;
            let (role, mut worker) = (Role::of(party.id()), tower.worker());
            for number in [0, 1] {
                let mut kept = Kept::default();
                tower
                    .m
                    .set_uniform(&mut worker.slots, &mut Prg::from_seed(&[1; 32]));
                let message = protocol.encrypt(Batch { number, role }, &mut kept, &mut worker);
                let mut poly = tower.cipher_ring(role).zero();
                unpack(tower.cipher_ring(role), 0, &message, 0, &mut poly)?;
                seen.lock().push(poly);
                let witness = worker.sampler.take_witness();
                assert!(
                    !witness.is_empty() && witness.iter().all(|row| row.iter().any(|&x| x != 0))
                );
            }
            Ok(())
        });
        // Under a reused a or w, two ciphertexts would differ by their small errors alone.
        let seen = seen.lock();
        for (first, second) in (0..4).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let (mut difference, mut words) = (seen[first].clone(), [0; DEGREE]);
            tower.m.subtract(&mut difference, &seen[second]);
            tower
                .m
                .to_integers(&tower.m.inverse(difference), Sign::Centred, &mut words);
            assert!(words.iter().any(|&word| (word as i64).abs() > 1 << 20));
        }
    }
}

#[test]
fn keys_are_fresh_ring_lwe_samples_over_a_tossed_a() {
    let q = toy(Variant::SecretKey, &small(Passive)).q;
    let runs = [(); 2].map(|()| weir_testkit::run(2, |party| KeyPair::generate(party, &q)));
    let [[first, peer], [second, _]] = runs.each_ref().map(|run| [&run[0].output, &run[1].output]);
    assert!(first.a == peer.a && first.a != second.a);
    assert!(first.s != peer.s && first.s != second.s);
    let mut without_error = q.zero();
    q.dot(&mut without_error, &[(&first.a, &first.s)]);
    assert!(first.b != without_error);
}
