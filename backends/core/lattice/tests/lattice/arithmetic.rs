use weir_lattice::{Error, Integer, Limb, NativeRing, Ring, primes, security};

use crate::{DEGREE, integers_below, poly_of, prg, ring};

#[test]
fn products_are_negacyclic() {
    for bits in [17, 43, 50, 51, 60] {
        let ring = ring(bits, 2);
        let (a, mut prg) = (integers_below(&mut prg(), ring.modulus()), prg());
        let mut small = vec![0; DEGREE];
        weir_lattice::sample::error(&mut prg, &mut small);
        let mut expected = vec![Integer::new(); DEGREE];
        for (i, a) in a.iter().enumerate() {
            for (j, &b) in small.iter().enumerate() {
                expected[(i + j) % DEGREE] += a * if i + j < DEGREE { b } else { -b };
            }
        }
        let (mut product, mut b) = (ring.forward(poly_of(&ring, &a)), ring.zero());
        ring.transform_small(&mut b, &small);
        ring.multiply(&mut product, &b);
        assert!(ring.inverse(product) == poly_of(&ring, &expected));
    }
}

#[test]
fn long_sums_of_extreme_residues_stay_exact() {
    for bits in [20, 48, 49, 50, 60] {
        let ring = ring(bits, 1);
        let mut values = integers_below(&mut prg(), ring.modulus());
        values[..3].clone_from_slice(&[(-1).into(), 0.into(), 1.into()]);
        let x = poly_of(&ring, &values);
        let each = |f: &dyn Fn(Integer) -> Integer| {
            poly_of(&ring, &values.iter().cloned().map(f).collect::<Vec<_>>())
        };
        for count in [1, 2, 3, 4, 7, 8, 9, 16, 40] {
            let mut sum = x.clone();
            ring.add_dot(&mut sum, &vec![(&x, &x); count]);
            assert!(sum == each(&|x| x.clone().square() * count as u64 + x));

            let (limb, mut sum) = (&ring.limbs()[0], x.clone());
            let top = limb.modulus().value() - 1;
            limb.combine(sum.limb_mut(0), top, &vec![(top, x.limb(0)); count]);
            assert!(sum == each(&|x| -x * (count as u64 + 1)));
        }
        let mut y = x.clone();
        ring.scale(&mut y, &(-12345).into());
        ring.add(&mut y, &x);
        ring.negate(&mut y);
        ring.subtract(&mut y, &x);
        ring.add_scaled(&mut y, &7.into(), &x);
        assert!(y == each(&|x| x * 12350));
    }
}

#[test]
fn slots_are_values_at_bit_reversed_roots_at_every_degree() {
    // The width decides at which stages a transform reduces.
    for (log, bits) in (4..=17).flat_map(|log| [25, 48, 49, 50, 60].map(|bits| (log, bits))) {
        let degree = 1_usize << log;
        let prime = primes::largest(bits, 2 * degree as u64, 1, &[]).unwrap()[0];
        let limb = Limb::new(&NativeRing, degree, prime).unwrap();
        let (modulus, mut roots) = (limb.modulus(), vec![0; degree]);
        roots[1] = 1;
        limb.forward(&mut roots);
        if bits <= 50 && degree >= 128 {
            assert_eq!(roots.iter().min(), Some(&roots[0]));
        }
        let mut uniform = vec![0; degree];
        weir_lattice::sample::uniform(&mut prg(), modulus, &mut uniform);
        for coefficients in [uniform, vec![prime - 1; degree]] {
            let mut slots = coefficients.clone();
            limb.forward(&mut slots);
            for slot in [0, 5, degree / 3, degree - 1] {
                let reversed = (slot as u64).reverse_bits() >> (64 - log);
                let root = modulus.power(roots[0], 2 * reversed + 1);
                let horner = |value, &next| (modulus.multiply(value, root) + next) % prime;
                assert_eq!(slots[slot], coefficients.iter().rev().fold(0, horner));
            }
            limb.inverse(&mut slots);
            assert!(slots == coefficients);
        }
        // Equal slots make the inverse's sums as large as they get.
        let mut constant = vec![0; degree];
        limb.inverse_of(&mut constant, &vec![prime - 1; degree], 3);
        assert!(constant[0] == prime - 3 && constant[1..].iter().all(|&x| x == 0));
    }
}

#[test]
fn bad_parameters_are_refused_by_name() {
    let refusal = |degree, prime| Limb::new(&NativeRing, degree, prime).err().unwrap();
    assert_eq!(refusal(1000, 12289), Error::Degree(1000));
    assert_eq!(refusal(512, 1 << 61), Error::Modulus(1 << 61));
    assert!(matches!(refusal(4096, 12289), Error::Prime { .. }));
    assert!(matches!(refusal(512, 1025), Error::Prime { .. }));
    let repeated = Ring::new(&NativeRing, 512, &[12289, 12289]);
    assert!(matches!(repeated, Err(Error::Basis(_))));
    assert!(primes::largest(14, 1 << 13, 2, &[]).is_err());
    assert_eq!(security::min_degree(218), Ok(8192));
    assert_eq!(security::min_degree(219), Ok(16384));
    assert_eq!(security::min_degree(882), Err(Error::Insecure(882)));
}
