//! Up to 256 random OTs on Ristretto255. The two messages are independent, so they cross in one round.
//!
//! The sender publishes A = aG. For choice c, the receiver's message defines points P₀ and P₁ with
//! P_c = bG. Key c is a hash of abG, and nobody knows the other point's logarithm.
//!
//! Against active parties it is Masny and Rindal's endemic OT (CCS 2019): the message is R₀ and R₁,
//! and P_i = R_i + H(R_{1−i}). Against passive ones it is Naor and Pinkas's (SODA 2001), at half the
//! cost: the message is P₀, and P₁ = P₀ + C for one hashed point C.

use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoBasepointTable};
use curve25519_dalek::traits::IsIdentity;
use curve25519_dalek::{RistrettoPoint, Scalar};
use subtle::{Choice, ConditionallySelectable};
use weir_party::{Error, Party, Prg, Result};
use zeroize::Zeroizing;

const POINT_BYTES: usize = 32;
const SENDER_BYTES: usize = POINT_BYTES;

/// The parties of one batch of OTs. Every hash covers them, so that no message can be replayed.
#[derive(Clone, Copy)]
struct Roles {
    /// Learns both keys of each OT.
    sender: usize,
    /// Learns one.
    receiver: usize,
    /// Whether either may cheat.
    active: bool,
}

/// What a batch leaves with one party.
pub struct Transferred<Key: zeroize::Zeroize> {
    /// For each OT, both keys or the chosen one.
    pub keys: Zeroizing<Vec<Key>>,
    /// A public hash of both messages, which names this batch.
    pub name: [u8; 32],
}

impl Roles {
    fn hasher(self, context: &str) -> blake3::Hasher {
        let mut hasher = blake3::Hasher::new_derive_key(context);
        hasher.update(bytemuck::bytes_of(&[
            self.sender as u64,
            self.receiver as u64,
        ]));
        hasher
    }

    fn hash_to_point(self, index: usize, side: u8, other: &[u8; 32]) -> RistrettoPoint {
        let mut uniform = [0; 64];
        let mut hasher = self.hasher("weir base OT point");
        hasher
            .update(&[index as u8, side])
            .update(other)
            .finalize_xof()
            .fill(&mut uniform);
        RistrettoPoint::from_uniform_bytes(&uniform)
    }

    /// C.
    fn difference(self) -> RistrettoPoint {
        self.hash_to_point(0, 2, &[0; 32])
    }

    fn name(self, of_sender: &[u8], of_receiver: &[u8]) -> [u8; 32] {
        self.hasher("weir base OT name")
            .update(of_sender)
            .update(of_receiver)
            .finalize()
            .into()
    }
}

fn key(name: &[u8; 32], index: usize, side: u8, shared: &CompressedRistretto) -> u128 {
    let mut hasher = blake3::Hasher::new_keyed(name);
    hasher
        .update(&[index as u8, side])
        .update(shared.as_bytes());
    bytemuck::cast::<_, [u128; 2]>(*hasher.finalize().as_bytes())[0]
}

fn decode(author: usize, bytes: &[u8; 32]) -> Result<RistrettoPoint> {
    let point = CompressedRistretto(*bytes)
        .decompress()
        .filter(|point| !point.is_identity());
    point.ok_or_else(|| Error::peer(author, "sent an invalid point in a base OT"))
}

fn secret_scalar(prg: &mut Prg) -> Scalar {
    Scalar::from_bytes_mod_order_wide(&prg.random())
}

/// The sender, before it has heard from the receiver.
struct Sender {
    roles: Roles,
    secret: Zeroizing<Scalar>,
    /// What it sends.
    message: [u8; SENDER_BYTES],
}

impl Sender {
    /// Picks the secret a.
    fn new(roles: Roles, prg: &mut Prg) -> Self {
        let secret = Zeroizing::new(secret_scalar(prg));
        let message = RistrettoPoint::mul_base(&secret).compress().0;
        Self {
            roles,
            secret,
            message,
        }
    }

    /// Both keys of each OT.
    fn finish(self, message: &[u8]) -> Result<Transferred<[u128; 2]>> {
        let name = self.roles.name(&self.message, message);
        let (roles, (points, _)) = (self.roles, message.as_chunks());
        let mut shared = Zeroizing::new(Vec::with_capacity(2 * points.len()));
        if roles.active {
            for (index, pair) in points.chunks(2).enumerate() {
                for side in 0..2 {
                    let mask = roles.hash_to_point(index, side as u8, &pair[1 - side]);
                    shared.push((decode(roles.receiver, &pair[side])? + mask) * *self.secret);
                }
            }
        } else {
            let difference = Zeroizing::new(roles.difference() * *self.secret);
            for point in points {
                let first = decode(roles.receiver, point)? * *self.secret;
                shared.extend([first, first + *difference]);
            }
        }
        let shared = Zeroizing::new(RistrettoPoint::double_and_compress_batch(shared.iter()));
        let both =
            |index| [0, 1].map(|side| key(&name, index, side as u8, &shared[2 * index + side]));
        Ok(Transferred {
            keys: Zeroizing::new((0..shared.len() / 2).map(both).collect()),
            name,
        })
    }
}

/// The receiver, before it has heard from the sender.
struct Receiver {
    roles: Roles,
    choices: Zeroizing<Vec<u8>>,
    secrets: Zeroizing<Vec<Scalar>>,
    /// What it sends.
    message: Vec<u8>,
}

impl Receiver {
    fn new(roles: Roles, choices: &[u64], prg: &mut Prg) -> Self {
        let bit = |index: usize| (choices[index / 64] >> (index % 64)) as u8 & 1;
        let choices: Vec<_> = (0..64 * choices.len()).map(bit).collect();
        let secrets: Vec<_> = choices.iter().map(|_| secret_scalar(prg)).collect();
        let (mut message, difference) = (Vec::new(), roles.difference());
        for (index, (&choice, secret)) in choices.iter().zip(&secrets).enumerate() {
            let known = RistrettoPoint::mul_base(secret);
            if roles.active {
                let mut second = RistrettoPoint::from_uniform_bytes(&prg.random())
                    .compress()
                    .0;
                let mut first = (known - roles.hash_to_point(index, choice, &second))
                    .compress()
                    .0;
                for (first, second) in first.iter_mut().zip(&mut second) {
                    u8::conditional_swap(first, second, Choice::from(choice));
                }
                message.extend([first, second].as_flattened());
            } else {
                let first = RistrettoPoint::conditional_select(
                    &known,
                    &(known - difference),
                    choice.into(),
                );
                message.extend(first.compress().0);
            }
        }
        Self {
            roles,
            choices: choices.into(),
            secrets: secrets.into(),
            message,
        }
    }

    /// The chosen key of each OT.
    fn finish(self, message: &[u8; SENDER_BYTES]) -> Result<Transferred<u128>> {
        let name = self.roles.name(message, &self.message);
        let table = RistrettoBasepointTable::create(&decode(self.roles.sender, message)?);
        let shared: Vec<_> = self.secrets.iter().map(|secret| &table * secret).collect();
        let shared = RistrettoPoint::double_and_compress_batch(Zeroizing::new(shared).iter());
        let shared = Zeroizing::new(shared);
        let chosen = |index| key(&name, index, self.choices[index], &shared[index]);
        Ok(Transferred {
            keys: Zeroizing::new((0..shared.len()).map(chosen).collect()),
            name,
        })
    }
}

/// Base OTs with one peer in both directions, whose two messages have been sent.
pub struct Exchange {
    peer: usize,
    sender: Sender,
    receiver: Receiver,
}

impl Exchange {
    /// Sends this party's messages, as sender and as receiver. Each direction has an OT for each
    /// bit of `choices`, which are at most four words. Only `active` ones withstand a cheater.
    pub fn start(party: &Party, peer: usize, choices: &[u64], active: bool) -> Result<Self> {
        assert!(choices.len() <= 4, "hashes take an OT's number as a byte");
        let prg = &mut Prg::from_os();
        let roles = |sender, receiver| Roles {
            sender,
            receiver,
            active,
        };
        let sender = Sender::new(roles(party.id(), peer), prg);
        let receiver = Receiver::new(roles(peer, party.id()), choices, prg);
        party.send(peer, &sender.message)?;
        party.send(peer, &receiver.message)?;
        Ok(Self {
            peer,
            sender,
            receiver,
        })
    }

    /// Takes the peer's messages. Returns the keys as sender, and those as receiver.
    pub fn finish(self, party: &Party) -> Result<(Transferred<[u128; 2]>, Transferred<u128>)> {
        let bytes = self.receiver.message.len();
        let received = self.receiver.finish(&party.receive_array(self.peer)?)?;
        Ok((
            self.sender.finish(&party.receive(self.peer, bytes)?)?,
            received,
        ))
    }
}

#[cfg(test)]
mod tests;
