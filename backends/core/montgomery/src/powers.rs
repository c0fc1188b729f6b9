//! Exponentiation by secrets: fixed windows, and table reads that touch every entry.
//!
//! Exponents are 64-bit words, least significant first, one number in each lane.

use weir_party::cpu;

use crate::{Lanes, Modulus, Residues};

/// The product of `base^exponent` over `terms`, with exponents below `2^bits` (Straus's method).
pub fn product(modulus: &Modulus, terms: &[(Residues, Vec<Lanes>)], bits: usize) -> Residues {
    let width = if bits > 128 { 5 } else { bits.min(3) };
    let table = |(base, _): &(Residues, _)| small_powers(modulus, base, width);
    let tables: Vec<_> = terms.iter().map(table).collect();
    let mut product = modulus.one();
    for position in (0..bits).step_by(width).rev() {
        for (table, (_, exponent)) in tables.iter().zip(terms) {
            let window = Lanes::window(exponent, position, width);
            product = modulus.multiply(&product, &select(table, window));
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

/// `base^0` to `base^(2^width - 1)`.
pub(crate) fn small_powers(modulus: &Modulus, base: &[Lanes], width: usize) -> Vec<Residues> {
    let mut powers = vec![modulus.one(), base.to_vec()];
    for exponent in 2..1 << width {
        powers.push(modulus.multiply(&powers[exponent - 1], base));
    }
    powers
}

/// In each lane, the entry of `table` that `index` names there.
fn select(table: &[Residues], index: Lanes) -> Residues {
    let mut chosen = vec![Lanes::default(); table[0].len()];
    cpu::vectorized(
        #[inline(always)]
        || {
            for (entry, number) in table.iter().zip(0..) {
                let mask = index.equal(number);
                for (chosen, &digit) in chosen.iter_mut().zip(entry) {
                    // Keeps the compiler from vectorising across digits instead of lanes.
                    std::hint::black_box(());
                    chosen.take(mask, digit);
                }
            }
        },
    );
    chosen
}

#[cfg(test)]
mod tests {
    use rug::Integer;
    use weir_party::Prg;

    use super::*;
    use crate::{FixedBase, LANES, random_bits, to_lanes};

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
                let table = FixedBase::new(&modulus, &bases[0], bits, 2 + bits % 6);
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
