//! Replies: products with plaintexts, drowned and switched to q₀.
//!
//! The switch keeps only the top of what it is given. So the ciphertext and the key are switched
//! first, each to as few primes as leave the result the same (see [`Precision`]).

use rug::Integer;
use weir_party::Prg;

use super::reply::Reply;
use super::{Bgv, Ciphertext, Precision, PublicKey};
use crate::{Planes, Wide};

/// What one reply decrypts to: Σ ciphertextᵢ · factorᵢ + mask.
pub struct Product<'a> {
    /// A centred plaintext for each ciphertext. One of length one is a constant.
    pub factors: Vec<&'a Wide>,
    /// The plaintext of Enc′, in the reply's bits.
    pub mask: &'a Wide,
}

/// A ciphertext that is ready to be multiplied.
pub struct Multiplicand {
    halves: [Planes; 2],
    transformed: bool,
}

/// The transforms of a public key, for Enc′.
pub struct DrowningKey([Planes; 2]);

/// Enc′(mask), before the key is applied.
pub(super) struct Drowning {
    pub ephemeral: Wide,
    pub error: Wide,
    /// Above the mask, one uniform integer covers both the plaintext's upper bits and e₀.
    pub noise: Wide,
}

impl Bgv {
    /// Prepares a ciphertext for one call of [`Self::multiply`].
    pub fn multiplicand(&self, ciphertext: Ciphertext) -> Multiplicand {
        Multiplicand {
            halves: ciphertext.map(|half| self.to_product.apply(&self.ring, half)),
            transformed: false,
        }
    }

    /// Prepares it for many, none of which has a constant factor.
    pub fn lasting_multiplicand(&self, ciphertext: Ciphertext) -> Multiplicand {
        let halves = self.multiplicand(ciphertext).halves;
        Multiplicand {
            halves: halves.map(|half| self.ring.spectra(&half)),
            transformed: true,
        }
    }

    /// Prepares a peer's key for [`Self::multiply`].
    pub fn drowning_key(&self, key: &PublicKey) -> DrowningKey {
        DrowningKey(key.0.each_ref().map(|half| {
            let mut spectra =
                (self.ring).spectra(&self.to_drowning.apply(&self.ring, half.clone()));
            for (j, spectrum) in spectra.iter_mut().enumerate() {
                self.ring.channels[j].limb.scale(spectrum, self.lift(j));
            }
            spectra
        }))
    }

    /// The quotient of the product's modulus by that of Enc′, modulo prime j. It lifts Enc′ to the
    /// former, where the other primes see zero.
    pub(super) fn lift(&self, j: usize) -> u64 {
        let lift = self.to_drowning.divisor.clone() / &self.to_product.divisor;
        self.ring.moduli[j].reduce(&lift)
    }

    /// SwitchMod(Σ ciphertextᵢ · factorᵢ + Enc′(mask)) for each of `products`.
    ///
    /// They are made together, a prime at a time, so that they share the ciphertexts' transforms
    /// and find the prime's tables in cache.
    ///
    /// # Panics
    /// If a factor has the wrong length, or is more than the parameters' precision allows for.
    pub fn multiply(
        &self,
        prg: &mut Prg,
        key: &DrowningKey,
        ciphertexts: &[&Multiplicand],
        products: &[Product],
    ) -> Vec<Ciphertext> {
        for Product { factors, .. } in products {
            let lengths = [1, self.parameters.dimension()];
            assert!(factors.iter().all(|factor| lengths.contains(&factor.len())));
            let allows = |precision: Precision| matches!(factors[..], [factor] if factor.bits() <= precision.factor_bits);
            assert!(
                self.parameters.precision.is_none_or(allows),
                "too wide a product"
            );
        }
        let drownings: Vec<_> = products
            .iter()
            .map(|p| self.drowning(prg, p.mask))
            .collect();
        self.multiply_with(key, ciphertexts, products, &drownings)
    }

    /// The randomness of Enc′, as its switch to the modulus of `to_drowning` would leave it.
    pub(super) fn drowning(&self, prg: &mut Prg, mask: &Wide) -> Drowning {
        debug_assert_eq!(mask.bits(), self.parameters.reply_bits);
        let divisor = &self.to_drowning.divisor;
        let inverse = divisor.clone().invert(&(Integer::from(1) << mask.bits()));
        let inverse = Wide::from_integers(&[inverse.unwrap_or_default()], mask.bits());
        let mask = Wide::sum_of_products(&[(mask, &inverse)], mask.bits());
        let bits = self.parameters.drowning_bits + 1 - (divisor.clone() - 1u32).significant_bits();
        Drowning {
            ephemeral: self.ephemeral(prg),
            error: self.error(prg),
            noise: Wide::random(prg, mask.len(), bits).with_low_bits(&mask),
        }
    }

    pub(super) fn multiply_with(
        &self,
        DrowningKey(key): &DrowningKey,
        ciphertexts: &[&Multiplicand],
        products: &[Product],
        drownings: &[Drowning],
    ) -> Vec<Ciphertext> {
        let reply = |(product, drowning)| Reply::new(self, product, drowning);
        let mut replies: Vec<_> = products.iter().zip(drownings).map(reply).collect();
        let mut fresh = (self.ring).room(2 * ciphertexts.iter().filter(|c| !c.transformed).count());
        let mut scratch = self.ring.room(ciphertexts.len() + 2);
        for (j, channel) in self.ring.channels[..self.to_product.kept]
            .iter()
            .enumerate()
        {
            let mut fresh = fresh.iter_mut();
            let planes = ciphertexts.iter().map(|ciphertext| {
                ciphertext.halves.each_ref().map(|half| {
                    let own = half.padded(j..j + 1);
                    match (!ciphertext.transformed).then(|| fresh.next()).flatten() {
                        Some(spectrum) => {
                            channel.forward(own, spectrum);
                            (Some(own), &spectrum[..])
                        }
                        None => (None, own),
                    }
                })
            });
            let planes: Vec<_> = planes.collect();
            let key = (j < self.to_drowning.kept).then(|| key.each_ref().map(|k| k.plane(j)));
            for reply in &mut replies {
                reply.compute(self, j, key, &planes, &mut scratch);
            }
        }
        let switch = |half| self.to_reply.apply(&self.ring, half);
        replies.into_iter().map(|r| r.halves.map(switch)).collect()
    }
}
