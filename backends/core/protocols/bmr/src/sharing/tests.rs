//! Products are right, and neither the messages nor the shares show the factors.

use rug::Integer;
use weir_lattice::{Limb, NativeRing};
use weir_party::{Party, Prg, Result};

use super::*;
use crate::tests::{recorded, sent};

fn residues() -> Residues {
    Residues(Limb::new(&NativeRing, 512, 12_289).unwrap())
}

fn big() -> BigPrime {
    BigPrime((Integer::from(1) << 255_u32).next_prime())
}

const BOUNDS: Bounds = Bounds {
    scalar_bits: 256,
    vector_bits: 256,
    holder: None,
};

/// Multiplies random factors and zeros, and checks the sums and the shares.
fn check_products<F: Field<Element: PartialEq + std::fmt::Debug>>(
    field: &F,
    width: usize,
    multiply: impl Fn(&Party, &mut Multiplier, &Products<F::Element>) -> Result<Vec<F::Element>> + Sync,
) {
    for (transport, parties) in [
        (Transport::Ot, 2),
        (Transport::Ot, 3),
        (Transport::Bgw, 3),
        (Transport::Bgw, 6),
    ] {
        weir_testkit::run(parties, |party| {
            let multiplier = &mut Multiplier::connect(party, transport)?[0];
            let mut prg = Prg::from_seed(&[party.id() as u8; 32]);
            let (mut scalars, mut vectors) =
                (field.random(&mut prg, 5), field.random(&mut prg, 5 * width));
            field.subtract(&mut vectors, &field.random(&mut prg, 5 * width));
            scalars[4] = Default::default();
            vectors[4 * width..].fill(Default::default());
            let products = Products {
                width,
                ..Products::pairwise(&scalars, &vectors)
            };
            let mut shares = multiply(party, multiplier, &products)?;
            assert_ne!(
                shares[4 * width..],
                vectors[4 * width..],
                "a share of zero is masked"
            );

            for values in [&mut scalars, &mut vectors, &mut shares] {
                field.open(party, values)?;
            }
            let expected = Products {
                width,
                ..Products::pairwise(&scalars, &vectors)
            }
            .own(field);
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
    check_products(&Mersenne, 1, |party, by, of| {
        by.words(party, of.scalars, of.vectors)
    });
    let (residues, big) = (residues(), big());
    check_products(&residues, 512, |party, by, of| {
        by.vectors(party, &residues, of)
    });
    check_products(&big, 1, |party, by, of| {
        by.integers(party, &big, of, BOUNDS)
    });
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
fn an_integer_product_is_masked_forty_bits_wider() {
    let field = big();
    let ended = weir_testkit::run(2, |party| {
        let (zeros, bounds) = (
            vec![Integer::new(); 64],
            Bounds {
                holder: Some(0),
                ..BOUNDS
            },
        );
        Multiplier::connect(party, Transport::Ot)?[0].integers(
            party,
            &field,
            &Products::pairwise(&zeros, &zeros),
            bounds,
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
