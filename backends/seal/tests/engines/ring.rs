//! SEAL's ring engine gives the native engine's results, bit for bit.

use weir_lattice::{Limb, NativeRing, RingEngine, primes};
use weir_party::Prg;
use weir_seal::SealRing;

const ENGINES: [&dyn RingEngine; 2] = [&NativeRing, &SealRing];

type Step<'a> = &'a dyn Fn(&mut [u64]);

/// Random residues, with both extremes among them.
fn residues(prg: &mut Prg, count: usize, modulus: u64) -> Vec<u64> {
    let random = (2..count).map(|_| prg.below(modulus));
    random.chain([0, modulus - 1]).collect()
}

#[test]
fn transforms_and_products_agree() {
    let mut prg = Prg::from_seed(&[1; 32]);
    for (degree, bits) in [(16, 20), (1024, 30), (2048, 60), (16384, 50)] {
        let prime = primes::largest(bits, 2 * degree as u64, 1, &[]).unwrap()[0];
        let [a, b, c] = [(); 3].map(|()| residues(&mut prg, degree, prime));
        let scale = prg.below(prime);
        let [native, seal] = ENGINES.map(|engine| {
            let limb = Limb::new(engine, degree, prime).unwrap();
            let steps: [Step; 7] = [
                &|own| limb.forward(own),
                &|own| limb.inverse(own),
                &|own| limb.inverse_scaled(own, scale),
                &|own| limb.multiply(own, &b),
                &|own| limb.dot(own, &[]),
                &|own| limb.dot(own, &[(&a, &b), (&c, &c), (&b, &c)]),
                &|own| limb.add_dot(own, &[(&a, &b), (&c, &c)]),
            ];
            steps.map(|step| {
                let mut own = a.clone();
                step(&mut own);
                own
            })
        });
        for (step, (native, seal)) in native.iter().zip(&seal).enumerate() {
            assert!(native == seal, "step {step}, degree {degree}, {bits} bits");
        }
    }
}

#[test]
fn base_conversions_agree() {
    let (count, mut prg) = (256, Prg::from_seed(&[2; 32]));
    for (sources, bits) in [(1, 30), (4, 50), (9, 60)] {
        let from = primes::largest(bits, 32, sources, &[]).unwrap();
        let mut to = primes::largest(45, 32, 2, &[]).unwrap();
        to.push(1 << 60);
        let input = from
            .iter()
            .flat_map(|&prime| residues(&mut prg, count, prime));
        let input: Vec<_> = input.collect();
        let dither = prg.vector(count);
        for dither in [None, Some(&dither[..])] {
            let [native, seal] = ENGINES.map(|engine| {
                let mut output = vec![0; count * to.len()];
                let converter = engine.converter(&from, &to).unwrap();
                converter.convert(&input, dither, &mut output);
                output
            });
            assert!(native == seal, "from {sources} primes of {bits} bits");
        }
    }
}
