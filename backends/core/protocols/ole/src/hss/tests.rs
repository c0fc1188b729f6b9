//! Honest runs, and each cheater in each role, in a ring far too small to be secure.

use std::sync::Arc;

use parking_lot::Mutex;
use weir_lattice::proof::row;
use weir_lattice::{Integer, NativeRing, Sign, primes};
use weir_party::Preset;
use weir_testkit::Network;

use super::*;
use crate::Security::{self, Active, Passive};
use crate::polys::{pack, unpack};
use crate::testing::{BadKey, assert_caught, assert_products, inflate, keys};

const DEGREE: usize = 64;
const PER_PROOF: u64 = 3;
const VARIANTS: [Variant; 2] = [Variant::PublicKey, Variant::SecretKey];

fn toy(variant: Variant, keys: &OleKeys) -> Tower {
    let parameters = Parameters::at_degree(variant, keys, DEGREE, PER_PROOF).unwrap();
    Tower::new(&NativeRing, parameters).unwrap()
}

/// Two proofs' worth of one-word products.
fn small(security: Security) -> OleKeys {
    keys(60, 2 * PER_PROOF * DEGREE as u64, security)
}

fn run_toy(party: &Party, tower: &Tower, keys: &OleKeys) -> Result<Outcome> {
    let columns = Columns::new(party, keys, &tower.m)?;
    let protocol = set_up(party, tower, KeyPair::generate(party, &tower.q)?)?;
    schedule::run(party, tower, protocol.as_ref(), &columns)?;
    Ok(columns.outcome())
}

#[test]
fn shares_sum_to_the_products() {
    for variant in VARIANTS {
        for security in [Passive, Active] {
            for (bits, threads) in [(30, 1), (51, 2), (64, 1), (65, 3), (120, 1), (128, 2)] {
                let keys = keys(bits, 7 * DEGREE as u64 - 9, security);
                let (tower, network) = (toy(variant, &keys), Network::new(2).threads(threads));
                assert_products(&network.run(|party| run_toy(party, &tower, &keys)), &keys);
            }
        }
    }
}

#[test]
fn the_papers_parameters_work() {
    for (variant, bits, limbs) in [
        (Variant::SecretKey, 120, 8 + 6),
        (Variant::PublicKey, 60, 2 * (6 + 4)),
    ] {
        let keys = OleKeys {
            preset: Preset::Paper,
            ..keys(bits, 1, Passive)
        };
        let parties = weir_testkit::run(2, |party| run(party, variant, &keys, &NativeRing));
        assert_products(&parties, &keys);
        let sent = parties
            .iter()
            .map(|party| party.figures.phases[&Phase::Offline].bytes);
        assert_eq!(sent.sum::<u64>(), limbs * 60 * 16384 / 8);
    }
}

#[test]
fn moduli_meet_the_propositions_and_the_security_table() {
    for (variant, terms) in VARIANTS.into_iter().zip([3_u32, 1]) {
        for (bits, count) in [(30, 1), (77, 1 << 21), (120, 1 << 21), (128, 1 << 40)] {
            let [passive, active] = [Passive, Active]
                .map(|security| Parameters::choose(variant, &keys(bits, count, security)).unwrap());
            for parameters in [&passive, &active] {
                let [m, p_over_m, q_over_p] = parameters
                    .primes
                    .each_ref()
                    .map(|level| primes::product(level));
                let degree = parameters.degree as u64;
                let common: Integer =
                    Integer::from(count.div_ceil(degree)) * degree * degree * 21 * terms;
                assert!(q_over_p > common.clone() << 41 && p_over_m > (common * &m) << 40);
                let width = (m * p_over_m * q_over_p).significant_bits();
                assert!(width <= weir_lattice::security::max_modulus_bits(parameters.degree));
                assert_eq!(parameters.statistical_bits(), 40);
            }
            for level in [1, 2] {
                let [passive, active] =
                    [&passive, &active].map(|p| primes::product(&p.primes[level]));
                assert!(active > passive << 15, "no room for slack");
            }
        }
    }
}

#[test]
fn bad_keys_are_caught() {
    for variant in VARIANTS {
        let tower = toy(variant, &small(Active));
        for (cheater, cheat) in [0, 1]
            .into_iter()
            .flat_map(|i| BadKey::ALL.map(|cheat| (i, cheat)))
        {
            Network::new(2).try_run(|party| {
                let mut key = KeyPair::generate(party, &tower.q)?;
                if party.id() == cheater {
                    cheat.spoil(&tower.q, &mut key);
                }
                assert_caught(party, cheater, set_up(party, &tower, key).map(drop), 0);
                Err::<(), _>(weir_party::Error::Cancelled)
            });
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cheat {
    /// In the ciphertext alone, or in the witness too.
    OversizedNoise {
        admitted: bool,
    },
    OversizedPlaintext {
        admitted: bool,
    },
    /// Encrypts and proves under a key that is as short as the committed one.
    OtherKey,
    /// Proves with the witnesses of the batches before.
    ReplayedWitnesses,
}

/// Is honest for the first proof, and cheats in the second.
struct Cheater<'a> {
    tower: &'a Tower,
    honest: &'a dyn OneRound,
    with_other_key: &'a dyn OneRound,
    cheat: Cheat,
    first_witnesses: Mutex<Vec<Witness>>,
}

const SPOILT: u64 = PER_PROOF + 1;
const EXCESS: i32 = 1 << 30;

impl Cheater<'_> {
    /// Makes the first polynomial of a message too large, and its witness to match.
    fn spoil(&self, role: Role, poly: &mut Slots, witness: &mut Witness) {
        let ring = self.tower.cipher_ring(role);
        let error_row = usize::from(self.tower.parameters.variant == Variant::PublicKey);
        if let Cheat::OversizedNoise { .. } = self.cheat {
            inflate(ring, poly, witness, error_row, EXCESS);
        } else if let Cheat::OversizedPlaintext { .. } = self.cheat {
            // Each unit of the top digit is 2^30, of a modulus near 2^60.
            let (mut excess, top) = (ring.zero(), witness.len() - 1);
            inflate(ring, &mut excess, witness, top, EXCESS);
            ring.scale(&mut excess, &(Integer::from(1) << 30));
            self.tower.add_plaintext(role, poly, &excess);
        }
    }
}

impl OneRound for Cheater<'_> {
    fn message_bytes(&self, role: Role) -> usize {
        self.honest.message_bytes(role)
    }

    fn encrypt(&self, batch: Batch, kept: &mut Kept, worker: &mut Worker) -> Vec<u8> {
        if self.cheat == Cheat::OtherKey && batch.number >= PER_PROOF {
            return self.with_other_key.encrypt(batch, kept, worker);
        }
        let mut message = self.honest.encrypt(batch, kept, worker);
        if batch.number == SPOILT {
            let ring = self.tower.cipher_ring(batch.role);
            let (mut poly, mut unused) = (ring.zero(), vec![row(&[0; DEGREE]); 2]);
            unpack(ring, 0, &message, 0, &mut poly).unwrap();
            self.spoil(batch.role, &mut poly, &mut unused);
            message[..ring.packed_bytes()].copy_from_slice(&pack(ring, &[&poly]));
        }
        message
    }

    fn prove(&self, party: &Party, first: u64, own: &[Witness], theirs: &[Vec<u8>]) -> Result<()> {
        let (mut own, role) = (own.to_vec(), Role::of(party.id()));
        match self.cheat {
            _ if first == 0 => self.first_witnesses.lock().clone_from(&own),
            Cheat::OtherKey => return self.with_other_key.prove(party, first, &own, theirs),
            Cheat::ReplayedWitnesses => own.clone_from(&self.first_witnesses.lock()),
            Cheat::OversizedNoise { admitted } | Cheat::OversizedPlaintext { admitted }
                if admitted =>
            {
                self.spoil(
                    role,
                    &mut self.tower.q.zero(),
                    &mut own[(SPOILT - first) as usize],
                );
            }
            _ => {}
        }
        self.honest.prove(party, first, &own, theirs)
    }

    fn finish(
        &self,
        batch: Batch,
        message: &[u8],
        kept: &mut Kept,
        rounding: &Rounding,
        worker: &mut Worker,
    ) -> Result<()> {
        self.honest.finish(batch, message, kept, rounding, worker)
    }
}

fn assert_cheat_is_caught(variant: Variant, cheater: usize, cheat: Cheat) {
    let keys = small(Active);
    let tower = &toy(variant, &keys);
    Network::new(2).try_run(|party| {
        let columns = Columns::new(party, &keys, &tower.m)?;
        let key = KeyPair::generate(party, &tower.q)?;
        let honest = set_up(party, tower, key.clone())?;
        // A second setup with the same a, in which the cheater alone changes its key.
        let mut other = key;
        if party.id() == cheater {
            tower.q.negate(&mut other.s);
            tower.q.negate(&mut other.b);
            other
                .witness
                .iter_mut()
                .flat_map(|row| row.iter_mut())
                .for_each(|x| *x = -*x);
        }
        let with_other_key = set_up(party, tower, other)?;
        let cheating = Cheater {
            tower,
            honest: honest.as_ref(),
            with_other_key: with_other_key.as_ref(),
            cheat,
            first_witnesses: Mutex::default(),
        };
        let protocol = if party.id() == cheater {
            &cheating
        } else {
            cheating.honest
        };
        let result = schedule::run(party, tower, protocol, &columns);
        assert_caught(party, cheater, result, PER_PROOF * DEGREE as u64);
        Err::<(), _>(weir_party::Error::Cancelled)
    });
}

#[test]
fn oversized_noise_is_caught() {
    for variant in VARIANTS {
        for (cheater, admitted) in [(0, false), (0, true), (1, false), (1, true)] {
            assert_cheat_is_caught(variant, cheater, Cheat::OversizedNoise { admitted });
        }
    }
}

#[test]
fn bobs_oversized_plaintext_is_caught() {
    for variant in VARIANTS {
        assert_cheat_is_caught(variant, 1, Cheat::OversizedPlaintext { admitted: false });
    }
}

#[test]
fn a_key_other_than_the_committed_one_is_caught() {
    assert_cheat_is_caught(Variant::SecretKey, 0, Cheat::OtherKey);
    assert_cheat_is_caught(Variant::SecretKey, 1, Cheat::OtherKey);
    assert_cheat_is_caught(Variant::PublicKey, 0, Cheat::OtherKey);
}

#[test]
fn witnesses_of_another_batch_are_caught() {
    for variant in VARIANTS {
        for cheater in [0, 1] {
            assert_cheat_is_caught(variant, cheater, Cheat::ReplayedWitnesses);
        }
    }
}

#[test]
fn no_altered_message_gives_a_wrong_product() {
    for variant in VARIANTS {
        let keys = keys(30, 2 * DEGREE as u64, Active);
        let tower = toy(variant, &keys);
        for (cheater, altered) in (0..2).flat_map(|i| (0..45).map(move |index| (i, index))) {
            let network = Network::new(2).tamper(move |envelope, message| {
                // In the last limb. Changing Alice's first would just give her another input.
                if (envelope.from, envelope.index) == (cheater, altered) && !message.is_empty() {
                    let last_limb = message.len().saturating_sub(64 * 20);
                    message[last_limb] ^= 1;
                }
            });
            let ends = network.try_run(|party| run_toy(party, &tower, &keys));
            if let Ok(parties) = ends.into_iter().collect::<Result<Vec<_>>>() {
                assert_products(&parties, &keys);
            }
        }
    }
}

#[test]
fn the_joint_key_is_not_chosen_by_whoever_speaks_second() {
    let keys = small(Passive);
    let tower = toy(Variant::PublicKey, &keys);
    let length = tower.q.packed_bytes();
    let network = Network::new(2).tamper(move |envelope, message| {
        if envelope.from == 1 && message.len() == length {
            message.fill(0);
        }
    });
    let ends = network.try_run(|party| run_toy(party, &tower, &keys));
    let error = ends[0].as_ref().unwrap_err().to_string();
    assert_eq!(error, "party 1 opened a commitment to another value");
}

#[test]
fn active_roundings_survive_shares_on_a_boundary() {
    let tower = toy(Variant::SecretKey, &small(Active));
    // Doubled, the shares lie on either side of half the divisor, and sum to a tiny error.
    let quarter: Integer = tower.q_over_p.clone() / 4;
    let rounded = weir_testkit::run(2, |party| {
        let (mut share, mut rounded) = (tower.q.zero(), tower.p.zero());
        tower.q.transform_small(&mut share, &[1; DEGREE]);
        let values: [Integer; 2] = [Integer::from(&quarter) + 2, 2 - Integer::from(&quarter)];
        tower.q.scale(&mut share, &values[party.id()]);
        Rounding::agree(party, &tower)?.to_p(&mut share, &mut rounded);
        Ok(rounded)
    });
    let mut sum = rounded[0].output.clone();
    tower.p.add(&mut sum, &rounded[1].output);
    assert!(sum == tower.p.zero());
}

#[test]
fn ciphertexts_of_one_input_differ_and_carry_noise() {
    for variant in VARIANTS {
        let tower = toy(variant, &small(Active));
        let seen = Arc::new(Mutex::new(Vec::new()));
        weir_testkit::run(2, |party| {
            let protocol = set_up(party, &tower, KeyPair::generate(party, &tower.q)?)?;
            let (role, mut worker) = (Role::of(party.id()), tower.worker());
            for number in [0, 1] {
                let mut kept = Kept {
                    input: tower.p.zero(),
                    ciphertext: vec![],
                };
                let message = protocol.encrypt(Batch { number, role }, &mut kept, &mut worker);
                let mut poly = tower.cipher_ring(role).zero();
                unpack(tower.cipher_ring(role), 0, &message, 0, &mut poly)?;
                seen.lock().push(poly);
                let witness = worker.sampler.take_witness();
                assert!(
                    !witness.is_empty() && witness.iter().all(|row| row.iter().any(|&x| x != 0))
                );
            }
            Ok(())
        });
        // Under a reused a or w, two ciphertexts would differ by their small errors alone.
        let seen = seen.lock();
        for (first, second) in (0..4).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let (mut difference, mut words) = (seen[first].clone(), [0; DEGREE]);
            tower.m.subtract(&mut difference, &seen[second]);
            tower
                .m
                .to_integers(&tower.m.inverse(difference), Sign::Centred, &mut words);
            assert!(words.iter().any(|&word| (word as i64).abs() > 1 << 50));
        }
    }
}
