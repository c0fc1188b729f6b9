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

/// Each party's own plaintext, with every party's ciphertext modulo q0.
pub struct Owned<const W: usize> {
    pub plaintext: Plaintext<W>,
    pub ciphertexts: Vec<Ciphertext>,
}

impl<const W: usize> Owned<W> {
    fn new(bgv: &Bgv<W>, committed: Committed<W>) -> Self {
        let ciphertexts = committed.ciphertexts.into_iter();
        Self {
            plaintext: committed.message,
            ciphertexts: ciphertexts.map(|it| bgv.switch_modulus(it)).collect(),
        }
    }
}

/// Outputs of EncCommit, drawn ahead of their use.
#[derive(Default)]
pub struct Stock<const W: usize> {
    /// Uniform plaintexts that no party knows.
    pub random: Vec<Hidden<W>>,
    pub owned: Vec<Owned<W>>,
}

impl<const W: usize> Stock<W> {
    /// Moves that many of each sort to a stock of their own.
    pub fn split_off(&mut self, [random, owned]: [usize; 2]) -> Self {
        Self {
            random: self.random.drain(..random).collect(),
            owned: self.owned.drain(..owned).collect(),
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

    /// A source of `demand` uniform plaintexts.
    pub fn supply(&self, demand: u64) -> Supply<'_, W> {
        let encryptor = Encryptor {
            bgv: self.bgv,
            key: &self.keys.public,
            condition: Condition::Uniform,
        };
        Supply::new(encryptor, demand, Prg::from_os())
    }

    /// That many of each sort, from `supply`.
    pub fn draw(
        &self,
        party: &Party,
        supply: &mut Supply<W>,
        [random, owned]: [usize; 2],
    ) -> Result<Stock<W>> {
        Ok(Stock {
            random: supply.take(party, random, |committed| Hidden::sum(self.bgv, committed))?,
            owned: supply.take(party, owned, |committed| Owned::new(self.bgv, committed))?,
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
    pub stock: Stock<W>,
    pub prg: Prg,
    /// The thread's openings so far.
    pub unchecked: MacCheck<Wide<W>>,
}

impl<'a, const W: usize> Worker<'a, W> {
    pub fn new(party: &'a Party, session: &'a Session<'a, W>, stock: Stock<W>) -> Self {
        Self {
            party,
            session,
            stock,
            prg: Prg::from_os(),
            unchecked: MacCheck::default(),
        }
    }

    /// Uniform plaintexts that no party knows.
    pub fn random(&mut self, count: usize) -> Vec<Hidden<W>> {
        self.stock.split_off([count, 0]).random
    }
}
