//! Gilboa's products (Crypto 1999): additive shares of x·y mod 2^ℓ, from ℓ random OTs.
//!
//! The receiver chooses with the bits x_i. The sender, with pads p⁰ and p¹, sends the correction
//! d_i = p⁰ − p¹ + y. Then Σ 2^i·(p^{x_i} + x_i·d_i) and −Σ 2^i·p⁰ add up to x·y.

use weir_party::cpu::vectorized;
use weir_party::{Party, Result};

use crate::packing::{WordBytes, Words, pack, packed_bytes, unpack};
use crate::{OtLink, ROW, Row};

/// How much of each correction is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corrections {
    /// All ℓ bits, as ABY does.
    Whole,
    /// The ℓ − i bits that survive the multiplication by 2^i.
    Trimmed,
}

/// Products of one width, 128 at a time. Every step adds to `shares`, whose bits above the width
/// are arbitrary.
pub struct Gilboa {
    bits: usize,
    /// Where each bit's correction starts among those of one product, and where the last ends.
    starts: Vec<usize>,
    message: Vec<Words>,
}

#[inline(always)]
fn low_words(pads: &Row) -> impl Iterator<Item = u64> {
    bytemuck::cast_ref::<_, [[u64; 2]; ROW]>(pads)
        .iter()
        .map(|pad| pad[0])
}

impl Gilboa {
    /// Products modulo 2^`bits`, for a width from 1 to 64.
    pub fn new(bits: usize, corrections: Corrections) -> Self {
        debug_assert!((1..=64).contains(&bits));
        let start = |bit: usize| match corrections {
            Corrections::Whole => bit * bits,
            Corrections::Trimmed => (0..bit).map(|earlier| bits - earlier).sum(),
        };
        Self {
            bits,
            starts: (0..=bits).map(start).collect(),
            message: Vec::new(),
        }
    }

    /// What the sender sends for `groups` times 128 products.
    pub fn message_bytes(&self, groups: usize) -> usize {
        packed_bytes(groups * self.starts[self.bits])
    }

    /// The receiver's factors as choice bits: for each group, a row for each bit.
    pub fn choices(&self, factors: &[[u64; ROW]]) -> Vec<u128> {
        let planes = |group| bit_planes(group).into_iter().take(self.bits);
        factors.iter().flat_map(planes).collect()
    }

    /// The receiver's first step, on its [`choices`](Self::choices).
    pub fn request(
        &self,
        party: &Party,
        link: &mut dyn OtLink,
        choices: &[u128],
        shares: &mut [[u64; ROW]],
    ) -> Result<()> {
        link.choose(party, choices, &mut |row, pads| {
            let (shares, bit) = (&mut shares[row / self.bits], row % self.bits);
            vectorized(
                #[inline(always)]
                || add_chosen(shares, pads, bit),
            );
        })
    }

    /// The sender's step.
    pub fn respond(
        &mut self,
        party: &Party,
        peer: usize,
        link: &mut dyn OtLink,
        factors: &[[u64; ROW]],
        shares: &mut [[u64; ROW]],
    ) -> Result<()> {
        let length = self.message_bytes(factors.len()) / size_of::<Words>();
        let mut message = std::mem::take(&mut self.message);
        message.resize(length, [0; ROW]);
        link.offer(party, factors.len() * self.bits, &mut |row, zeros, ones| {
            let (group, bit) = (row / self.bits, row % self.bits);
            let (at, width) = self.place(group, bit);
            vectorized(
                #[inline(always)]
                || {
                    let corrections =
                        correct(&mut shares[group], &factors[group], zeros, ones, bit);
                    pack(&mut message, at, width, &corrections);
                },
            );
        })?;
        self.message = message;
        party.send(peer, bytemuck::cast_slice(&self.message))
    }

    /// The receiver's second step, on the factors behind its choices.
    pub fn finish(
        &self,
        party: &Party,
        peer: usize,
        factors: &[[u64; ROW]],
        shares: &mut [[u64; ROW]],
    ) -> Result<()> {
        let message = party.receive(peer, self.message_bytes(factors.len()))?;
        let message: &[WordBytes] = bytemuck::cast_slice(&message);
        vectorized(
            #[inline(always)]
            || {
                for (group, (factors, shares)) in factors.iter().zip(shares).enumerate() {
                    for bit in 0..self.bits {
                        let (at, width) = self.place(group, bit);
                        add_corrections(shares, factors, &unpack(message, at, width), bit);
                    }
                }
            },
        );
        Ok(())
    }

    /// The position and width of a correction in its lane.
    #[inline(always)]
    fn place(&self, group: usize, bit: usize) -> (usize, usize) {
        let (start, end) = (self.starts[bit], self.starts[bit + 1]);
        (group * self.starts[self.bits] + start, end - start)
    }
}

#[inline(always)]
fn add_chosen(shares: &mut Words, pads: &Row, bit: usize) {
    for (share, pad) in shares.iter_mut().zip(low_words(pads)) {
        *share = share.wrapping_add(pad << bit);
    }
}

#[inline(always)]
fn correct(shares: &mut Words, factors: &Words, zeros: &Row, ones: &Row, bit: usize) -> Words {
    let mut corrections = *factors;
    let pads = low_words(zeros).zip(low_words(ones));
    for ((share, correction), (zero, one)) in shares.iter_mut().zip(&mut corrections).zip(pads) {
        *share = share.wrapping_sub(zero << bit);
        *correction = correction.wrapping_add(zero).wrapping_sub(one);
    }
    corrections
}

/// A product with the factor's bit in place selects and shifts at once, without a branch.
#[inline(always)]
fn add_corrections(shares: &mut Words, factors: &Words, corrections: &Words, bit: usize) {
    for ((share, factor), correction) in shares.iter_mut().zip(factors).zip(corrections) {
        *share = share.wrapping_add(correction.wrapping_mul(factor & 1 << bit));
    }
}

/// Bit `j` of plane `i` is bit `i` of `words[j]`.
fn bit_planes(words: &Words) -> [u128; 64] {
    let mut lines: [[u64; 2]; 64] = std::array::from_fn(|j| [words[j], words[64 + j]]);
    for side in [32, 16, 8, 4, 2, 1] {
        let mask = u64::MAX / ((1 << side) + 1);
        for square in lines.chunks_exact_mut(2 * side) {
            let (upper, lower) = square.as_flattened_mut().split_at_mut(2 * side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> side ^ *lower) & mask;
                *lower ^= differing;
                *upper ^= differing << side;
            }
        }
    }
    bytemuck::cast(lines)
}
