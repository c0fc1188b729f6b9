//! The linear map behind both KeyGen and Enc, a prime at a time: key·factor + addend.

use super::Bgv;
use crate::convolution::Channel;
use crate::residues::Centred;
use crate::{Planes, Wide};

/// What the map is applied to, all centred.
pub struct Preimage<'a> {
    factor: Centred<'a>,
    /// For each polynomial of the image: an addend, and the power of two that multiplies it.
    addends: Vec<(Centred<'a>, u32)>,
}

impl<'a> Preimage<'a> {
    /// Under the key \[a\], its image is a·`secret` + 2^T·`error`.
    pub fn of_key(bgv: &Bgv, secret: &'a Wide, error: &'a Wide) -> Self {
        Self {
            factor: Centred::new(secret),
            addends: vec![(Centred::new(error), bgv.parameters.plain_bits)],
        }
    }

    /// Under the key \[b, a\], its image is (b·v + `noisy_plaintext`, a·v + 2^T·`error`).
    pub fn of_ciphertext(bgv: &Bgv, v: &'a Wide, error: &'a Wide, noisy: &'a Wide) -> Self {
        let mut preimage = Self::of_key(bgv, v, error);
        preimage.addends.insert(0, (Centred::new(noisy), 0));
        preimage
    }

    /// Writes the image modulo one prime, from the transforms of the `key`, to padded planes.
    pub fn write_image<'b>(
        &self,
        channel: &Channel,
        key: &[&[u64]],
        [own, product]: &mut [Planes; 2],
        image: impl Iterator<Item = &'b mut [u64]>,
    ) {
        let (limb, own, product) = (&channel.limb, own.plane_mut(0), product.plane_mut(0));
        channel.forward_integers(&self.factor, own);
        for ((key, (addend, shift)), plane) in key.iter().zip(&self.addends).zip(image) {
            addend.reduce(limb, limb.modulus().power(2, (*shift).into()), plane);
            limb.dot(product, &[(own, key)]);
            channel.add_inverse(product, 1, plane);
        }
    }
}

impl Bgv {
    /// The image modulo q₁, from the transforms of the `key`.
    pub(super) fn image<const N: usize>(&self, key: [&Planes; N], of: &Preimage) -> [Planes; N] {
        let mut image = key.map(|_| self.polynomial(self.ring.moduli.len()));
        let mut scratch = [(); 2].map(|()| self.ring.room(1));
        for (j, channel) in self.ring.channels.iter().enumerate() {
            let planes = image.iter_mut().map(|half| half.padded_mut(j..j + 1));
            of.write_image(channel, &key.map(|k| k.plane(j)), &mut scratch, planes);
        }
        image
    }
}
