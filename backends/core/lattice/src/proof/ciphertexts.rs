//! The proof for secret-key ciphertexts cᵢ = aᵢ·s + G·xᵢ, with short xᵢ and a committed s.
//!
//! Each aᵢ differs, so no one matrix maps witnesses to them. The first message is therefore a
//! lattice commitment to w = G·Y (Baum, Damgård, Lyubashevsky, Oechsner and Peikert, SCN 2018)
//! whose randomness includes s. A second proof shows that it opens to G·Z − (c − a·s)·C.

use weir_party::{Party, Prg, Result, Seed, toss_coin};

use super::challenge::Rows;
use super::interaction::{Digest, digest, interact};
use super::{
    Challenges, Matrix, Relation, Shape, Spread, Targets, Term, Witness, prove_preimage, row,
};
use crate::{Error, Evaluation, Poly, Ring, sample};

/// The rows of the second proof: s and its commitment's error, then the randomness r₀, r₁, ….
const KEY: usize = 0;
const KEY_ERROR: usize = 1;
const RANDOMNESS: usize = 2;

/// b = a·s + e, for a public a and short s and e. It binds s, and hides it under Ring-LWE.
#[derive(Clone, Copy)]
pub struct KeyCommitment<'a> {
    /// The public multiplier.
    pub a: &'a Poly<Evaluation>,
    /// The sample.
    pub b: &'a Poly<Evaluation>,
}

impl<'a> KeyCommitment<'a> {
    /// The rows s and e, which open it.
    pub fn spreads() -> [Spread; 2] {
        [Spread::ternary(), Spread::error()]
    }

    /// The terms of b, for a witness that starts with s and e.
    pub fn equation(a: &'a Poly<Evaluation>) -> Vec<Term<'a>> {
        vec![Term::row(KEY).times(a), Term::row(KEY_ERROR)]
    }
}

/// One party's ciphertexts, as both parties know them.
pub struct Ciphertexts<'a> {
    /// G, of one equation, and how short each xᵢ is.
    pub encoding: Relation<'a>,
    /// The commitment to s.
    pub key: KeyCommitment<'a>,
    /// How many there are.
    pub count: usize,
    /// Supplies aᵢ as equation 0 and, to the verifier, cᵢ as equation 1.
    pub parts: Targets<'a>,
}

/// Proves `own`, given each xᵢ and the opening of its key, and verifies `theirs`.
///
/// An accepted proof shows 2·cᵢ = 2·aᵢ·s + G·xᵢ, with xᵢ within [`Shape::proven`].
pub fn prove_ciphertexts(
    party: &Party,
    (own, witnesses, key): (&Ciphertexts, &[Witness], &Witness),
    theirs: &Ciphertexts,
) -> Result<()> {
    let (peer, coin) = (1 - party.id(), toss_coin(party)?);
    let mut own_scheme = Scheme::new(own, &coin, party.id());
    let mut their_scheme = Scheme::new(theirs, &coin, peer);

    // 1. Commit to w = G·Y, and answer a challenge with Z = X·C + Y.
    let opening = own_scheme.sample_opening(key);
    let blinding = own_scheme.commit_to_zero(&opening);
    let mut commitment = Vec::new();
    let mut first_message = |masks: &[Rows]| -> Digest {
        commitment.clone_from(&blinding);
        for (sum, mask) in commitment[1..].iter_mut().zip(masks) {
            own.ring().add(sum, &own.encoding.image(mask)[0]);
        }
        digest(commitment.iter().cloned())
    };
    let claim = (own.encoding.shape, witnesses);
    let their_claim = (theirs.encoding.shape, theirs.count);
    let (challenge, answer) = interact(party, claim, their_claim, &mut first_message)?;

    // 2. Only the answered attempt's commitment is shown.
    for poly in &commitment {
        let mut bytes = vec![0; own.ring().packed_bytes()];
        own.ring().pack(poly, &mut bytes);
        party.send(peer, &bytes)?;
    }
    let mut target = vec![theirs.ring().zero(); 1 + theirs.encoding.shape.columns];
    for poly in &mut target {
        let bytes = party.receive(peer, theirs.ring().packed_bytes())?;
        let unpacked = theirs.ring().unpack(&bytes, poly);
        unpacked.map_err(Error::sent_by(peer))?;
    }
    answer.require_first_message(&digest(target.iter().cloned()))?;

    // 3. Adding c·C − G·Z cancels w, and moves the multipliers of s by a·C.
    own_scheme.shift(&challenge.mix(party, own.ring(), 1, own.parts)?);
    let mixed = answer
        .challenge
        .mix(party, theirs.ring(), 2, theirs.parts)?;
    their_scheme.shift(&mixed);
    for ((sum, mixed), response) in target[1..].iter_mut().zip(&mixed).zip(&answer.responses) {
        theirs.ring().add(sum, &mixed[1]);
        let encoded = theirs.encoding.image(response);
        theirs.ring().subtract(sum, &encoded[0]);
    }

    // 4. What is left must be a commitment to zero, under the committed key.
    target.push(theirs.key.b.clone());
    let (own_relation, their_relation) = (own_scheme.relation(), their_scheme.relation());
    prove_preimage(party, (&own_relation, &opening), (&their_relation, &target))
}

impl Ciphertexts<'_> {
    fn ring(&self) -> &Ring {
        self.encoding.matrix.ring
    }
}

/// The commitment to (wⱼ) is t₀ = r₀ + Σ bindingⱼ·rⱼ, and each tⱼ = hidingⱼ·s + rⱼ + wⱼ.
struct Scheme<'a> {
    ring: &'a Ring,
    key: KeyCommitment<'a>,
    binding: Vec<Poly<Evaluation>>,
    hiding: Vec<Poly<Evaluation>>,
    shape: Shape,
}

impl<'a> Scheme<'a> {
    fn new(ciphertexts: &'a Ciphertexts, coin: &Seed, prover: usize) -> Self {
        let (ring, columns) = (ciphertexts.ring(), ciphertexts.encoding.shape.columns);
        let mut prg = Prg::derive(coin, "commitment key", prover as u64);
        let mut uniform = || {
            let mut polys = vec![ring.zero(); columns];
            polys
                .iter_mut()
                .for_each(|poly| ring.set_uniform(poly, &mut prg));
            polys
        };
        let mut rows = KeyCommitment::spreads().to_vec();
        rows.resize(RANDOMNESS + 1 + columns, Spread::error());
        Self {
            ring,
            key: ciphertexts.key,
            binding: uniform(),
            hiding: uniform(),
            shape: Shape::new(ring.degree(), Challenges::Monomials, 1, &rows),
        }
    }

    fn sample_opening(&self, key: &Witness) -> Witness {
        let mut prg = Prg::from_os();
        let mut small = zeroize::Zeroizing::new(vec![0; self.ring.degree()]);
        let randomness = (0..=self.hiding.len()).map(|_| {
            sample::error(&mut prg, &mut small);
            row(&small)
        });
        key[..RANDOMNESS]
            .iter()
            .cloned()
            .chain(randomness)
            .collect()
    }

    fn commit_to_zero(&self, opening: &Witness) -> Vec<Poly<Evaluation>> {
        let widen = |row: &[i32]| row.iter().map(|&value| value.into()).collect();
        let rows = Rows::new(opening.iter().map(|row| widen(row)).collect());
        let mut commitment = self.relation().image(&rows);
        commitment.truncate(1 + self.hiding.len());
        commitment
    }

    fn shift(&mut self, mixed: &[Vec<Poly<Evaluation>>]) {
        for (hiding, mixed) in self.hiding.iter_mut().zip(mixed) {
            self.ring.add(hiding, &mixed[0]);
        }
    }

    /// The equations of t₀, of each tⱼ without its message, and of the key's commitment.
    fn relation(&self) -> Relation<'_> {
        let mut equations = vec![vec![Term::row(RANDOMNESS)]];
        for (r, (binding, hiding)) in (RANDOMNESS + 1..).zip(self.binding.iter().zip(&self.hiding))
        {
            equations[0].push(Term::row(r).times(binding));
            equations.push(vec![Term::row(KEY).times(hiding), Term::row(r)]);
        }
        equations.push(KeyCommitment::equation(self.key.a));
        let ring = self.ring;
        Relation {
            matrix: Matrix { ring, equations },
            shape: &self.shape,
        }
    }
}

#[test]
fn the_commitment_binds_its_randomness_and_hides_its_message() {
    let primes = crate::primes::largest(50, 128, 2, &[]).unwrap();
    let ring = &Ring::new(&crate::NativeRing, 64, &primes).unwrap();
    let (zero, equations) = (&ring.zero(), Vec::new());
    let ciphertexts = Ciphertexts {
        encoding: Relation {
            matrix: Matrix { ring, equations },
            shape: &Shape::new(64, Challenges::Monomials, 1, &[Spread::error()]),
        },
        key: KeyCommitment { a: zero, b: zero },
        count: 0,
        parts: &|_, _, _| Ok(()),
    };
    let scheme = Scheme::new(&ciphertexts, &[0; 32], 0);
    let opening = scheme.sample_opening(&vec![row(&[1; 64]); 2]);
    let commitment = scheme.commit_to_zero(&opening);
    for j in 1..commitment.len() {
        let mut other = opening.clone();
        other[RANDOMNESS + j][0] += 1;
        let changed = scheme.commit_to_zero(&other);
        assert!(changed[0] != commitment[0] && changed[j] != commitment[j]);
        let coefficients = ring.inverse(commitment[j].clone());
        assert!(
            coefficients
                .limb(0)
                .iter()
                .any(|&c| (1 << 40..1 << 49).contains(&c))
        );
    }
}
