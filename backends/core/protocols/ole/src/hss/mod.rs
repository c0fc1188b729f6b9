//! `ole-pk` and `ole-sk`, from homomorphic secret sharing: one message each way, then two local
//! roundings down the moduli m | p | q. Active `ole-ahe` has the same steps, with one rounding.

mod bounds;
mod digits;
mod homomorphic;
mod lift;
mod parameters;
mod public_key;
mod schedule;
mod secret_key;
mod secret_key_setup;
#[cfg(test)]
mod tests;
mod tower;

use weir_lattice::proof::Witness;
use weir_lattice::{Ring, RingEngine};
use weir_party::{Outcome, Party, Phase, Result};
use zeroize::Zeroizing;

use self::homomorphic::HomomorphicOle;
use self::lift::Lifter;
use self::parameters::Parameters;
use self::public_key::PublicKeyOle;
use self::secret_key::SecretKeyOle;
use self::tower::{Rounding, Tower};
use crate::OleKeys;
use crate::columns::Columns;
use crate::key_pair::KeyPair;
use crate::polys::{Sampler, Slots};

/// Which protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// Figure 1.
    PublicKey,
    /// Figure 2.
    SecretKey,
    /// `ole-ahe` with proved replies. It has no passive form and no `preset: paper`.
    Homomorphic,
}

/// Alice holds v and sends modulo p. Bob holds u and sends modulo q.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Alice,
    Bob,
}

impl Role {
    fn of(party: usize) -> Self {
        [Self::Alice, Self::Bob][party % 2]
    }

    fn other(self) -> Self {
        Self::of(self as usize + 1)
    }
}

/// One ring element's worth of products, and this party's part in it.
#[derive(Clone, Copy)]
struct Batch {
    number: u64,
    role: Role,
}

/// One thread's randomness and working memory.
struct Worker<'a> {
    sampler: Sampler,
    lifter: Lifter<'a>,
    /// A batch's input, and later its share. It has room to be lifted to p.
    slots: Zeroizing<Slots>,
    scratch: Zeroizing<[Slots; 3]>,
}

/// What a party keeps from its own message until the peer's arrives.
#[derive(Default)]
struct Kept {
    polys: Vec<Zeroizing<Slots>>,
    /// In an active run, the rows of the message's proof.
    witness: Witness,
}

impl Kept {
    /// Polynomial number `index`, made on first use. They are first used in order.
    fn poly(&mut self, index: usize, ring: &Ring) -> &mut Slots {
        if index == self.polys.len() {
            self.polys.push(Zeroizing::new(ring.zero()));
        }
        &mut self.polys[index]
    }
}

/// The steps that differ between the variants.
trait OneRound: Sync {
    /// The length of what `role` sends.
    fn message_bytes(&self, role: Role) -> usize;

    /// The message that encrypts `worker.slots`.
    fn encrypt(&self, batch: Batch, kept: &mut Kept, worker: &mut Worker) -> Vec<u8>;

    /// The framed steps: proves this party's messages from batch `first` on, and verifies the peer's.
    fn prove(&self, party: &Party, first: u64, own: &[Witness], theirs: &[Vec<u8>]) -> Result<()>;

    /// Turns the peer's `message` into α or β, which it leaves in `worker.slots`.
    fn finish(
        &self,
        batch: Batch,
        message: &[u8],
        kept: &mut Kept,
        rounding: &Rounding,
        worker: &mut Worker,
    ) -> Result<()>;
}

/// Runs `ole-pk`, `ole-sk` or active `ole-ahe`.
pub fn run(
    party: &Party,
    variant: Variant,
    keys: &OleKeys,
    engine: &dyn RingEngine,
) -> Result<Outcome> {
    party.begin(Phase::Setup)?;
    keys.check(party)?;
    let tower = Tower::new(engine, Parameters::choose(variant, keys)?)?;
    let columns = Columns::new(party, keys, &tower.m)?;
    let protocol = set_up(party, &tower, || KeyPair::generate(party, &tower.q))?;
    party.begin(Phase::Offline)?;
    schedule::run(party, &tower, protocol.as_ref(), &columns)?;
    Ok(tower.describe(columns.outcome()))
}

/// `key` makes this party's lasting key, in the variants that have one.
fn set_up<'a>(
    party: &Party,
    tower: &'a Tower,
    key: impl FnOnce() -> Result<KeyPair>,
) -> Result<Box<dyn OneRound + 'a>> {
    Ok(match tower.parameters.variant {
        Variant::PublicKey => Box::new(PublicKeyOle::set_up(party, tower, key()?)?),
        Variant::SecretKey => Box::new(SecretKeyOle::set_up(party, tower, key()?)?),
        Variant::Homomorphic => Box::new(HomomorphicOle::set_up(party, tower)?),
    })
}
