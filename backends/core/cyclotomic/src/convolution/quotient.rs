//! The rings that products are taken in, and the sizes of their transforms.

/// The shortest transform, which holds a padded plane.
const MIN_SIZE: usize = 32;
/// N/n is at most this, since folding takes that many steps.
const MAX_FOLDS: usize = 64;

/// The ring that products are taken in.
#[derive(Clone, Copy)]
pub enum Quotient {
    /// Modulo X^n − 1, with coefficients from X⁰ on.
    Cyclic(usize),
    /// Modulo Φ_m, with coefficients from X¹ on.
    Cyclotomic(usize),
}

impl Quotient {
    /// The number of coefficients.
    pub(super) fn len(self) -> usize {
        match self {
            Self::Cyclic(period) => period,
            Self::Cyclotomic(index) => index - 1,
        }
    }

    pub(super) fn is_twisted(self) -> bool {
        matches!(self, Self::Cyclic(period) if period.is_power_of_two() && period >= MIN_SIZE)
    }

    /// N and n. With n = 0 there is one transform.
    pub(super) fn sizes(self) -> (usize, usize) {
        if self.is_twisted() {
            return (self.len(), 0);
        }
        let needed = 2 * self.len().max(MIN_SIZE);
        let half = needed.next_power_of_two() / 2;
        let least = MIN_SIZE.max(half / MAX_FOLDS);
        match (needed - half).next_power_of_two().max(least) {
            rest if rest < half => (half, rest),
            _ => (2 * half, 0),
        }
    }

    /// The primes must be 1 modulo this.
    pub fn prime_step(self) -> u64 {
        2 * self.sizes().0 as u64
    }

    /// The words of one transform.
    pub fn spectrum_len(self) -> usize {
        self.sizes().0 + self.sizes().1
    }
}
