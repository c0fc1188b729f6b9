//! Active `ole-ahe`: forged replies, oversized rows, and what hides each input.

use weir_lattice::proof::{Spread, row};

use super::*;
use crate::hss::digits::Digits;
use crate::polys::{pack, restrict};
use crate::testing::assert_caught;

/// Sends `change` more than it should in its last batch, and moves its witness by `admit`.
struct Forger<'a> {
    tower: &'a Tower,
    honest: &'a dyn OneRound,
    change: Slots,
    admit: &'a (dyn Fn(&mut Witness) + Sync),
}

impl OneRound for Forger<'_> {
    fn message_bytes(&self, role: Role) -> usize {
        self.honest.message_bytes(role)
    }

    fn encrypt(&self, batch: Batch, kept: &mut Kept, worker: &mut Worker) -> Vec<u8> {
        let mut message = self.honest.encrypt(batch, kept, worker);
        if batch.number == PER_PROOF - 1 {
            let Tower { m, middle, .. } = self.tower;
            let (start, mut poly) = (message.len() - middle.packed_bytes(), middle.zero());
            unpack(middle, 0, &message[start..], 0, &mut poly).unwrap();
            middle.add(&mut poly, &restrict(&self.change, m.limbs().len(), middle));
            message[start..].copy_from_slice(&pack(middle, &[&poly]));
        }
        message
    }

    fn prove(&self, party: &Party, first: u64, own: &[Witness], theirs: &[Vec<u8>]) -> Result<()> {
        let mut own = own.to_vec();
        (self.admit)(own.last_mut().unwrap());
        self.honest.prove(party, first, &own, theirs)
    }

    fn finish(&self, _: Batch, _: &[u8], _: &mut Kept, _: &Rounding, _: &mut Worker) -> Result<()> {
        Ok(())
    }
}

/// `change` gets a and the constant 1.
fn assert_forgery_is_caught(
    cheater: Role,
    change: impl Fn(&Tower, &Slots, Slots) -> Slots + Sync,
    admit: impl Fn(&mut Witness) + Sync,
) {
    let keys = keys(31, PER_PROOF * DEGREE as u64, Active);
    let tower = &toy(Variant::Homomorphic, &keys);
    assert_caught(cheater as usize, 0, |party| {
        let (columns, mut one) = (Columns::new(party, &keys, &tower.m)?, tower.p.zero());
        one.residues_mut().fill(1);
        let honest = &HomomorphicOle::set_up(party, tower)?;
        let forger = Forger {
            tower,
            honest,
            change: change(tower, &honest.a, one),
            admit: &admit,
        };
        let protocols: [&dyn OneRound; 2] = [honest, &forger];
        let protocol = protocols[usize::from(party.id() == cheater as usize)];
        schedule::run(party, tower, protocol, &columns)
    });
}

/// Unproved, this reply would add Alice's key to her share.
#[test]
fn a_forged_reply_is_caught() {
    let forge = |tower: &Tower, _: &Slots, mut poly| {
        let (m, scale) = (tower.m.modulus(), tower.middle.modulus());
        tower.p.scale(&mut poly, &(scale.clone() / m * m));
        poly
    };
    assert_forgery_is_caught(Role::Bob, forge, |_| {});
}

/// The equation holds in the limbs that travel. Alice's d then differs from it by a multiple of p/m.
#[test]
fn a_reply_is_proved_modulo_m_too() {
    let keys = keys(31, DEGREE as u64, Active);
    let tower = &toy(Variant::Homomorphic, &keys);
    let add_one = |_: &Tower, _: &Slots, one| one;
    // One more in the lowest digit of ε, and in d modulo p/m alone.
    let lowest = tower.digits().count() + 1;
    assert_forgery_is_caught(Role::Bob, add_one, |witness| witness[lowest][0] += 1);
}

#[test]
fn oversized_keys_noise_and_multipliers_are_caught() {
    const EXCESS: i32 = 1 << 30;
    // Bob's rows are two digits and w, then two digits and f.
    let rows = [
        (Role::Alice, 0),
        (Role::Alice, 1),
        (Role::Bob, 2),
        (Role::Bob, 5),
    ];
    for ((role, row), times_a) in rows.into_iter().zip([true, false, true, false]) {
        let change = |tower: &Tower, a: &Slots, one: Slots| {
            let mut poly = if times_a { a.clone() } else { one };
            tower.p.scale(&mut poly, &EXCESS.into());
            if role == Role::Bob {
                tower.p.scale(&mut poly, tower.m.modulus());
            }
            poly
        };
        assert_forgery_is_caught(role, change, |_| {});
        assert_forgery_is_caught(role, change, |witness| witness[row][0] += EXCESS);
    }
}

/// The proofs tie these rows to the messages, which are therefore Ring-LWE samples.
#[test]
fn each_message_has_a_fresh_secret_and_error() {
    let tower = toy(Variant::Homomorphic, &small(Active));
    weir_testkit::run(2, |party| {
        let (protocol, role) = (set_up_honestly(party, &tower)?, Role::of(party.id()));
        let mut worker = tower.worker();
        let [first, second] = [0, 1].map(|number| {
            protocol.encrypt(Batch { number, role }, &mut Kept::default(), &mut worker);
            worker.sampler.take_witness()
        });
        let [secret, error] = [[0, 1], [2, 5]][role as usize];
        for index in [secret, error] {
            assert!(first[index] != second[index] && first[index] != row(&[0; DEGREE]));
        }
        assert!(first[error].iter().any(|e| e.abs() > 3));
        Ok(())
    });
}

#[test]
fn the_modulus_absorbs_what_the_proofs_let_through() {
    for (bits, count) in [(30, 1), (64, 1 << 21), (120, 1 << 24), (128, 1 << 40)] {
        let parameters = Parameters::choose(Variant::Homomorphic, &keys(bits, count, Active));
        let parameters = parameters.unwrap();
        let [m, scale, _] = (parameters.primes.each_ref()).map(|level| primes::product(level));
        let [alice, bob] = [Role::Alice, Role::Bob].map(|role| parameters.shape(role).unwrap());
        let by_alice = alice.proven(1) * parameters.degree as f64 * m.to_f64() / 2.0;
        let by_bob = Spread::error().stretch(parameters.degree) * Digits::new(bits).proven(0, bob);
        let coefficients = count.next_multiple_of(parameters.degree as u64) as f64;
        assert!(scale.to_f64() > by_alice.max(by_bob) * coefficients * 2_f64.powi(41));
        let widest = weir_lattice::security::max_modulus_bits(parameters.degree);
        assert!((m * scale).significant_bits() <= widest);
        assert_eq!(parameters.statistical_bits(), 40);
    }
}
