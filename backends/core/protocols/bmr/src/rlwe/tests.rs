//! Parameters, rounding, and the noise without which rows would show the keys.

use weir_lattice::{BaseConverter, LimbEngine, NativeRing};
use weir_party::Preset;

use super::*;
use crate::sharing::Field;

fn paper() -> Rlwe {
    let parameters = Parameters::smallest(Preset::Paper, 300, 100_000);
    Rlwe::new(parameters, &NativeRing, &[0; 32], &Points::Fresh).unwrap()
}

fn variance(values: impl ExactSizeIterator<Item = i64>) -> f64 {
    let count = values.len() as f64;
    values.map(|value| (value * value) as f64).sum::<f64>() / count
}

#[test]
fn the_papers_prime_serves_the_papers_circuit_up_to_300_parties() {
    let prime = |parties| Parameters::smallest(Preset::Paper, parties, 100_000).prime;
    assert_eq!([prime(2), prime(300)], [1_051_649; 2]);
    assert!(prime(305) > 1_051_649);
}

#[test]
fn derived_parameters_grow_with_the_job_and_stay_secure() {
    let derive = |parties, gates| Parameters::smallest(Preset::Default, parties, gates);
    assert_eq!(derive(2, 100_000).prime, 12_289);
    assert!(derive(1000, 1).prime < derive(1000, 1 << 24).prime);
    for (parties, gates) in [(2, 0), (3, 1 << 24), (64, 1000), (1000, 1 << 24)] {
        let found = derive(parties, gates);
        assert!(
            found.failure < 2_f64.powi(-40)
                && found.security_bits() == 128
                && found.prime < 1 << 23
        );
    }
    assert!(paper().parameters.security_bits() < 128);
}

#[test]
fn rounding_is_right_at_the_largest_keys_and_noise() {
    for (preset, parties) in [
        (Preset::Default, 2),
        (Preset::Paper, 300),
        (Preset::Default, 1000),
    ] {
        let parameters = Parameters::smallest(preset, parties, 100_000);
        let (prime, scale, largest) = (
            parameters.prime,
            parameters.scale(),
            parameters.largest_key(),
        );
        let noise = (scale as i64 - 1) / 2;
        for key in -(largest as i64)..=largest as i64 {
            for (noise, pad) in [
                (-noise, 0),
                (noise, prime - 1),
                (-noise, prime - 1),
                (noise, 0),
            ] {
                let row = (key * scale as i64 + noise + pad as i64).rem_euclid(prime as i64) as u64;
                let mut rounded = [0];
                kernels::round_difference(
                    (&[row], &[pad as u32]),
                    [prime, scale, largest],
                    &mut rounded,
                );
                assert_eq!(i64::from(rounded[0]), key);
            }
        }
    }
}

#[test]
fn keys_and_rows_carry_noise_of_the_right_variance() {
    let (prf, mut prg) = (paper(), Prg::from_seed(&[1; 32]));
    let prime = prf.parameters.prime as i64;
    for (role, expected) in [(Role::Party, 10.0), (Role::Dealer(290), 2900.0)] {
        let mut label = vec![0; prf.layout().label];
        prf.draw_label(&mut prg, role, true, &mut label);
        let key = variance(cast_slice::<_, i16>(&label).iter().map(|&c| c.into()));

        let query = Query {
            point: 5,
            labels: [&label; 2],
        };
        let (mut row, mut noise, mut pad) = (vec![0; prf.layout().row], prf.zeros(), prf.zeros());
        prf.encrypt(&mut prg, role, &[query], &[&prf.zeros()], &mut row);
        prf.unpack(&row, &mut noise);
        prf.pad(&query, &mut pad);
        prf.ring
            .subtract(&mut noise, &Vec::from_iter(pad.into_iter().map(u64::from)));
        let noise = variance(
            noise
                .iter()
                .map(|&c| (c as i64 + prime / 2) % prime - prime / 2),
        );
        assert!(
            [key, noise]
                .iter()
                .all(|found| (0.75..1.25).contains(&(found / expected))),
            "{key} {noise}"
        );
    }
}

#[test]
fn a_pad_takes_both_keys_and_the_point() {
    let (prf, mut prg) = (paper(), Prg::from_seed(&[2; 32]));
    let [a, b, c] = [0; 3].map(|_| {
        let mut label = vec![0; prf.layout().label];
        prf.draw_label(&mut prg, Role::Party, false, &mut label);
        label
    });
    let pad = |point, labels: [&[Block]; 2]| {
        let mut pad = prf.zeros();
        prf.pad(&Query { point, labels }, &mut pad);
        pad
    };
    assert!(![pad(1, [&a, &b]), pad(0, [&c, &b]), pad(0, [&a, &c])].contains(&pad(0, [&a, &b])));
}

#[test]
fn an_engine_without_narrow_transforms_gives_the_same_pads() {
    struct Wide;
    impl RingEngine for Wide {
        fn limb(&self, degree: usize, prime: u64) -> weir_lattice::Result<Box<dyn LimbEngine>> {
            NativeRing.limb(degree, prime)
        }

        fn converter(
            &self,
            from: &[u64],
            to: &[u64],
        ) -> weir_lattice::Result<Box<dyn BaseConverter>> {
            NativeRing.converter(from, to)
        }
    }
    let narrow = paper();
    let wide = Rlwe::new(narrow.parameters, &Wide, &[0; 32], &Points::Fresh).unwrap();
    let mut label = vec![0; narrow.layout().label];
    narrow.draw_label(&mut Prg::from_seed(&[3; 32]), Role::Party, true, &mut label);
    let [narrow, wide] = [narrow, wide].map(|prf| {
        let mut pad = prf.zeros();
        prf.pad(
            &Query {
                point: 3,
                labels: [&label; 2],
            },
            &mut pad,
        );
        pad
    });
    assert_eq!(narrow, wide);
}
