//! An engine that has only what every engine must.

use weir_lattice::bfv::{Bfv, Parameters};
use weir_lattice::{BaseConverter, Integer, LimbEngine, NativeRing, Result, Ring, RingEngine};

use crate::{DEGREE, integers_below, poly_of, prg, ring};

struct Bare(Box<dyn BaseConverter>);

impl BaseConverter for Bare {
    fn convert(&self, input: &[u64], dither: Option<&[u64]>, output: &mut [u64]) {
        self.0.convert(input, dither, output);
    }
}

/// The native engine with its slots rotated, as another root of unity would permute them.
struct Rotated(Option<Box<dyn LimbEngine>>);

impl Rotated {
    fn inner(&self) -> &dyn LimbEngine {
        self.0.as_deref().expect("a limb")
    }
}

impl RingEngine for Rotated {
    fn limb(&self, degree: usize, prime: u64) -> Result<Box<dyn LimbEngine>> {
        Ok(Box::new(Self(Some(NativeRing.limb(degree, prime)?))))
    }

    fn converter(&self, from: &[u64], to: &[u64]) -> Result<Box<dyn BaseConverter>> {
        Ok(Box::new(Bare(NativeRing.converter(from, to)?)))
    }
}

impl LimbEngine for Rotated {
    fn forward(&self, residues: &mut [u64]) {
        self.inner().forward(residues);
        residues.rotate_left(5);
    }

    fn inverse(&self, residues: &mut [u64], scale: u64) {
        residues.rotate_right(5);
        self.inner().inverse(residues, scale);
    }

    fn dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        self.inner().dot(sum, pairs);
    }

    fn add_dot(&self, sum: &mut [u64], pairs: &[(&[u64], &[u64])]) {
        self.inner().add_dot(sum, pairs);
    }

    fn multiply(&self, residues: &mut [u64], factors: &[u64]) {
        self.inner().multiply(residues, factors);
    }
}

#[test]
fn another_engine_gives_the_standard_slot_order() {
    let native = ring(45, 2);
    let other = Ring::new(&Rotated(None), DEGREE, &native.primes()).unwrap();
    let x = poly_of(&native, &integers_below(&mut prg(), native.modulus()));
    let slots = other.forward(x.clone());
    assert!(slots == native.forward(x.clone()));
    assert!(other.inverse(slots) == x);
}

#[test]
fn either_engine_decrypts_what_the_other_evaluates() {
    let parameters = Parameters::blinded(&(Integer::from(1) << 56), 1).unwrap();
    let native = Bfv::new(&NativeRing, parameters.clone()).unwrap();
    let other = Bfv::new(&Rotated(None), parameters).unwrap();
    for (own, theirs) in [(&native, &other), (&other, &native)] {
        let (mut owner, mut evaluator) = (own.worker(prg()), theirs.worker(prg()));
        let (plain, secret, mut x) = (own.plain(), owner.generate_secret(), own.ring().zero());
        plain.set_uniform(&mut x, &mut prg());
        let (mut query, mut reply) = (vec![0; own.ciphertext_bytes()], vec![0; own.reply_bytes()]);
        owner.encrypt(&secret, &x, &mut query);
        evaluator.lift_blinded(&mut x);
        (evaluator.evaluate_blinded(&[(&query, &x)], &x, &mut reply)).unwrap();
        let (mut found, mut expected) = (plain.zero(), plain.zero());
        owner.decrypt(&secret, &reply, &mut found).unwrap();
        plain.copy(&mut expected, &x);
        plain.add_dot(&mut expected, &[(&x, &x)]);
        assert!(found == expected);
    }
}
