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
    /// Beside `bits`: the products with the peers' b, and the peers' with this party's.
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

/// Rows whose terms are summed in registers.
const COMBINED_ROWS: usize = 8;

/// Sets each of `masks` to all ones or to zeros, by its lane's bit.
#[inline(always)]
fn spread(bits: u128, masks: &mut [u64; ROW]) {
    vectorized(
        #[inline(always)]
        || {
            let halves = [bits as u64, (bits >> 64) as u64];
            for (masks, half) in masks.as_chunks_mut::<64>().0.iter_mut().zip(halves) {
                (0..64).for_each(|lane| masks[lane] = (half >> lane & 1).wrapping_neg());
            }
        },
    );
    // The barrier keeps the compiler from turning a mask into a branch.
    std::hint::black_box(masks);
}

/// Turns pads into numbers of `N` words.
struct Widener<const N: usize> {
    stretcher: Stretcher,
    blocks: [Row; 2],
    lanes: Lanes<N>,
}

impl<const N: usize> Widener<N> {
    fn new() -> Self {
        Self {
            stretcher: Stretcher::default(),
            blocks: [[0; ROW]; 2],
            lanes: [Wide::ZERO; ROW],
        }
    }

    #[inline(always)]
    fn widen<'a>(&'a mut self, pads: &'a Row) -> &'a Lanes<N> {
        if let Ok(lanes) = bytemuck::try_cast_ref(pads) {
            return lanes;
        }
        if N > 2 {
            for (index, blocks) in self.blocks.iter_mut().enumerate() {
                self.stretcher.block(pads, index, blocks);
            }
        }
        let [low, high] = if N > 2 {
            self.blocks.each_ref()
        } else {
            [pads; 2]
        };
        for (lane, number) in self.lanes.iter_mut().enumerate() {
            *number = Wide::from_words(&bytemuck::cast::<_, [u64; 4]>([low[lane], high[lane]]));
        }
        &self.lanes
    }
}

impl<const N: usize> Products<N> {
    /// Random shares for `groups` times 128 triples.
    pub(crate) fn sample(parameters: &Parameters, groups: usize, prg: &mut Prg) -> Self {
        let tau = parameters.tau;
        Self {
            tau,
            bytes: parameters.share_bits.div_ceil(8),
            bits: prg.vector(groups * tau),
            b: prg.vector(groups),
            c: Vec::with_capacity(groups * tau),
        }
    }

    /// As OT receiver, chooses with the bits.
    pub(crate) fn request(&mut self, party: &Party, link: &mut dyn OtLink) -> Result<()> {
        let mut widener = Widener::new();
        link.choose(party, &self.bits, &mut |row, pads| {
            let pads = widener.widen(pads);
            match self.c.get_mut(row) {
                Some(c) => c.iter_mut().zip(pads).for_each(|(c, pad)| *c += *pad),
                // The first peer's pads start the sums.
                None => self.c.extend_from_slice(std::slice::from_ref(pads)),
            }
        })
    }

    /// As OT sender, sends the corrections p⁰ − p¹ + b. `message` is room for them.
    pub(crate) fn respond(
        &mut self,
        party: &Party,
        peer: usize,
        link: &mut dyn OtLink,
        message: &mut Vec<u8>,
    ) -> Result<()> {
        let (mut of_zeros, mut of_ones, bytes) = (Widener::new(), Widener::new(), self.bytes);
        // Whole numbers are written, each over the excess of the one before.
        message.resize(self.message_bytes() + 8 * N, 0);
        link.offer(party, self.bits.len(), &mut |row, zeros, ones| {
            let (zeros, ones) = (of_zeros.widen(zeros), of_ones.widen(ones));
            let (b, c) = (&self.b[row / self.tau], &mut self.c[row]);
            let corrections = &mut message[row * ROW * bytes..];
            for lane in 0..ROW {
                c[lane] -= zeros[lane];
                let correction = b[lane] + zeros[lane] - ones[lane];
                corrections[lane * bytes..][..8 * N]
                    .copy_from_slice(bytemuck::bytes_of(&correction));
            }
        })?;
        party.send(peer, &message[..self.message_bytes()])
    }

    /// As OT receiver, adds the corrections of its set bits.
    pub(crate) fn finish(&mut self, party: &Party, peer: usize) -> Result<()> {
        let message = party.receive(peer, self.message_bytes())?;
        let (bytes, mut masks) = (self.bytes, [0; ROW]);
        for (row, (c, &bits)) in self.c.iter_mut().zip(&self.bits).enumerate() {
            let corrections = &message[row * ROW * bytes..];
            spread(bits, &mut masks);
            for lane in 0..ROW {
                c[lane] += Wide::from_bytes(&corrections[lane * bytes..]) & Wide([masks[lane]; N]);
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
        let mut weights = [[[Wide::ZERO; 2]; COMBINED_ROWS]; ROW];
        let mut masks = [[0; ROW]; COMBINED_ROWS];
        let groups = self.bits.chunks(self.tau).zip(self.c.chunks(self.tau));
        for ((bits, products), b) in groups.zip(&self.b) {
            let mut sums = [[[Wide::ZERO; 2]; 2]; ROW];
            for (bits, products) in bits
                .chunks(COMBINED_ROWS)
                .zip(products.chunks(COMBINED_ROWS))
            {
                coin.fill(&mut weights);
                bits.iter()
                    .zip(&mut masks)
                    .for_each(|(&bits, masks)| spread(bits, masks));
                for (lane, (sums, weights)) in sums.iter_mut().zip(&weights).enumerate() {
                    let [mut real, mut victim] = *sums;
                    for ((products, masks), weights) in products.iter().zip(&masks).zip(weights) {
                        for ([a, c], &weight) in [&mut real, &mut victim].into_iter().zip(weights) {
                            *a += weight & Wide([masks[lane]; N]);
                            *c += weight * products[lane];
                        }
                    }
                    *sums = [real, victim];
                }
            }
            // This party's own term of c needs no OT.
            for ([[a, c], [victim_a, victim_c]], &b) in sums.into_iter().zip(b) {
                candidates.a.push(a);
                candidates.c.push(c + a * b);
                candidates.victim_a.push(victim_a);
                candidates.victim_c.push(victim_c + victim_a * b);
            }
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
