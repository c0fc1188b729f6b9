//! The steps Multiply and Combine of Π_Triple, for 128 triples at a time.
//!
//! Each party holds a vector of τ bits and a number b. One OT for each bit and ordered pair of
//! parties shares the vector's product with b. A cheater can test a few of an honest party's bits
//! by risking an abort, but learns nothing about random combinations of all τ.

use weir_ot::{OtLink, ROW, Row, Stretcher};
use weir_party::cpu::vectorized;
use weir_party::{Party, Prg, Result};
use weir_shares::Wide;

use crate::parameters::Parameters;

/// One number for each of 128 triples.
type Lanes<const N: usize> = [Wide<N>; ROW];

/// Shares of the vectors, the numbers and their products.
#[derive(Default)]
pub(crate) struct Products<const N: usize> {
    tau: usize,
    /// Of a correction.
    bytes: usize,
    /// For each group of triples, τ rows.
    bits: Vec<u128>,
    b: Vec<Lanes<N>>,
    /// Beside `bits`.
    c: Vec<Lanes<N>>,
}

/// Shares of triples (a, b, c), and of their victims (â, b, ĉ).
#[derive(Default)]
pub(crate) struct Candidates<const N: usize> {
    pub a: Vec<Wide<N>>,
    pub b: Vec<Wide<N>>,
    pub c: Vec<Wide<N>>,
    pub victim_a: Vec<Wide<N>>,
    pub victim_c: Vec<Wide<N>>,
}

/// Each lane's bit, as 0 or 1.
#[inline(always)]
fn lanes(bits: u128) -> [u64; ROW] {
    let mut lanes = [0; ROW];
    vectorized(
        #[inline(always)]
        || {
            for (lanes, half) in lanes
                .as_chunks_mut::<64>()
                .0
                .iter_mut()
                .zip([bits as u64, (bits >> 64) as u64])
            {
                (0..64).for_each(|lane| lanes[lane] = half >> lane & 1);
            }
        },
    );
    // The barrier keeps the compiler from turning a product with a bit into a branch.
    std::hint::black_box(&mut lanes);
    lanes
}

/// Pads of `N` words.
#[inline(always)]
fn widen<const N: usize>(stretcher: &Stretcher, pads: &Row) -> Lanes<N> {
    let words = |block: u128| [block as u64, (block >> 64) as u64];
    if N <= 2 {
        return std::array::from_fn(|lane| Wide::from_words(&words(pads[lane])));
    }
    let [mut low, mut high] = [[0; ROW]; 2];
    stretcher.block(pads, 0, &mut low);
    stretcher.block(pads, 1, &mut high);
    std::array::from_fn(|lane| {
        Wide::from_words([words(low[lane]), words(high[lane])].as_flattened())
    })
}

impl<const N: usize> Products<N> {
    /// Random shares for `groups` times 128 triples.
    pub(crate) fn sample(parameters: &Parameters, groups: usize, prg: &mut Prg) -> Self {
        let (tau, bytes) = (parameters.tau, parameters.share_bits.div_ceil(8));
        let (bits, b) = (
            prg.vector::<u128>(groups * tau),
            prg.vector::<Lanes<N>>(groups),
        );
        let own_products = |(row, &bits): (usize, &u128)| {
            let (b, bits) = (&b[row / tau], lanes(bits));
            std::array::from_fn(|lane| b[lane].times_bit(bits[lane]))
        };
        let c = bits.iter().enumerate().map(own_products).collect();
        Self {
            tau,
            bytes,
            bits,
            b,
            c,
        }
    }

    /// As OT receiver, chooses with the bits.
    pub(crate) fn request(&mut self, party: &Party, link: &mut dyn OtLink) -> Result<()> {
        let stretcher = Stretcher::default();
        link.choose(party, &self.bits, &mut |row, pads| {
            self.c[row]
                .iter_mut()
                .zip(&widen(&stretcher, pads))
                .for_each(|(c, pad)| *c += *pad);
        })
    }

    /// As OT sender, sends the corrections p⁰ − p¹ + b.
    pub(crate) fn respond(
        &mut self,
        party: &Party,
        peer: usize,
        link: &mut dyn OtLink,
    ) -> Result<()> {
        let (stretcher, bytes) = (Stretcher::default(), self.bytes);
        let mut message = Vec::with_capacity(self.message_bytes() + 8 * N);
        link.offer(party, self.bits.len(), &mut |row, zeros, ones| {
            let (zeros, ones) = (widen(&stretcher, zeros), widen(&stretcher, ones));
            let (mut corrections, c) = (self.b[row / self.tau], &mut self.c[row]);
            for lane in 0..ROW {
                c[lane] -= zeros[lane];
                corrections[lane] += zeros[lane] - ones[lane];
            }
            Wide::append_all(&corrections, bytes, &mut message);
        })?;
        party.send(peer, &message)
    }

    /// As OT receiver, adds the corrections of its set bits.
    pub(crate) fn finish(&mut self, party: &Party, peer: usize) -> Result<()> {
        let message = party.receive(peer, self.message_bytes())?;
        for (row, (c, &bits)) in self.c.iter_mut().zip(&self.bits).enumerate() {
            let (corrections, bits) = (&message[row * ROW * self.bytes..], lanes(bits));
            for lane in 0..ROW {
                c[lane] +=
                    Wide::from_bytes(&corrections[lane * self.bytes..]).times_bit(bits[lane]);
            }
        }
        Ok(())
    }

    /// Two inner products with public random vectors, fresh for each triple.
    pub(crate) fn combine(self, coin: &mut Prg) -> Candidates<N> {
        let mut candidates = Candidates {
            b: self.b.concat(),
            ..Candidates::default()
        };
        let mut weights = [[Wide::ZERO; ROW]; 2];
        for (bits, products) in self.bits.chunks(self.tau).zip(self.c.chunks(self.tau)) {
            let [mut a, mut c] = [[[Wide::ZERO; ROW]; 2]; 2];
            for (&bits, products) in bits.iter().zip(products) {
                let bits = lanes(bits);
                coin.fill(&mut weights);
                for ((a, c), weights) in a.iter_mut().zip(&mut c).zip(&weights) {
                    for lane in 0..ROW {
                        a[lane] += weights[lane].times_bit(bits[lane]);
                        c[lane] += weights[lane] * products[lane];
                    }
                }
            }
            candidates.a.extend(a[0]);
            candidates.c.extend(c[0]);
            candidates.victim_a.extend(a[1]);
            candidates.victim_c.extend(c[1]);
        }
        candidates
    }

    fn message_bytes(&self) -> usize {
        self.bits.len() * ROW * self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_coin_spreads_each_bit_over_a_and_its_victim() {
        let mut seen = std::collections::HashSet::new();
        for (coin, set) in [(0, 0), (0, 1), (0, 2), (1, 2)] {
            let (b, c) = (vec![[Wide::ZERO; ROW]], vec![[Wide::ZERO; ROW]; 3]);
            let mut products = Products::<2> {
                tau: 3,
                bytes: 16,
                bits: vec![0; 3],
                b,
                c,
            };
            products.bits[set] = u128::MAX;
            let combined = products.combine(&mut Prg::from_seed(&[coin; 32]));
            assert!(
                combined
                    .a
                    .iter()
                    .chain(&combined.victim_a)
                    .all(|a| seen.insert(a.0[1]))
            );
        }
    }
}
