//! The product of one party's bit and another's long vector, from one OT.
//!
//! An OT's pad seeds a vector p of residues. For its vector y the sender sends d = p⁰ − p¹ + y and
//! keeps −p⁰. The receiver keeps its p, and adds d if its bit is set.

use weir_lattice::{Words, wire};
use weir_ot::ROW;
use weir_party::cpu::vectorized;
use weir_party::{Error, Party, Prg, Result};
use zeroize::Zeroizing;

use super::{Links, Residues};

/// Random OTs with one peer, in both directions.
pub struct RandomOts {
    pub peer: usize,
    chosen: Zeroizing<Vec<u128>>,
    offered: Zeroizing<Vec<[u128; 2]>>,
}

/// `count` OTs each way with every peer. This party makes the same choices with all of them.
pub fn random_ots(
    party: &Party,
    links: &mut Links,
    count: usize,
    choice: impl Fn(usize) -> bool,
) -> Result<Vec<RandomOts>> {
    let mut choices = Zeroizing::new(vec![0_u128; count.div_ceil(ROW)]);
    (0..count).for_each(|ot| choices[ot / ROW] |= u128::from(choice(ot)) << (ot % ROW));
    let mut all = Vec::new();
    for (peer, link) in links.iter_mut() {
        let mut chosen = Zeroizing::new(Vec::with_capacity(choices.len() * ROW));
        link.choose(party, &choices, &mut |_, row| chosen.extend_from_slice(row))?;
        all.push(RandomOts {
            peer: *peer,
            offered: Zeroizing::new(Vec::with_capacity(chosen.len())),
            chosen,
        });
    }
    for (RandomOts { offered, .. }, (_, link)) in all.iter_mut().zip(links) {
        link.offer(party, choices.len(), &mut |_, zeros, ones| {
            offered.extend(zeros.iter().zip(ones).map(|(&zero, &one)| [zero, one]));
        })?;
    }
    Ok(all)
}

/// Room for the two ends' work on vectors of one width.
pub struct Strings<'a> {
    field: &'a Residues,
    pad: Words,
    correction: Words,
}

impl<'a> Strings<'a> {
    pub fn new(field: &'a Residues, width: usize) -> Self {
        Self {
            field,
            pad: Words::zeroed(width),
            correction: Words::zeroed(width),
        }
    }

    /// The length of a correction.
    pub fn bytes(&self) -> usize {
        wire::packed_bytes(self.field.0.modulus(), self.pad.len())
    }

    /// Writes the correction for `vector`, and adds the sender's share of the product to `sum`.
    pub fn offer(
        &mut self,
        with: &RandomOts,
        ot: usize,
        vector: &[u64],
        sum: &mut [u64],
        correction: &mut [u8],
    ) {
        let (limb, [zero, one]) = (&self.field.0, with.offered[ot]);
        expand(self.field, zero, &mut self.correction);
        expand(self.field, one, &mut self.pad);
        limb.subtract(sum, &self.correction);
        limb.subtract(&mut self.correction, &self.pad);
        limb.add(&mut self.correction, vector);
        wire::pack(limb.modulus(), &self.correction, correction);
    }

    /// Adds the receiver's share of the product to `sum`.
    pub fn accept(
        &mut self,
        with: &RandomOts,
        ot: usize,
        choice: bool,
        correction: &[u8],
        sum: &mut [u64],
    ) -> Result<()> {
        let (limb, keep) = (&self.field.0, u64::from(choice).wrapping_neg());
        wire::unpack(limb.modulus(), correction, &mut self.correction)
            .map_err(|_| Error::peer(with.peer, "sent a correction that is out of range"))?;
        vectorized(
            #[inline(always)]
            || self.correction.iter_mut().for_each(|it| *it &= keep),
        );
        expand(self.field, with.chosen[ot], &mut self.pad);
        limb.add(sum, &self.pad);
        limb.add(sum, &self.correction);
        Ok(())
    }
}

fn expand(field: &Residues, pad: u128, vector: &mut [u64]) {
    field.fill(&mut Prg::from_seed(&bytemuck::cast([pad, 0])), vector);
}
