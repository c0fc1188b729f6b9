//! Arithmetic against GMP, and the MAC check against false openings.

use rug::Integer;
use rug::integer::{IsPrime, Order};
use weir_party::{Party, Prg, Result};
use weir_shares::*;
use weir_testkit::Network;

fn integer(value: Wide<3>) -> Integer {
    Integer::from_digits(&value.0, Order::Lsf)
}

#[test]
fn wide_arithmetic_matches_gmp() {
    let mut values: Vec<Wide<3>> = Prg::from_seed(&[1; 32]).vector(8);
    values.extend([0, 1, 64, 65, 128, 192].map(Wide::ones));
    for (&left, &right) in values
        .iter()
        .flat_map(|left| values.iter().map(move |right| (left, right)))
    {
        assert_eq!(
            integer(left + right),
            (integer(left) + integer(right)).keep_bits(192)
        );
        assert_eq!(
            integer(left - right),
            (integer(left) - integer(right)).keep_bits(192)
        );
        assert_eq!(
            integer(left * right),
            (integer(left) * integer(right)).keep_bits(192)
        );
    }
    for bits in 0..=200 {
        assert_eq!(
            integer(values[0] << bits),
            (integer(values[0]) << bits).keep_bits(192)
        );
        assert_eq!(integer(values[0] >> bits), integer(values[0]) >> bits);
        assert_eq!(
            integer(Wide::ones(bits)),
            ((Integer::from(1) << bits) - 1_u8).keep_bits(192)
        );
    }
}

#[test]
fn moduli_and_security_levels_are_exact() {
    for bits in 0..=512 {
        assert_eq!(
            power_of_two_decimal(bits),
            (Integer::from(1) << bits).to_string()
        );
    }
    assert_eq!(
        [32, 45, 46, 63, 64].map(ring_statistical_bits),
        [26, 39, 40, 57, 57]
    );
}

type Shares = Vec<Share<Wide<2>>>;

/// Three parties' keys and shares of five values.
fn deal() -> ([Wide<2>; 3], [Shares; 3]) {
    let mut prg = Prg::from_seed(&[2; 32]);
    let keys = prg.random::<[u64; 3]>().map(Wide::from);
    let mut shares = [(); 3].map(|()| Shares::new());
    for [x, y, z, first, second] in prg.vector::<[Wide<2>; 5]>(5) {
        let third = keys.into_iter().sum::<Wide<2>>() * (x + y + z) - first - second;
        for (shares, (value, mac)) in shares.iter_mut().zip([(x, first), (y, second), (z, third)]) {
            shares.push(Share { value, mac });
        }
    }
    (keys, shares)
}

fn open_and_check(party: &Party) -> Result<Vec<Wide<2>>> {
    let (domain, (keys, shares)) = (&PowerOfTwo::new(110), deal());
    let columns = ShareColumns::new(party, domain, "x")?;
    columns.write(domain, 0, &shares[party.id()])?;
    let mut shares = columns.read(domain, 0, 5)?;
    let values = open(party, domain, &shares)?;
    shares
        .iter_mut()
        .zip(&values)
        .for_each(|(share, value)| share.value = *value);
    let (mut check, mut other) = (MacCheck::default(), MacCheck::default());
    other.toss_and_absorb(party, domain, &shares)?;
    check.merge(other);
    check.finish(party, domain, keys[party.id()])?;
    Ok(values
        .into_iter()
        .map(|value| domain.reduce(value))
        .collect())
}

#[test]
fn honest_openings_pass() {
    let sum = |row: usize| {
        deal()
            .1
            .iter()
            .map(|shares| shares[row].value)
            .sum::<Wide<2>>()
    };
    let expected: Vec<_> = (0..5).map(|row| sum(row) & Wide::ones(110)).collect();
    assert!(
        weir_testkit::run(3, open_and_check)
            .iter()
            .all(|party| party.output == expected)
    );
}

#[test]
fn false_openings_abort_every_party() {
    // Two errors in the top checked bit, which cancel in a plain sum; to one peer, then to both.
    for victims in [1..2, 1..3] {
        let network = Network::new(3).tamper(move |envelope, message| {
            if (envelope.from, envelope.index) == (0, 0) && victims.contains(&envelope.to) {
                message[5] ^= 1 << 5;
                message[14 + 5] ^= 1 << 5;
            }
        });
        assert!(network.try_run(open_and_check).iter().all(Result::is_err));
    }
}

/// The cheater knows each coin once it is tossed, and so the error that a running sum would have.
/// It adds that error to the next opening, until such a sum is right again.
#[test]
fn an_error_cannot_be_steered_out_by_later_openings() {
    let domain = &PowerOfTwo::<1>::new(64);
    for honest_batches in [0, 200] {
        let run = Network::new(2).try_run(|party| {
            let (mut check, mut running) = (MacCheck::default(), Wide::ZERO);
            for batch in 0..honest_batches + 300 {
                let first_lie = Wide::from(u64::from(batch == honest_batches)) << 23;
                let (value, mac) = (running + first_lie, Wide::ZERO);
                let coin = || Prg::derive(&[4; 32], "batch", batch);
                check.absorb(domain, &mut coin(), &[Share { value, mac }]);
                running += value * domain.challenges(&mut coin(), 1)[0];
            }
            assert_eq!(running, Wide::ZERO);
            check.finish(party, domain, (3 + party.id() as u64).into())
        });
        for result in run {
            assert_eq!(result.unwrap_err().to_string(), "the MAC check failed");
        }
    }
}

#[test]
fn a_wrong_mac_fails_the_single_check() {
    let run = Network::new(2).try_run(|party| {
        let mac = Wide::<1>::from(15 + party.id() as u64);
        single_check(party, &PowerOfTwo::new(64), 3.into(), 5.into(), mac)
    });
    assert_eq!(
        run[0].as_ref().unwrap_err().to_string(),
        "the MAC check failed"
    );
}

#[test]
fn the_single_check_binds_each_party_to_its_difference() {
    let network = Network::new(2).tamper(|_, message| {
        if message.len() == 8 {
            message[0] ^= 1;
        }
    });
    let run = network.try_run(|party| {
        single_check::<PowerOfTwo<1>>(party, &PowerOfTwo::new(64), 3.into(), 5.into(), 15.into())
    });
    let error = run[0].as_ref().unwrap_err().to_string();
    assert_eq!(error, "party 1 opened a commitment to another value");
}

fn assert_field_matches_gmp<const N: usize>(bits: usize) {
    let field = PrimeField::<N>::new(bits).expect("a listed width");
    let prime = field.prime();
    assert_ne!(Integer::from(prime).is_probably_prime(30), IsPrime::No);
    assert_eq!((prime.ilog2() + 1, prime % (1 << 20)), (bits as u32, 1));
    let mut values = field.challenges(&mut Prg::from_seed(&[3; 32]), 60);
    let near_powers = (0..bits)
        .step_by(8)
        .flat_map(|bit| [1 << bit, (1 << bit) - 1]);
    let edges = near_powers.flat_map(|edge| [edge, prime - edge]);
    values.extend(edges.map(|edge| field.element(edge)));
    let exact = |value: Wide<N>| Integer::from(u128::from(value));
    for &left in &values {
        for &right in &values {
            let (x, y) = (exact(left), exact(right));
            assert_eq!(exact(field.add(left, right)), (x.clone() + &y) % prime);
            assert_eq!(
                exact(field.sub(left, right)),
                (x.clone() + prime - &y) % prime
            );
            assert_eq!(exact(field.mul(left, right)), x * y % prime);
        }
        let one = Wide::from(u64::from(left != Wide::ZERO));
        assert_eq!(field.mul(left, field.invert(left)), one);
    }
    let mut decoded = vec![Wide::ZERO; values.len()];
    let message = field.encode(values.iter().copied());
    assert!(field.add_message(1, &message, &mut decoded).is_ok());
    assert_eq!(decoded, values);
    assert_eq!(field.read_bytes(&prime.to_le_bytes()), None);
}

#[test]
fn prime_fields_match_gmp() {
    assert_field_matches_gmp::<1>(32);
    assert_field_matches_gmp::<1>(64);
    assert_field_matches_gmp::<2>(128);
    assert!(PrimeField::<1>::new(128).is_err() && PrimeField::<1>::new(48).is_err());
}

fn assert_combinations_are_sums_of_products<const N: usize>(bits: usize) {
    let field = PrimeField::<N>::new(bits).expect("a prime");
    let mut elements = field.challenges(&mut Prg::from_seed(&[5; 32]), 2000);
    elements[..1000].fill(field.element(field.prime() - 1));
    let share = |(&value, &mac)| Share { value, mac };
    let shares: Vec<_> = elements
        .iter()
        .zip(elements.iter().rev())
        .map(share)
        .collect();
    let mut expected = Share::default();
    for (terms, (&share, &weight)) in (1..).zip(shares.iter().zip(&elements)) {
        expected = field.add_shares(expected, field.scale(share, weight));
        assert_eq!(
            field.combine(&shares[..terms], &elements[..terms]),
            expected
        );
    }
}

#[test]
fn combinations_are_sums_of_products() {
    assert_combinations_are_sums_of_products::<1>(32);
    assert_combinations_are_sums_of_products::<1>(64);
    assert_combinations_are_sums_of_products::<2>(128);
}
