//! The random combinations of any number of batches, kept for one check in constant memory.
//!
//! One running sum would not do modulo a power of two. A cheater sees each coin, and so knows the
//! sum's error. Adding that error to a later batch clears its lowest bit every other time, until
//! none is left. So there are many sums, and a batch joins a random half of them: it clears a bit
//! in all of them with probability 2^-128.

use weir_party::Prg;

use crate::{Domain, Share};

/// The first batches have a sum each, and later ones are spread over these.
const SUMS: usize = u128::BITS as usize;

/// Sums of which some is wrong in as low a bit as any batch's combination was.
#[derive(Clone, Default)]
pub struct Combinations<Element>(Vec<Share<Element>>);

impl<Element: Copy> Combinations<Element> {
    /// Adds one batch's combination. `coin` must have been tossed after the batch was fixed.
    pub fn add<D: Domain<Element = Element>>(
        &mut self,
        domain: &D,
        coin: &mut Prg,
        combination: Share<Element>,
    ) {
        if self.0.len() < SUMS {
            return self.0.push(combination);
        }
        let chosen: u128 = coin.random();
        for (bit, sum) in self.0[..SUMS].iter_mut().enumerate() {
            if chosen >> bit & 1 == 1 {
                *sum = domain.add_shares(*sum, combination);
            }
        }
    }

    /// Keeps another thread's sums beside these.
    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The sums, each of which must be checked.
    pub fn sums(&self) -> &[Share<Element>] {
        &self.0
    }
}
