//! Exponentiation by secrets: fixed windows, and table reads that touch every entry.
//!
//! Exponents are 64-bit words, least significant first, one number in each lane.

use std::iter::successors;

use rug::Integer;
use weir_party::{Prg, cpu};

use crate::{LANES, Lanes, Modulus, Residues};

/// The product of `base^exponent` over `terms`, with exponents below `2^bits` (Straus's method).
pub fn product(modulus: &Modulus, terms: &[(Residues, Vec<Lanes>)], bits: usize) -> Residues {
    let width = if bits > 128 { 5 } else { bits.min(3) };
    let table = |(base, _): &(Residues, _)| small_powers(modulus, base, width);
    let tables: Vec<_> = terms.iter().map(table).collect();
    let mut product = modulus.one();
    for position in (0..bits).step_by(width).rev() {
        for (table, (_, exponent)) in tables.iter().zip(terms) {
            let window = Lanes::window(exponent, position, width);
            product = modulus.multiply(&product, &select(table, window, |digit| digit));
        }
        if position > 0 {
            product = square(modulus, product, width);
        }
    }
    product
}

/// `base^(2^times)`.
pub fn square(modulus: &Modulus, base: Residues, times: usize) -> Residues {
    (0..times).fold(base, |power, _| modulus.multiply(&power, &power))
}

/// The powers of one base, tabulated so that an exponent costs one product per window.
pub struct FixedBase {
    width: usize,
    /// For each window, for each of its values, the digits of that power.
    windows: Vec<Vec<Vec<u64>>>,
}

impl FixedBase {
    /// For exponents below `2^bits`, taken `width` bits at a time.
    pub fn new(modulus: &Modulus, base: &Integer, bits: usize, width: usize) -> Self {
        let next = |base: &Integer| {
            let square = |power: Integer, _| power.square() % modulus.value();
            Some((0..width).fold(base.clone(), square))
        };
        let bases = successors(Some(base.clone()), next);
        let bases: Vec<_> = bases.take(bits.div_ceil(width)).collect();
        let mut windows = Vec::new();
        for bases in bases.chunks(LANES) {
            let table = small_powers(modulus, &modulus.load(bases), width);
            for lane in 0..bases.len() {
                let digits = |power: &Residues| power.iter().map(|digit| digit.0[lane]).collect();
                windows.push(table.iter().map(digits).collect());
            }
        }
        Self { width, windows }
    }

    /// `base^(value·2^(window·width))`.
    pub fn entry(&self, window: usize, value: Lanes) -> Residues {
        select(&self.windows[window], value, |digit| Lanes([digit; LANES]))
    }

    /// `factor·base^exponent`.
    pub fn times_power(&self, modulus: &Modulus, factor: Residues, exponent: &[Lanes]) -> Residues {
        (0..self.windows.len()).fold(factor, |product, window| {
            let value = Lanes::window(exponent, window * self.width, self.width);
            modulus.multiply(&product, &self.entry(window, value))
        })
    }

    /// `factor·base^r`, with r uniform over all that the table holds.
    pub fn times_random(&self, modulus: &Modulus, factor: Residues, prg: &mut Prg) -> Residues {
        let words = (self.windows.len() * self.width).div_ceil(64);
        self.times_power(modulus, factor, &prg.vector(words))
    }
}

/// `base^0` to `base^(2^width - 1)`.
fn small_powers(modulus: &Modulus, base: &[Lanes], width: usize) -> Vec<Residues> {
    let mut powers = vec![modulus.one(), base.to_vec()];
    for exponent in 2..1 << width {
        powers.push(modulus.multiply(&powers[exponent - 1], base));
    }
    powers
}

/// In each lane, the entry of `table` that `index` names there.
fn select<T: Copy>(table: &[Vec<T>], index: Lanes, spread: impl Fn(T) -> Lanes) -> Residues {
    let mut chosen = vec![Lanes::default(); table[0].len()];
    cpu::vectorized(
        #[inline(always)]
        || {
            for (entry, number) in table.iter().zip(0..) {
                let mask = index.equal(number);
                for (chosen, &digit) in chosen.iter_mut().zip(entry) {
                    // Keeps the compiler from vectorising across digits instead of lanes.
                    std::hint::black_box(());
                    chosen.take(mask, spread(digit));
                }
            }
        },
    );
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{random_bits, to_lanes};

    #[test]
    fn every_kernel_agrees_with_gmp() {
        let mut prg = Prg::from_seed(&[1; 32]);
        // The sizes lie on both sides of a digit boundary, or a change of digit width, of each kernel.
        for (modulus_bits, bits) in [
            (102, 1),
            (103, 7),
            (126, 64),
            (127, 130),
            (897, 9),
            (898, 9),
            (3072, 65),
            (3554, 3),
            (3555, 3),
        ] {
            let value = (Integer::from(1) << modulus_bits) - (random_bits(&mut prg, 40) | 1u32);
            let mut draw = |bits| -> Vec<_> {
                let largest = (Integer::from(1) << bits) - 1;
                let random = (1..LANES).map(|_| random_bits(&mut prg, bits));
                random.chain([largest]).collect()
            };
            let (bases, exponents) = (draw(modulus_bits), draw(bits));
            let words = to_lanes(&exponents, 64, bits.div_ceil(64));
            let power = |base: &Integer, lane: usize| {
                base.clone().pow_mod(&exponents[lane], &value).unwrap()
            };
            for level in cpu::levels() {
                let modulus = Modulus::on(&value, level);
                let free = product(&modulus, &[(modulus.load(&bases), words.clone())], bits);
                let table = FixedBase::new(&modulus, &bases[0], bits, 5);
                let both = table.times_power(&modulus, free, &words);
                let (low_words, both) = (modulus.fingerprints(&both), modulus.store(&both));
                assert_eq!(low_words.0, both.each_ref().map(Integer::to_u64_wrapping));
                for (lane, found) in both.iter().enumerate() {
                    let expected = power(&bases[lane], lane) * power(&bases[0], lane) % &value;
                    assert_eq!(*found, expected, "{modulus_bits} bits on {level:?}");
                }
            }
        }
    }
}
