use weir_party::{Preset, Prg};
use weir_shares::{Domain, PrimeField, Wide};
use weir_testkit::Network;

use super::{DEGREE, scheme, small};
use crate::parameters::Parameters;
use crate::roots::Roots;
use crate::{Amounts, Scheme, Security, make_in};

/// More batches than share their rounds, and a last one that is cut short.
const ROWS: Amounts = Amounts {
    triples: 1200,
    squares: 200,
    bits: 300,
    input_masks: 260,
};

fn check<const W: usize>(scheme: Scheme, parties: usize, threads: usize) {
    let bgv = small::<W>(scheme, parties);
    let (field, network) = (bgv.field, Network::new(parties).threads(threads));
    let finished = network.run(|party| make_in(party, &bgv, ROWS));
    let column = |party: usize, name: &str| -> Vec<_> {
        let rows = finished[party].columns[name].chunks(W);
        rows.map(Wide::<W>::from_words).collect()
    };
    let sum = |name: &str| {
        let add = |left: Vec<_>, right: Vec<_>| {
            let pairs = left.into_iter().zip(right);
            pairs.map(|(x, y)| field.add(x, y)).collect()
        };
        let shares = (0..parties).map(|party| column(party, name));
        let shares = shares.inspect(|shares| assert!(shares[0] != Wide::ZERO, "{name} is bare"));
        shares.reduce(add).unwrap()
    };
    let times = |left: &[Wide<W>], right: &[Wide<W>]| -> Vec<_> {
        let pairs = left.iter().zip(right.iter().cycle());
        pairs.map(|(&x, &y)| field.mul(x, y)).collect()
    };
    let open = |name: &str, rows: u64| {
        let values = sum(name);
        assert_eq!(values.len() as u64, rows);
        assert_eq!(sum(&format!("mac_{name}")), times(&values, &sum("mac_key")));
        values
    };
    let [a, b, c] = ["a", "b", "c"].map(|name| open(name, ROWS.triples));
    assert!(a != b && times(&a, &b) == c);
    let [root, square] = ["square_a", "square_b"].map(|name| open(name, ROWS.squares));
    assert_eq!(times(&root, &root), square);
    let bits = open("bit", ROWS.bits);
    assert_eq!(times(&bits, &bits), bits);
    assert!((90..210).contains(&bits.iter().filter(|&&bit| bit == Wide::ZERO).count()));
    for owner in 0..parties {
        let masks = open(&format!("mask_{owner}"), ROWS.input_masks);
        assert_eq!(masks, column(owner, "own_mask"));
    }
}

#[test]
fn every_scheme_makes_right_tuples() {
    for security in [Security::Covert, Security::Active] {
        for (preset, parties, threads) in [(Preset::Default, 2, 1), (Preset::Paper, 3, 2)] {
            let of = |bits, commit_batch| Scheme {
                bits,
                preset,
                commit_batch,
                ..scheme(security, 3)
            };
            let narrow = if preset == Preset::Paper { 32 } else { 64 };
            check::<1>(of(narrow, None), parties, threads);
            check::<2>(of(128, Some(40)), 5 - parties, 3 - threads);
        }
    }
    check::<1>(scheme(Security::Covert, 2), 6, 1);
}

#[test]
fn default_parameters_are_secure_for_every_number_of_parties() {
    for (bits, degree, limit) in [(64, 16384, 438), (128, 32768, 881)] {
        for (security, parties) in [(Security::Covert, 2), (Security::Active, 16)] {
            let scheme = Scheme {
                bits,
                ..scheme(security, 20)
            };
            let parameters = Parameters::choose(&scheme, parties).unwrap();
            assert_eq!(parameters.degree, degree);
            assert!(parameters.modulus_bits(parameters.primes.len()) <= limit);
            assert_eq!(parameters.smudging_security(), 40);
        }
    }
}

#[test]
fn schemes_out_of_range_are_refused() {
    let refusal = |spoil: fn(&mut Scheme)| {
        let mut scheme = scheme(Security::Active, 20);
        spoil(&mut scheme);
        Parameters::choose(&scheme, 2).err().unwrap().to_string()
    };
    assert!(refusal(|scheme| scheme.bits = 32).contains("preset: paper"));
    assert!(refusal(|scheme| scheme.covert = 1).contains("`covert`"));
    assert!(refusal(|scheme| scheme.commit_batch = Some(0)).contains("`commit_batch`"));
}

fn check_square_roots<const W: usize>(bits: usize) {
    let field = PrimeField::<W>::new(bits).unwrap();
    let (roots, one) = (Roots::new(field, DEGREE), Wide::from(1));
    assert_eq!(roots.inverse_square_root(Wide::ZERO), None);
    for value in field.challenges(&mut Prg::from_seed(&[1; 32]), 500) {
        let is_square = field.power(value, field.prime() / 2) == one;
        let undone = |root| field.mul(value, field.mul(root, root));
        let found = roots.inverse_square_root(value).map(undone);
        assert_eq!(found, is_square.then_some(one));
    }
}

#[test]
fn square_roots_exist_for_squares_alone() {
    check_square_roots::<1>(32);
    check_square_roots::<1>(64);
    check_square_roots::<2>(128);
}
