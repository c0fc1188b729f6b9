//! A Ring-LWE key pair over a coin-tossed a, and the proof that its secret is short.

use weir_lattice::proof::{
    Challenges, KeyCommitment, Matrix, Relation, Shape, Witness, prove_preimage, row,
};
use weir_lattice::{Ring, sample};
use weir_party::{Party, Prg, Result, Seed, toss_coin};
use zeroize::Zeroizing;

use crate::polys::{Sampler, Slots};

#[derive(Clone)]
pub struct KeyPair {
    /// The seed of all public randomness.
    pub coin: Seed,
    pub a: Slots,
    /// a·s + e: the public key, and the commitment to s.
    pub b: Slots,
    pub s: Zeroizing<Slots>,
    /// s and e.
    pub witness: Witness,
}

impl KeyPair {
    /// Gen(a), where both parties have the same a and neither chose it.
    pub fn generate(party: &Party, ring: &Ring) -> Result<Self> {
        let mut secret = Zeroizing::new(vec![0; ring.degree()]);
        sample::ternary(&mut Prg::from_os(), &mut secret);
        Self::with_secret(party, ring, &secret)
    }

    /// The same, for the coefficients of a given s.
    pub fn with_secret(party: &Party, ring: &Ring, secret: &[i64]) -> Result<Self> {
        let (coin, a) = toss_multiplier(party, ring)?;
        let (mut b, mut s) = (ring.zero(), Zeroizing::new(ring.zero()));
        let mut sampler = Sampler::new(ring.degree(), true);
        ring.transform_small(&mut s, secret);
        sampler.error(ring, &mut b);
        ring.add_dot(&mut b, &[(&a, &s)]);
        let witness = [vec![row(secret)], sampler.take_witness()].concat();
        Ok(Self {
            coin,
            a,
            b,
            s,
            witness,
        })
    }

    /// Proves that this key is short, and verifies that `their_b` is.
    pub fn prove_short(&self, party: &Party, ring: &Ring, their_b: &Slots) -> Result<()> {
        let equations = vec![KeyCommitment::equation(&self.a)];
        let relation = Relation {
            matrix: Matrix { ring, equations },
            shape: &exact_key_shape(ring.degree()),
        };
        let target = std::slice::from_ref(their_b);
        prove_preimage(party, (&relation, &self.witness), (&relation, target))
    }
}

/// A coin, and the uniform a that it expands to.
pub fn toss_multiplier(party: &Party, ring: &Ring) -> Result<(Seed, Slots)> {
    let (coin, mut a) = (toss_coin(party)?, ring.zero());
    ring.set_uniform(&mut a, &mut Prg::derive(&coin, "key", 0));
    Ok((coin, a))
}

/// Others encrypt under this key, so b itself must be well formed, not merely 2·b.
pub fn exact_key_shape(degree: usize) -> Shape {
    Shape::new(degree, Challenges::Bits, 1, &KeyCommitment::spreads())
}
