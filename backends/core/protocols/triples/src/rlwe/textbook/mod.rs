//! BFV as the paper ran it, for one plaintext prime t: public-key encryption, and both halves of
//! every ciphertext sent as whole words.

#[cfg(test)]
mod tests;
mod worker;

use std::collections::BTreeMap;

use weir_lattice::{Conversion, Evaluation, NativeRing, Poly, Rescaling, Ring, sample};
use weir_party::{Prg, Result};
use zeroize::Zeroizing;

use self::worker::TextbookWorker;
use super::{BfvEngine, PaperInstance};
use crate::ahe::missing_key;
use crate::{Ahe, AheWorker, Layout};

/// Weir's own BFV at the paper's parameters.
pub struct NativeBfv;

impl BfvEngine for NativeBfv {
    fn instance(&self, instance: &PaperInstance) -> Result<Box<dyn Ahe>> {
        Ok(Box::new(Textbook::new(instance)?))
    }
}

type PublicKey = [Poly<Evaluation>; 2];

struct Textbook {
    plain: Ring,
    /// Modulo all four primes, the first three, and those of a reply.
    key: Ring,
    data: Ring,
    reply: Ring,
    plain_to_data: Conversion,
    reply_to_plain: Conversion,
    key_to_data: Rescaling,
    data_to_reply: Rescaling,
    flood_bits: u32,
    own_keys: Option<(Zeroizing<Poly<Evaluation>>, PublicKey)>,
    public_keys: BTreeMap<usize, PublicKey>,
}

impl Textbook {
    fn new(instance: &PaperInstance) -> Result<Self> {
        let plain = Ring::new(&NativeRing, instance.degree, &[instance.plain])?;
        let key = Ring::new(&NativeRing, instance.degree, &instance.primes)?;
        let data = key.subring(0..instance.primes.len() - 1)?;
        let reply = key.subring(0..instance.reply_limbs)?;
        Ok(Self {
            plain_to_data: Conversion::new(&NativeRing, &plain, &data)?,
            reply_to_plain: Conversion::new(&NativeRing, &reply, &plain)?,
            key_to_data: Rescaling::new(&NativeRing, &key, data.limbs().len())?,
            data_to_reply: Rescaling::new(&NativeRing, &data, instance.reply_limbs)?,
            flood_bits: instance.flood_bits,
            own_keys: None,
            public_keys: BTreeMap::new(),
            plain,
            key,
            data,
            reply,
        })
    }
}

impl Ahe for Textbook {
    fn layout(&self) -> Layout {
        Layout {
            slots: self.plain.degree(),
            mask_bits: u64::BITS,
            public_key_bytes: pair_bytes(&self.key),
            ciphertext_bytes: pair_bytes(&self.data),
            reply_bytes: pair_bytes(&self.reply),
        }
    }

    fn generate_keys(&mut self) -> Result<Vec<u8>> {
        let (ring, mut prg) = (&self.key, Prg::from_os());
        let mut small = Zeroizing::new(vec![0; ring.degree()]);
        let (mut secret, mut b, mut a) = (Zeroizing::new(ring.zero()), ring.zero(), ring.zero());
        sample::ternary(&mut prg, &mut small);
        ring.transform_small(&mut secret, &small);
        sample::error(&mut prg, &mut small);
        ring.transform_small(&mut b, &small);
        ring.set_uniform(&mut a, &mut prg);
        ring.add_dot(&mut b, &[(&a, &secret)]);
        ring.negate(&mut b);
        let (public, mut bytes) = ([b, a], vec![0; pair_bytes(ring)]);
        write_pair(ring, &public, &mut bytes);
        self.own_keys = Some((secret, public));
        Ok(bytes)
    }

    fn add_public_key(&mut self, owner: usize, bytes: &[u8]) -> Result<()> {
        let mut key = [self.key.zero(), self.key.zero()];
        read_pair(&self.key, bytes, &mut key).map_err(weir_lattice::Error::sent_by(owner))?;
        self.public_keys.insert(owner, key);
        Ok(())
    }

    fn worker(&self) -> Result<Box<dyn AheWorker + '_>> {
        let (secret, public) = self.own_keys.as_ref().ok_or_else(missing_key)?;
        Ok(Box::new(TextbookWorker::new(self, secret, public)))
    }
}

fn pair_bytes(ring: &Ring) -> usize {
    2 * ring.limbs().len() * ring.degree() * size_of::<u64>()
}

fn write_pair<Form>(ring: &Ring, pair: &[Poly<Form>; 2], bytes: &mut [u8]) {
    for (poly, half) in pair.iter().zip(bytes.chunks_mut(pair_bytes(ring) / 2)) {
        for (word, residue) in half.as_chunks_mut().0.iter_mut().zip(poly.residues()) {
            *word = residue.to_le_bytes();
        }
    }
}

fn read_pair<Form>(
    ring: &Ring,
    bytes: &[u8],
    pair: &mut [Poly<Form>; 2],
) -> weir_lattice::Result<()> {
    let (expected, found) = (pair_bytes(ring), bytes.len());
    if expected != found {
        return Err(weir_lattice::Error::Length { expected, found });
    }
    for (poly, half) in pair.iter_mut().zip(bytes.chunks(expected / 2)) {
        let limbs = half.as_chunks().0.chunks(ring.degree());
        for (i, (words, prime)) in limbs.zip(ring.primes()).enumerate() {
            let mut reduced = true;
            for (residue, &word) in poly.limb_mut(i).iter_mut().zip(words) {
                *residue = u64::from_le_bytes(word);
                reduced &= *residue < prime;
            }
            if !reduced {
                return Err(weir_lattice::Error::Residue(prime));
            }
        }
    }
    Ok(())
}
