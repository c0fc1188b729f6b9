//! Products are right, and neither the messages nor the shares show the factors.

use std::collections::HashSet;

use rug::Integer;
use weir_lattice::{Limb, NativeRing};
use weir_party::{Party, Prg, Result};

use super::*;
use crate::tests::{OT, PAPER_OT, recorded, sent};

fn residues() -> Residues {
    Residues(Limb::new(&NativeRing, 512, 12_289).unwrap())
}

fn big() -> BigPrime {
    BigPrime((Integer::from(1) << 255_u32).next_prime())
}

const BOUNDS: Bounds = Bounds {
    scalar_bits: 256,
    vector_bits: 256,
};

/// Multiplies random factors and zeros, and checks the sums and the shares.
fn check_products<F: Field<Element: PartialEq + std::fmt::Debug>>(
    field: &F,
    multiply: impl Fn(&Party, &mut Multiplier, &Products<F::Element>) -> Result<Vec<F::Element>> + Sync,
) {
    for (transport, parties) in [(OT, 2), (OT, 3), (Transport::Bgw, 3), (Transport::Bgw, 6)] {
        weir_testkit::run(parties, |party| {
            let multiplier = &mut Multiplier::connect(party, transport)?[0];
            let mut prg = Prg::from_seed(&[party.id() as u8; 32]);
            let (mut scalars, mut vectors) = (field.random(&mut prg, 5), field.random(&mut prg, 5));
            field.subtract(&mut vectors, &field.random(&mut prg, 5));
            scalars[4] = Default::default();
            vectors[4..].fill(Default::default());
            let products = Products::pairwise(&scalars, &vectors);
            let mut shares = multiply(party, multiplier, &products)?;
            assert_ne!(shares[4..], vectors[4..], "a share of zero is masked");

            for values in [&mut scalars, &mut vectors, &mut shares] {
                field.open(party, values)?;
            }
            let expected = Products::pairwise(&scalars, &vectors).own(field);
            assert_eq!(
                field.encode(&shares),
                field.encode(&expected),
                "{transport:?} {parties}"
            );
            Ok(())
        });
    }
}

#[test]
fn products_are_right_and_their_shares_are_masked() {
    check_products(&Mersenne, |party, by, of| {
        by.words(party, of.scalars, of.vectors)
    });
    let big = big();
    check_products(&big, |party, by, of| {
        let all = [0..party.parties(), 0..party.parties()];
        by.integers(party, &big, of, BOUNDS, &all)
    });
}

#[test]
fn bits_select_vectors_and_no_message_or_share_shows_a_zero_one() {
    const WIDTH: usize = 512;
    let (field, bits) = (residues(), [1, 0, 0, 1]);
    for (transport, parties) in [(OT, 2), (OT, 5), (PAPER_OT, 3), (Transport::Bgw, 3)] {
        let (network, transcript) = recorded(parties);
        network.run(|party| {
            // The parties' masks cancel around a ring.
            let masks = |party: usize| {
                Prg::from_seed(&[(party % parties) as u8; 32]).vector::<i32>(bits.len())
            };
            let (own, next) = (masks(party.id()), masks(party.id() + 1));
            let share = |at: usize| {
                i64::from(own[at]) - i64::from(next[at]) + bits[at] * i64::from(party.id() == 0)
            };
            let mut vectors = field.random(&mut Prg::from_seed(&[party.id() as u8; 32]), 2 * WIDTH);
            vectors[WIDTH..].fill(0);
            let products = Products {
                scalars: &Vec::from_iter((0..bits.len()).map(share)),
                vectors: &vectors,
                width: WIDTH,
                vector_of: &|index| index / 2,
            };
            let mut shares =
                Multiplier::connect(party, transport)?[0].vectors(party, &field, &products)?;
            assert!(shares.chunks(WIDTH).all(|share| share != [0; WIDTH]));

            field.open(party, &mut shares)?;
            field.open(party, &mut vectors)?;
            for (index, product) in shares.chunks(WIDTH).enumerate() {
                let vector = vectors[index / 2 * WIDTH..][..WIDTH].iter();
                assert!(
                    vector
                        .map(|it| it * bits[index] as u64)
                        .eq(product.iter().copied())
                );
            }
            Ok(())
        });
        let messages = sent(&transcript, 0, 1);
        let mut pieces = messages[..messages.len() - 1]
            .iter()
            .flat_map(|it| it.chunks_exact(256));
        assert!(pieces.all(|piece| piece != [0; 256]), "{transport:?}");
    }
}

#[test]
fn bgw_shares_on_polynomials_of_the_full_degree() {
    for (parties, degree) in [(3, 1), (5, 2), (8, 3)] {
        let (network, transcript) = recorded(parties);
        network
            .run(|party| Multiplier::connect(party, Transport::Bgw)?[0].words(party, &[1], &[1]));
        let point = |to| {
            Mersenne
                .decode(sent(&transcript, 0, to).last().unwrap(), 2)
                .unwrap()[0]
        };
        let mut differences: Vec<u64> = (1..parties).map(point).collect();
        for _ in 0..degree {
            let earlier = differences.clone();
            differences.remove(0);
            Mersenne.subtract(&mut differences, &earlier);
        }
        assert_ne!(differences[0], 0, "degree below {degree}");
    }
}

#[test]
fn bgw_hides_the_product_polynomial() {
    // From all messages and factors follow party 0's points, and so its share but for the mask.
    let (network, transcript) = recorded(3);
    let ended = network
        .run(|party| Multiplier::connect(party, Transport::Bgw)?[0].words(party, &[0], &[0]));
    let last = |from, to| {
        Mersenne
            .decode(sent(&transcript, from, to).last().unwrap(), 2)
            .unwrap()
    };
    let mut points = last(0, 2);
    Mersenne.subtract(&mut points, &last(0, 1));
    Mersenne.add(&mut points, &last(1, 0));
    Mersenne.add(&mut points, &last(2, 0));
    let unmasked = Mersenne.product(&3, &Mersenne.product(&points[0], &points[1]));
    assert_ne!(ended[0].output[0], unmasked);
}

#[test]
fn corrections_for_words_show_nothing_of_a_factor() {
    let (network, transcript) = recorded(2);
    network.run(|party| Multiplier::connect(party, OT)?[0].words(party, &[0], &[0]));
    let reply = sent(&transcript, 0, 1).pop().unwrap();
    let corrections = Mersenne.decode(&reply, 65).unwrap();
    assert_eq!(HashSet::<_>::from_iter(corrections).len(), 65);
}

#[test]
fn an_integer_product_is_masked_forty_bits_wider() {
    let field = big();
    let ended = weir_testkit::run(2, |party| {
        let zeros = vec![Integer::new(); 64];
        Multiplier::connect(party, OT)?[0].integers(
            party,
            &field,
            &Products::pairwise(&zeros, &zeros),
            BOUNDS,
            &[0..1, 1..2],
        )
    });
    let widest = ended[0]
        .output
        .iter()
        .map(Integer::significant_bits)
        .max()
        .unwrap();
    assert!((256 + 256 + 40..=BOUNDS.share_bits()).contains(&widest));
}

#[test]
fn decoders_refuse_wrong_lengths_and_ranges() {
    assert!(Mersenne.decode(&[0; 15], 2).is_none() && Mersenne.decode(&[255; 16], 2).is_none());
    assert!(big().decode(&[0; 31], 1).is_none() && big().decode(&[255; 32], 1).is_none());
    assert!(
        residues().decode(&[0; 897], 512).is_none()
            && residues().decode(&[255; 896], 512).is_none()
    );
    assert!(Bytes.decode(&[0; 3], 2).is_none());
}

#[test]
fn signed_numbers_reduce() {
    for value in [0, -1, 12_289, (1 << 55) - 1, 1 - (1 << 55)] {
        assert_eq!(residues().number(value), value.rem_euclid(12_289) as u64);
        assert_eq!(
            Mersenne.number(value),
            value.rem_euclid(Mersenne::PRIME as i64) as u64
        );
    }
}
