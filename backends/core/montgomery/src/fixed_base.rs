//! Powers of one base, tabulated so that an exponent costs one product for each window.

use std::array::from_fn;
use std::iter::successors;

use rug::Integer;
use weir_party::{Prg, cpu};

use crate::powers::small_powers;
use crate::{LANES, Lanes, Modulus, Residues, lanes};

/// The words of an entry that are read together, so that their sums stay in registers.
const BLOCK: usize = 4;

/// The table of one base.
pub struct FixedBase {
    width: usize,
    /// For each window, for each block of words, that block of each of the window's powers.
    /// Whole words take less than half the room, and the reading, of a kernel's short digits.
    windows: Vec<Vec<[u64; BLOCK]>>,
}

impl FixedBase {
    /// The width, up to `widest`, at which a table and `uses` powers together cost least.
    pub fn width_for(uses: u64, widest: usize) -> usize {
        // In products, for each bit of the exponent. Reading 512 entries takes as long as one.
        let cost = |&width: &usize| {
            let (entries, groups) = (1_u64 << width, uses.div_ceil(LANES as u64));
            (512 * (entries - 2) / LANES as u64 + groups * (512 + entries)) / width as u64
        };
        (2..=widest).min_by_key(cost).unwrap_or(widest)
    }

    /// For exponents below `2^bits`, taken `width` bits at a time.
    pub fn new(modulus: &Modulus, base: &Integer, bits: usize, width: usize) -> Self {
        let next = |base: &Integer| {
            let square = |power: Integer, _| power.square() % modulus.value();
            Some((0..width).fold(base.clone(), square))
        };
        let bases = successors(Some(base.clone()), next);
        let bases: Vec<_> = bases.take(bits.div_ceil(width)).collect();
        let length = (modulus.digits.len() * modulus.digit_bits).div_ceil(64 * BLOCK) * BLOCK;
        let mut windows = Vec::new();
        for bases in bases.chunks(LANES) {
            let powers = small_powers(modulus, &modulus.load(bases), width);
            let words = |power: &Residues| lanes::join(power, modulus.digit_bits, length);
            let powers: Vec<_> = powers.iter().map(words).collect();
            windows.extend((0..bases.len()).map(|lane| {
                let blocks = |first: usize| {
                    let block = move |words: &Vec<Lanes>| from_fn(|at| words[first + at].0[lane]);
                    powers.iter().map(block)
                };
                (0..length).step_by(BLOCK).flat_map(blocks).collect()
            }));
        }
        Self { width, windows }
    }

    /// `base^(value·2^(window·width))`. It reads every entry.
    pub fn entry(&self, modulus: &Modulus, window: usize, value: Lanes) -> Residues {
        let (table, entries) = (&self.windows[window], 1 << self.width);
        let mut masks = Vec::with_capacity(entries);
        let mut words = Vec::with_capacity(table.len() / entries * BLOCK);
        cpu::vectorized(
            #[inline(always)]
            || {
                for number in 0..entries {
                    masks.push(value.equal(number as u64));
                }
                for blocks in table.chunks_exact(entries) {
                    let mut sums = [Lanes::default(); BLOCK];
                    for (block, &mask) in blocks.iter().zip(&masks) {
                        // Keeps the compiler from vectorising across entries instead of lanes.
                        std::hint::black_box(());
                        for (sum, &word) in sums.iter_mut().zip(block) {
                            sum.take(mask, Lanes([word; LANES]));
                        }
                    }
                    words.extend_from_slice(&sums);
                }
            },
        );
        lanes::cut(&words, modulus.digit_bits, modulus.digits.len())
    }

    /// `factor·base^exponent`.
    pub fn times_power(&self, modulus: &Modulus, factor: Residues, exponent: &[Lanes]) -> Residues {
        (0..self.windows.len()).fold(factor, |product, window| {
            let value = Lanes::window(exponent, window * self.width, self.width);
            modulus.multiply(&product, &self.entry(modulus, window, value))
        })
    }

    /// `factor·base^r`, with r uniform over all that the table holds.
    pub fn times_random(&self, modulus: &Modulus, factor: Residues, prg: &mut Prg) -> Residues {
        let words = (self.windows.len() * self.width).div_ceil(64);
        self.times_power(modulus, factor, &prg.vector(words))
    }
}

#[test]
fn a_table_grows_with_its_use() {
    let widths = [1, 1000, 1 << 41].map(|uses| FixedBase::width_for(uses, 7));
    assert!(widths[0] <= 3 && widths[1] >= 6 && widths[2] == 7);
}
