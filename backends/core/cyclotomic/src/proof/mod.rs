//! Zero-knowledge proofs about BGV keys and ciphertexts (Figures 15 and 17 of the Multipars paper).
//!
//! The challenges are public coins, so one proof convinces every peer at once.

mod challenge;
mod claim;
mod shape;
#[cfg(test)]
mod tests;

use weir_party::{Broadcast, Commitment, Error, Nonce, Party, Prg, Result, commit, toss_coin};

use self::challenge::Row;
pub use self::claim::{Claim, Relation, Witness};
use self::claim::{Digest, Parts};
pub use self::shape::{ATTEMPTS, Challenges, Shape};
use crate::threads;

/// Every party proves all of `claims`, and verifies every peer's. The claims share their rounds.
///
/// All honest parties must already agree on the statements.
pub fn prove_and_verify(party: &Party, claims: &[Claim]) -> Result<()> {
    let rows = claims.iter().enumerate();
    let rows = rows.flat_map(|(index, claim)| std::iter::repeat_n(index, claim.shape.rows));
    let proof = Proof {
        party,
        claims,
        rows: rows.collect(),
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
    /// The claim of each row.
    rows: Vec<usize>,
}

impl Proof<'_> {
    /// Figure 17, for each of `provers`. Returns those that answered, and so passed.
    fn attempt(&self, provers: &[usize]) -> Result<Vec<usize>> {
        let (party, me) = (self.party, self.party.id());
        let mut broadcast = Broadcast::default();

        let own_rows = if provers.contains(&me) {
            &self.rows[..]
        } else {
            &[]
        };
        let claims = self.claims;
        let masks = self.each_row(own_rows, |claim, _| claims[claim].mask(me))?;
        let digests: Vec<Digest> = masks.iter().map(|(_, digest)| *digest).collect();
        let (commitment, nonce) = commit(me, digests.as_flattened());
        let commitments = broadcast.exchange(party, &commitment.0)?;

        let mut coins = Prg::from_seed(&toss_coin(party)?);
        let challenges: Vec<Vec<Row>> = (0..party.parties())
            .map(|_| self.challenge(&mut coins))
            .collect();

        let responses = self.respond(own_rows, masks, &challenges[me])?;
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
        let peers: Vec<usize> = answering.iter().copied().filter(|&p| p != me).collect();
        let responses = responses.unwrap_or_default();
        let recomputed = self.exchange_responses(&responses, &peers, &challenges)?;

        if answering.contains(&me) {
            party.send_to_all(&nonce)?;
        }
        for (position, &prover) in peers.iter().enumerate() {
            let nonce: Nonce = party.receive_array(prover)?;
            let digests: Vec<Digest> = recomputed.iter().map(|row| row[position]).collect();
            if Commitment::of(prover, &nonce, digests.as_flattened()).0[..] != commitments[prover] {
                return Err(Error::peer(prover, "failed a zero-knowledge proof"));
            }
        }
        Ok(answering)
    }

    fn challenge(&self, coins: &mut Prg) -> Vec<Row> {
        let claims = self.rows.iter().map(|&claim| &self.claims[claim]);
        claims
            .map(|claim| Row::sample(coins, &claim.shape, claim.witnesses.len()))
            .collect()
    }

    /// The response of each row, unless one of them is withheld.
    fn respond(
        &self,
        rows: &[usize],
        masks: Vec<(Parts, Digest)>,
        challenge: &[Row],
    ) -> Result<Option<Vec<Vec<u8>>>> {
        let claims = self.claims;
        let witnesses: Vec<_> = claims.iter().map(Claim::widened_witnesses).collect();
        let responses = self.each_row(rows, |claim, row| {
            claims[claim].respond(&masks[row].0, &challenge[row], &witnesses[claim])
        })?;
        Ok(responses.into_iter().collect())
    }

    /// Sends `responses`, and returns for each row the hash of A that each of `peers` implies.
    fn exchange_responses(
        &self,
        responses: &[Vec<u8>],
        peers: &[usize],
        challenges: &[Vec<Row>],
    ) -> Result<Vec<Vec<Digest>>> {
        let (claims, rows) = (self.claims, &self.rows);
        let send = |party: &Party, row: usize| match responses.get(row) {
            Some(response) => party.send_to_all(response),
            None => Ok(()),
        };
        let receive = |party: &Party, row: usize, ()| {
            let claim = &claims[rows[row]];
            let recompute = |&peer: &usize| {
                let response = party.receive(peer, claim.response_bytes())?;
                let digest = claim.recompute(peer, &challenges[peer][row], &response);
                digest.map_err(weir_lattice::Error::sent_by(peer))
            };
            peers.iter().map(recompute).collect()
        };
        let bytes = claims.iter().map(Claim::response_bytes).max().unwrap_or(0);
        threads::exchange(self.party, rows.len(), bytes, send, receive)
    }

    /// `work(claim, row)` for each of `rows`. Threads start even for none, since every party must
    /// number its substreams alike.
    fn each_row<T: Send>(
        &self,
        rows: &[usize],
        work: impl Fn(usize, usize) -> T + Sync,
    ) -> Result<Vec<T>> {
        let results = threads::map(self.party, self.rows.len(), |row| {
            Ok(rows.get(row).map(|&claim| work(claim, row)))
        })?;
        Ok(results.into_iter().flatten().collect())
    }
}
