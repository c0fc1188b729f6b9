//! The arithmetic of one run of Figure 1, free of any networking.

use weir_lattice::{Evaluation, Poly, Words, primes, sample};
use weir_party::{Prg, Result, Seed};
use zeroize::Zeroizing;

use crate::bgv::{self, Bgv, Ciphertext, Witness};
use crate::parameters::PAPER_WEIGHT;
use crate::seeds::{digest, split};

/// What each party broadcasts.
#[derive(Clone, Copy)]
pub enum Stage {
    /// Step 3: its part of a, as a seed.
    Uniform,
    /// Step 5: b_i.
    PublicKey,
    /// Step 7: enc′_i, of p1·s_i.
    Secret,
    /// Step 10: enc_i = s_i·enc′ + zero_i.
    Square,
}

pub const STAGES: [Stage; 4] = [
    Stage::Uniform,
    Stage::PublicKey,
    Stage::Secret,
    Stage::Square,
];

/// One party of a run, or several as one, with the sum of their secrets.
pub struct Authors<'a> {
    seeds: &'a [Seed],
    /// The sum of their s_i, each uniform ternary or the paper's HWT.
    pub secret: Zeroizing<Poly<Evaluation>>,
}

impl<'a> Authors<'a> {
    pub fn new<const W: usize>(bgv: &Bgv<W>, seeds: &'a [Seed]) -> Self {
        let share = |seed| {
            let (prg, mut share) = (
                &mut Prg::derive(seed, "secret", 0),
                Words::zeroed(bgv.degree()),
            );
            match bgv.parameters.is_paper() {
                true => sample::sparse(prg, PAPER_WEIGHT, share.signed()),
                false => sample::ternary(prg, share.signed()),
            }
            share
        };
        let mut small = Zeroizing::new(sum(seeds.iter().map(share)));
        let mut secret = Zeroizing::new(bgv.top.zero());
        bgv.top.transform_small(&mut secret, small.signed());
        Self { seeds, secret }
    }

    fn generators(&self, stage: Stage) -> impl Iterator<Item = Prg> {
        (self.seeds.iter()).map(move |seed| Prg::derive(seed, "stage", stage as u64))
    }

    /// The witness of the sum of their encryptions of zero.
    fn zero<const W: usize>(&self, bgv: &Bgv<W>, stage: Stage) -> Witness<W> {
        let randomness = |mut prg| bgv.witness(&mut prg, 0).randomness;
        Witness {
            message: Vec::new(),
            randomness: sum(self.generators(stage).map(randomness)),
            wide_bits: None,
        }
    }
}

/// The sums of one run so far.
pub struct Run {
    pub public: Ciphertext,
    /// enc′, and at last enc.
    pub switching: Ciphertext,
}

impl Run {
    pub fn new<const W: usize>(bgv: &Bgv<W>) -> Self {
        let zero = || [bgv.top.zero(), bgv.top.zero()];
        Self {
            public: zero(),
            switching: zero(),
        }
    }

    /// The sum of the messages of `authors`.
    pub fn contribution<const W: usize>(
        &self,
        bgv: &Bgv<W>,
        stage: Stage,
        authors: &Authors,
    ) -> Vec<u8> {
        let (ring, secret) = (&bgv.top, &*authors.secret);
        let zero = || bgv.encrypt_at_top(&self.public, &authors.zero(bgv, stage));
        match stage {
            Stage::Uniform => xor(authors.generators(stage).map(|mut prg| prg.random())),
            Stage::PublicKey => {
                let error = |mut prg| {
                    let mut error = Words::zeroed(ring.degree());
                    sample::error(&mut prg, error.signed());
                    error
                };
                let mut error = Zeroizing::new(sum(authors.generators(stage).map(error)));
                let mut b = ring.zero();
                ring.transform_small(&mut b, error.signed());
                ring.add_dot(&mut b, &[(&self.public[1], secret)]);
                bgv::pack(ring, &[b])
            }
            Stage::Secret => {
                let p1 = primes::product(&bgv.parameters.primes[bgv.parameters.low_limbs..]);
                let mut ciphertext = zero();
                ring.add_scaled(&mut ciphertext[0], &p1, secret);
                bgv::pack(ring, &ciphertext)
            }
            Stage::Square => {
                let mut ciphertext = zero();
                for (sum, factor) in ciphertext.iter_mut().zip(&self.switching) {
                    ring.add_dot(sum, &[(factor, secret)]);
                }
                bgv::pack(ring, &ciphertext)
            }
        }
    }

    /// Goes on from the `sum` of all messages of a stage.
    pub fn absorb<const W: usize>(&mut self, bgv: &Bgv<W>, stage: Stage, sum: &[u8]) -> Result<()> {
        let ring = &bgv.top;
        match stage {
            Stage::Uniform => {
                ring.set_uniform(&mut self.public[1], &mut Prg::from_seed(&digest(sum)))
            }
            Stage::PublicKey => [self.public[0]] = bgv::unpack(ring, 0, sum)?,
            Stage::Secret | Stage::Square => self.switching = bgv::unpack(ring, 0, sum)?,
        }
        Ok(())
    }
}

/// Steps 4, 6, 8 and 11: the sum of every party's message, as a message.
pub fn add_up<const W: usize>(bgv: &Bgv<W>, stage: Stage, messages: &[Vec<u8>]) -> Result<Vec<u8>> {
    let ring = &bgv.top;
    Ok(match stage {
        Stage::Uniform => xor(messages.iter().flat_map(|message| split(message))),
        Stage::PublicKey => bgv::pack(ring, &bgv::unpack_sum::<Evaluation, 1>(ring, messages)?),
        _ => bgv::pack(ring, &bgv::unpack_sum::<Evaluation, 2>(ring, messages)?),
    })
}

fn xor(seeds: impl Iterator<Item = Seed>) -> Vec<u8> {
    let xor = |sum: Seed, seed: Seed| std::array::from_fn(|at| sum[at] ^ seed[at]);
    seeds.fold(Seed::default(), xor).to_vec()
}

/// Adds small polynomials.
fn sum(terms: impl Iterator<Item = Words>) -> Words {
    let add = |mut sum: Words, term: Words| {
        (sum.iter_mut().zip(term.iter())).for_each(|(sum, &term)| *sum = sum.wrapping_add(term));
        sum
    };
    terms.reduce(add).expect("a run has a party")
}
