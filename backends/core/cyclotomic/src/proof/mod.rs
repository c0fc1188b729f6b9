//! Zero-knowledge proofs about BGV keys and ciphertexts (Figures 15 and 17 of the Multipars paper).
//!
//! The challenges are public coins, so one proof convinces every peer at once.

mod challenge;
mod claim;
mod relation;
mod shape;
#[cfg(test)]
mod tests;

use weir_party::{Broadcast, Commitment, Error, Nonce, Party, Prg, Result, commit, toss_coin};

use self::challenge::Row;
pub use self::claim::Claim;
use self::claim::Digest;
use self::relation::{Form, Parts};
pub use self::relation::{Relation, Witness};
pub use self::shape::{ATTEMPTS, Challenges, Shape};
use crate::threads;

/// Every party proves all of `claims`, and verifies every peer's. The claims share their rounds.
///
/// All honest parties must already agree on the statements.
pub fn prove_and_verify(party: &Party, claims: &[Claim]) -> Result<()> {
    let forms = claims.iter().map(Claim::forms).collect();
    let proof = Proof {
        party,
        claims,
        forms,
    };
    let mut unproven: Vec<usize> = (0..party.parties()).collect();
    for _ in 0..ATTEMPTS {
        let proven = proof.attempt(&unproven)?;
        unproven.retain(|prover| !proven.contains(prover));
        if unproven.is_empty() {
            return Ok(());
        }
    }
    let cause = format!("gave no proof in {ATTEMPTS} attempts");
    Err(Error::peer(unproven[0], cause))
}

struct Proof<'a> {
    party: &'a Party,
    claims: &'a [Claim<'a>],
    /// The rows of each claim.
    forms: Vec<Vec<Form<'a>>>,
}

/// Something for each row of each claim.
type Rows<T> = Vec<Vec<T>>;

impl Proof<'_> {
    /// Figure 17, for each of `provers`. Returns those that answered, and so passed.
    fn attempt(&self, provers: &[usize]) -> Result<Vec<usize>> {
        let (party, me) = (self.party, self.party.id());
        let mut broadcast = Broadcast::default();

        let proving = provers.contains(&me);
        let masks = self.each_row(|form, _| Ok(proving.then(|| form.mask())))?;
        let (commitment, nonce) = commit(me, self.digests(me, &masks, None)?.as_flattened());
        let commitments = broadcast.exchange(party, &commitment.0)?;

        let mut coins = Prg::from_seed(&toss_coin(party)?);
        let challenges: Vec<_> = (0..party.parties())
            .map(|_| self.challenge(&mut coins))
            .collect();

        let responses = self.respond(masks, &challenges[me])?;
        let answers = broadcast.exchange(party, &[u8::from(responses.is_some())])?;
        broadcast.check(party)?;
        if let Some(liar) = answers.iter().position(|answer| answer[0] > 1) {
            return Err(Error::peer(
                liar,
                "neither answered a challenge nor withdrew",
            ));
        }
        let answering = provers.iter().copied().filter(|&p| answers[p] == [1]);
        let answering: Vec<usize> = answering.collect();

        // Each party serves its peers in turn, one ahead, so that few responses wait at any time.
        let parties = party.parties();
        let opening = responses.is_some().then(|| nonce.to_vec());
        let mut unsent: Vec<_> = responses.into_iter().flatten().chain(opening).collect();
        let mut send = |turn: usize| {
            let peer = (me + turn) % parties;
            let sent = unsent.iter().try_for_each(|bytes| party.send(peer, bytes));
            unsent.retain(|_| turn + 1 < parties);
            sent
        };
        send(1)?;
        for turn in 1..parties {
            send(turn + 1)?;
            let prover = (me + parties - turn) % parties;
            let commitment = answering
                .contains(&prover)
                .then(|| &commitments[prover][..]);
            self.verify(prover, commitment, &challenges[prover])?;
        }
        Ok(answering)
    }

    fn challenge(&self, coins: &mut Prg) -> Rows<Row> {
        let claims = self.claims.iter().zip(&self.forms);
        let rows = claims.map(|(claim, forms)| {
            let row = |form: &Form| Row::sample(coins, &form.shape, claim.witnesses.len());
            forms.iter().map(row).collect()
        });
        rows.collect()
    }

    /// The response of each row, unless one of them is withheld or has no mask.
    fn respond(
        &self,
        masks: Rows<Option<Parts>>,
        challenge: &Rows<Row>,
    ) -> Result<Option<Vec<Vec<u8>>>> {
        let claims = self.claims;
        let responses = self.each_row(|form, [claim, row]| {
            let (mask, weights) = (masks[claim][row].as_ref(), &challenge[claim][row]);
            Ok(mask.and_then(|mask| form.respond(mask, weights, &claims[claim].witnesses)))
        })?;
        Ok(responses.into_iter().flatten().collect())
    }

    /// Opens the `commitment` of a `prover` who answered with the A that its responses imply.
    fn verify(
        &self,
        prover: usize,
        commitment: Option<&[u8]>,
        challenge: &Rows<Row>,
    ) -> Result<()> {
        let party = self.party;
        let receive = |form: &Form| {
            let response = commitment.map(|_| party.receive(prover, form.response_bytes()));
            response.transpose()
        };
        let messages = self.forms.iter().map(|f| f.iter().map(receive).collect());
        let messages: Rows<Option<Vec<u8>>> = messages.collect::<Result<_>>()?;
        let responses = self.each_row(|form, [claim, row]| {
            let response = messages[claim][row]
                .as_ref()
                .map(|bytes| form.decode(bytes));
            (response.transpose()).map_err(weir_lattice::Error::sent_by(prover))
        })?;
        drop(messages);
        let digests = self.digests(prover, &responses, Some(challenge))?;
        let Some(commitment) = commitment else {
            return Ok(());
        };
        let nonce: Nonce = party.receive_array(prover)?;
        match Commitment::of(prover, &nonce, digests.as_flattened()).0 == commitment {
            true => Ok(()),
            false => Err(Error::peer(prover, "failed a zero-knowledge proof")),
        }
    }

    /// The hashes of A, for each prime of each claim.
    fn digests(
        &self,
        prover: usize,
        parts: &Rows<Option<Parts>>,
        challenge: Option<&Rows<Row>>,
    ) -> Result<Vec<Digest>> {
        let mut digests = Vec::new();
        for (index, (claim, parts)) in self.claims.iter().zip(parts).enumerate() {
            let preimages = parts.iter().flatten().map(|p| p.preimage(claim.bgv));
            let preimages: Vec<_> = preimages.collect();
            let challenge = challenge.map(|rows| &rows[index][..]);
            let primes = claim.bgv.ring().channels.len();
            digests.extend(threads::map(self.party, primes, |j| {
                let digest = claim.digest(prover, j, &preimages, challenge);
                digest.map_err(weir_lattice::Error::sent_by(prover))
            })?);
        }
        Ok(digests)
    }

    /// `work(form, [claim, row])` for each row. Threads start even if there is nothing to do, since
    /// every party must number its substreams alike.
    fn each_row<T: Send>(
        &self,
        work: impl Fn(&Form, [usize; 2]) -> Result<T> + Sync,
    ) -> Result<Rows<T>> {
        let rows = |(claim, forms): (usize, &Vec<Form>)| {
            threads::map(self.party, forms.len(), |row| {
                work(&forms[row], [claim, row])
            })
        };
        self.forms.iter().enumerate().map(rows).collect()
    }
}
