//! The algorithms of [`Textbook`]. Ciphertexts travel as coefficients.

use weir_lattice::{Coefficient, Evaluation, Integer, Poly, Ring, Sign, sample};
use weir_party::{Prg, Result};
use zeroize::Zeroizing;

use super::{PublicKey, Textbook, read_pair, write_pair};
use crate::AheWorker;
use crate::ahe::missing_key;

type Ciphertext = [Poly<Coefficient>; 2];

pub(super) struct TextbookWorker<'a> {
    bfv: &'a Textbook,
    secret_key: &'a Poly<Evaluation>,
    public_key: &'a PublicKey,
    prg: Prg,
    multipliers: Zeroizing<[Poly<Evaluation>; 2]>,
}

impl<'a> TextbookWorker<'a> {
    pub(super) fn new(
        bfv: &'a Textbook,
        secret_key: &'a Poly<Evaluation>,
        public_key: &'a PublicKey,
    ) -> Self {
        Self {
            bfv,
            secret_key,
            public_key,
            prg: Prg::from_os(),
            multipliers: Zeroizing::new(zero_pair(&bfv.data)),
        }
    }

    /// The centred coefficients of `factor` times the plaintext with these slots, modulo q.
    fn encode(&self, slots: &[u64], factor: &Integer) -> Poly<Coefficient> {
        let Textbook { plain, data, .. } = self.bfv;
        let (limb, mut message, mut lifted) = (&plain.limbs()[0], plain.zero(), data.zero());
        message.limb_mut(0).copy_from_slice(slots);
        limb.inverse_scaled(message.limb_mut(0), limb.modulus().reduce(factor));
        self.bfv.plain_to_data.convert(&message, &mut lifted);
        lifted
    }

    /// key·u + e: an encryption of zero modulo all four primes.
    pub(super) fn encrypt_zero(&mut self, public_key: &PublicKey) -> Ciphertext {
        let key = &self.bfv.key;
        let mut small = Zeroizing::new(vec![0; key.degree()]);
        let mut u = Zeroizing::new(key.zero());
        sample::ternary(&mut self.prg, &mut small);
        key.transform_small(&mut u, &small);
        public_key.each_ref().map(|half| {
            let mut product = key.zero();
            key.dot(&mut product, &[(half, &u)]);
            let mut product = key.inverse(product);
            sample::error(&mut self.prg, &mut small);
            key.add_small(&mut product, &small);
            product
        })
    }

    /// That, divided by the last prime, with round(q·m/t) = (q·m − \[q·m\]ₜ)/t added to c₀.
    fn encrypt_under(&mut self, public_key: &PublicKey, slots: &[u64]) -> Ciphertext {
        let data = &self.bfv.data;
        let mut ciphertext = zero_pair(data);
        for (half, wide) in ciphertext.iter_mut().zip(self.encrypt_zero(public_key)) {
            self.bfv.key_to_data.round(&wide, half);
        }
        let factor = negated_inverse(&self.bfv.plain, data);
        data.add_scaled(
            &mut ciphertext[0],
            &factor,
            &self.encode(slots, data.modulus()),
        );
        ciphertext
    }

    /// ct₀ ⊙ multiplier₀ ⊕ ct₁ ⊙ multiplier₁ ⊕ Enc(masks), not yet flooded.
    pub(super) fn evaluate(
        &mut self,
        key: &PublicKey,
        ciphertexts: [&[u8]; 2],
        masks: &[u64],
    ) -> weir_lattice::Result<Ciphertext> {
        let data = &self.bfv.data;
        let mut products = zero_pair(data);
        for (bytes, multiplier) in ciphertexts.into_iter().zip(&*self.multipliers) {
            let mut ciphertext = zero_pair(data);
            read_pair(data, bytes, &mut ciphertext)?;
            for (sum, half) in products.iter_mut().zip(ciphertext) {
                data.add_dot(sum, &[(&data.forward(half), multiplier)]);
            }
        }
        let mut sum = self.encrypt_under(key, masks);
        for (half, product) in sum.iter_mut().zip(products) {
            data.add(half, &data.inverse(product));
        }
        Ok(sum)
    }

    /// c₀ + c₁·s.
    pub(super) fn phase(&self, ring: &Ring, [c0, c1]: Ciphertext) -> Poly<Coefficient> {
        let mut product = ring.forward(c1);
        ring.multiply(&mut product, self.secret_key);
        let mut phase = ring.inverse(product);
        ring.add(&mut phase, &c0);
        phase
    }
}

impl AheWorker for TextbookWorker<'_> {
    fn encrypt(&mut self, values: &[u64], ciphertext: &mut [u8]) -> Result<()> {
        let pair = self.encrypt_under(self.public_key, values);
        write_pair(&self.bfv.data, &pair, ciphertext);
        Ok(())
    }

    fn set_multipliers(&mut self, multipliers: [&[u64]; 2]) -> Result<()> {
        let lift = |slots| self.bfv.data.forward(self.encode(slots, &1.into()));
        self.multipliers = Zeroizing::new(multipliers.map(lift));
        Ok(())
    }

    fn multiply_and_mask(
        &mut self,
        owner: usize,
        ciphertexts: [&[u8]; 2],
        masks: &[u64],
        reply: &mut [u8],
    ) -> Result<()> {
        let bfv = self.bfv;
        let key = bfv.public_keys.get(&owner).ok_or_else(missing_key)?;
        let sum = self.evaluate(key, ciphertexts, masks);
        let mut sum = sum.map_err(weir_lattice::Error::sent_by(owner))?;

        let words = bfv.data.degree() * bfv.flood_bits.div_ceil(64) as usize;
        let (words, mut flood) = (self.prg.vector(words), bfv.data.zero());
        (bfv.data).set_integers(&mut flood, &words, bfv.flood_bits, Sign::Centred);
        bfv.data.add(&mut sum[0], &flood);

        let mut switched = zero_pair(&bfv.reply);
        for (half, rounded) in sum.iter().zip(&mut switched) {
            bfv.data_to_reply.round(half, rounded);
        }
        write_pair(&bfv.reply, &switched, reply);
        Ok(())
    }

    /// Modulo t, round(t·x/q) = −\[t·x\]_q/q.
    fn decrypt(&mut self, bytes: &[u8], values: &mut [u64]) -> Result<()> {
        let Textbook { plain, reply, .. } = self.bfv;
        let (mut ciphertext, mut message) = (zero_pair(reply), plain.zero());
        read_pair(reply, bytes, &mut ciphertext)?;
        let mut phase = self.phase(reply, ciphertext);
        reply.scale(&mut phase, plain.modulus());
        self.bfv.reply_to_plain.convert(&phase, &mut message);
        plain.scale(&mut message, &negated_inverse(reply, plain));
        values.copy_from_slice(plain.forward(message).limb(0));
        Ok(())
    }
}

pub(super) fn zero_pair<Form>(ring: &Ring) -> [Poly<Form>; 2] {
    [ring.zero(), ring.zero()]
}

/// −1 over the modulus of `divisor`, in `ring`. The table's primes all differ, so it exists.
fn negated_inverse(divisor: &Ring, ring: &Ring) -> Integer {
    let inverse = divisor.modulus().clone().invert(ring.modulus());
    -inverse.unwrap_or_default()
}
