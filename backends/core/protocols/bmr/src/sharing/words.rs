//! Section 4.4.2 for word-sized primes: the receiver learns x·y + mask from one OT for each bit of x.
//!
//! For bit i, with pads p⁰ and p¹, the sender sends d = p⁰ − p¹ + 2^i·y. The receiver's sum of its
//! pads and of the d that it chose is x·y + Σp⁰. A last word, mask − Σp⁰, swaps in the sender's mask.

use weir_ot::{OtLink, ROW, Row};
use weir_party::cpu::vectorized;
use weir_party::{Error, Party, Prg, Result};

use super::word::Word;
use super::{Field, Links, Mersenne, Products};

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
        let mut sum_up = |_, pads: &Row| {
            vectorized(
                #[inline(always)]
                || {
                    for (pads, &prime) in pads.chunks_exact(W::BITS).zip(&mut moduli) {
                        let terms = pads.iter().map(|&pad| W::from_pad(pad, prime));
                        pad_sums.push(W::sum(terms, prime));
                    }
                },
            );
        };
        link.choose(party, &bytemuck::pod_collect_to_vec(factors), &mut sum_up)?;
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
        let products = results.iter_mut().zip(self.factors).zip(replies);
        vectorized(
            #[inline(always)]
            || {
                for ((sum, &factor), (reply, &prime)) in products {
                    let read = |word| bytemuck::pod_read_unaligned::<W>(word).into();
                    let mut words = reply[..reply_bytes].chunks_exact(size_of::<W>()).map(read);
                    in_range &= words
                        .clone()
                        .fold(true, |all, word: u64| all & (word < prime));
                    let (last, factor): (u64, u64) =
                        (words.next_back().unwrap_or(0), factor.into());
                    let chosen =
                        |(bit, word): (usize, u64)| word & (factor >> bit & 1).wrapping_neg();
                    let corrections = W::sum(words.enumerate().map(chosen), prime);
                    *sum = W::reduce((*sum + corrections).wrapping_add(last), prime);
                }
            },
        );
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
    let mut correct = |_, zeros: &Row, ones: &Row| {
        let pads = zeros.chunks_exact(W::BITS).zip(ones.chunks_exact(W::BITS));
        vectorized(
            #[inline(always)]
            || {
                for ((zeros, ones), (reply, ((&factor, &mask), &prime))) in pads.zip(&mut replies) {
                    let pad = |&pad| W::from_pad(pad, prime);
                    let pads = zeros.iter().map(pad).zip(ones.iter().map(pad));
                    for (bit, (word, (zero, one))) in
                        reply[..W::BITS].iter_mut().zip(pads).enumerate()
                    {
                        let difference = zero + (prime << W::HEADROOM) - one;
                        let multiple = W::times_power(factor.into(), bit);
                        *word = W::narrow(W::reduce(difference + multiple, prime));
                    }
                    let rest = mask.into() + prime - W::sum(zeros.iter().map(pad), prime);
                    reply[W::BITS] = W::narrow(W::reduce(rest, prime));
                }
            },
        );
    };
    link.offer(party, (factors.len() * W::BITS).div_ceil(ROW), &mut correct)?;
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
