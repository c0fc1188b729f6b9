//! Wide discrete Gaussians, and the test of rejection sampling.

use std::f64::consts::{LN_2, LOG2_E};

use weir_party::{Prg, cpu};
use zeroize::Zeroizing;

/// Samples lie within this many deviations. The rest of the distribution weighs 2^-75.
pub(super) const TAIL: f64 = 10.0;

const CANDIDATES: usize = 1024;

/// Fills `samples` with deviation 2^`range_bits` / [`TAIL`].
///
/// Uniform candidates are kept with their Gaussian weight. Which ones are dropped shows in the
/// timing, and says nothing of the values that are kept.
pub(super) fn sample(prg: &mut Prg, range_bits: u32, samples: &mut [i64]) {
    let scale = TAIL / (1_u64 << range_bits) as f64;
    let mut drawn = Zeroizing::new([[0_i64; CANDIDATES]; 2]);
    let mut filled = 0;
    while filled < samples.len() {
        prg.fill(drawn.as_flattened_mut());
        let [candidates, coins] = &mut *drawn;
        cpu::vectorized(
            #[inline(always)]
            || {
                for (candidate, coin) in candidates.iter_mut().zip(coins.iter_mut()) {
                    *candidate >>= 63 - range_bits;
                    let deviations = *candidate as f64 * scale;
                    *coin = i64::from(wins(*coin, -0.5 * deviations * deviations));
                }
            },
        );
        let mut kept = 0;
        for index in 0..CANDIDATES {
            candidates[kept % CANDIDATES] = candidates[index];
            kept += coins[index] as usize;
        }
        let taken = kept.min(samples.len() - filled);
        samples[filled..][..taken].copy_from_slice(&candidates[..taken]);
        filled += taken;
    }
}

/// True with probability min(1, e^`exponent`) over a uniform `coin`, in constant time.
#[inline(always)]
pub(super) fn wins(coin: i64, exponent: f64) -> bool {
    const COINS: f64 = (1_u64 << 63) as f64;
    ((coin & i64::MAX) as f64) < COINS * exp(exponent.clamp(-100.0, 1.0))
}

/// e^x to within a few units in the last place. The system's version looks up a table.
#[inline(always)]
fn exp(x: f64) -> f64 {
    /// Adding this rounds to an integer, and leaves it in the low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    const TAYLOR: [f64; 14] = {
        let (mut terms, mut k) = ([1.0; 14], 1);
        while k < terms.len() {
            terms[k] = terms[k - 1] / k as f64;
            k += 1;
        }
        terms
    };
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let mut series = 0.0;
    for term in TAYLOR.iter().rev() {
        series = series * rest + term;
    }
    f64::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 52))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_accurate() {
        for step in -5000..100 {
            let x = f64::from(step) / 100.0;
            assert!((exp(x) / x.exp() - 1.0).abs() < 4e-16 * (1.0 + x.abs()));
        }
    }

    #[test]
    fn samples_have_gaussian_moments() {
        let mut samples = vec![0; 1 << 16];
        sample(&mut Prg::from_seed(&[1; 32]), 50, &mut samples);
        let moment = |power| {
            let scaled = samples.iter().map(|&x| x as f64 * TAIL / 2_f64.powi(50));
            scaled.map(|x| x.powi(power)).sum::<f64>() / samples.len() as f64
        };
        assert!(moment(1).abs() < 0.02);
        assert!((moment(2) - 1.0).abs() < 0.03);
        assert!((moment(4) - 3.0).abs() < 0.2);
    }
}
