//! Small public matrices modulo a power of two.

use rug::Integer;

use crate::Wide;

/// A matrix modulo 2^bits.
pub struct Matrix {
    rows: Vec<Vec<Integer>>,
    bits: u32,
}

impl Matrix {
    pub fn from_fn(
        rows: usize,
        columns: usize,
        bits: u32,
        entry: impl Fn(usize, usize) -> Integer,
    ) -> Self {
        let row = |i| (0..columns).map(|j| entry(i, j).keep_bits(bits)).collect();
        let rows = (0..rows).map(row).collect();
        Self { rows, bits }
    }

    pub fn transposed(&self) -> Self {
        let entry = |i: usize, j: usize| self.rows[j][i].clone();
        Self::from_fn(self.rows[0].len(), self.rows.len(), self.bits, entry)
    }

    pub fn times(&self, right: &Self) -> Self {
        let columns = right.transposed().rows;
        Self::from_fn(self.rows.len(), columns.len(), self.bits, |i, j| {
            Integer::dot(self.rows[i].iter().zip(&columns[j])).into()
        })
    }

    /// Gauss–Jordan elimination on odd pivots.
    pub fn inverse(self) -> Option<Self> {
        let Self { mut rows, bits } = self;
        let (size, modulus) = (rows.len(), Integer::from(1) << bits);
        for (i, row) in rows.iter_mut().enumerate() {
            row.extend((0..size).map(|j| Integer::from(i == j)));
        }
        for column in 0..size {
            let odd = (column..size).find(|&i| rows[i][column].is_odd())?;
            rows.swap(column, odd);
            let scale = rows[column][column].clone().invert(&modulus).ok()?;
            let scaled = |entry: &Integer| Integer::from(entry * &scale).keep_bits(bits);
            let pivot: Vec<Integer> = rows[column].iter().map(scaled).collect();
            for row in &mut rows {
                let multiple = row[column].clone();
                for (entry, above) in row.iter_mut().zip(&pivot) {
                    *entry -= above * &multiple;
                    entry.keep_bits_mut(bits);
                }
            }
            rows[column] = pivot;
        }
        let rows = rows.iter().map(|row| row[size..].to_vec()).collect();
        Some(Self { rows, bits })
    }

    /// The entries, row by row.
    pub fn to_wide(&self) -> Wide {
        Wide::from_integers(&self.rows.concat(), self.bits)
    }
}
