//! `ole-ahe`, the two-message baseline, on the compact BFV of the triples.
//!
//! The key's owner sends Enc(u). Its peer returns Enc(u·v + r), flooded, and keeps −r. Each party
//! owns the key for every other batch, so that both cores and both directions work.
//!
//! Nothing proves such a reply. So only the paper's preset has an active run here, and the default
//! one is [`Variant::Homomorphic`].

mod parameters;
mod schedule;
#[cfg(test)]
mod tests;

use weir_lattice::bfv::{Bfv, Ciphertext, SecretKey, Worker};
use weir_lattice::proof::{
    Ciphertexts, KeyCommitment, Matrix, Relation, Shape, Term, Witness, prove_ciphertexts, row,
};
use weir_lattice::{Error, RingEngine};
use weir_party::{Outcome, Party, Phase, Preset, Prg, Result};
use zeroize::Zeroizing;

use self::parameters::{Parameters, Proofs};
use crate::columns::{Columns, Cursor};
use crate::key_pair::KeyPair;
use crate::polys::{Slots, pack, restrict, unpack};
use crate::{OleKeys, Variant, hss};

/// Runs `ole-ahe`.
pub fn run(party: &Party, keys: &OleKeys, engine: &dyn RingEngine) -> Result<Outcome> {
    if keys.is_active() && keys.preset == Preset::Default {
        return hss::run(party, Variant::Homomorphic, keys, engine);
    }
    party.begin(Phase::Setup)?;
    keys.check(party)?;
    let parameters = Parameters::choose(keys)?;
    let bfv = Bfv::new(engine, parameters.bfv)?;
    let columns = Columns::new(party, keys, bfv.plain())?;
    let key_pair = generate_keys(party, &bfv)?;
    let protocol = AheOle::set_up(party, &bfv, parameters.proofs, key_pair)?;
    party.begin(Phase::Offline)?;
    schedule::run(party, &protocol, &columns)?;
    let per_proof = protocol.proofs.map(|proofs| proofs.ciphertexts);
    let outcome = Outcome {
        security_bits: parameters.security_bits,
        statistical_bits: Some(weir_lattice::bfv::STATISTICAL_BITS),
        ..columns.outcome()
    };
    Ok(outcome
        .with_parameter("q_bits", bfv.parameters().modulus_bits())
        .with_parameter("ciphertexts_per_proof", per_proof))
}

/// BFV's c₀ is e − a·s, so the pair's secret is −s.
fn generate_keys(party: &Party, bfv: &Bfv) -> Result<(SecretKey, KeyPair)> {
    let (secret, _) = bfv.worker(Prg::from_os()).generate_keys();
    let negated = Zeroizing::new(secret.coefficients().iter().map(|s| -s).collect::<Vec<_>>());
    Ok((secret, KeyPair::with_secret(party, bfv.ring(), &negated)?))
}

struct AheOle<'a> {
    bfv: &'a Bfv,
    peer: usize,
    /// Present in an active run.
    proofs: Option<Proofs>,
    secret: SecretKey,
    key: KeyPair,
    their_key: Ciphertext,
}

impl<'a> AheOle<'a> {
    /// Flooding hides nothing under an oversized key, so an active run proves both keys short.
    fn set_up(
        party: &Party,
        bfv: &'a Bfv,
        proofs: Option<Proofs>,
        (secret, key): (SecretKey, KeyPair),
    ) -> Result<Self> {
        let (ring, peer) = (bfv.ring(), 1 - party.id());
        party.send(peer, &pack(ring, &[&key.b]))?;
        let (mut c0, a) = (ring.zero(), key.a.clone());
        unpack(
            ring,
            peer,
            &party.receive(peer, ring.packed_bytes())?,
            0,
            &mut c0,
        )?;
        if proofs.is_some() {
            key.prove_short(party, ring, &c0)?;
        }
        let their_key = Ciphertext { c0, a };
        Ok(Self {
            bfv,
            peer,
            proofs,
            secret,
            key,
            their_key,
        })
    }

    fn thread<'t>(&'t self, party: &'t Party, columns: &'t Columns) -> Thread<'t> {
        Thread {
            protocol: self,
            party,
            worker: self.bfv.worker(Prg::from_os()),
            cursor: columns.cursor(),
            prg: Prg::from_os(),
            input: Zeroizing::new(self.bfv.ring().zero()),
            share: Zeroizing::new(self.bfv.plain().zero()),
        }
    }

    /// Proves the `own` queries and verifies `theirs`. Every plaintext is valid, so a query is
    /// well formed if it is so modulo Δ, where the plaintext vanishes.
    fn prove(
        &self,
        party: &Party,
        shape: &Shape,
        (own, witnesses): (&[Vec<u8>], &[Witness]),
        theirs: &[Vec<u8>],
    ) -> Result<()> {
        let first = self.bfv.plain().limbs().len();
        let limbs = first..self.bfv.ring().limbs().len();
        let ring = &self.bfv.ring().subring(limbs.clone())?;
        let [own_parts, their_parts] = [own, theirs].map(|queries| {
            let limbs = limbs.clone();
            move |index: usize, part: usize, poly: &mut Slots| {
                let decoded = self.bfv.decode(&queries[index]);
                let Ciphertext { c0, a } = decoded.map_err(Error::sent_by(self.peer))?;
                poly.residues_mut()
                    .copy_from_slice([a, c0][part].limbs(limbs.clone()));
                Ok(())
            }
        });
        let [a, own_b, their_b] =
            [&self.key.a, &self.key.b, &self.their_key.c0].map(|poly| restrict(poly, first, ring));
        let ciphertexts = |b, count, parts| Ciphertexts {
            encoding: Relation {
                matrix: Matrix {
                    ring,
                    equations: vec![vec![Term::row(0)]],
                },
                shape,
            },
            key: KeyCommitment { a: &a, b },
            count,
            parts,
        };
        let own = ciphertexts(&own_b, own.len(), &own_parts);
        let theirs = ciphertexts(&their_b, theirs.len(), &their_parts);
        prove_ciphertexts(party, (&own, witnesses, &self.key.witness), &theirs)
    }
}

/// The steps of a batch, with one thread's working memory.
struct Thread<'a> {
    protocol: &'a AheOle<'a>,
    party: &'a Party,
    worker: Worker<'a>,
    cursor: Cursor<'a>,
    prg: Prg,
    input: Zeroizing<Slots>,
    share: Zeroizing<Slots>,
}

impl Thread<'_> {
    /// The owner's Enc(u).
    fn query(&mut self, batch: u64) -> Result<Vec<u8>> {
        let AheOle { bfv, secret, .. } = self.protocol;
        self.cursor.input(batch, &mut self.input)?;
        let mut query = vec![0; bfv.ciphertext_bytes()];
        self.worker.encrypt(secret, &self.input, &mut query);
        Ok(query)
    }

    /// The witness of the last query.
    fn witness(&self) -> Witness {
        vec![row(self.worker.last_error())]
    }

    fn receive_query(&self) -> Result<Vec<u8>> {
        let AheOle { bfv, peer, .. } = self.protocol;
        self.party.receive(*peer, bfv.ciphertext_bytes())
    }

    /// Sends Enc(u·v + r), and keeps −r.
    fn answer(&mut self, batch: u64, query: &[u8]) -> Result<()> {
        let AheOle {
            bfv,
            peer,
            proofs,
            their_key,
            ..
        } = self.protocol;
        let (plain, v, r) = (bfv.plain(), &mut *self.input, &mut *self.share);
        self.cursor.input(batch, v)?;
        if proofs.is_some() {
            // The proof vouches for twice the query, so the multiplier is even: 2·(v/2).
            plain.scale(v, &((plain.modulus().clone() + 1) / 2));
            self.worker.lift(v);
            bfv.ring().scale(v, &2.into());
        } else {
            self.worker.lift(v);
        }
        plain.set_uniform(r, &mut self.prg);
        let mut reply = vec![0; bfv.reply_bytes()];
        let evaluated = self
            .worker
            .evaluate(their_key, &[(query, v)], r, &mut reply);
        evaluated.map_err(Error::sent_by(*peer))?;
        self.party.send(*peer, &reply)?;
        plain.negate(r);
        self.cursor.output(batch, r)
    }

    /// Decrypts the owner's share, u·v + r.
    fn open(&mut self, batch: u64) -> Result<()> {
        let AheOle {
            bfv, peer, secret, ..
        } = self.protocol;
        let reply = self.party.receive(*peer, bfv.reply_bytes())?;
        let decrypted = self.worker.decrypt(secret, &reply, &mut self.share);
        decrypted.map_err(Error::sent_by(*peer))?;
        self.cursor.output(batch, &self.share)
    }
}
