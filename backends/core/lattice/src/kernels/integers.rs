//! From multi-word integers to residues.

use super::crt::Target;
use super::{Lanes, Reducer, Weight, level};

/// No wider than a fast residue, so that digits sum as residues do.
const DIGIT_BITS: u32 = 50;
/// These bits start each sum, and so need no product.
const FIRST_BITS: u32 = 32;

/// Writes each integer modulo each of the `moduli`.
pub(crate) fn split(
    words: &[u64],
    bits: u32,
    signed: bool,
    moduli: &[Reducer],
    residues: &mut [u64],
) {
    let width = bits.div_ceil(64) as usize;
    let count = words.len() / width;
    let starts: Vec<u32> = (FIRST_BITS..bits).step_by(DIGIT_BITS as usize).collect();
    // With its top bit flipped, a signed integer is unsigned and 2^(bits − 1) too large.
    let flip = u64::from(signed) << ((bits - 1) % 64);
    let target = |&reducer: &Reducer| {
        let power = |exponent: u32| reducer.modulus.power(2, exponent.into());
        let weights = starts
            .iter()
            .map(|&start| Weight::new(power(start)))
            .collect();
        let excess = u64::from(signed) * (reducer.modulus.value() - power(bits - 1));
        (Target { reducer, weights }, excess)
    };
    let targets: Vec<_> = moduli.iter().map(target).collect();
    let widest = moduli.iter().map(|reducer| reducer.modulus.bits()).max();
    with_lanes!(level(count, widest.unwrap_or(0)), L => {
        let mut integer = vec![L::splat(0); width];
        let mut terms = vec![L::splat(0).operand(); starts.len()];
        for at in (0..count).step_by(L::COUNT) {
            for (index, word) in integer.iter_mut().enumerate() {
                *word = L::gather(&words[at * width..], width, index);
            }
            integer[width - 1] = integer[width - 1].add(L::splat(flip));
            let first = field(&integer, 0, FIRST_BITS.min(bits));
            for (term, &start) in terms.iter_mut().zip(&starts) {
                *term = field(&integer, start, DIGIT_BITS.min(bits - start)).operand();
            }
            for (i, (target, excess)) in targets.iter().enumerate() {
                let residue = target.combine(first.add(L::splat(*excess)), &terms);
                residue.store(&mut residues[i * count + at..]);
            }
        }
    });
}

/// The `length` bits of `integer` from bit `start`.
#[inline(always)]
fn field<L: Lanes>(integer: &[L], start: u32, length: u32) -> L {
    let (index, shift) = (start as usize / 64, start % 64);
    let mut bits = integer[index].shr(shift);
    if shift + length > 64 {
        bits = bits.or(integer[index + 1].shl(64 - shift));
    }
    bits.and(L::splat((1 << length) - 1))
}
