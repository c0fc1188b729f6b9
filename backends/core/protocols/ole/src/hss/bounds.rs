//! The errors that the two roundings must absorb: Propositions 1 to 4, with our proofs' slack.

use weir_lattice::proof::{Challenges, KeyCommitment, Shape, Spread};

use super::digits::Digits;
use super::{Role, Variant};
use crate::key_pair::exact_key_shape;
use crate::modulus::input_spread;

/// Bounds on a coefficient of the error, where shares are rounded to p and then to m.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    pub to_p: f64,
    pub to_m: f64,
}

impl Errors {
    /// Propositions 1 and 3, with B_sk = 1 and u centred.
    pub fn passive(variant: Variant, degree: usize, bits: u32) -> Self {
        let terms = match variant {
            Variant::PublicKey => 3.0,
            Variant::SecretKey | Variant::Homomorphic => 1.0,
        };
        let to_p = terms * degree as f64 * Spread::error().bound;
        let to_m = to_p * input_spread(bits).bound;
        Self { to_p, to_m }
    }

    fn max(self, other: Self) -> Self {
        Self {
            to_p: self.to_p.max(other.to_p),
            to_m: self.to_m.max(other.to_m),
        }
    }
}

/// The proofs of an active run.
pub struct Proofs {
    /// The most batches under one proof.
    pub batches: u64,
    /// The proof of each role's ciphertexts.
    shapes: [Shape; 2],
    variant: Variant,
    degree: usize,
    bits: u32,
}

impl Proofs {
    /// Rows are in the order in which each variant's `encrypt` makes them.
    pub fn new(variant: Variant, degree: usize, bits: u32, batches: u64) -> Self {
        let (ternary, error) = (&[Spread::ternary()][..], &[Spread::error()][..]);
        let digits = &Digits::new(bits).spreads().collect::<Vec<_>>()[..];
        let [alice, bob] = match variant {
            Variant::PublicKey => [
                vec![ternary, error, error],
                vec![ternary, error, error, digits],
            ],
            Variant::SecretKey => [vec![error], vec![error, digits]],
            Variant::Homomorphic => [vec![ternary, error], vec![digits, ternary, digits, error]],
        }
        .map(|rows| rows.concat());
        let shape = |rows: Vec<_>| Shape::new(degree, Challenges::Monomials, batches, &rows);
        let shapes = [alice, bob].map(shape);
        Self {
            batches,
            shapes,
            variant,
            degree,
            bits,
        }
    }

    pub fn shape(&self, role: Role) -> &Shape {
        &self.shapes[role as usize]
    }

    /// Propositions 2 and 4: the worst that either party can cause and still pass its proofs.
    pub fn errors(&self) -> Errors {
        let [by_alice, by_bob] = match self.variant {
            Variant::PublicKey => self.public_key_errors(),
            Variant::SecretKey => self.secret_key_errors(),
            Variant::Homomorphic => self.homomorphic_errors(),
        };
        by_alice.max(by_bob)
    }

    fn public_key_errors(&self) -> [Errors; 2] {
        let [s, e, u] = self.honest_stretches();
        let [alice, bob] = &self.shapes;
        let key = exact_key_shape(self.degree);
        // How far the joint key and its error stretch, with one share proved short.
        let root = (self.degree as f64).sqrt();
        let (joint_s, joint_e) = (s + root * key.proven(0), e + root * key.proven(1));
        let by_alice = Errors {
            to_p: 2.0 * (s * key.proven(1) + e * key.proven(0) + 2.0 * s * e + e),
            to_m: u * (joint_e * alice.proven(0) + joint_s * alice.proven(1) + alice.proven(2)),
        };
        let by_bob = Errors {
            to_p: e * bob.proven(0) + s * bob.proven(1),
            to_m: (joint_e * s + joint_s * e + e) * Digits::new(self.bits).proven(3, bob),
        };
        [by_alice, by_bob]
    }

    fn secret_key_errors(&self) -> [Errors; 2] {
        let [s, e, u] = self.honest_stretches();
        let [alice, bob] = &self.shapes;
        // This also covers e·2s, the error that Alice's key causes in each batch.
        let in_setup = |role| {
            let shape = setup_shape(role, self.degree);
            e * shape.proven(0) + s * shape.proven(1)
        };
        let by_alice = Errors {
            to_p: in_setup(Role::Alice),
            to_m: u * alice.proven(0),
        };
        let by_bob = Errors {
            to_p: in_setup(Role::Bob).max(s * bob.proven(0)),
            to_m: e * Digits::new(self.bits).proven(1, bob),
        };
        [by_alice, by_bob]
    }

    /// e·ũ − s·ε, where ũ and ε are centred lifts plus m times a key and an error.
    fn homomorphic_errors(&self) -> [Errors; 2] {
        let [s, e, centred] = self.honest_stretches();
        let [alice, bob] = &self.shapes;
        let (digits, m) = (Digits::new(self.bits), 2.0 * input_spread(self.bits).bound);
        let proven_lift = |row| digits.proven(row, bob) + m * bob.proven(row + digits.count());
        let by_alice = (centred + m * s) * alice.proven(1) + (centred + m * e) * alice.proven(0);
        let by_bob = e * proven_lift(0) + s * proven_lift(digits.count() + 1);
        [by_alice, by_bob].map(|to_m| Errors { to_p: 0.0, to_m })
    }

    /// Of an honest key, error and input.
    fn honest_stretches(&self) -> [f64; 3] {
        [Spread::ternary(), Spread::error(), input_spread(self.bits)]
            .map(|row| row.stretch(self.degree))
    }
}

/// The proof in the setup of `ole-sk`: of (s, e) for Bob, and of (s, e, r, e′) for Alice.
pub fn setup_shape(role: Role, degree: usize) -> Shape {
    let samples = if role == Role::Alice { 2 } else { 1 };
    let rows = KeyCommitment::spreads().repeat(samples);
    Shape::new(degree, Challenges::Monomials, 1, &rows)
}
