//! Products of shared bits and long vectors, from one string OT for each ordered pair of parties.
//!
//! The parities e_i of a bit's integer shares are shares of it by XOR, so (−1)^e is the product of
//! the parties' own signs. They multiply the shared vector y by those, one party after another.
//! Then e·y = (y − (−1)^e·y)/2. That takes a round for each party.

use weir_party::{Party, Result, pipeline};

use super::strings::{Strings, random_ots};
use super::{Field, Links, Products, Residues};

/// Shares of the products.
pub fn multiply(
    party: &Party,
    links: &mut Links,
    field: &Residues,
    products: &Products<u64, i64>,
) -> Result<Vec<u64>> {
    let (count, width, parties) = (products.scalars.len(), products.width, party.parties());
    let parity = |index: usize| products.scalars[index] & 1 == 1;
    let (ots, mut strings) = (
        random_ots(party, links, count, parity)?,
        Strings::new(field, width),
    );
    let mut shares = Vec::from_iter((0..count).map(|at| products.vector(at))).concat();
    let mut signed: Vec<_> = shares.chunks_mut(width).collect();
    let (mut change, bytes) = (vec![0; width], strings.bytes());

    for step in 0..parties {
        // The products start at different parties, so that every link is busy in every round.
        let turn_of = |whom: usize| {
            let lane = pipeline::split(count as u64, parties, (whom + step) % parties);
            lane.start as usize..lane.end as usize
        };
        for with in ots.iter().filter(|with| !turn_of(with.peer).is_empty()) {
            let mut message = vec![0; turn_of(with.peer).len() * bytes];
            for (index, correction) in turn_of(with.peer).zip(message.chunks_mut(bytes)) {
                change.copy_from_slice(signed[index]);
                field.0.scale(&mut change, field.number(-2));
                strings.offer(with, index, &change, signed[index], correction);
            }
            party.send(with.peer, &message)?;
        }

        let own = turn_of(party.id());
        for index in own.clone() {
            change.copy_from_slice(signed[index]);
            let factor = field.number(-2 * i64::from(parity(index)));
            field.add_multiple(signed[index], &factor, &change);
        }
        for with in ots.iter().filter(|_| !own.is_empty()) {
            let message = party.receive(with.peer, own.len() * bytes)?;
            for (index, correction) in own.clone().zip(message.chunks(bytes)) {
                strings.accept(with, index, parity(index), correction, signed[index])?;
            }
        }
    }

    let minus_half = field.prime() / 2;
    for (index, vector) in signed.into_iter().enumerate() {
        field.subtract(vector, products.vector(index));
        field.0.scale(vector, minus_half);
    }
    Ok(shares)
}
