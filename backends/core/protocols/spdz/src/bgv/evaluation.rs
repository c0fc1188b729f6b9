//! SwitchModulus, Mult and SwitchKey.

use weir_lattice::{Evaluation, Poly};
use weir_shares::{Domain, Wide};

use super::{Bgv, Ciphertext, Plaintext};

impl<const W: usize> Bgv<W> {
    /// SwitchModulus: a new ciphertext, modulo q0.
    pub fn switch_modulus(&self, ciphertext: Ciphertext) -> Ciphertext {
        let Some((switch, _)) = &self.switch else {
            return ciphertext;
        };
        ciphertext.map(|mut poly| {
            let mut rounded = self.low.zero();
            switch.round_slots(&mut poly, &mut rounded);
            rounded
        })
    }

    /// What a ciphertext of `message` holds after SwitchModulus.
    pub fn switch_message(&self, mut message: Plaintext<W>) -> Plaintext<W> {
        if let Some((_, factor)) = self.switch {
            (message.iter_mut()).for_each(|value| *value = self.field.mul(*value, factor));
        }
        message
    }

    /// Mult, for ciphertexts modulo q0. Only the party that leads the product's decryption needs
    /// its c0, which otherwise stays zero.
    pub fn multiply(
        &self,
        switching_key: &Ciphertext,
        [left, [y0, y1]]: [&Ciphertext; 2],
        leads: bool,
    ) -> Ciphertext {
        let (top, low) = (&self.top, &self.low);
        // Both operands are divided by p, and the product only once.
        let [mut x0, mut x1] = left.clone();
        low.scale(&mut x0, &self.prime);
        low.scale(&mut x1, &self.prime);
        let mut d2 = top.zero();
        low.dot(&mut d2, &[(&x1, y1)]);
        self.lift(&mut d2);

        let (mut product, mut switched) = ([low.zero(), low.zero()], top.zero());
        let tensor: [&[_]; 2] = [&[(&x0, y0)], &[(&x0, y1), (&x1, y0)]];
        for part in usize::from(!leads)..2 {
            top.dot(&mut switched, &[(&d2, &switching_key[part])]);
            self.lower.round_slots(&mut switched, &mut product[part]);
            low.add_dot(&mut product[part], tensor[part]);
        }
        product
    }

    /// Replaces a ciphertext of f, modulo q0, by one of the public `plaintext` minus f.
    pub fn subtract_from(&self, plaintext: &[Wide<W>], ciphertext: &mut Ciphertext) {
        let (mut encoded, digits) = (self.low.zero(), self.digits(plaintext));
        for index in 0..self.low.limbs().len() {
            self.add_digits(index, encoded.limb_mut(index), &digits);
        }
        let mut body = self.low.forward(encoded);
        self.low.subtract(&mut body, &ciphertext[0]);
        ciphertext[0] = body;
        self.low.negate(&mut ciphertext[1]);
    }

    /// Fills the limbs of p1 with the centred value of those of q0.
    fn lift(&self, poly: &mut Poly<Evaluation>) {
        let special = self.low.limbs().len()..self.top.limbs().len();
        let mut known = self.low.zero();
        self.low.copy(&mut known, poly);
        let known = self.low.inverse(known);
        (self.raise).convert_into(&known, poly.limbs_mut(special.clone()));
        special.for_each(|index| self.top.limbs()[index].forward(poly.limb_mut(index)));
    }
}
