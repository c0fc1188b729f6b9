//! BFV's parameters, with room to flood the noise that the adversary can cause.

use weir_lattice::proof::{Challenges, Shape, Spread};
use weir_lattice::{Integer, bfv, primes, security};
use weir_party::{Error, Preset, Result};

use crate::OleKeys;
use crate::key_pair::exact_key_shape;
use crate::modulus::{input_spread, paper_primes, plain_primes};

/// The products whose queries, of both parties, stay in memory until their proofs are checked.
const PRODUCTS_PER_PROOF: u64 = 1 << 22;

pub struct Parameters {
    pub bfv: bfv::Parameters,
    pub security_bits: u32,
    /// Present in an active run.
    pub proofs: Option<Proofs>,
}

pub struct Proofs {
    /// The most queries of one party under a proof.
    pub ciphertexts: u64,
    pub shape: Shape,
}

impl Parameters {
    /// The default preset's are for a passive run.
    pub fn choose(keys: &OleKeys) -> Result<Self> {
        let plain = plain_primes(keys.bits, keys.preset)?;
        if keys.preset == Preset::Paper {
            return Self::table_4a(keys, &plain);
        }
        let secure = security::degrees().find_map(|degree| {
            let noise = bfv::Parameters::honest_noise(degree, &primes::product(&plain), 1);
            Some(Self {
                bfv: bfv::Parameters::new(degree, &plain, noise).ok()?,
                security_bits: security::SECURITY_BITS,
                proofs: None,
            })
        });
        secure.ok_or_else(|| Error::Unsupported("no secure ring holds this modulus".into()))
    }

    fn table_4a(keys: &OleKeys, plain: &[u64]) -> Result<Self> {
        let (degree, limbs, security_bits) = match keys.bits {
            60 => (8192, 4, 115),
            _ => (16384, 6, 159),
        };
        let (proofs, noise) = noise(keys, degree, plain);
        let scale = &paper_primes(limbs)?[plain.len()..];
        let bfv = bfv::Parameters::published(degree, plain, scale, noise)?;
        Ok(Self {
            bfv,
            security_bits,
            proofs,
        })
    }
}

/// The proofs, and the largest e·v + e_key·u + e′·s in a reply before it is flooded.
pub fn noise(keys: &OleKeys, degree: usize, plain: &[u64]) -> (Option<Proofs>, Integer) {
    if !keys.is_active() {
        return (
            None,
            bfv::Parameters::honest_noise(degree, &primes::product(plain), 1),
        );
    }
    let turns = keys.batches(degree).div_ceil(2);
    let ciphertexts = turns.div_ceil(turns.div_ceil(PRODUCTS_PER_PROOF / (2 * degree as u64)));
    let shape = Shape::new(
        degree,
        Challenges::Monomials,
        ciphertexts,
        &[Spread::error()],
    );
    let key = exact_key_shape(degree);
    let [u, e, v] = [Spread::ternary(), Spread::error(), input_spread(keys.bits)]
        .map(|row| row.stretch(degree));
    let noise = v * shape.proven(0) + u * key.proven(1) + e * key.proven(0);
    let noise = Integer::from_f64(noise).unwrap_or_default() + 1;
    (Some(Proofs { ciphertexts, shape }), noise)
}
