//! EncCommit: each party's ciphertext of a random message that it knows, with bounded noise.

pub mod active;
pub mod buckets;
pub mod covert;

use weir_party::{Error, Party, Prg, Result, Seed};

use self::active::Batch;
use self::buckets::Buckets;
use crate::Security;
use crate::bgv::{Bgv, Ciphertext, Plaintext, Witness};

const STRAYED: &str = "did not follow its seed in EncCommit";
const CHANGED: &str = "sent another ciphertext than it had committed to";

fn blame(cheater: Option<usize>, fault: &str) -> Result<()> {
    cheater.map_or(Ok(()), |cheater| Err(Error::peer(cheater, fault)))
}

/// One output of EncCommit.
pub struct Committed<const W: usize> {
    /// What this party's ciphertext holds after SwitchModulus.
    pub message: Plaintext<W>,
    /// Every party's.
    pub ciphertexts: Vec<Ciphertext>,
}

/// The paper's `cond`.
#[derive(Clone, Copy)]
pub enum Condition {
    /// Each slot is uniform.
    Uniform,
    /// All slots hold one uniform value: the plaintext is a constant.
    Diagonal,
}

/// What is encrypted, and under which key.
#[derive(Clone, Copy)]
pub struct Encryptor<'a, const W: usize> {
    pub bgv: &'a Bgv<W>,
    pub key: &'a Ciphertext,
    pub condition: Condition,
}

impl<const W: usize> Encryptor<'_, W> {
    /// The coefficients of a message that may be nonzero.
    pub fn message_len(&self) -> usize {
        match self.condition {
            Condition::Uniform => self.bgv.degree(),
            Condition::Diagonal => 1,
        }
    }

    /// The witness number `index` of `seed`.
    pub fn witness(&self, seed: &Seed, index: usize) -> Witness<W> {
        let prg = &mut Prg::derive(seed, "witness", index as u64);
        self.bgv.witness(prg, self.message_len())
    }

    pub fn encrypt(&self, witness: &Witness<W>) -> Vec<u8> {
        self.bgv.encrypt(self.key, witness, None)
    }
}

/// A party's source of committed ciphertexts.
///
/// Only its first thread draws, and all threads then work on that one cut and choose. So while a
/// covert challenge is open, no check runs whose failure would end the run without naming the cheater.
pub struct Supply<'a, const W: usize> {
    encryptor: Encryptor<'a, W>,
    prg: Prg,
    /// How many are still to be taken, which sizes the active batches.
    demand: u64,
    batch: Option<Batch>,
}

impl<'a, const W: usize> Supply<'a, W> {
    pub fn new(encryptor: Encryptor<'a, W>, demand: u64, prg: Prg) -> Self {
        Self {
            encryptor,
            prg,
            demand,
            batch: None,
        }
    }

    /// The next `count`, each passed through `convert` as it comes.
    pub fn take<T: Send>(
        &mut self,
        party: &Party,
        count: usize,
        convert: impl Fn(Committed<W>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let (encryptor, prg) = (self.encryptor, &mut self.prg);
        let parameters = &encryptor.bgv.parameters;
        let mut taken = Vec::with_capacity(count);
        while taken.len() < count {
            let missing = count - taken.len();
            debug_assert!(missing as u64 <= self.demand);
            let more = match parameters.scheme.security {
                Security::Covert if parameters.is_paper() => {
                    covert::commit(party, encryptor, 1, prg, &convert)?
                }
                Security::Covert => covert::commit(party, encryptor, missing, prg, &convert)?,
                Security::Active => {
                    let mut batch = match self.batch.take() {
                        Some(batch) if batch.left() > 0 => batch,
                        _ => {
                            let buckets = Buckets::next(parameters, self.demand);
                            Batch::commit(party, encryptor, buckets, prg)?
                        }
                    };
                    let more = batch.deliver(party, encryptor, missing, &convert)?;
                    self.batch = Some(batch);
                    more
                }
            };
            self.demand = self.demand.saturating_sub(more.len() as u64);
            taken.extend(more);
        }
        Ok(taken)
    }
}
