//! Secure key generation (section 3, appendix G), and Init of Figure 3.

use weir_cyclotomic::bgv::{Bgv, Ciphertext, Level, Opening, PublicKey, SecretKey};
use weir_cyclotomic::packing::Packing;
use weir_cyclotomic::proof::{Claim, Relation, Witness, prove_and_verify};
use weir_cyclotomic::{Planes, Wide};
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
        let (bits, fibre_bits) = (parameters.vole.bgv.plain_bits, parameters.widths.tweak);
        Ok(Self {
            packing: Packing::new(engine, parameters.slots, bits, fibre_bits)?,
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

/// The keys of one BGV instance.
pub struct KeyRing {
    pub secret: SecretKey,
    /// Every party's.
    pub public: Vec<PublicKey>,
}

/// A party after set-up, when every key has been proven.
pub struct Session<'a> {
    pub tables: &'a Tables,
    pub vole: KeyRing,
    pub auth: KeyRing,
    pub mac_key: Zeroizing<Wide>,
    /// Every party's share of α, under that party's key.
    pub encrypted_mac_keys: Vec<Ciphertext>,
}

impl<'a> Session<'a> {
    pub fn establish(party: &Party, tables: &'a Tables, secrets: Secrets) -> Result<Self> {
        let (parameters, mut broadcast) = (&tables.parameters, Broadcast::default());
        let mut coins = Prg::from_seed(&toss_coin(party)?);
        let mut publish = |bgv, key| Published::new(party, &mut broadcast, &mut coins, bgv, key);
        let vole = publish(&tables.vole, secrets.vole)?;
        let auth = publish(&tables.auth, secrets.auth)?;

        let own = (tables.auth).encrypt(&auth.keys.public[party.id()], &secrets.mac_key_opening);
        let messages = broadcast.exchange(party, &tables.auth.encode(Level::Fresh, &own))?;
        let decode = |bytes: &mut &[u8]| tables.auth.decode(Level::Fresh, bytes);
        let encrypted_mac_keys = decode_each(&messages, decode)?;
        broadcast.check(party)?;

        let mac_key_claim = |relation, shape| Claim {
            relation,
            shape,
            bgv: &tables.auth,
            keys: &auth.keys.public,
            statements: encrypted_mac_keys.iter().map(|c| vec![&c[..]]).collect(),
            witnesses: vec![Witness::Ciphertext(
                &secrets.mac_key_opening,
                &secrets.mac_key,
            )],
        };
        let (short, constant) = (
            parameters.auth.usage.ciphertext_proof,
            parameters.constant_proof,
        );
        let claims = [
            vole.claim(&parameters.vole),
            auth.claim(&parameters.auth),
            // With binary challenges, the diagonal proof shows both.
            (short != constant).then(|| mac_key_claim(Relation::Plaintext, short)),
            Some(mac_key_claim(Relation::Diagonal, constant)),
        ];
        prove_and_verify(party, &claims.into_iter().flatten().collect::<Vec<_>>())?;
        Ok(Self {
            tables,
            vole: vole.keys,
            auth: auth.keys,
            mac_key: secrets.mac_key,
            encrypted_mac_keys,
        })
    }
}

/// Every party's public key for one instance, not yet proven.
struct Published<'a> {
    bgv: &'a Bgv,
    keys: KeyRing,
    /// Each b.
    halves: Vec<Planes>,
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
        let uniform: Vec<Planes> = (0..party.parties()).map(|_| bgv.uniform(coins)).collect();
        let own = bgv.public_half(&uniform[party.id()], &secret);
        let messages = broadcast.exchange(party, &bgv.encode(Level::Fresh, &[own]))?;
        let halves = decode_each(&messages, |bytes| {
            bgv.decode_polynomial(Level::Fresh, bytes)
        })?;
        let public = uniform.iter().zip(&halves);
        let public = public.map(|(a, b)| bgv.public_key(a, b)).collect();
        let keys = KeyRing { secret, public };
        Ok(Self { bgv, keys, halves })
    }

    /// The ZKPoSKK, unless keys are trusted.
    fn claim(&self, scheme: &Scheme) -> Option<Claim<'_>> {
        let statement = |b| vec![std::slice::from_ref(b)];
        Some(Claim {
            relation: Relation::SecretKey,
            shape: scheme.usage.key_proof?,
            bgv: self.bgv,
            keys: &self.keys.public,
            statements: self.halves.iter().map(statement).collect(),
            witnesses: vec![Witness::Key(&self.keys.secret)],
        })
    }
}

/// Decodes every party's message, and blames the sender of a bad one.
fn decode_each<T>(
    messages: &[Vec<u8>],
    decode: impl Fn(&mut &[u8]) -> weir_lattice::Result<T>,
) -> Result<Vec<T>> {
    let decode = |(sender, message): (usize, &Vec<u8>)| {
        decode(&mut &message[..]).map_err(weir_lattice::Error::sent_by(sender))
    };
    messages.iter().enumerate().map(decode).collect()
}
