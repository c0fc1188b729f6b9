//! Secure key generation (section 3, appendix G), and Init of Figure 3.

use weir_cyclotomic::Wide;
use weir_cyclotomic::bgv::{
    Bgv, DrowningKey, EncryptionKey, Level, Multiplicand, Opening, PublicKey, SecretKey,
};
use weir_cyclotomic::packing::Packing;
use weir_cyclotomic::proof::{Claim, Relation, Witness, prove_and_verify};
use weir_lattice::RingEngine;
use weir_party::{Broadcast, Party, Prg, Result, toss_coin};
use zeroize::Zeroizing;

use crate::parameters::{Parameters, Scheme};

/// All that is public and computed once.
pub struct Tables {
    pub parameters: Parameters,
    pub packing: Packing,
    pub vole: Bgv,
    pub auth: Bgv,
}

impl Tables {
    pub fn new(engine: &dyn RingEngine, parameters: Parameters) -> Result<Self> {
        // Only this party's own factor is known to be tweaked, so fibres constrain δ bits, not 2δ.
        let vole = parameters.vole.bgv;
        let widths = [vole.plain_bits, vole.reply_bits, parameters.widths.tweak];
        Ok(Self {
            packing: Packing::new(engine, parameters.slots, widths)?,
            vole: Bgv::new(engine, parameters.vole.bgv)?,
            auth: Bgv::new(engine, parameters.auth.bgv)?,
            parameters,
        })
    }
}

/// What a party draws for the whole run.
pub struct Secrets {
    pub vole: SecretKey,
    pub auth: SecretKey,
    /// \[α\]ᵢ.
    pub mac_key: Zeroizing<Wide>,
    /// That of its encryption.
    pub mac_key_opening: Opening,
}

impl Secrets {
    pub fn sample(tables: &Tables) -> Self {
        let mut prg = Prg::from_os();
        let mac_key = Zeroizing::new(Wide::random(&mut prg, 1, tables.parameters.widths.key));
        Self {
            vole: tables.vole.secret_key(&mut prg),
            auth: tables.auth.secret_key(&mut prg),
            mac_key_opening: (tables.auth).opening(&mut prg, &tables.auth.constant(&mac_key)),
            mac_key,
        }
    }
}

/// The keys for the replies of one BGV instance.
pub struct KeyRing {
    pub secret: SecretKey,
    /// Each peer's.
    pub drowning: Vec<DrowningKey>,
}

/// A party after set-up, when every key has been proven.
pub struct Session<'a> {
    pub tables: &'a Tables,
    pub vole: KeyRing,
    pub auth: KeyRing,
    /// Every party's key for the VOLE, which proofs are about.
    pub public_keys: Vec<PublicKey>,
    /// This party's.
    pub encryption_key: EncryptionKey,
    pub mac_key: Zeroizing<Wide>,
    /// Each peer's share of α, under that peer's key.
    pub encrypted_mac_keys: Vec<Multiplicand>,
}

impl<'a> Session<'a> {
    pub fn establish(party: &Party, tables: &'a Tables, secrets: Secrets) -> Result<Self> {
        let (parameters, mut broadcast) = (&tables.parameters, Broadcast::default());
        let mut coins = Prg::from_seed(&toss_coin(party)?);
        let mut publish = |bgv, key| Published::new(party, &mut broadcast, &mut coins, bgv, key);
        let vole = publish(&tables.vole, secrets.vole)?;
        let auth = publish(&tables.auth, secrets.auth)?;

        let key = tables.auth.encryption_key(&auth.keys[party.id()]);
        let own = tables.auth.encrypt(&key, &secrets.mac_key_opening);
        let mac_keys = broadcast.exchange(party, &tables.auth.encode(Level::Fresh, &own))?;
        broadcast.check(party)?;

        let (short, constant) = (
            parameters.auth.usage.ciphertext_proof,
            parameters.constant_proof,
        );
        let proofs = [
            // With binary challenges, the diagonal proof shows both.
            (short != constant).then_some((Relation::Plaintext, short)),
            Some((Relation::Diagonal, constant)),
        ];
        let mac_key_claim = Claim {
            proofs: proofs.into_iter().flatten().collect(),
            bgv: &tables.auth,
            keys: &auth.keys,
            statements: one_each(&mac_keys),
            witnesses: vec![Witness::Ciphertext(
                &secrets.mac_key_opening,
                &secrets.mac_key,
            )],
        };
        let claims = [
            vole.claim(&parameters.vole),
            auth.claim(&parameters.auth),
            Some(mac_key_claim),
        ];
        prove_and_verify(party, &claims.into_iter().flatten().collect::<Vec<_>>())?;

        let multiplicand = |peer: usize| {
            let ciphertext = tables.auth.decode(Level::Fresh, &mut &mac_keys[peer][..]);
            let ciphertext = ciphertext.map_err(weir_lattice::Error::sent_by(peer))?;
            Ok(tables.auth.lasting_multiplicand(ciphertext))
        };
        let ((auth, _), (vole, public_keys)) = (auth.accept(party), vole.accept(party));
        Ok(Self {
            tables,
            vole,
            auth,
            encryption_key: tables.vole.encryption_key(&public_keys[party.id()]),
            public_keys,
            mac_key: secrets.mac_key,
            encrypted_mac_keys: party.peers().map(multiplicand).collect::<Result<_>>()?,
        })
    }
}

/// Every party's public key for one instance, not yet proven.
struct Published<'a> {
    bgv: &'a Bgv,
    secret: SecretKey,
    keys: Vec<PublicKey>,
    /// Each b, as it was sent.
    messages: Vec<Vec<u8>>,
}

impl<'a> Published<'a> {
    /// Each a comes from the coins, and each party broadcasts b = a·sk + 2^T·e.
    fn new(
        party: &Party,
        broadcast: &mut Broadcast,
        coins: &mut Prg,
        bgv: &'a Bgv,
        secret: SecretKey,
    ) -> Result<Self> {
        let uniform: Vec<_> = (0..party.parties()).map(|_| bgv.uniform(coins)).collect();
        let own = bgv.public_half(&uniform[party.id()], &secret);
        let messages = broadcast.exchange(party, &bgv.encode(Level::Fresh, &[own]))?;
        let key = |(sender, a): (usize, _)| {
            let b = bgv.decode_polynomial(Level::Fresh, &mut &messages[sender][..]);
            Ok(PublicKey([
                b.map_err(weir_lattice::Error::sent_by(sender))?,
                a,
            ]))
        };
        Ok(Self {
            bgv,
            secret,
            keys: uniform
                .into_iter()
                .enumerate()
                .map(key)
                .collect::<Result<_>>()?,
            messages,
        })
    }

    /// The ZKPoSKK, unless keys are trusted.
    fn claim(&self, scheme: &Scheme) -> Option<Claim<'_>> {
        Some(Claim {
            proofs: vec![(Relation::SecretKey, scheme.usage.key_proof?)],
            bgv: self.bgv,
            keys: &self.keys,
            statements: one_each(&self.messages),
            witnesses: vec![Witness::Key(&self.secret)],
        })
    }

    /// Prepares the keys, once they are proven.
    fn accept(self, party: &Party) -> (KeyRing, Vec<PublicKey>) {
        let drowning = |peer: usize| self.bgv.drowning_key(&self.keys[peer]);
        let drowning = party.peers().map(drowning).collect();
        let secret = self.secret;
        (KeyRing { secret, drowning }, self.keys)
    }
}

/// Each party's message, as its only statement.
fn one_each(messages: &[Vec<u8>]) -> Vec<Vec<&[u8]>> {
    messages.iter().map(|message| vec![&message[..]]).collect()
}
