//! Section 4.4.2 for a scalar and a long vector: one string OT for each bit of the scalar.

use weir_party::{Party, Result};

use super::strings::{Strings, random_ots};
use super::{Links, Products, Residues};

/// Shares of the products. One message carries the corrections for one scalar.
pub fn multiply(
    party: &Party,
    links: &mut Links,
    field: &Residues,
    products: &Products<u64>,
) -> Result<Vec<u64>> {
    let (width, bits) = (products.width, field.0.modulus().bits() as usize);
    let choice = |ot: usize| products.scalars[ot / bits] >> (ot % bits) & 1 == 1;
    let ots = random_ots(party, links, products.scalars.len() * bits, choice)?;
    let (mut shares, mut strings) = (products.own(field), Strings::new(field, width));

    let (mut multiple, mut message) = (vec![0; width], vec![0; bits * strings.bytes()]);
    for with in &ots {
        for (index, share) in shares.chunks_mut(width).enumerate() {
            multiple.copy_from_slice(products.vector(index));
            for (ot, correction) in (index * bits..).zip(message.chunks_mut(strings.bytes())) {
                strings.offer(with, ot, &multiple, share, correction);
                field.0.scale(&mut multiple, 2);
            }
            party.send(with.peer, &message)?;
        }
    }

    for with in &ots {
        for (index, share) in shares.chunks_mut(width).enumerate() {
            let message = party.receive(with.peer, message.len())?;
            for (ot, correction) in (index * bits..).zip(message.chunks(strings.bytes())) {
                strings.accept(with, ot, choice(ot), correction, share)?;
            }
        }
    }
    Ok(shares)
}
