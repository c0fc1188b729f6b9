//! One reply before its last switch, a prime at a time.

use super::evaluation::Drowning;
use super::{Bgv, Ciphertext, Product};
use crate::Planes;
use crate::residues::Centred;

/// One prime of a polynomial: its coefficients if they are known, and its transform.
type Forms<'a> = (Option<&'a [u64]>, &'a [u64]);

/// A reply in the making.
pub struct Reply<'a> {
    factors: Vec<Centred<'a>>,
    ephemeral: Centred<'a>,
    noise: [Centred<'a>; 2],
    pub halves: Ciphertext,
}

impl<'a> Reply<'a> {
    pub fn new(bgv: &Bgv, product: &'a Product, drowning: &'a Drowning) -> Self {
        Self {
            factors: product.factors.iter().map(|f| Centred::new(f)).collect(),
            ephemeral: Centred::new(&drowning.ephemeral),
            noise: [&drowning.noise, &drowning.error].map(Centred::new),
            halves: [(); 2].map(|()| bgv.polynomial(bgv.to_product.kept)),
        }
    }

    /// Fills in prime j, which has a `key` if Enc′ reaches it.
    pub fn compute(
        &mut self,
        bgv: &Bgv,
        j: usize,
        key: Option<[&[u64]; 2]>,
        ciphertexts: &[[Forms; 2]],
        scratch: &mut Planes,
    ) {
        let mut scratch = scratch.iter_mut();
        let (Some(sum), Some(ephemeral)) = (scratch.next(), scratch.next()) else {
            return;
        };
        let (channel, modulus) = (&bgv.ring.channels[j], bgv.ring.moduli[j]);
        let mut planes = self.halves.each_mut().map(|half| half.padded_mut(j..j + 1));
        let mut pairs = [Vec::new(), Vec::new()];
        if let Some(key) = key {
            channel.forward_integers(&self.ephemeral, ephemeral);
            for (half, shift) in [0, bgv.parameters.reply_bits].into_iter().enumerate() {
                let scale = modulus.multiply(bgv.lift(j), modulus.power(2, shift.into()));
                self.noise[half].reduce(&channel.limb, scale, planes[half]);
                pairs[half].push((&ephemeral[..], key[half]));
            }
        } else {
            planes.iter_mut().for_each(|plane| plane.fill(0));
        }
        for ((factor, spectrum), halves) in self.factors.iter().zip(scratch).zip(ciphertexts) {
            if let (1, [(Some(first), _), (Some(second), _)]) = (factor.len(), halves) {
                factor.reduce(&channel.limb, 1, spectrum);
                let constant = spectrum[0];
                spectrum[..first.len()].fill(constant);
                for (plane, half) in planes.iter_mut().zip([first, second]) {
                    channel.limb.add_dot(plane, &[(spectrum, half)]);
                }
            } else {
                assert!(factor.len() > 1, "a constant needs coefficients");
                channel.forward_integers(factor, spectrum);
                for (pairs, (_, half)) in pairs.iter_mut().zip(halves) {
                    pairs.push((&spectrum[..], *half));
                }
            }
        }
        for (pairs, plane) in pairs.iter().zip(planes).filter(|(p, _)| !p.is_empty()) {
            channel.limb.dot(sum, pairs);
            channel.add_inverse(sum, 1, plane);
        }
    }
}
