//! Harvey's butterflies, a lane at a time: below 4p while splitting, and 2p while merging.
//!
//! Eight lanes a call are work enough, and inlining them all would multiply the compile time.

use super::{Butterflies, Row, eight};
use crate::kernels::Lanes;

#[derive(Clone, Copy)]
pub(in crate::kernels) struct Scalar(u64);

impl Butterflies for Scalar {
    type Octet = Row;
    /// Each w, and its quotient times 2^12.
    type Twiddle = [(u64, u64); 8];

    fn new(prime: u64) -> Self {
        Self(prime)
    }

    #[inline(never)]
    fn twiddle(self, quotients: Row) -> Self::Twiddle {
        quotients.map(|quotient| {
            let rounded_up = quotient.mul_add(self.0, (1 << 52) - 1) >> 52;
            (rounded_up as u64, quotient << 12)
        })
    }

    fn enter(self, x: Row) -> Row {
        x
    }

    #[inline(never)]
    fn leave(self, x: Row) -> Row {
        x.map(|x| x.reduce_once(2 * self.0).reduce_once(self.0))
    }

    #[inline(always)]
    fn multiply(self, x: Row, w: Self::Twiddle) -> Row {
        eight!(i => {
            let (value, quotient) = w[i];
            x[i].mul_factor(crate::kernels::Factor { value, quotient }, self.0)
        })
    }

    #[inline(never)]
    fn split(self, x: Row, y: Row, w: Self::Twiddle) -> [Row; 2] {
        let (x, t) = (x.map(|x| x.reduce_once(2 * self.0)), self.multiply(y, w));
        [
            eight!(i => x[i].add(t[i])),
            eight!(i => x[i].add(2 * self.0).sub(t[i])),
        ]
    }

    #[inline(never)]
    fn merge(self, x: Row, y: Row, w: Self::Twiddle) -> [Row; 2] {
        let sum = eight!(i => x[i].add(y[i]).reduce_once(2 * self.0));
        [
            sum,
            self.multiply(eight!(i => y[i].add(2 * self.0).sub(x[i])), w),
        ]
    }

    #[inline(never)]
    fn transpose(self, rows: [Row; 8]) -> [Row; 8] {
        eight!(column => eight!(row => rows[row][column]))
    }
}
