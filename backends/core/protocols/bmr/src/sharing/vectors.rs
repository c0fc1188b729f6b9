//! Section 4.4.2 for a scalar and a long vector: one string OT for each bit of the scalar.
//!
//! An OT's pad seeds a vector p of residues. For bit i the sender sends d = p⁰ − p¹ + 2^i·y and
//! keeps −p⁰. The receiver keeps its p, and adds d if its bit is set.

use weir_lattice::wire;
use weir_ot::ROW;
use weir_party::cpu::vectorized;
use weir_party::{Error, Party, Prg, Result};
use zeroize::Zeroizing;

use super::{Links, Products, Residues};

/// Shares of the products. One message carries the corrections for one scalar.
pub fn multiply(
    party: &Party,
    links: &mut Links,
    field: &Residues,
    products: &Products<u64>,
) -> Result<Vec<u64>> {
    let (limb, width) = (&field.0, products.width);
    let (modulus, bits) = (limb.modulus(), limb.modulus().bits() as usize);
    let expand = |pad: u128, vector: &mut [u64]| {
        field.fill(&mut Prg::from_seed(&bytemuck::cast([pad, 0])), vector);
    };
    let mut shares = products.own(field);

    let mut choices = vec![0_u128; (products.scalars.len() * bits).div_ceil(ROW)];
    for ot in 0..products.scalars.len() * bits {
        choices[ot / ROW] |=
            u128::from(products.scalars[ot / bits] >> (ot % bits) & 1) << (ot % ROW);
    }
    let mut chosen = Vec::new();
    for (_, link) in links.iter_mut() {
        let mut pads = Zeroizing::new(Vec::with_capacity(choices.len() * ROW));
        link.choose(party, &choices, &mut |_, row| pads.extend_from_slice(row))?;
        chosen.push(pads);
    }

    let [mut zero, mut one, mut multiple, mut copy] = [0; 4].map(|_| vec![0; width]);
    let correction_bytes = wire::packed_bytes(modulus, width);
    let mut message = vec![0; bits * correction_bytes];
    for (peer, link) in links.iter_mut() {
        let mut pads = Zeroizing::new(Vec::with_capacity(choices.len() * ROW));
        link.offer(party, choices.len(), &mut |_, zeros, ones| {
            pads.extend(zeros.iter().zip(ones).map(|(&zero, &one)| [zero, one]));
        })?;
        for (index, (share, pads)) in shares.chunks_mut(width).zip(pads.chunks(bits)).enumerate() {
            multiple.copy_from_slice(products.vector(index));
            for (pads, correction) in pads.iter().zip(message.chunks_mut(correction_bytes)) {
                expand(pads[0], &mut zero);
                expand(pads[1], &mut one);
                limb.subtract(share, &zero);
                limb.subtract(&mut zero, &one);
                limb.add(&mut zero, &multiple);
                wire::pack(modulus, &zero, correction);
                copy.copy_from_slice(&multiple);
                limb.add(&mut multiple, &copy);
            }
            party.send(*peer, &message)?;
        }
    }

    let (mut pad, mut correction) = (zero, one);
    for (peer, pads) in party.peers().zip(&chosen) {
        let scalars = products.scalars.iter().zip(pads.chunks(bits));
        for (share, (scalar, pads)) in shares.chunks_mut(width).zip(scalars) {
            let message = party.receive(peer, bits * correction_bytes)?;
            for (bit, bytes) in message.chunks(correction_bytes).enumerate() {
                wire::unpack(modulus, bytes, &mut correction)
                    .map_err(|_| Error::peer(peer, "sent a correction that is out of range"))?;
                let keep = (scalar >> bit & 1).wrapping_neg();
                vectorized(
                    #[inline(always)]
                    || correction.iter_mut().for_each(|residue| *residue &= keep),
                );
                expand(pads[bit], &mut pad);
                limb.add(share, &pad);
                limb.add(share, &correction);
            }
        }
    }
    Ok(shares)
}
