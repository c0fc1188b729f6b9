//! VOLE (Figure 2), between every ordered pair of parties, for a batch of instances.

use std::sync::{Mutex, PoisonError};

use weir_cyclotomic::bgv::{Level, Opening, Product};
use weir_cyclotomic::proof::{Claim, Relation, Witness, prove_and_verify};
use weir_cyclotomic::{Wide, threads};
use weir_party::{Broadcast, Error, Party, Prg, Result};

use crate::setup::Session;
use crate::shared::Shared;

/// The vector a of one instance, ready to be encrypted.
pub struct Factor {
    /// M values of k + 2s bits.
    pub values: Wide,
    /// pack(a), with its randomness.
    pub opening: Opening,
}

impl Factor {
    pub fn sample(party: &Party, session: &Session, instances: usize) -> Result<Vec<Self>> {
        let (tables, widths) = (session.tables, session.tables.parameters.widths);
        threads::map(party, instances, |_| {
            let mut prg = Prg::from_os();
            let bits = widths.wide() - widths.tweak;
            let values = Wide::random(&mut prg, tables.packing.capacity(), bits);
            let opening = tables.vole.opening(&mut prg, &tables.packing.pack(&values));
            Ok(Self { values, opening })
        })
    }
}

/// For each instance, each peer's ciphertext of its a, with both proofs verified. They stay
/// bit-packed, since they are most of a party's memory.
pub struct Proven(Vec<Vec<Vec<u8>>>);

/// F_ZKPoK: every party broadcasts its encrypted factors, and proves them short and well packed.
pub fn send_factors(party: &Party, session: &Session, factors: &[Factor]) -> Result<Proven> {
    let (tables, parameters) = (session.tables, &session.tables.parameters);
    let ciphertexts = broadcast_ciphertexts(party, session, factors)?;
    let statements = |prover| match party.peers().position(|peer| peer == prover) {
        Some(position) => ciphertexts.iter().map(|c| &c[position][..]).collect(),
        None => Vec::new(),
    };
    let claim = Claim {
        proofs: vec![
            (Relation::Plaintext, parameters.vole.usage.ciphertext_proof),
            (Relation::Message(&tables.packing), parameters.message_proof),
        ],
        bgv: &tables.vole,
        keys: &session.public_keys,
        statements: (0..party.parties()).map(statements).collect(),
        witnesses: (factors.iter())
            .map(|factor| Witness::Ciphertext(&factor.opening, &factor.values))
            .collect(),
    };
    prove_and_verify(party, &[claim])?;
    Ok(Proven(ciphertexts))
}

fn broadcast_ciphertexts(
    party: &Party,
    session: &Session,
    factors: &[Factor],
) -> Result<Vec<Vec<Vec<u8>>>> {
    let bgv = &session.tables.vole;
    let bytes = 2 * bgv.polynomial_bytes(Level::Fresh);
    let send = |party: &Party, instance: usize| {
        let ciphertext = bgv.encrypt(&session.encryption_key, &factors[instance].opening);
        let message = bgv.encode(Level::Fresh, &ciphertext);
        party.send_to_all(&message).map(|()| message)
    };
    let receive = |party: &Party, _, own: Vec<u8>| {
        let (mut broadcast, mut ciphertexts) = (Broadcast::default(), Vec::new());
        for sender in 0..party.parties() {
            if sender == party.id() {
                broadcast.note(party, &own);
            } else {
                ciphertexts.push(broadcast.receive(party, sender, bytes)?);
            }
        }
        Ok((broadcast, ciphertexts))
    };
    let received = threads::exchange(party, factors.len(), bytes, send, receive)?;
    let (broadcasts, ciphertexts): (Vec<_>, _) = received.into_iter().unzip();
    broadcasts.iter().try_for_each(|b| b.announce(party))?;
    broadcasts.iter().try_for_each(|b| b.confirm(party))?;
    Ok(ciphertexts)
}

/// Multiplies each peer's 2^δ·a by this party's shares of α, of b and of b's MAC.
///
/// Returns Σⱼ d^(i,j) + e^(j,i) for those three, for each instance. Unpacking is linear, so it
/// runs once on the sum of all decryptions and masks.
pub fn multiply(
    party: &Party,
    session: &Session,
    Proven(ciphertexts): Proven,
    b: &[Shared],
) -> Result<Vec<[Wide; 3]>> {
    let (bgv, packing) = (&session.tables.vole, &session.tables.packing);
    let (widths, reply_bits) = (
        session.tables.parameters.widths,
        bgv.parameters().reply_bits,
    );
    let bytes = 6 * bgv.polynomial_bytes(Level::Switched);
    // The packing of α in every slot is the constant 2^δ·α.
    let packed_key = session.mac_key.shifted_up(widths.tweak);

    let ciphertexts: Vec<_> = ciphertexts.into_iter().map(Mutex::new).collect();

    // Enc′ adds the mask, so pack′(e) + m is its negative.
    let send = |party: &Party, instance: usize| {
        let mut prg = Prg::from_os();
        let pack = |values| packing.pack_low_bits(values, reply_bits);
        let factors = [
            packed_key.resized(reply_bits),
            pack(&b[instance].value),
            pack(&b[instance].mac),
        ];
        let mut sums = [(); 3].map(|()| Wide::zero(factors[1].len(), widths.product()));
        let messages = ciphertexts[instance].lock();
        let messages = std::mem::take(&mut *messages.unwrap_or_else(PoisonError::into_inner));
        for ((peer, key), message) in party.peers().zip(&session.vole.drowning).zip(messages) {
            let ciphertext = bgv.decode(Level::Fresh, &mut &message[..]);
            let ciphertext =
                bgv.multiplicand(ciphertext.map_err(weir_lattice::Error::sent_by(peer))?);
            let masks = [(); 3].map(|()| packing.mask(&mut prg, reply_bits));
            let products = [0, 1, 2].map(|i| Product {
                factors: vec![&factors[i]],
                mask: &masks[i],
            });
            let replies = bgv.multiply(&mut prg, key, &[&ciphertext], &products);
            party.send(peer, &bgv.encode(Level::Switched, replies.as_flattened()))?;
            (sums.iter_mut().zip(&masks)).for_each(|(sum, mask)| sum.subtract(mask));
        }
        Ok(sums)
    };

    let receive = |party: &Party, _, mut sums: [Wide; 3]| {
        for peer in party.peers() {
            let mut message = &party.receive(peer, bytes)?[..];
            for sum in &mut sums {
                let reply = bgv.decode(Level::Switched, &mut message);
                let reply = reply.map_err(weir_lattice::Error::sent_by(peer))?;
                sum.add(&bgv.decrypt(&session.vole.secret, reply));
            }
        }
        match sums.map(|sum| packing.unpack(&sum)) {
            [Some(key), Some(value), Some(mac)] => Ok([key, value, mac]),
            _ => Err(Error::Abort("a VOLE reply is not a valid packing".into())),
        }
    };
    threads::exchange(party, b.len(), bytes, send, receive)
}
