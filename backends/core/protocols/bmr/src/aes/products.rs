//! Products of shared bits with each other, and with the parties' offsets.

use weir_ot::{Extension, OtLink, ROW, Variant};
use weir_party::{Party, Result};
use zeroize::Zeroizing;

use super::times;
use crate::scheme::Block;
use crate::sharing::{Bgw, Bytes, Products, Transport};
use crate::values::pack;

/// One thread's means to multiply bits that are shared by XOR.
pub enum BitMultiplier {
    /// For each peer, a link for random OTs and one for OTs that are correlated by the offsets.
    Ot(Vec<(usize, Extension, Extension)>),
    Bgw(Bgw),
}

impl BitMultiplier {
    pub fn connect(party: &Party, transport: Transport, offset: Block) -> Result<Vec<Self>> {
        if transport == Transport::Bgw {
            return Ok(Bgw::connect(party)?.into_iter().map(Self::Bgw).collect());
        }
        let session = weir_ot::Session::connect(party, Variant::SOFTSPOKEN, offset)?;
        let links = |thread: u32| {
            let link = |peer, kind: u32| session.extension(peer, 2 * thread + kind);
            let pair = |peer| Ok((peer, link(peer, 0)?, link(peer, 1)?));
            party.peers().map(pair).collect::<Result<_>>().map(Self::Ot)
        };
        (0..party.threads() as u32).map(links).collect()
    }

    /// Shares of the products of `left` and `right`.
    pub fn and(&mut self, party: &Party, left: &[bool], right: &[bool]) -> Result<Vec<bool>> {
        let links = match self {
            Self::Ot(links) => links,
            Self::Bgw(bgw) => {
                let pairs =
                    Products::pairwise(bytemuck::cast_slice(left), bytemuck::cast_slice(right));
                return Ok(bgw
                    .multiply(party, &Bytes, &pairs)?
                    .iter()
                    .map(|share| share & 1 == 1)
                    .collect());
            }
        };
        let count = left.len();
        let [left, right] = [left, right].map(to_rows);
        let lowest_bits =
            |pads: &[u128; ROW]| pads.iter().rfold(0, |bits, pad| bits << 1 | pad & 1);
        let mut shares: Vec<u128> = left.iter().zip(&right).map(|(x, y)| x & y).collect();
        for (_, link, _) in links.iter_mut() {
            link.choose(party, &left, &mut |row, pads| {
                shares[row] ^= lowest_bits(pads)
            })?;
        }
        for (peer, link, _) in links.iter_mut() {
            let mut corrections = right.clone();
            link.offer(party, right.len(), &mut |row, zeros, ones| {
                let kept = lowest_bits(zeros);
                shares[row] ^= kept;
                corrections[row] ^= kept ^ lowest_bits(ones);
            })?;
            party.send(*peer, bytemuck::cast_slice(&corrections))?;
        }
        for peer in party.peers() {
            let corrections: Vec<u128> =
                bytemuck::pod_collect_to_vec(&party.receive(peer, size_of_val(&left[..]))?);
            for ((share, choices), correction) in shares.iter_mut().zip(&left).zip(corrections) {
                *share ^= choices & correction;
            }
        }
        Ok((0..count)
            .map(|bit| shares[bit / ROW] >> (bit % ROW) & 1 == 1)
            .collect())
    }

    /// For each shared bit, shares of its product with every party's offset.
    pub fn times_offsets(
        &mut self,
        party: &Party,
        bits: &[bool],
        offset: Block,
    ) -> Result<Vec<Block>> {
        let (parties, own) = (party.parties(), party.id());
        let links = match self {
            Self::Ot(links) => links,
            Self::Bgw(bgw) => {
                let mut offsets = Zeroizing::new(vec![0; parties]);
                offsets[own] = offset;
                let products = Products {
                    scalars: bytemuck::cast_slice(bits),
                    vectors: bytemuck::cast_slice(&offsets),
                    width: parties * size_of::<Block>(),
                    vector_of: &|_| 0,
                };
                return Ok(bytemuck::pod_collect_to_vec(
                    &bgw.multiply(party, &Bytes, &products)?,
                ));
            }
        };
        let mut shares = vec![0; bits.len().next_multiple_of(ROW) * parties];
        for (shares, &bit) in shares.chunks_mut(parties).zip(bits) {
            shares[own] = times(bit, offset);
        }
        let mut add_to = |owner: usize, row: usize, strings: &[u128; ROW]| {
            for (shares, string) in shares[row * ROW * parties..]
                .chunks_mut(parties)
                .zip(strings)
            {
                shares[owner] ^= string;
            }
        };
        let choices = to_rows(bits);
        for (peer, _, link) in links.iter_mut() {
            link.choose_correlated(party, &choices, &mut |row, strings| {
                add_to(*peer, row, strings)
            })?;
        }
        for (_, _, link) in links.iter_mut() {
            link.offer_correlated(party, choices.len(), &mut |row, strings| {
                add_to(own, row, strings)
            })?;
        }
        Ok(shares)
    }
}

fn to_rows(bits: &[bool]) -> Vec<u128> {
    bytemuck::pod_collect_to_vec(&pack(bits))
}
