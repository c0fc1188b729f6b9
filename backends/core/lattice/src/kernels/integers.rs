//! From multi-word integers to residues.

use super::crt::Target;
use super::{Lanes, level};

/// No wider than a fast residue, so that digits sum as residues do.
pub(crate) const DIGIT_BITS: u32 = 50;

/// Writes each integer modulo each target, whose weights are those of the digits and then, if
/// `signed`, of the top bit.
pub(crate) fn split(
    words: &[u64],
    bits: u32,
    signed: bool,
    targets: &[Target],
    residues: &mut [u64],
) {
    let width = bits.div_ceil(64) as usize;
    let count = words.len() / width;
    let digits = bits.div_ceil(DIGIT_BITS) as usize;
    let widest = targets.iter().map(|t| t.reducer.modulus.bits()).max();
    with_lanes!(level(count, widest.unwrap_or(0)), L => {
        let mut integer = vec![L::splat(0); width];
        let mut terms = vec![L::splat(0); digits + usize::from(signed)];
        for at in (0..count).step_by(L::COUNT) {
            for (index, word) in integer.iter_mut().enumerate() {
                *word = L::gather(&words[at * width..], width, index);
            }
            for (digit, start) in terms.iter_mut().zip((0..bits).step_by(DIGIT_BITS as usize)) {
                *digit = field(&integer, start, DIGIT_BITS.min(bits - start));
            }
            if signed {
                terms[digits] = field(&integer, bits - 1, 1);
            }
            for (i, target) in targets.iter().enumerate() {
                target.combine(&terms).store(&mut residues[i * count + at..]);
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
