//! The local steps of DistDec.

use weir_lattice::{Coefficient, Evaluation, Poly, Sign, sample};
use weir_party::Prg;
use weir_shares::{Domain, Wide};

use super::{Bgv, Ciphertext, Plaintext};

impl<const W: usize> Bgv<W> {
    /// t_i = −s_i·c1 + r_i, plus c0 if this party `leads`. r_i smudges the noise, which would show
    /// the key. Any `mask` is added to the plaintext.
    pub fn decryption_share(
        &self,
        secret: &Poly<Evaluation>,
        [body, mut share]: Ciphertext,
        leads: bool,
        mask: &[Wide<W>],
        prg: &mut Prg,
    ) -> Poly<Coefficient> {
        let (low, bits) = (&self.low, self.parameters.smudge_bits);
        low.multiply(&mut share, secret);
        if leads {
            low.subtract(&mut share, &body);
        }
        let mut words = vec![0; self.degree() * bits.div_ceil(64) as usize];
        sample::wide(prg, bits, &mut words);
        let mut smudged = body.reuse();
        low.set_integers(&mut smudged, &words, bits, Sign::Centred);
        low.subtract(&mut smudged, &low.inverse(share));
        if !mask.is_empty() {
            let digits = self.digits(mask);
            for index in 0..low.limbs().len() {
                self.add_digits(index, smudged.limb_mut(index), &digits);
            }
        }
        smudged
    }

    /// The plaintext, from the sum of all decryption shares.
    pub fn decode(&self, mut sum: Poly<Coefficient>) -> Plaintext<W> {
        let field = self.field;
        let width = (self.low.modulus().significant_bits() as usize).next_multiple_of(64 * W) / 64;
        let mut words = vec![0; self.degree() * width];
        self.low.scale(&mut sum, &self.prime);
        self.low.to_integers(&sum, Sign::Centred, &mut words);
        let radix = field.power(Wide::from(2), field.bits() as u128);
        let reduce = |integer: &[u64]| {
            let sign = field.sub(Wide::ZERO, Wide::from(integer[width - 1] >> 63));
            let digits = bytemuck::cast_slice(integer).chunks_exact(field.bytes());
            digits.rev().fold(sign, |high, digit| {
                // A digit is below 2p, so adding zero reduces it.
                let digit = field.add(Wide::from_bytes(digit), Wide::ZERO);
                field.add(field.mul(high, radix), digit)
            })
        };
        words.chunks_exact(width).map(reduce).collect()
    }
}
