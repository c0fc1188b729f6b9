//! Wide discrete Gaussians, and the test of rejection sampling, in integers alone.
//!
//! A mask x within ±8·K has weight 2^−(x/K)². K is a power of two, so that exponents are exact.

use weir_party::Prg;
use zeroize::Zeroizing;

/// The range in deviations, 8·√(2·ln 2). The rest of the distribution weighs 2^-67.
pub(super) const TAIL: f64 = 9.419_280_180_123_797;

/// The range is 2^this bands of width K.
pub(super) const BAND_BITS: u32 = 3;

/// An exponent has this many bits after its point.
pub(super) const FRACTION_BITS: u32 = 64;

const CANDIDATES: usize = 512;

/// The running sums of the bands' weights 2^−b², scaled to nearly fill a word.
const BANDS: [u64; 1 << BAND_BITS] = {
    let (mut sums, mut band, mut sum) = ([0; 1 << BAND_BITS], 0, 0);
    while band < sums.len() {
        sum += 20_945 << (49 - band * band);
        sums[band] = sum;
        band += 1;
    }
    sums
};

/// (ln 2)^k / k!, in units of 2^-63.
const TAYLOR: [u64; 19] = {
    const LN_2: u128 = 0xb172_17f7_d1cf_79ab;
    let (mut terms, mut k) = ([1 << 63; 19], 1);
    while k < terms.len() {
        terms[k] = ((terms[k - 1] as u128 * LN_2) >> 64) as u64 / k as u64;
        k += 1;
    }
    terms
};

/// Fills `samples` with deviation 2^`range_bits` / [`TAIL`].
///
/// Which candidates are dropped shows in the timing, and says nothing of the values that are kept.
pub(super) fn sample(prg: &mut Prg, range_bits: u32, samples: &mut [i64]) {
    let mut drawn = Zeroizing::new([[0_u64; 3]; CANDIDATES]);
    let mut filled = 0;
    while filled < samples.len() {
        prg.fill(&mut drawn[..]);
        for words in drawn.as_chunks_mut::<4>().0 {
            weigh(range_bits - BAND_BITS, words);
        }
        for &[value, kept, _] in drawn.iter() {
            if let Some(sample) = samples.get_mut(filled) {
                *sample = value as i64;
                filled += kept as usize;
            }
        }
    }
}

/// Turns each three uniform words into a candidate K·(b + f), and 1 if it is kept.
///
/// Band b is drawn with weight 2^−b² and f is uniform, so 2^−f·(2b + f) is the weight still due.
#[inline(always)]
fn weigh<const LANES: usize>(width_bits: u32, words: &mut [[u64; 3]; LANES]) {
    let mut exponents = [0; LANES];
    let coins = words.map(|[_, _, coin]| coin);
    for ([first, second, _], exponent) in words.iter_mut().zip(&mut exponents) {
        let band: u64 = BANDS.iter().map(|&sum| u64::from(*first >= sum)).sum();
        let (fraction, negative) = (*second & !(u64::MAX >> width_bits), *second & 1);
        *exponent =
            u128::from(fraction) * u128::from(2 * band) + u128::from(high(fraction, fraction));
        let magnitude = band << width_bits | fraction >> (64 - width_bits);
        *first = (magnitude ^ negative.wrapping_neg()).wrapping_add(negative);
        // Zero would otherwise count once for each sign.
        *second = u64::from((band < 1 << BAND_BITS) & (magnitude >= negative));
    }
    for ([_, kept, _], won) in words.iter_mut().zip(wins(coins, exponents)) {
        *kept &= u64::from(won);
    }
}

/// True with probability min(1, 2^−`exponent`) over a uniform `coin`, in constant time.
pub(super) fn passes(coin: u64, exponent: i128) -> bool {
    let positive = (exponent & !(exponent >> 127)) as u128;
    let is_tiny = positive >> (FRACTION_BITS + 6) != 0;
    wins([coin], [positive])[0] & !is_tiny
}

/// For exponents below 64.
#[inline(always)]
fn wins<const LANES: usize>(coins: [u64; LANES], exponents: [u128; LANES]) -> [bool; LANES] {
    let weights = weights(exponents);
    std::array::from_fn(|lane| coins[lane] >> 1 < weights[lane])
}

/// 2^(63 − exponent), to within 32. The lanes' products overlap in the processor.
#[inline(always)]
fn weights<const LANES: usize>(exponents: [u128; LANES]) -> [u64; LANES] {
    let mut series = [0; LANES];
    for &term in TAYLOR.iter().rev() {
        for (series, &exponent) in series.iter_mut().zip(&exponents) {
            *series = term.wrapping_sub(high(*series, exponent as u64));
        }
    }
    std::array::from_fn(|lane| series[lane].wrapping_shr((exponents[lane] >> FRACTION_BITS) as u32))
}

#[inline(always)]
fn high(a: u64, b: u64) -> u64 {
    ((u128::from(a) * u128::from(b)) >> 64) as u64
}

#[cfg(test)]
mod tests {
    use rug::Integer;
    use rug::ops::Pow;

    use super::*;

    #[test]
    fn weights_have_58_bits() {
        for step in 0..1024_u32 {
            // The weight of step/256, to the power 256, is a power of two.
            let [weight] = weights([u128::from(step) << 56]);
            let power = |weight: u64| Integer::from(weight).pow(256_u32);
            let exact = Integer::from(1) << (63 * 256 - step);
            assert!(power(weight - 32) < exact && exact < power(weight + 32));
        }
    }

    #[test]
    fn the_rejection_test_is_clamped() {
        let one = 1 << FRACTION_BITS;
        assert!(passes(u64::MAX, -5 * one) && passes(u64::MAX, 0));
        assert!(passes(u64::MAX / 2, one) && !passes(u64::MAX / 2 + 1, one));
        assert!(!passes(0, 64 * one) && !passes(0, i128::MAX));
    }

    #[test]
    fn each_value_has_its_weight() {
        let mut samples = vec![0; 1 << 18];
        sample(&mut Prg::from_seed(&[1; 32]), BAND_BITS + 2, &mut samples);
        let weight = |x: i64| (-(x as f64 / 4.0).powi(2)).exp2();
        let scale = samples.len() as f64 / (-31..32).map(weight).sum::<f64>();
        for x in -32..=32 {
            let count = samples.iter().filter(|&&sample| sample == x).count() as f64;
            let expected = scale * weight(x);
            assert!(
                (count - expected).abs() < 4.0 * expected.sqrt() + 1.0,
                "{x}"
            );
        }
    }

    #[test]
    fn wide_samples_have_gaussian_moments() {
        let mut samples = vec![0; 1 << 16];
        sample(&mut Prg::from_seed(&[1; 32]), 57, &mut samples);
        let moment = |power| {
            let scaled = samples.iter().map(|&x| x as f64 * TAIL / 2_f64.powi(57));
            scaled.map(|x| x.powi(power)).sum::<f64>() / samples.len() as f64
        };
        assert!(moment(1).abs() < 0.02);
        assert!((moment(2) - 1.0).abs() < 0.03);
        assert!((moment(4) - 3.0).abs() < 0.2);
    }
}
