//! Transposition of 128 × 128 bit matrices, one in each block of a register.

use super::{Column, Kernel, Tile, Vector, run};
use crate::{ROW, Row};

/// Rows that are transposed together.
pub(crate) const BAND: usize = 4;

/// Transposed rows, and room for the half-way result.
#[repr(C, align(64))]
pub(crate) struct Band {
    pub rows: [Row; BAND],
    lines: [[[u128; BAND]; 16]; 8],
}

impl Band {
    pub(crate) const EMPTY: Self = Self {
        rows: [[0; ROW]; BAND],
        lines: [[[0; BAND]; 16]; 8],
    };

    /// Bit `c` of `rows[r][j]` becomes bit `j` of `tile[c][first + r]`.
    /// Before that, the columns of `added` are added to each half of the tile's.
    pub(crate) fn transpose(&mut self, tile: &Tile, added: Option<&[Column; 64]>, first: usize) {
        run(Transpose {
            tile,
            added,
            first,
            band: self,
        });
    }
}

pub(super) struct Transpose<'a> {
    pub tile: &'a Tile,
    pub added: Option<&'a [Column; 64]>,
    pub first: usize,
    pub band: &'a mut Band,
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
    // Written out, so that the lines stay in registers.
    macro_rules! pairs {
        ($($line:literal)*) => { [$(lines[$line].interleave(lines[$line + 8])),*] };
    }
    let [
        [a, b],
        [c, d],
        [e, f],
        [g, h],
        [i, j],
        [k, l],
        [m, n],
        [o, p],
    ] = pairs!(0 1 2 3 4 5 6 7);
    [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]
}

impl Kernel for Transpose<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        for step in 0..BAND / V::BLOCKS {
            let row = step * V::BLOCKS;
            for (group, columns) in self.tile.as_chunks::<8>().0.iter().enumerate() {
                let mut lines = [V::splat(&0); 8];
                for (line, column) in lines.iter_mut().zip(columns) {
                    *line = V::load(&column[self.first + row..]);
                }
                if let Some(added) = self.added {
                    for (line, column) in lines.iter_mut().zip(&added[group % 8 * 8..]) {
                        *line = line.xor(V::load(&column[self.first + row..]));
                    }
                }
                swap_squares::<V, 4>(&mut lines, 0x0f);
                swap_squares::<V, 2>(&mut lines, 0x33);
                swap_squares::<V, 1>(&mut lines, 0x55);
                // Byte m of line b is now byte `group` of the output 8m + b, with a row in each
                // block. Stores are cheaper with one row in a register, and a b in each block.
                for square in 0..8 / V::BLOCKS {
                    V::transpose_blocks(&mut lines[square * V::BLOCKS..]);
                }
                for (line, half_way) in lines.iter().zip(&mut self.band.lines) {
                    line.store(&mut half_way[group]);
                }
            }
            for (index, lines) in self.band.lines.iter().enumerate() {
                let (within, bit) = (index % V::BLOCKS, index - index % V::BLOCKS);
                let out = &mut self.band.rows[row + within];
                let mut registers = [V::splat(&0); 16];
                for (register, line) in registers.iter_mut().zip(lines) {
                    *register = V::load(line);
                }
                let lines = shuffle(shuffle(shuffle(shuffle(registers))));
                for (byte, line) in lines.iter().enumerate() {
                    line.store(&mut out[8 * byte + bit..]);
                }
            }
        }
    }
}
