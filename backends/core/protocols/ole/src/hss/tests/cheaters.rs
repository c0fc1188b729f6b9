//! Each cheater, in each role.

use weir_lattice::proof::row;

use super::*;
use crate::polys::pack;
use crate::testing::{BadKey, assert_caught, inflate, relay};

#[test]
fn bad_keys_are_caught() {
    for variant in FIGURES {
        let tower = toy(variant, &small(Active));
        for (cheater, cheat) in [0, 1]
            .into_iter()
            .flat_map(|i| BadKey::ALL.map(|cheat| (i, cheat)))
        {
            assert_caught(cheater, 0, |party| {
                let mut key = KeyPair::generate(party, &tower.q)?;
                if party.id() == cheater {
                    cheat.spoil(&tower.q, &mut key);
                }
                set_up(party, &tower, || Ok(key)).map(drop)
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
            // The top digit of a 31-bit u counts in units of 2^16.
            let (mut excess, top) = (ring.zero(), witness.len() - 1);
            inflate(ring, &mut excess, witness, top, EXCESS);
            ring.scale(&mut excess, &(Integer::from(1) << 16));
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
        let spoils = !matches!(self.cheat, Cheat::OtherKey | Cheat::ReplayedWitnesses);
        if spoils && batch.number == SPOILT {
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
    assert_caught(cheater, PER_PROOF * DEGREE as u64, |party| {
        let columns = Columns::new(party, &keys, &tower.m)?;
        let key = KeyPair::generate(party, &tower.q)?;
        let honest = set_up(party, tower, || Ok(key.clone()))?;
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
        let with_other_key = set_up(party, tower, || Ok(other))?;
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
        schedule::run(party, tower, protocol, &columns)
    });
}

#[test]
fn oversized_noise_is_caught() {
    for variant in FIGURES {
        for (cheater, admitted) in [(0, false), (0, true), (1, false), (1, true)] {
            assert_cheat_is_caught(variant, cheater, Cheat::OversizedNoise { admitted });
        }
    }
}

#[test]
fn bobs_oversized_plaintext_is_caught() {
    for variant in FIGURES {
        for admitted in [false, true] {
            assert_cheat_is_caught(variant, 1, Cheat::OversizedPlaintext { admitted });
        }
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

/// Each variant, with each party as the cheater.
fn cheaters() -> impl Iterator<Item = (Variant, usize)> {
    VARIANTS.into_iter().flat_map(|v| [(v, 0), (v, 1)])
}

#[test]
fn a_proof_replayed_with_its_ciphertexts_is_caught() {
    for (variant, cheater) in cheaters() {
        let tower = toy(variant, &small(Active));
        relay::assert_replay_is_caught(cheater, PER_PROOF * DEGREE as u64, |party, count| {
            let protocol = set_up_honestly(party, &tower)?;
            relay::mark(party)?;
            let columns = Columns::new(party, &keys(31, count, Active), &tower.m)?;
            schedule::run(party, &tower, protocol.as_ref(), &columns)
        });
    }
}

#[test]
fn no_altered_message_gives_a_wrong_product() {
    for (variant, cheater) in cheaters() {
        let keys = keys(30, 3 * DEGREE as u64, Active);
        let tower = toy(variant, &keys);
        // Alice's d or d₀ comes last, and modulo m it is just her input.
        let [p, middle] = [&tower.p, &tower.middle].map(|ring| ring.packed_bytes());
        let sent = if variant == Variant::PublicKey {
            2 * p
        } else {
            p
        };
        let input = move |length| match (cheater, length == sent) {
            (0, true) => sent - p..sent - middle,
            _ => 0..0,
        };
        let run = |party: &Party| run_toy(party, &tower, &keys);
        relay::assert_no_altered_message_gives_a_wrong_product(cheater, &keys, input, run);
    }
}

#[test]
fn every_proof_opens_its_first_message() {
    for (variant, cheater) in cheaters() {
        let keys = small(Active);
        let tower = toy(variant, &keys);
        // Any key's proof, then two groups with one stage or two.
        let answers = match variant {
            Variant::PublicKey => 3,
            Variant::SecretKey => 5,
            Variant::Homomorphic => 2,
        };
        let run = |party: &Party| run_toy(party, &tower, &keys);
        relay::assert_every_first_message_is_binding(cheater, answers, run);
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

/// Or a rushing party could aim its message at a rounding boundary.
#[test]
fn the_offsets_are_tossed_after_the_messages_are_fixed() {
    let keys = keys(31, DEGREE as u64, Active);
    let tower = toy(Variant::Homomorphic, &keys);
    let lengths = Arc::new(Mutex::new(Vec::new()));
    let recorder = Arc::clone(&lengths);
    let network = Network::new(2).tamper(move |envelope, message| {
        recorder.lock().push((envelope.from, message.len()));
    });
    network.run(|party| run_toy(party, &tower, &keys));
    // Whoever answers a challenge last has nothing more to send for the proof, and then a coin.
    for party in [0, 1] {
        let lengths = lengths.lock();
        let mut sent = lengths.iter().filter(|(from, _)| *from == party);
        assert_eq!(
            sent.next_back(),
            Some(&(party, size_of::<weir_party::Seed>()))
        );
    }
}
