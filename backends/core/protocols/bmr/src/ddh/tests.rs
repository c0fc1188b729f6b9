//! The groups, the kernel against GMP, and the blinding of the fan-in multiplication.

use rug::integer::{IsPrime, Order};
use serde_json::json;
use weir_montgomery::random_bits;
use weir_party::Prg;

use super::fan_in::Fraction;
use super::group::integer;
use super::*;
use crate::homomorphic::{KeyHomomorphicPrf, Role};
use crate::sharing::{Field, Multiplier, Transport};
use crate::tests::{OT, PAPER_OT, keys, recorded, sent};

#[test]
fn the_groups_are_the_safe_primes_of_the_rfcs() {
    // The second word of each prime, as OpenSSL and Nettle hold it.
    let known = [
        (1024, 0x4928_6651_ece6_5381),
        (1536, 0xf174_6c08_ca23_7327),
        (2048, 0x1572_8e5a_8aac_aa68),
        (3072, 0x4b82_d120_a93a_d2ca),
    ];
    for (bits, word) in known {
        let prime = Group::new(bits).unwrap().field.0;
        assert_eq!(prime.to_digits::<u64>(Order::Lsf)[..2], [u64::MAX, word]);
        assert_eq!(prime.significant_bits(), bits);
        assert!(
            [prime.clone() >> 1_u32, prime]
                .iter()
                .all(|n| n.is_probably_prime(1) != IsPrime::No)
        );
    }
}

#[test]
fn tables_and_powers_agree_with_gmp() {
    let mut prg = Prg::from_seed(&[3; 32]);
    for bits in [1024, 1536, 2048, 3072] {
        let group = Group::new(bits).unwrap();
        for count in [1, 2, 3, 5, 8] {
            let mut bases = group.field.random(&mut prg, count);
            bases[0] = group.prime().clone() - 1;
            let mut exponents: Vec<_> = (0..count).map(|_| random_bits(&mut prg, 69)).collect();
            exponents[count / 2] >>= 69 * (count as u32 % 2);
            let power = |(base, exponent): (&Integer, _)| {
                base.clone().pow_mod(exponent, group.prime()).unwrap()
            };
            let expected: Vec<_> = bases.iter().zip(&exponents).map(power).collect();
            assert_eq!(group.powers(&bases, &exponents, 69), expected);

            let table =
                |(base, window): (_, usize)| tables::Table::new(&group, base, 69, 1 + window % 5);
            let tables: Vec<_> = bases.into_iter().zip(1..).map(table).collect();
            let digits: Vec<_> = exponents.iter().map(|x| group.to_words(x)).collect();
            let term = |index: usize| tables::Term {
                table: &tables[index],
                exponent: &digits[index],
                factor: &[1],
            };
            let terms: Vec<_> = (0..count).map(term).collect();
            for access in [Access::Indexed, Access::Scanned] {
                assert_eq!(
                    Vec::from_iter(tables::evaluate(&group, &terms, access)),
                    expected
                );
            }
        }
    }
}

#[test]
fn a_pad_is_a_residue_raised_to_both_keys_of_full_width() {
    let prf = Ddh::new(&keys(json!({})).parse().unwrap(), &[0; 32], &Points::Fresh).unwrap();
    let mut prg = Prg::from_seed(&[4; 32]);
    let [left, right] = [true, false].map(|external| {
        let mut label = vec![0; prf.layout().label];
        prf.draw_label(&mut prg, Role::Party, external, &mut label);
        label
    });
    let [u, v] = [&left, &right].map(|label| integer(cast_slice(label)) >> 1_u32);
    assert!(u.significant_bits() > 150 && v.significant_bits() > 150);
    let generators: Vec<_> = (0..20)
        .map(|point| generators::generator(&prf.group, &[0; 32], point))
        .collect();
    assert!(
        generators
            .windows(2)
            .all(|pair| pair[0] != pair[1] && pair[0].legendre(prf.group.prime()) == 1)
    );

    let (query, mut row) = (
        Query {
            point: 7,
            labels: [&left, &right],
        },
        vec![0; prf.layout().row],
    );
    prf.encrypt(
        &mut prg,
        Role::Party,
        &[query],
        &[&prf.embed(&[3])],
        &mut row,
    );
    let pad = generators[7]
        .clone()
        .pow_mod(&(u + v), prf.group.prime())
        .unwrap();
    assert_eq!(prf.field().product(&pad, &integer(cast_slice(&row))), 9);
}

#[test]
fn the_fan_in_shows_each_party_a_random_factor_alone() {
    let field = Group::new(1024).unwrap().field;
    for (transport, parties) in [
        (PAPER_OT, 2),
        (PAPER_OT, 4),
        (OT, 2),
        (OT, 6),
        (Transport::Bgw, 3),
        (Transport::Bgw, 6),
        (Transport::Bgw, 7),
    ] {
        let (network, transcript) = recorded(parties);
        let ended = network.run(|party| {
            let multiplier = &mut Multiplier::connect(party, transport)?[0];
            fan_in::to_factors(party, multiplier, &field, vec![5.into(); 2], 3)
        });
        let factor = |party: usize, index: usize| {
            let Fraction {
                numerator,
                denominator,
            } = &ended[party].output[index];
            field.product(numerator, &field.invert(denominator))
        };
        for index in 0..2 {
            let product = (0..parties).fold(1.into(), |product, party| {
                field.product(&product, &factor(party, index))
            });
            assert_eq!(product, 5 * parties);
        }
        let holders = if transport == Transport::Bgw {
            parties.div_ceil(2)
        } else {
            parties
        };
        for party in 0..holders {
            assert!(
                factor(party, 0) != factor(party, 1) && factor(party, 0).significant_bits() > 900
            );
        }
        // Unblinded, the last party would be sent the value itself, or under a tree the first.
        for party in [0, holders - 1] {
            let numerator = field.reduced(ended[party].output[0].numerator.clone());
            assert!(numerator == 1 || numerator.significant_bits() > 900);
        }
        for (from, to) in [(0, 1), (1, 0)] {
            let bare = field.encode(&vec![5.into(); 2]);
            assert!(!sent(&transcript, from, to).contains(&bare));
        }
    }
}
