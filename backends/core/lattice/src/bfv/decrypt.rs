//! Decryption of a reply: 2^(k−2)·c₀ + c₁·s = 2^k·m + v modulo p·2^k, with |v| < 2^(k−1).

use std::hint::select_unpredictable;

use weir_party::cpu;

use super::{CHUNK, SecretKey, Worker};
use crate::{Error, Evaluation, Poly, Result, wire};

impl Worker<'_> {
    /// Sets `message` to the plaintext of `reply`. It fails only on a malformed reply.
    pub fn decrypt(
        &mut self,
        key: &SecretKey,
        reply: &[u8],
        message: &mut Poly<Evaluation>,
    ) -> Result<()> {
        self.decrypt_scaled(key, reply, message, |_| 1)
    }

    /// The same, as the low words of centred slots, which must be below 0.49·p in magnitude.
    /// `scratch` is modulo p.
    pub fn decrypt_integers(
        &mut self,
        key: &SecretKey,
        reply: &[u8],
        scratch: &mut Poly<Evaluation>,
        words: &mut [u64],
    ) -> Result<()> {
        let plain = &self.bfv.plain;
        self.decrypt_scaled(key, reply, scratch, |i| plain.crt().inverse(i))?;
        let residues = scratch.limbs(0..plain.limbs().len());
        plain.crt().join_scaled(residues, plain.degree(), words);
        Ok(())
    }

    /// Limb i of `message` is `factor(i)` times the plaintext's.
    fn decrypt_scaled(
        &mut self,
        key: &SecretKey,
        reply: &[u8],
        message: &mut Poly<Evaluation>,
        factor: impl Fn(usize) -> u64,
    ) -> Result<()> {
        let (expected, found) = (self.bfv.reply_bytes(), reply.len());
        if expected != found {
            return Err(Error::Length { expected, found });
        }
        let [first, second] = &self.bfv.roundings;
        let (c0, c1) = reply.split_at(first.packed_bytes());
        let mut c0 = wire::unpack(first.low(), c0, &mut self.small)?;
        let mut c1 = wire::unpack(second.low(), c1, &mut self.limb)?;
        self.find_noise(key);

        for (i, limb) in self.bfv.plain.limbs().iter().enumerate() {
            let (prime, slots) = (limb.modulus(), message.limb_mut(i));
            for (sum, noise) in slots
                .chunks_mut(CHUNK)
                .zip(self.small.signed().chunks(CHUNK))
            {
                c0 = wire::unpack(prime, c0, sum)?;
                limb.scale(
                    sum,
                    prime.value() - second.low().value() / first.low().value(),
                );
                limb.add_small(sum, noise);
            }
            limb.forward(slots);
            // The slots now sum to −2^k·m, since the key is kept negated.
            let half = prime.value().div_ceil(2);
            let divisor = prime.value() - prime.power(half, second.low().bits().into());
            for (sum, s) in slots
                .chunks_mut(CHUNK)
                .zip(key.negated.limb(i).chunks(CHUNK))
            {
                let chunk = &mut self.limb[..CHUNK];
                c1 = wire::unpack(prime, c1, chunk)?;
                limb.add_dot(sum, &[(chunk, s)]);
                limb.scale(sum, prime.multiply(divisor, factor(i)));
            }
        }
        Ok(())
    }

    /// Turns c₀'s low bits into the noise v, given c₁'s. The product c₁·s is below N·2^k, so the
    /// last prime of q holds it exactly.
    fn find_noise(&mut self, key: &SecretKey) {
        let [c0_bits, bits] = self.bfv.parameters.spare_bits();
        let last = self.bfv.ring.limbs().len() - 1;
        let limb = &self.bfv.ring.limbs()[last];
        limb.forward(&mut self.limb);
        limb.multiply(&mut self.limb, key.negated.limb(last));
        limb.inverse(&mut self.limb);
        let prime = limb.modulus().value() as i64;
        let pairs = self.small.signed().iter_mut().zip(&*self.limb.signed());
        cpu::vectorized(
            #[inline(always)]
            || {
                for (c0, &residue) in pairs {
                    let wrap = select_unpredictable(residue > prime / 2, prime, 0);
                    let product = wrap.wrapping_sub(residue);
                    let sum = (*c0 << (bits - c0_bits)).wrapping_add(product);
                    *c0 = sum << (64 - bits) >> (64 - bits);
                }
            },
        );
    }
}
