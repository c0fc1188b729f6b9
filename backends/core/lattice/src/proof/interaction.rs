//! The rounds of a proof: commit to masks, toss a challenge, and answer or start again.

use weir_party::{Commitment, Error, Nonce, Party, Prg, Result, commit, toss_coin};
use zeroize::Zeroizing;

use super::challenge::Rows;
use super::gaussian::{BAND_BITS, FRACTION_BITS};
use super::shape::ATTEMPTS;
use super::{Challenge, Shape, Witness, gaussian};
use crate::{Evaluation, Modulus, Poly, wire};

/// The hash of a first message.
pub(super) type Digest = [u8; 32];

pub(super) fn digest(polys: impl Iterator<Item = Poly<Evaluation>>) -> Digest {
    let mut hasher = blake3::Hasher::new_derive_key("weir proof");
    for poly in polys {
        hasher.update(bytemuck::cast_slice(poly.residues()));
    }
    hasher.finalize().into()
}

/// The peer's answer, whose responses are known to be short.
pub(super) struct Answer {
    pub challenge: Challenge,
    /// Z, by column.
    pub responses: Vec<Rows>,
    prover: usize,
    commitment: Commitment,
    nonce: Nonce,
}

impl Answer {
    /// Blames the prover unless it committed to this first message before it saw the challenge.
    pub fn require_first_message(&self, digest: &Digest) -> Result<()> {
        let opened = self.commitment.verify(self.prover, &self.nonce, digest);
        opened.map_err(|_| Error::peer(self.prover, "failed a proof: its equations do not hold"))
    }
}

/// Runs attempts until both parties have answered. Returns the challenge that this one answered.
///
/// `first_message` sees the masks Y, by column. Its last call is that of the answered attempt.
pub(super) fn interact(
    party: &Party,
    (shape, witnesses): (&Shape, &[Witness]),
    (their_shape, their_statements): (&Shape, usize),
    first_message: &mut dyn FnMut(&[Rows]) -> Digest,
) -> Result<(Challenge, Answer)> {
    let (peer, mut prg) = (1 - party.id(), Prg::from_os());
    let (mut answered, mut answer) = (None, None);
    for _ in 0..ATTEMPTS {
        let mut attempt = None;
        if answered.is_none() {
            let masks = sample_masks(shape, &mut prg);
            let (commitment, nonce) = commit(party.id(), &first_message(&masks));
            party.send(peer, &commitment.0)?;
            attempt = Some((masks, nonce));
        }
        let awaited = answer.is_none().then(|| party.receive_array(peer));
        let their_commitment = awaited.transpose()?.map(Commitment);
        let coin = toss_coin(party)?;
        if let Some((mut masks, nonce)) = attempt {
            let challenge = Challenge::new(shape, witnesses.len(), &coin, party.id());
            let log_ratio = respond(shape, witnesses, &challenge, &mut masks);
            if gaussian::passes(prg.random(), log_ratio + Shape::log_repetitions()) {
                party.send(peer, &encode(shape, &nonce, &masks)?)?;
                answered = Some(challenge);
            } else {
                party.send(peer, &[])?;
            }
        }
        if let Some(commitment) = their_commitment {
            let reply = party.receive_any(peer)?;
            if !reply.is_empty() {
                let (nonce, responses) = decode(their_shape, peer, &reply)?;
                answer = Some(Answer {
                    challenge: Challenge::new(their_shape, their_statements, &coin, peer),
                    responses,
                    prover: peer,
                    commitment,
                    nonce,
                });
            }
        }
        (answered, answer) = match (answered, answer) {
            (Some(challenge), Some(answer)) => return Ok((challenge, answer)),
            unfinished => unfinished,
        };
    }
    let prover = if answer.is_none() { peer } else { party.id() };
    Err(Error::peer(prover, "failed a proof: it never answered"))
}

pub(super) fn sample_masks(shape: &Shape, prg: &mut Prg) -> Vec<Rows> {
    let mut row = |&range_bits: &u32| {
        let mut mask = vec![0; shape.degree];
        gaussian::sample(prg, range_bits, &mut mask);
        mask
    };
    let column = |_| Zeroizing::new(shape.range_bits.iter().map(&mut row).collect());
    (0..shape.columns).map(column).collect()
}

/// Turns Y into Z = S·C + Y. Returns log₂ of the real density of Z over the ideal one, as an exponent.
pub(super) fn respond(
    shape: &Shape,
    witnesses: &[Witness],
    challenge: &Challenge,
    masks: &mut [Rows],
) -> i128 {
    let mut log_ratio = 0;
    for (row, range_bits) in shape.range_bits.iter().enumerate() {
        let shifts = challenge.mix_row(witnesses, row, shape.degree);
        // Σ z² − y².
        let mut growth = 0;
        for (column, shift) in masks.iter_mut().zip(shifts.iter()) {
            for (value, &shift) in column[row].iter_mut().zip(shift) {
                growth += i128::from(2 * *value + shift) * i128::from(shift);
                *value += shift;
            }
        }
        let square_bits = 2 * (range_bits - BAND_BITS);
        log_ratio += match square_bits.checked_sub(FRACTION_BITS) {
            Some(excess) => growth >> excess,
            None => growth << (FRACTION_BITS - square_bits),
        };
    }
    log_ratio
}

fn response_modulus(range_bits: u32) -> Result<Modulus> {
    Ok(Modulus::new(2 << range_bits)?)
}

pub(super) fn encode(shape: &Shape, nonce: &Nonce, responses: &[Rows]) -> Result<Vec<u8>> {
    let mut bytes = nonce.to_vec();
    for column in responses {
        for (row, &bits) in column.iter().zip(&shape.range_bits) {
            let modulus = response_modulus(bits)?;
            let raised = |&value: &i64| (value + (1 << bits)) as u64 & (modulus.value() - 1);
            let start = bytes.len();
            bytes.resize(start + wire::packed_bytes(modulus, shape.degree), 0);
            let residues: Vec<u64> = row.iter().map(raised).collect();
            wire::pack(modulus, &residues, &mut bytes[start..]);
        }
    }
    Ok(bytes)
}

/// Refuses a response that is longer than its row allows.
pub(super) fn decode(shape: &Shape, prover: usize, bytes: &[u8]) -> Result<(Nonce, Vec<Rows>)> {
    let malformed = || Error::peer(prover, "failed a proof: its answer has the wrong length");
    let (nonce, mut rest) = bytes.split_first_chunk().ok_or_else(malformed)?;
    let mut responses = vec![Rows::default(); shape.columns];
    for column in &mut responses {
        for (row, &bits) in shape.range_bits.iter().enumerate() {
            let mut residues = vec![0; shape.degree];
            let unpacked = wire::unpack(response_modulus(bits)?, rest, &mut residues);
            rest = unpacked.map_err(|_| malformed())?;
            let lowered = residues.into_iter().map(|value| value as i64 - (1 << bits));
            let response: Vec<i64> = lowered.collect();
            let square: f64 = response.iter().map(|&value| (value as f64).powi(2)).sum();
            if square.sqrt() > shape.longest_response(row) {
                return Err(Error::peer(
                    prover,
                    "failed a proof: a response is too long",
                ));
            }
            column.push(response);
        }
    }
    match rest {
        [] => Ok((*nonce, responses)),
        _ => Err(malformed()),
    }
}
