//! Figure 1: distributed key generation by cut and choose.

use weir_lattice::{Evaluation, Poly, Words, primes, sample};
use weir_party::{Broadcast, Error, Party, Prg, Result, Seed, pipeline};
use zeroize::Zeroizing;

use crate::bgv::{self, Bgv, Ciphertext};
use crate::parameters::PAPER_WEIGHT;
use crate::seeds::{CommittedSeeds, digest};
use crate::stream::{check_each, exchange_each};

/// One party's result.
pub struct KeyShare {
    /// s_i.
    pub secret: Zeroizing<Poly<Evaluation>>,
    /// (b, a).
    pub public: Ciphertext,
    /// A ciphertext whose c0 − s·c1 is p1·s² plus noise.
    pub switching: Ciphertext,
}

/// What each party broadcasts, in order.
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

const STAGES: [Stage; 4] = [
    Stage::Uniform,
    Stage::PublicKey,
    Stage::Secret,
    Stage::Square,
];

/// The sums of one run so far.
pub struct Run {
    pub public: Ciphertext,
    /// enc′, and at last enc.
    pub switching: Ciphertext,
}

/// The hashes of one run's messages, by stage and then by party.
type Transcript = Vec<Vec<[u8; 32]>>;

pub fn generate<const W: usize>(party: &Party, bgv: &Bgv<W>, prg: &mut Prg) -> Result<KeyShare> {
    let committed = CommittedSeeds::commit(party, bgv.parameters.scheme.covert, prg)?;
    let seeds = Zeroizing::new(committed.own().to_vec());
    cut_and_choose(party, bgv, committed, &seeds)
}

/// Steps 3 to 16, in which this party follows `seeds`.
pub fn cut_and_choose<const W: usize>(
    party: &Party,
    bgv: &Bgv<W>,
    mut committed: CommittedSeeds,
    seeds: &[Seed],
) -> Result<KeyShare> {
    let mut transcripts = Vec::new();
    for seeds in seeds.chunks(pipeline::lag(2 * bgv.top.packed_bytes(), 1) as usize) {
        let mut runs: Vec<_> = seeds.iter().map(|_| Run::new(bgv)).collect();
        let mut hashes = vec![Transcript::new(); seeds.len()];
        for stage in STAGES {
            let heard = exchange(
                party,
                bgv,
                stage,
                seeds,
                &mut runs,
                &mut committed.broadcast,
            )?;
            (hashes.iter_mut().zip(heard)).for_each(|(hashes, heard)| hashes.push(heard));
        }
        transcripts.extend(hashes);
    }

    let (closed, opened) = committed.open_all_but_one(party)?;
    check_each(party, opened.len(), |index| {
        let ((number, seeds), mut run) = (&opened[index], Run::new(bgv));
        for (stage, heard) in STAGES.into_iter().zip(&transcripts[*number]) {
            let message = |seed| run.contribution(bgv, stage, seed);
            let messages: Vec<_> = seeds.iter().map(message).collect();
            let hashes: Vec<_> = messages.iter().map(|message| digest(message)).collect();
            require_same(&hashes, heard, "did not follow its seed")?;
            run.absorb(bgv, stage, &messages)?;
        }
        Ok(())
    })?;

    // Only hashes were kept, so that memory does not grow with c. The closed run is sent again.
    let (mut runs, seed) = ([Run::new(bgv)], &seeds[closed..=closed]);
    for (stage, heard) in STAGES.into_iter().zip(&transcripts[closed]) {
        let again = exchange(
            party,
            bgv,
            stage,
            seed,
            &mut runs,
            &mut Broadcast::default(),
        )?;
        require_same(&again[0], heard, "changed its closed run")?;
    }
    let [Run { public, switching }] = runs;
    Ok(KeyShare {
        secret: secret(bgv, &seed[0]),
        public,
        switching,
    })
}

/// Takes several runs through one stage. Returns the hashes of each run's messages.
fn exchange<const W: usize>(
    party: &Party,
    bgv: &Bgv<W>,
    stage: Stage,
    seeds: &[Seed],
    runs: &mut [Run],
    broadcast: &mut Broadcast,
) -> Result<Vec<Vec<[u8; 32]>>> {
    let make = |run: usize| Ok(runs[run].contribution(bgv, stage, &seeds[run]));
    let bytes = 2 * bgv.top.packed_bytes();
    let heard = exchange_each(party, seeds.len(), bytes, make, |_, all| Ok(all))?;
    let absorb = |(run, messages): (&mut Run, Vec<Vec<u8>>)| {
        run.absorb(bgv, stage, &messages)?;
        let hashes: Vec<_> = messages.iter().map(|message| digest(message)).collect();
        broadcast.note(party, hashes.as_flattened());
        Ok(hashes)
    };
    runs.iter_mut().zip(heard).map(absorb).collect()
}

/// Names the first party that differs. Later stages would differ at honest parties too.
fn require_same(hashes: &[[u8; 32]], heard: &[[u8; 32]], fault: &str) -> Result<()> {
    match hashes
        .iter()
        .zip(heard)
        .position(|(own, heard)| own != heard)
    {
        Some(cheater) => Err(Error::peer(cheater, format!("{fault} in key generation"))),
        None => Ok(()),
    }
}

impl Run {
    pub fn new<const W: usize>(bgv: &Bgv<W>) -> Self {
        let zero = || [bgv.top.zero(), bgv.top.zero()];
        Self {
            public: zero(),
            switching: zero(),
        }
    }

    /// The message of the party that has `seed`.
    pub fn contribution<const W: usize>(&self, bgv: &Bgv<W>, stage: Stage, seed: &Seed) -> Vec<u8> {
        let (ring, prg) = (&bgv.top, &mut Prg::derive(seed, "stage", stage as u64));
        let mut zero = || bgv.encrypt_at_top(&self.public, &bgv.witness(prg, 0));
        match stage {
            Stage::Uniform => prg.random::<Seed>().to_vec(),
            Stage::PublicKey => {
                let (mut error, mut b) = (Zeroizing::new(vec![0; ring.degree()]), ring.zero());
                sample::error(prg, &mut error);
                ring.transform_small(&mut b, &error);
                ring.add_dot(&mut b, &[(&self.public[1], &secret(bgv, seed))]);
                bgv::pack(ring, &[b])
            }
            Stage::Secret => {
                let p1 = primes::product(&bgv.parameters.primes[bgv.parameters.low_limbs..]);
                let mut ciphertext = zero();
                ring.add_scaled(&mut ciphertext[0], &p1, &secret(bgv, seed));
                bgv::pack(ring, &ciphertext)
            }
            Stage::Square => {
                let (mut ciphertext, secret) = (zero(), secret(bgv, seed));
                for (sum, factor) in ciphertext.iter_mut().zip(&self.switching) {
                    ring.add_dot(sum, &[(factor, &secret)]);
                }
                bgv::pack(ring, &ciphertext)
            }
        }
    }

    /// Steps 4, 6, 8 and 11.
    pub fn absorb<const W: usize>(
        &mut self,
        bgv: &Bgv<W>,
        stage: Stage,
        messages: &[Vec<u8>],
    ) -> Result<()> {
        match stage {
            Stage::Uniform => {
                let prg = &mut Prg::from_seed(&digest(&messages.concat()));
                bgv.top.set_uniform(&mut self.public[1], prg);
            }
            Stage::PublicKey => [self.public[0]] = bgv::unpack_sum(&bgv.top, messages)?,
            Stage::Secret | Stage::Square => self.switching = bgv::unpack_sum(&bgv.top, messages)?,
        }
        Ok(())
    }
}

/// s_i: uniform ternary, or the paper's HWT.
pub fn secret<const W: usize>(bgv: &Bgv<W>, seed: &Seed) -> Zeroizing<Poly<Evaluation>> {
    let (prg, degree) = (&mut Prg::derive(seed, "secret", 0), bgv.degree());
    let mut small = Zeroizing::new(Words::zeroed(degree));
    match bgv.parameters.is_paper() {
        true => sample::sparse(prg, PAPER_WEIGHT, small.signed()),
        false => sample::ternary(prg, small.signed()),
    }
    let mut secret = Zeroizing::new(bgv.top.zero());
    bgv.top.transform_small(&mut secret, small.signed());
    secret
}
