//! Enc and Dec.

use weir_party::Prg;

use super::{Bgv, Ciphertext, PublicKey, SecretKey};
use crate::residues::Centred;
use crate::{Planes, Wide};

/// A plaintext with its randomness, all centred: the ciphertext (b·v + 2^T·e₀ + m, a·v + 2^T·e₁).
pub struct Opening {
    /// v.
    pub ephemeral: Wide,
    /// e₁.
    pub error: Wide,
    /// 2^T·e₀ + m, with m from 0 to 2^T.
    pub noisy_plaintext: Wide,
}

impl Bgv {
    /// The constant polynomial with the first value of `constant`.
    pub fn constant(&self, constant: &Wide) -> Wide {
        let coefficient = constant.resized(self.parameters.plain_bits).negated();
        coefficient.repeated(self.parameters.dimension())
    }

    /// Samples the randomness for a `plaintext` of T bits.
    pub fn opening(&self, prg: &mut Prg, plaintext: &Wide) -> Opening {
        let noise = self.error(prg).shifted_up(self.parameters.plain_bits);
        Opening {
            ephemeral: self.ephemeral(prg),
            error: self.error(prg),
            noisy_plaintext: noise.with_low_bits(plaintext),
        }
    }

    /// Enc, with given randomness.
    pub fn encrypt(&self, key: &PublicKey, opening: &Opening) -> Ciphertext {
        self.ciphertext_image(
            key,
            &opening.ephemeral,
            &opening.error,
            &opening.noisy_plaintext,
        )
    }

    pub(crate) fn ciphertext_image(
        &self,
        key: &PublicKey,
        ephemeral: &Wide,
        error: &Wide,
        noisy_plaintext: &Wide,
    ) -> Ciphertext {
        let mut ciphertext = [self.ring.split(noisy_plaintext), self.scaled_error(error)];
        self.add_products(ephemeral, &[&key.b, &key.a], &mut ciphertext);
        ciphertext
    }

    /// c₀ of an encryption under the secret key, with the uniform polynomial `second` as c₁.
    pub fn encrypt_with_secret(
        &self,
        prg: &mut Prg,
        key: &SecretKey,
        second: &Planes,
        plaintext: &Wide,
    ) -> Planes {
        let noise = self.error(prg).shifted_up(self.parameters.plain_bits);
        let mut first = self.ring.split(&noise.with_low_bits(plaintext));
        self.add_key_product(key, second, |_| 1, &mut first);
        first
    }

    /// Dec of a product modulo q₀, to the reply's bits.
    pub fn decrypt(&self, key: &SecretKey, [first, second]: &Ciphertext) -> Wide {
        let (mut noise, scales) = (first.clone(), &self.decoder.scales);
        for (j, (channel, &scale)) in self.ring.channels.iter().zip(scales).enumerate() {
            channel.limb.scale(noise.padded_mut(j..j + 1), scale);
        }
        let negated = |j: usize| self.ring.moduli[j].value() - scales[j];
        self.add_key_product(key, second, negated, &mut noise);
        self.decoder.join(&noise, self.parameters.reply_bits)
    }

    /// Adds sk·`factor` to `sum`, times `scale(j)` modulo prime j.
    fn add_key_product(
        &self,
        key: &SecretKey,
        factor: &Planes,
        scale: impl Fn(usize) -> u64,
        sum: &mut Planes,
    ) {
        let mut spectrum = self.ring.spectrum();
        for (j, (channel, sum)) in self.ring.channels.iter().zip(sum.iter_mut()).enumerate() {
            channel.forward(factor.plane(j), &mut spectrum);
            channel.limb.multiply(&mut spectrum, key.spectra.plane(j));
            channel.add_inverse(&mut spectrum, scale(j), sum);
        }
    }

    /// Adds to each of `sums` the product of `factor` with its counterpart in `spectra`.
    pub(super) fn add_products(&self, factor: &Wide, spectra: &[&Planes], sums: &mut [Planes]) {
        let factor = Centred::new(factor);
        let [mut own, mut product] = [(); 2].map(|()| self.ring.spectrum());
        for (j, channel) in self.ring.channels.iter().enumerate() {
            channel.forward_integers(&factor, &mut own);
            for (other, sum) in spectra.iter().zip(&mut *sums) {
                channel.limb.dot(&mut product, &[(&own, other.plane(j))]);
                channel.add_inverse(&mut product, 1, sum.plane_mut(j));
            }
        }
    }
}
