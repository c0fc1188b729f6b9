use rug::integer::Order;
use weir_lattice::{
    Coefficient, Conversion, Integer, NativeRing, Poly, Rescaling, RingEngine, Sign,
};

use crate::{DEGREE, centred, integers_below, poly_of, prg, ring};

const SHAPES: [(u32, usize); 6] = [(20, 2), (43, 4), (48, 18), (50, 9), (50, 32), (60, 17)];

#[test]
fn lifts_are_centred() {
    for (bits, limbs) in SHAPES {
        let whole = ring(bits, limbs);
        let from = whole.subring(0..limbs / 2).unwrap();
        let to = whole.subring(limbs / 2..limbs).unwrap();
        let mut values = integers_below(&mut prg(), from.modulus());
        values[..3].clone_from_slice(&[(-1).into(), 0.into(), 1.into()]);
        let values: Vec<_> = values.iter().map(|x| centred(x, from.modulus())).collect();
        let (mut poly, conversion) = (whole.zero(), Conversion::new(&NativeRing, &from, &to));
        from.copy(&mut poly, &poly_of(&from, &values));
        conversion.unwrap().extend(&mut poly);
        assert!(poly == poly_of(&whole, &values));
    }
}

#[test]
fn dither_moves_the_interval_of_representatives() {
    let from = ring(47, 5);
    let (values, q) = (integers_below(&mut prg(), from.modulus()), from.modulus());
    let dither: Vec<u64> = prg().vector(DEGREE + 3).split_off(3);
    let input: Poly<Coefficient> = poly_of(&from, &values);
    // An output may have more limbs than there are targets.
    let mut output = vec![0; 3 * DEGREE];
    let converter = NativeRing.converter(&from.primes(), &[1 << 40, 7]).unwrap();
    converter.convert(input.residues(), Some(&dither), &mut output);
    for ((x, u), found) in values.iter().zip(dither).zip(output) {
        let wraps = (x.clone() << 64u32) / q + u >= Integer::from(1) << 64u32;
        assert_eq!((x - q.clone() * u8::from(wraps)).keep_bits(40), found);
    }
}

#[test]
fn rescaling_rounds_to_nearest_in_both_forms() {
    for (bits, limbs) in SHAPES {
        let whole = ring(bits, limbs);
        let low = whole.subring(0..limbs / 2).unwrap();
        let divisor = whole.modulus().clone() / low.modulus();
        let values = integers_below(&mut prg(), whole.modulus());
        let round = |x: &Integer| x.clone().div_rem_round(divisor.clone()).0;
        let expected = poly_of(&low, &values.iter().map(round).collect::<Vec<_>>());
        let rescaling = Rescaling::new(&NativeRing, &whole, limbs / 2).unwrap();
        let (input, mut output) = (poly_of(&whole, &values), low.zero());
        rescaling.round(&input, &mut output);
        assert!(output == expected);
        let mut slots = low.zero();
        rescaling.round_slots(&mut whole.forward(input), &mut slots);
        assert!(low.inverse(slots) == expected);
    }
}

#[test]
fn integers_split_into_residues() {
    for (prime_bits, limbs) in [(20, 2), (48, 1), (50, 3), (60, 2)] {
        let ring = ring(prime_bits, limbs);
        for bits in [1u32, 32, 33, 64, 65, 82, 168, 256, 900] {
            let width = bits.div_ceil(64) as usize;
            let mut words: Vec<u64> = prg().vector(DEGREE * width);
            words[..width].fill(u64::MAX);
            for sign in [Sign::Unsigned, Sign::Centred] {
                let read = |words: &[u64]| match Integer::from_digits(words, Order::Lsf) {
                    x if sign == Sign::Centred => x.keep_signed_bits(bits),
                    x => x.keep_bits(bits),
                };
                let values: Vec<_> = words.chunks(width).map(read).collect();
                let mut poly = ring.zero::<Coefficient>();
                ring.set_integers(&mut poly, &words, bits, sign);
                assert!(poly == poly_of(&ring, &values), "{bits} bits, {sign:?}");
            }
        }
    }
}

#[test]
fn residues_join_exactly_at_every_edge() {
    for (bits, limbs) in SHAPES.into_iter().chain([(14, 1)]) {
        let ring = ring(bits, limbs);
        let (mut values, q) = (integers_below(&mut prg(), ring.modulus()), ring.modulus());
        let half: Integer = q.clone() >> 1;
        let edges = [0.into(), 1.into(), q.clone() - 1, half.clone(), half + 1];
        values[..5].clone_from_slice(&edges);
        let poly: Poly<Coefficient> = poly_of(&ring, &values);
        for width in [1, 2, 13, 27] {
            for sign in [Sign::Unsigned, Sign::Centred] {
                let mut words = vec![0; DEGREE * width];
                ring.to_integers(&poly, sign, &mut words);
                for (found, value) in words.chunks(width).zip(&values) {
                    let expected = match sign {
                        Sign::Unsigned => value.clone(),
                        Sign::Centred => centred(value, q),
                    };
                    let found = Integer::from_digits(found, Order::Lsf);
                    assert_eq!(found, expected.keep_bits(64 * width as u32));
                }
            }
        }
    }
}
