//! Transposition of 128 × 128 bit matrices, one in each block of a register.

use super::{Aligned, Kernel, Tile, Vector, run};
use crate::{ROW, Row};

/// Rows that are transposed together.
pub(crate) const BAND: usize = 4;

/// Bit `c` of `rows[r][j]` becomes bit `j` of `tile[c][first + r]`.
pub(crate) fn transpose(tile: &Tile, first: usize, rows: &mut Aligned<[Row; BAND]>) {
    run(Transpose {
        tile,
        first,
        rows: &mut rows.0,
    });
}

pub(super) struct Transpose<'a> {
    pub tile: &'a Tile,
    pub first: usize,
    pub rows: &'a mut [Row; BAND],
}

/// Exchanges the off-diagonal squares of side `SIDE` in the 8 × 8 bit matrix at each byte.
#[inline(always)]
fn swap_squares<V: Vector, const SIDE: usize>(lines: &mut [V; 8], mask: u8) {
    let mask = V::splat(&u128::from_le_bytes([mask; 16]));
    for pair in 0..4 {
        let upper = pair / SIDE * 2 * SIDE + pair % SIDE;
        let differing = lines[upper]
            .shift_right(SIDE as u32)
            .xor(lines[upper + SIDE])
            .and(mask);
        lines[upper + SIDE] = lines[upper + SIDE].xor(differing);
        lines[upper] = lines[upper].xor(differing.shift_left(SIDE as u32));
    }
}

/// A perfect shuffle. Four of them transpose 16 × 16 bytes.
#[inline(always)]
fn shuffle<V: Vector>(lines: [V; 16]) -> [V; 16] {
    let mut shuffled = lines;
    for i in 0..8 {
        [shuffled[2 * i], shuffled[2 * i + 1]] = lines[i].interleave(lines[i + 8]);
    }
    shuffled
}

impl Kernel for Transpose<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        for step in 0..BAND / V::BLOCKS {
            let row = step * V::BLOCKS;
            // Byte m of `bytes[b][g]` is byte g of the output 8m + b.
            let mut bytes = [[V::splat(&0); 16]; 8];
            for (group, columns) in self.tile.as_chunks::<8>().0.iter().enumerate() {
                let mut lines = [V::splat(&0); 8];
                for (line, column) in lines.iter_mut().zip(columns) {
                    *line = V::load(&column[self.first + row..]);
                }
                swap_squares::<V, 4>(&mut lines, 0x0f);
                swap_squares::<V, 2>(&mut lines, 0x33);
                swap_squares::<V, 1>(&mut lines, 0x55);
                for bit in 0..8 {
                    bytes[bit][group] = lines[bit];
                }
            }
            let out = self.rows[row..].as_flattened_mut();
            for (bit, lines) in bytes.iter().enumerate() {
                let lines = shuffle(shuffle(shuffle(shuffle(*lines))));
                for (byte, line) in lines.iter().enumerate() {
                    line.scatter(&mut out[8 * byte + bit..], ROW);
                }
            }
        }
    }
}
