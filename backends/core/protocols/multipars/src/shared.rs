//! Vectors of authenticated shares.

use std::ops::Range;

use weir_cyclotomic::Wide;

/// This party's shares of some values and of their MACs, both of one width.
#[derive(Clone)]
pub struct Shared {
    pub value: Wide,
    pub mac: Wide,
}

/// Shares of a, b and c.
pub struct Triples {
    pub a: Shared,
    pub b: Shared,
    pub c: Shared,
}

impl Shared {
    /// Applies a linear map.
    pub fn map(&self, map: impl Fn(&Wide) -> Wide) -> Self {
        Self {
            value: map(&self.value),
            mac: map(&self.mac),
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        self.map(|shares| shares.slice(range.clone()))
    }

    pub fn followed_by(&self, more: &Self) -> Self {
        Self {
            value: self.value.followed_by(&more.value),
            mac: self.mac.followed_by(&more.mac),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.value.add(&other.value);
        self.mac.add(&other.mac);
    }
}

impl Triples {
    pub fn parts(&self) -> [&Shared; 3] {
        [&self.a, &self.b, &self.c]
    }
}

/// The products of `left` with `right` or with its one value, as wide as `left`.
pub fn product(left: &Wide, right: &Wide) -> Wide {
    Wide::sum_of_products(&[(left, right)], left.bits())
}
