//! Gilboa's products (Crypto 1999): additive shares of x·y mod 2^ℓ, from random OTs.
//!
//! The receiver chooses with the bits x_i. The sender, with pads p⁰ and p¹, sends the correction
//! d_i = p⁰ − p¹ + y. Then Σ 2^i·(p^{x_i} + x_i·d_i) and −Σ 2^i·p⁰ add up to x·y.
//!
//! Two bits may share a 1-out-of-4 OT. Its corrections are p⁰ − p¹ + y, p⁰ − p² + 2y and
//! p¹ + p² − p⁰ − p³, which count if the first bit is set, if the second is, and if both are.

mod lanes;
mod packing;

use std::ops::Range;

use weir_party::cpu::vectorized;
use weir_party::{Party, Result};

use self::lanes::{add_chosen, add_corrections, bit_planes, correct, correct_pair};
use self::packing::{WordBytes, Words, pack, packed_bytes, unpack};
use crate::kernels::{Aligned, TILE};
use crate::{OtLink, ROW, Variant};

/// The pairs whose third corrections cost, in all, just what their OTs save.
const MOST_PAIRS: usize = 14;

/// How much of each correction is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corrections {
    /// All ℓ bits, as ABY does.
    Whole,
    /// The ℓ − i bits that survive the multiplication by 2^i.
    Trimmed,
    /// The same, with up to 28 top bits in pairs. That needs [`Variant::with_four`].
    Paired,
}

/// Products of one width, 128 at a time. Every step adds to `shares`, whose bits above the width
/// are arbitrary.
pub struct Gilboa {
    /// Low bits, which have an OT each.
    singles: usize,
    pairs: usize,
    /// For the single bits and for the pairs: where each correction starts among those of one
    /// product, and where the last ends.
    starts: [Vec<usize>; 2],
    message: Vec<Words>,
}

impl Gilboa {
    /// Products modulo 2^`bits`, for a width from 1 to 64.
    pub fn new(bits: usize, corrections: Corrections) -> Self {
        debug_assert!((1..=64).contains(&bits));
        let pairs = match corrections {
            Corrections::Paired => MOST_PAIRS.min(bits / 2),
            _ => 0,
        };
        let (singles, trimmed) = (
            bits - 2 * pairs,
            usize::from(corrections != Corrections::Whole),
        );
        let starts = |count, width: &dyn Fn(usize) -> usize| {
            (0..=count)
                .map(|index| (0..index).map(width).sum())
                .collect()
        };
        Self {
            singles,
            pairs,
            starts: [
                starts(singles, &|bit| bits - trimmed * bit),
                starts(3 * pairs, &|index| 2 * (pairs - index / 3)),
            ],
            message: Vec::new(),
        }
    }

    /// Groups for a batch of about `rows` rows of bits. With pairs, they fill whole tiles of each kind.
    pub fn batch_groups(&self, rows: usize) -> usize {
        let groups = rows / (self.singles + 2 * self.pairs);
        match self.pairs {
            0 => groups,
            _ => {
                groups.next_multiple_of(TILE >> (self.singles | self.pairs | TILE).trailing_zeros())
            }
        }
    }

    /// What receiver and sender send together for `groups` times 128 products.
    pub fn traffic(&self, variant: Variant, groups: usize) -> usize {
        variant.message_bytes(groups * self.singles)
            + variant.message_bytes_of_four(groups * self.pairs)
            + self.message_bytes(groups)
    }

    /// The receiver's factors as choice bits: the single rows of every group, then their pairs.
    pub fn choices(&self, factors: &[[u64; ROW]]) -> Vec<u128> {
        let (mut singles, mut pairs) = (Vec::new(), Vec::new());
        for planes in factors.iter().map(bit_planes) {
            singles.extend_from_slice(&planes[..self.singles]);
            pairs.extend_from_slice(&planes[self.singles..][..2 * self.pairs]);
        }
        [singles, pairs].concat()
    }

    /// The receiver's first step, on its [`choices`](Self::choices).
    pub fn request(
        &self,
        party: &Party,
        link: &mut dyn OtLink,
        choices: &[u128],
        shares: &mut [[u64; ROW]],
    ) -> Result<()> {
        let (singles, pairs) = choices.split_at(shares.len() * self.singles);
        if self.singles > 0 {
            link.choose(party, singles, &mut |row, pads| {
                add_chosen(&mut shares[row / self.singles], pads, row % self.singles);
            })?;
        }
        if self.pairs > 0 {
            link.choose_of_four(party, pairs.as_chunks().0, &mut |row, pads| {
                let bit = self.singles + 2 * (row % self.pairs);
                add_chosen(&mut shares[row / self.pairs], pads, bit);
            })?;
        }
        Ok(())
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
        let (groups, mut message) = (factors.len(), std::mem::take(&mut self.message));
        message.resize(self.message_bytes(groups) / size_of::<Words>(), [0; ROW]);
        let Aligned(values) = &mut Aligned([[0; ROW]; 3]);
        if self.singles > 0 {
            link.offer(party, groups * self.singles, &mut |row, zeros, ones| {
                let (group, bit) = (row / self.singles, row % self.singles);
                let (shares, y) = (&mut shares[group], &factors[group]);
                vectorized(
                    #[inline(always)]
                    || {
                        correct(shares, y, zeros, ones, bit, &mut values[0]);
                        pack(&mut message, self.place(group, bit), &values[0]);
                    },
                );
            })?;
        }
        if self.pairs > 0 {
            link.offer_of_four(party, groups * self.pairs, &mut |row, pads| {
                let (group, pair) = (row / self.pairs, row % self.pairs);
                let (shares, y) = (&mut shares[group], &factors[group]);
                vectorized(
                    #[inline(always)]
                    || {
                        correct_pair(shares, y, pads, self.singles + 2 * pair, values);
                        for (index, values) in (3 * pair..).zip(&*values) {
                            pack(&mut message, self.pair_place(groups, group, index), values);
                        }
                    },
                );
            })?;
        }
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
        let groups = factors.len();
        let message = party.receive(peer, self.message_bytes(groups))?;
        let message: &[WordBytes] = bytemuck::cast_slice(&message);
        vectorized(
            #[inline(always)]
            || {
                for (group, (x, shares)) in factors.iter().zip(shares).enumerate() {
                    for bit in 0..self.singles {
                        add_corrections(shares, x, unpack(message, self.place(group, bit)), bit);
                    }
                    let mut conditions = [*x; 3];
                    for (lane, x) in x.iter().enumerate() {
                        (conditions[1][lane], conditions[2][lane]) = (x >> 1, x & x >> 1);
                    }
                    for index in 0..3 * self.pairs {
                        let corrections = unpack(message, self.pair_place(groups, group, index));
                        add_corrections(
                            shares,
                            &conditions[index % 3],
                            corrections,
                            self.singles + index / 3 * 2,
                        );
                    }
                }
            },
        );
        Ok(())
    }

    fn message_bytes(&self, groups: usize) -> usize {
        packed_bytes(groups * (self.starts[0][self.singles] + self.starts[1][3 * self.pairs]))
    }

    /// The bits of its lane that a single bit's correction takes.
    #[inline(always)]
    fn place(&self, group: usize, bit: usize) -> Range<usize> {
        let before = group * self.starts[0][self.singles];
        before + self.starts[0][bit]..before + self.starts[0][bit + 1]
    }

    /// The pairs' corrections follow those of all `groups`' single bits.
    #[inline(always)]
    fn pair_place(&self, groups: usize, group: usize, index: usize) -> Range<usize> {
        let [singles, pairs] = &self.starts;
        let before = groups * singles[self.singles] + group * pairs[3 * self.pairs];
        before + pairs[index]..before + pairs[index + 1]
    }
}
