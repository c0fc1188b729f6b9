//! Section 4.4.2 for word-sized primes: the receiver learns x·y + mask from one OT for each bit of x.
//!
//! For bit i, with pads p⁰ and p¹, the sender sends d = p⁰ − p¹ + 2^i·y. The receiver's sum of its
//! pads and of the d that it chose is x·y + Σp⁰. A last word, mask − Σp⁰, swaps in the sender's mask.

use bytemuck::Pod;
use weir_ot::{OtLink, ROW};
use weir_party::{Error, Party, Prg, Result};

use super::{Field, Links, Mersenne, Products, reduce_once};

/// Holds a residue on the wire, and has an OT for each of its bits.
pub trait Word: Pod + Into<u64> {
    const BITS: usize = 8 * size_of::<Self>();

    fn narrow(residue: u64) -> Self;

    /// A pad as a residue, within 2^-60 of uniform.
    fn residue(pad: u128, prime: u64) -> u64;
}

impl Word for u32 {
    #[inline(always)]
    fn narrow(residue: u64) -> Self {
        residue as Self
    }

    #[inline(always)]
    fn residue(pad: u128, prime: u64) -> u64 {
        (((pad >> 32) * u128::from(prime)) >> 96) as u64
    }
}

/// For [`Mersenne::PRIME`] alone.
impl Word for u64 {
    #[inline(always)]
    fn narrow(residue: u64) -> Self {
        residue
    }

    #[inline(always)]
    fn residue(pad: u128, prime: u64) -> u64 {
        reduce_once(pad as u64 >> 3, prime)
    }
}

/// The receiver between its two steps. Product i is modulo `primes[i % primes.len()]`.
pub struct Request<'a, W> {
    factors: &'a [W],
    primes: &'a [u64],
    pad_sums: Vec<u64>,
}

impl<'a, W: Word> Request<'a, W> {
    pub fn send(
        party: &Party,
        link: &mut dyn OtLink,
        factors: &'a [W],
        primes: &'a [u64],
    ) -> Result<Self> {
        let mut pad_sums = Vec::with_capacity(factors.len());
        let mut moduli = primes.iter().cycle().take(factors.len());
        link.choose(
            party,
            &bytemuck::pod_collect_to_vec(factors),
            &mut |_, pads| {
                for (pads, &prime) in pads.chunks_exact(W::BITS).zip(&mut moduli) {
                    let add = |sum, &pad| reduce_once(sum + W::residue(pad, prime), prime);
                    pad_sums.push(pads.iter().fold(0, add));
                }
            },
        )?;
        Ok(Self {
            factors,
            primes,
            pad_sums,
        })
    }

    /// Each x·y + mask.
    pub fn finish(self, party: &Party, peer: usize) -> Result<Vec<u64>> {
        let reply_bytes = (W::BITS + 1) * size_of::<W>();
        let message = party.receive(peer, self.factors.len() * reply_bytes)?;
        let (mut results, mut in_range) = (self.pad_sums, true);
        let replies = message
            .chunks_exact(reply_bytes)
            .zip(self.primes.iter().cycle());
        for ((sum, &factor), (reply, &prime)) in results.iter_mut().zip(self.factors).zip(replies) {
            let chosen = u128::from(factor.into()) | 1 << W::BITS;
            for (bit, word) in reply.chunks_exact(size_of::<W>()).enumerate() {
                let word: u64 = bytemuck::pod_read_unaligned::<W>(word).into();
                in_range &= word < prime;
                let term = word & ((chosen >> bit) as u64 & 1).wrapping_neg();
                *sum = reduce_once(sum.wrapping_add(term), prime);
            }
        }
        match in_range {
            true => Ok(results),
            false => Err(Error::peer(peer, "sent a correction that is out of range")),
        }
    }
}

/// The sender's step, on the residues y and the masks.
pub fn answer<W: Word>(
    party: &Party,
    (peer, link): &mut (usize, Box<dyn OtLink>),
    [factors, masks]: [&[W]; 2],
    primes: &[u64],
) -> Result<()> {
    let mut message: Vec<W> = vec![W::zeroed(); factors.len() * (W::BITS + 1)];
    let inputs = factors.iter().zip(masks).zip(primes.iter().cycle());
    let mut replies = message.chunks_exact_mut(W::BITS + 1).zip(inputs);
    link.offer(
        party,
        (factors.len() * W::BITS).div_ceil(ROW),
        &mut |_, zeros, ones| {
            let pads = zeros.chunks_exact(W::BITS).zip(ones.chunks_exact(W::BITS));
            for ((zeros, ones), (reply, ((&factor, &mask), &prime))) in pads.zip(&mut replies) {
                let (mut multiple, mut rest): (u64, u64) = (factor.into(), mask.into());
                for bit in 0..W::BITS {
                    let [zero, one] = [zeros[bit], ones[bit]].map(|pad| W::residue(pad, prime));
                    let difference = reduce_once(zero + prime - one, prime);
                    reply[bit] = W::narrow(reduce_once(difference + multiple, prime));
                    rest = reduce_once(rest + prime - zero, prime);
                    multiple = reduce_once(2 * multiple, prime);
                }
                reply[W::BITS] = W::narrow(rest);
            }
        },
    )?;
    party.send(*peer, bytemuck::cast_slice(&message))
}

/// Shares of the products of shared pairs modulo 2^61 − 1.
pub fn multiply(party: &Party, links: &mut Links, left: &[u64], right: &[u64]) -> Result<Vec<u64>> {
    let primes = &[Mersenne::PRIME];
    let mut shares = Products::pairwise(left, right).own(&Mersenne);
    let request =
        |(_, link): &mut (usize, Box<dyn OtLink>)| Request::send(party, &mut **link, left, primes);
    let requests: Vec<_> = links.iter_mut().map(request).collect::<Result<_>>()?;
    let mut prg = Prg::from_os();
    for link in links {
        let masks = Mersenne.random(&mut prg, right.len());
        answer(party, link, [right, &masks], primes)?;
        Mersenne.subtract(&mut shares, &masks);
    }
    for (request, peer) in requests.into_iter().zip(party.peers()) {
        Mersenne.add(&mut shares, &request.finish(party, peer)?);
    }
    Ok(shares)
}
