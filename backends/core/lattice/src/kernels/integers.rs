//! From multi-word integers to residues.

use zeroize::Zeroizing;

use super::terms::{BLOCK, Row, Target, Terms, blocks, position, unrolled};
use super::{Lanes, Reducer, Weight, level, prefetch_ahead};
use crate::Words;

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
    let target = |&reducer: &Reducer| {
        let power = |exponent: u32| reducer.modulus.power(2, exponent.into());
        let weights = starts
            .iter()
            .map(|&start| Weight::new(power(start)))
            .collect();
        let constant = u64::from(signed) * (reducer.modulus.value() - power(bits - 1));
        Target {
            reducer,
            constant,
            weights,
        }
    };
    let targets: Vec<_> = moduli.iter().map(target).collect();
    let widest = moduli.iter().map(|reducer| reducer.modulus.bits()).max();
    let mut terms = Terms::new(level(count, widest.unwrap_or(0)), count, starts.len());
    let mut planes = Zeroizing::new(Words::zeroed(width * BLOCK));
    let (planes, _) = planes.as_chunks_mut::<BLOCK>();
    for block in blocks(count) {
        let words = &words[block.start * width..block.end * width];
        with_lanes!(terms.level, L => {
            prefetch_ahead(words);
            // Plane k gets word k of each integer.
            unrolled!(width => for (at, integer) in words.chunks_exact(width).take(BLOCK).enumerate() {
                for index in 0..width {
                    planes[..width][index][at] = integer[index];
                }
            });
            let (rows, small) = terms.parts();
            let first = Digit::new(planes, 0, FIRST_BITS.min(bits), signed && bits <= FIRST_BITS);
            for at in (0..block.len() / L::COUNT).map(position::<L>) {
                L::store_operand(first.at::<L>(at).operand(), &mut small[at..]);
            }
            for (row, &start) in rows.iter_mut().zip(&starts) {
                let length = DIGIT_BITS.min(bits - start);
                let digit = Digit::new(planes, start, length, signed && start + length == bits);
                for at in (0..block.len() / L::COUNT).map(position::<L>) {
                    L::store_operand(digit.at::<L>(at).operand(), &mut row[at..]);
                }
            }
        });
        terms.combine(&targets, residues, block, false);
    }
}

/// Some bits of each integer of a block.
struct Digit<'a> {
    /// The planes of its first and last bits.
    ends: [&'a Row; 2],
    shift: u32,
    flip: u64,
    mask: u64,
}

impl<'a> Digit<'a> {
    #[inline(always)]
    fn new(planes: &'a [Row], start: u32, length: u32, has_sign: bool) -> Self {
        Self {
            ends: [
                &planes[start as usize / 64],
                &planes[(start + length - 1) as usize / 64],
            ],
            shift: start % 64,
            flip: u64::from(has_sign) << (length - 1),
            mask: (1 << length) - 1,
        }
    }

    /// Where one plane holds the whole digit, the second repeats it or is masked away.
    #[inline(always)]
    fn at<L: Lanes>(&self, at: usize) -> L {
        let (low, high) = (L::load(&self.ends[0][at..]), L::load(&self.ends[1][at..]));
        let bits = low
            .shr(self.shift % 64)
            .or(high.shl((64 - self.shift) % 64));
        bits.add(L::splat(self.flip)).and(L::splat(self.mask))
    }
}
