//! The choice of parameters (sections 7.1 and 7.2).

mod noise;
#[cfg(test)]
mod tests;
mod widths;

use weir_cyclotomic::packing::{Slots, is_prime};
use weir_cyclotomic::proof::{Challenges, Shape};
use weir_lattice::Modulus;
use weir_party::{Error, Preset, Result};
use weir_shares::ring_statistical_bits;

pub use self::noise::Scheme;
use self::noise::Usage;
pub use self::widths::Widths;
use crate::{KeyGeneration, Keys};

/// The paper's m: 2 has the low order 34 modulo it, so the tweak costs few bits.
const PAPER_INDEX: usize = 43691;
/// The default preset's rings for a count that one ciphertext holds. 2 has a low order modulo each.
const SMALL_INDICES: [usize; 3] = [23311, 32377, PAPER_INDEX];
/// Its ring for the rest. The order is 32, and no transform has a point to spare.
const LARGE_INDEX: usize = 65537;
/// With fewer ciphertexts under a proof, for want of memory, the paper's ring is the faster.
const LEAST_LARGE_BATCH: usize = 4;
/// The masks r₀, r₁ and r₂ of the MAC check.
pub const CHECK_MASKS: usize = 3;
/// From this count on, the smaller moduli that binary challenges allow repay their longer set-up.
pub const LONG_RUN: u64 = 1 << 23;
/// The rows of a proof with integer challenges under the default preset, for one statement and for
/// more. Fewer rows need more spare bits, which every statement has but no reply.
const INTEGER_ROWS: [usize; 2] = [2, 3];
/// What a party may hold, in bytes, by [`Parameters::memory`].
const MEMORY_LIMIT: usize = 7 << 28;

/// All that the keys determine.
#[derive(Clone, Debug)]
pub struct Parameters {
    pub widths: Widths,
    pub slots: Slots,
    /// sec, the statistical security of MACs and proofs.
    pub soundness: u32,
    pub vole: Scheme,
    pub auth: Scheme,
    /// The ZKPoMK.
    pub message_proof: Shape,
    /// The diagonal ZKPoPK. With challenges of several bits it needs Auth's plaintext proof beside
    /// it, as the ZKPoMK does.
    pub constant_proof: Shape,
}

impl Parameters {
    /// The parameters in the first ring that the preset allows, that is secure and that fits.
    pub fn choose(keys: &Keys, parties: usize, threads: usize) -> Result<Self> {
        keys.validate()?;
        let small = SMALL_INDICES.into_iter().filter_map(Slots::of);
        let small = small.filter(|slots| slots.capacity() as u64 >= keys.count);
        let preferred = small.chain(Slots::of(LARGE_INDEX));
        let mut preferred = preferred.filter(|_| keys.preset == Preset::Default);
        let in_ring = |slots| Self::in_ring(keys, slots, parties, threads);
        let paper = Slots::of(PAPER_INDEX).ok_or(weir_lattice::Error::Degree(PAPER_INDEX - 1))?;
        (preferred.find_map(|slots| in_ring(slots).ok())).map_or_else(|| in_ring(paper), Ok)
    }

    /// With the largest proof batch that is asked for, needed and fits in memory.
    fn in_ring(keys: &Keys, slots: Slots, parties: usize, threads: usize) -> Result<Self> {
        let secure =
            |scheme: &Scheme| keys.preset == Preset::Paper || scheme.bgv.is_within_standard();
        let needed = keys.count.div_ceil(slots.capacity() as u64).max(1) as usize;
        let mut batch = needed.min(keys.proof_batch.unwrap_or(default_batch(keys, slots)));
        loop {
            let parameters = Self::derive(keys, slots, batch, secure)?;
            let bytes = parameters.memory(parties, threads);
            if bytes <= MEMORY_LIMIT {
                return Ok(parameters);
            }
            let too_few = slots.index == LARGE_INDEX && batch <= LEAST_LARGE_BATCH;
            if keys.proof_batch.is_some() || batch == 1 || too_few {
                return Err(Error::Unsupported(format!(
                    "{parties} parties with a `proof_batch` of {batch} need about {} MiB each, \
                     and the limit is {} MiB",
                    bytes >> 20,
                    MEMORY_LIMIT >> 20
                )));
            }
            batch -= 1;
        }
    }

    /// The parameters in the ring of `slots`. Auth takes the smallest ring that is `secure`.
    pub fn derive(
        keys: &Keys,
        slots: Slots,
        batch: usize,
        secure: impl Fn(&Scheme) -> bool,
    ) -> Result<Self> {
        let widths = Widths {
            output: keys.bits,
            value: keys.bits.max(keys.mac_bits),
            key: keys.mac_bits,
            tweak: slots.tweak_bits(),
        };
        let soundness = ring_statistical_bits(keys.mac_bits as usize);
        let shape = |index, challenges, rows, batch| Shape {
            index,
            challenges,
            rows,
            batch,
            rejection_sampling: keys.rejection_sampling,
        };
        let binary = |index| {
            let rows = Shape::challenge_bits(soundness) as usize;
            shape(index, Challenges::Integers { bits: 1 }, rows, 1)
        };
        let setup_shape = |index| match keys.preset {
            Preset::Default if keys.count < LONG_RUN => shape(
                index,
                Challenges::Ring,
                Shape::ring_rows(index, soundness),
                1,
            ),
            _ => binary(index),
        };
        let key_proof = |index| (keys.keygen == KeyGeneration::Secure).then(|| setup_shape(index));
        // The proof that a plaintext is well formed, which runs beside a `short` ZKPoPK.
        let with_integers = |short: Shape| {
            let rows = match (keys.preset, short.challenges) {
                (Preset::Default, Challenges::Ring) => INTEGER_ROWS[usize::from(short.batch > 1)],
                _ => short.rows,
            };
            let spare = spare_bits(keys.preset, soundness, rows);
            let challenges = Challenges::Integers { bits: spare + 1 };
            (shape(short.index, challenges, rows, short.batch), spare)
        };

        let rows = Shape::ring_rows(slots.index, soundness);
        let ciphertext_proof = shape(slots.index, Challenges::Ring, rows, batch);
        let (message_proof, spare) = with_integers(ciphertext_proof);
        let plain_bits = widths.product() + spare;
        let reply_bits = match keys.preset {
            Preset::Default => widths.product(),
            Preset::Paper => plain_bits,
        };
        let vole = Usage {
            plain_bits,
            reply_bits,
            factor_bits: reply_bits,
            key_proof: key_proof(slots.index),
            ciphertext_proof,
        };
        let auth = |index| Usage {
            plain_bits: widths.wide() + with_integers(setup_shape(index)).1,
            reply_bits: widths.wide(),
            factor_bits: widths.share(),
            key_proof: key_proof(index),
            ciphertext_proof: setup_shape(index),
        };
        let indices =
            (slots.capacity() + CHECK_MASKS + 1..2 * slots.index).filter(|&m| is_prime(m));
        let mut auths = indices.map(|index| auth(index).scheme(keys, soundness));
        let (vole, auth) = (vole.scheme(keys, soundness), auths.find(&secure));
        let too_wide = weir_lattice::Error::Insecure(vole.bgv.modulus_bits);
        let auth = auth.filter(|_| secure(&vole)).ok_or(too_wide)?;
        Ok(Self {
            widths,
            slots,
            soundness,
            message_proof,
            constant_proof: with_integers(auth.usage.ciphertext_proof).0,
            vole,
            auth,
        })
    }

    /// U.
    pub fn batch(&self) -> usize {
        self.message_proof.batch
    }

    /// E.
    pub fn spare_bits(&self) -> u32 {
        self.vole.bgv.plain_bits - self.widths.product()
    }

    /// An estimate of a party's peak memory in bytes, counted in polynomials of the VOLE.
    fn memory(&self, parties: usize, threads: usize) -> usize {
        let bgv = &self.vole.bgv;
        let limbs = bgv.modulus_bits.div_ceil(Modulus::FAST_BITS) as usize;
        let (tables, per_peer, per_thread) = (33, 11, 10);
        let batch = (3 * (parties - 1) + 2) * self.batch() / 2;
        let polynomials = tables + per_peer * (parties - 1) + per_thread * threads + batch;
        polynomials * limbs * bgv.dimension() * size_of::<u64>()
    }
}

/// 4V.
fn default_batch(keys: &Keys, slots: Slots) -> usize {
    4 * Shape::ring_rows(slots.index, ring_statistical_bits(keys.mac_bits as usize))
}

/// E. A mis-packed plaintext passes an attempt with probability 2^-(E + 1)·V, and the default
/// allows for every attempt.
fn spare_bits(preset: Preset, soundness: u32, rows: usize) -> u32 {
    let margin = match preset {
        Preset::Default => weir_cyclotomic::proof::ATTEMPTS.ilog2(),
        Preset::Paper => 2,
    };
    (soundness + margin).div_ceil(rows as u32) - 1
}
