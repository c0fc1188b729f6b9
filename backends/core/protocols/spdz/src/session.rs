//! What the setup phase leaves, and what each thread of the offline phase holds.

use weir_party::{Party, Prg, Result};
use weir_shares::{Domain, MacCheck, Share, Wide};

use crate::bgv::{self, Bgv, Ciphertext, Plaintext};
use crate::commit::{Committed, Condition, Encryptor, Supply};
use crate::keygen::{self, KeyShare};

/// Authenticated shares, one for each slot of one or more plaintexts.
pub type Shares<const W: usize> = Vec<Share<Wide<W>>>;

/// A plaintext that is both shared and encrypted modulo q0.
pub struct Hidden<const W: usize> {
    pub share: Plaintext<W>,
    pub ciphertext: Ciphertext,
}

impl<const W: usize> Hidden<W> {
    /// The sum of all parties' messages.
    fn sum(bgv: &Bgv<W>, committed: Committed<W>) -> Self {
        let mut terms = committed.ciphertexts;
        let mut sum = terms.swap_remove(0);
        (terms.iter()).for_each(|term| bgv::add(&bgv.fresh, &mut sum, term));
        Self {
            share: committed.message,
            ciphertext: bgv.switch_modulus(sum),
        }
    }
}

pub struct Session<'a, const W: usize> {
    pub bgv: &'a Bgv<W>,
    pub keys: KeyShare,
    /// α_i.
    pub mac_key: Wide<W>,
    /// α, in every slot.
    pub encrypted_mac_key: Ciphertext,
}

impl<'a, const W: usize> Session<'a, W> {
    /// Generates the BGV key, and then the MAC key.
    pub fn establish(party: &Party, bgv: &'a Bgv<W>, mut prg: Prg) -> Result<Self> {
        let keys = keygen::generate(party, bgv, &mut prg)?;
        let encryptor = Encryptor {
            bgv,
            key: &keys.public,
            condition: Condition::Diagonal,
        };
        let sum = |committed| Hidden::sum(bgv, committed);
        let mac_key = Supply::new(encryptor, 1, prg)
            .take(party, 1, sum)?
            .remove(0);
        Ok(Self {
            bgv,
            keys,
            mac_key: mac_key.share[0],
            encrypted_mac_key: mac_key.ciphertext,
        })
    }

    /// Mult, for a decryption that this party `leads` or not.
    pub fn multiply(&self, factors: [&Ciphertext; 2], leads: bool) -> Ciphertext {
        self.bgv.multiply(&self.keys.switching, factors, leads)
    }

    /// This party's share of a public value.
    pub fn constant(&self, party: &Party, value: Wide<W>) -> Share<Wide<W>> {
        Share {
            value: value.times_bit((party.id() == 0).into()),
            mac: self.bgv.field.mul(self.mac_key, value),
        }
    }
}

/// One thread's state.
pub struct Worker<'a, const W: usize> {
    pub party: &'a Party,
    pub session: &'a Session<'a, W>,
    pub supply: Supply<'a, W>,
    pub prg: Prg,
    /// The thread's openings so far.
    pub unchecked: MacCheck<Wide<W>>,
}

impl<'a, const W: usize> Worker<'a, W> {
    /// A thread that will take `demand` ciphertexts from EncCommit.
    pub fn new(party: &'a Party, session: &'a Session<'a, W>, demand: u64) -> Self {
        let encryptor = Encryptor {
            bgv: session.bgv,
            key: &session.keys.public,
            condition: Condition::Uniform,
        };
        Self {
            party,
            session,
            supply: Supply::new(encryptor, demand, Prg::from_os()),
            prg: Prg::from_os(),
            unchecked: MacCheck::default(),
        }
    }

    /// Uniform plaintexts that no party knows.
    pub fn random(&mut self, count: usize) -> Result<Vec<Hidden<W>>> {
        let bgv = self.session.bgv;
        (self.supply).take(self.party, count, |committed| Hidden::sum(bgv, committed))
    }
}
