//! Products with plaintexts, drowning and modulus switching.

use weir_party::Prg;

use super::{Bgv, Ciphertext, PublicKey};
use crate::residues::Centred;
use crate::{Planes, Wide};

/// What one reply decrypts to: Σ ciphertextᵢ · factorᵢ + mask.
pub struct Product<'a> {
    /// A centred plaintext for each ciphertext. One of length one is a constant.
    pub factors: Vec<&'a Wide>,
    /// The plaintext of Enc′, in the reply's bits.
    pub mask: &'a Wide,
}

impl Bgv {
    /// SwitchMod(Σ ciphertextᵢ · factorᵢ + Enc′(mask)) for each of `products`.
    ///
    /// They are made together, a prime at a time, so that they share the ciphertexts' transforms
    /// and find the prime's tables in cache.
    pub fn multiply(
        &self,
        prg: &mut Prg,
        key: &PublicKey,
        ciphertexts: &[&Ciphertext],
        products: &[Product],
    ) -> Vec<Ciphertext> {
        let ephemerals: Vec<Wide> = products.iter().map(|_| self.ephemeral(prg)).collect();
        let mut replies: Vec<(Vec<Centred>, Ciphertext)> = Vec::new();
        for (product, ephemeral) in products.iter().zip(&ephemerals) {
            let factors = product.factors.iter().copied().chain([ephemeral]);
            let factors = factors.map(Centred::new).collect();
            replies.push((factors, self.drowning_noise(prg, product.mask)));
        }

        let spectra = |count| (0..count).map(|_| self.ring.spectrum()).collect::<Vec<_>>();
        let mut halves = [(); 2].map(|()| spectra(ciphertexts.len()));
        let (mut multipliers, mut sum) = (spectra(ciphertexts.len() + 1), self.ring.spectrum());
        for (j, channel) in self.ring.channels.iter().enumerate() {
            for (half, spectra) in halves.iter_mut().enumerate() {
                for (ciphertext, spectrum) in ciphertexts.iter().zip(spectra) {
                    channel.forward(ciphertext[half].plane(j), spectrum);
                }
            }
            for (factors, reply) in &mut replies {
                for (factor, spectrum) in factors.iter().zip(&mut multipliers) {
                    channel.forward_integers(factor, spectrum);
                }
                for ((spectra, key), reply) in halves.iter().zip([&key.b, &key.a]).zip(reply) {
                    let left = spectra.iter().map(|s| &s[..]).chain([key.plane(j)]);
                    let pairs: Vec<_> = left.zip(multipliers.iter().map(|s| &s[..])).collect();
                    channel.limb.dot(&mut sum, &pairs);
                    channel.add_inverse(&mut sum, 1, reply.plane_mut(j));
                }
            }
        }
        let switch = |(_, reply): (_, Ciphertext)| reply.map(|half| self.switch_modulus(half));
        replies.into_iter().map(switch).collect()
    }

    /// The terms of Enc′(`mask`) that hold no key. Above the mask, one uniform integer covers both
    /// the plaintext's upper bits and e₀.
    fn drowning_noise(&self, prg: &mut Prg, mask: &Wide) -> Ciphertext {
        debug_assert_eq!(mask.bits(), self.parameters.reply_bits);
        let noise = Wide::random(prg, mask.len(), self.parameters.drowning_bits + 1);
        let first = self.ring.split(&noise.with_low_bits(mask));
        [first, self.scaled_error(&self.error(prg))]
    }

    /// (c − d)/p₁, where d = t·\[c/t\] mod p₁ and t is the reply's modulus.
    fn switch_modulus(&self, mut polynomial: Planes) -> Planes {
        let Some(switch) = &self.switch else {
            return polynomial;
        };
        let reply_bits = u64::from(self.parameters.reply_bits);
        let limbs = self.ring.channels.iter().map(|c| &c.limb).enumerate();
        for (j, limb) in limbs.clone().skip(self.kept) {
            let half = limb.modulus().value().div_ceil(2);
            let scale = limb.modulus().power(half, reply_bits);
            limb.scale(polynomial.padded_mut(j..j + 1), scale);
        }
        let mut switched = Planes::zero(self.kept, polynomial.len());
        let dropped = polynomial.padded(self.kept..polynomial.count());
        switch.convert(dropped, None, switched.padded_mut(0..self.kept));
        for (j, limb) in limbs.take(self.kept) {
            let q = limb.modulus();
            let inverse = q.power(q.reduce(&self.dropped_product), q.value() - 2);
            let own = q.multiply(q.value() - inverse, q.power(2, reply_bits));
            let terms = [(inverse, polynomial.padded(j..j + 1))];
            limb.combine(switched.padded_mut(j..j + 1), own, &terms);
        }
        switched
    }
}
