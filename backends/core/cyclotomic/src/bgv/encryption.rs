//! Enc and Dec.

use weir_party::Prg;

use super::{Bgv, Ciphertext, Preimage, PublicKey, SecretKey};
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

/// The transforms of a public key.
pub struct EncryptionKey([Planes; 2]);

impl Bgv {
    /// Prepares a key for [`Self::encrypt`].
    pub fn encryption_key(&self, key: &PublicKey) -> EncryptionKey {
        EncryptionKey(key.0.each_ref().map(|half| self.ring.spectra(half)))
    }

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
    pub fn encrypt(&self, key: &EncryptionKey, opening: &Opening) -> Ciphertext {
        let (v, noisy) = (&opening.ephemeral, &opening.noisy_plaintext);
        let preimage = Preimage::of_ciphertext(self, v, &opening.error, noisy);
        self.image(key.0.each_ref(), &preimage)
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
        let mut first = self
            .ring
            .split(&noise.with_low_bits(plaintext), second.count());
        self.add_key_product(key, second, |_| 1, &mut first);
        first
    }

    /// Dec of a product modulo q₀, to the reply's bits.
    pub fn decrypt(&self, key: &SecretKey, [mut noise, second]: Ciphertext) -> Wide {
        let scales = &self.decoder.scales;
        for (j, (channel, &scale)) in self.ring.channels.iter().zip(scales).enumerate() {
            channel.limb.scale(noise.padded_mut(j..j + 1), scale);
        }
        let negated = |j: usize| self.ring.moduli[j].value() - scales[j];
        self.add_key_product(key, &second, negated, &mut noise);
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
        let mut room = self.ring.room(1);
        let spectrum = room.plane_mut(0);
        for (j, (channel, sum)) in self.ring.channels.iter().zip(sum.iter_mut()).enumerate() {
            channel.forward(factor.plane(j), spectrum);
            channel.limb.multiply(spectrum, key.spectra.plane(j));
            channel.add_inverse(spectrum, scale(j), sum);
        }
    }
}
