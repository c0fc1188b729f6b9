//! Key sizes, and how values fill plaintexts and batches.

use weir_montgomery::LANES;
use weir_party::{Error, Result};
use weir_triples::Layout;
use weir_triples::ahe::SMUDGING_BITS;

use crate::{Keys, dgk};

/// The security level of each size of modulus, after NIST SP 800-57. Only tests use the first.
const SECURITY: [(usize, u32); 4] = [(1024, 80), (2048, 112), (3072, 128), (4096, 128)];

/// Which cipher, and with it which case of section 3.1 of Rathee, Schneider and Shukla.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cipher {
    /// Case II: masks smudge, and many values share a reply.
    Paillier,
    /// Case I: 2^ℓ divides the plaintext modulus, so masks are uniform.
    Dgk,
}

/// Checked parameters.
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    pub(crate) cipher: Cipher,
    pub(crate) bits: usize,
    pub(crate) key_bits: usize,
    pub(crate) security_bits: u32,
    /// The count, shared among the lanes. A batch holds little more than that.
    values_per_lane: usize,
}

impl Parameters {
    /// Refuses a width, a count or a key size that is not offered.
    pub fn new(cipher: Cipher, keys: &Keys) -> Result<Self> {
        keys.triples.check()?;
        let (bits, key_bits) = (keys.triples.bits as usize, keys.key_bits);
        let level = SECURITY.iter().find(|(size, _)| *size == key_bits);
        let Some(&(_, security_bits)) = level else {
            return Err(Error::Invalid(format!("there are no {key_bits}-bit keys")));
        };
        Ok(Self {
            cipher,
            bits,
            key_bits,
            security_bits,
            values_per_lane: (keys.triples.count as usize).div_ceil(LANES),
        })
    }

    /// Values in one reply.
    pub fn pack_size(&self) -> usize {
        match self.cipher {
            Cipher::Paillier => ((self.key_bits - 1) / self.slot_bits()).min(self.values_per_lane),
            Cipher::Dgk => 1,
        }
    }

    /// About how many values a key's owner encrypts.
    pub(crate) fn encryptions(&self) -> u64 {
        (LANES * self.values_per_lane) as u64
    }

    /// About how many replies a party makes under one peer's key. The two take turns.
    pub(crate) fn replies(&self) -> u64 {
        self.encryptions().div_ceil(2 * self.pack_size() as u64)
    }

    pub(crate) fn layout(&self) -> Layout {
        // Enough replies to fill the lanes, and enough values to be worth a message.
        let replies = LANES * LANES.min(self.values_per_lane).div_ceil(self.pack_size());
        let slots = replies * self.pack_size();
        Layout {
            slots,
            mask_bits: self.mask_bits() as u32,
            public_key_bytes: 3 * self.key_bits / 8,
            ciphertext_bytes: slots * self.number_bytes(),
            reply_bytes: replies * self.number_bytes(),
        }
    }

    pub(crate) fn dgk_sizes(&self) -> dgk::Sizes {
        dgk::Sizes {
            modulus: self.key_bits,
            subgroup: 2 * self.security_bits as usize,
            plaintext: self.mask_bits(),
        }
    }

    /// The length of one ciphertext.
    pub(crate) fn number_bytes(&self) -> usize {
        match self.cipher {
            Cipher::Paillier => 2 * self.key_bits / 8,
            Cipher::Dgk => self.key_bits / 8,
        }
    }

    /// Where each value of a pack starts in its plaintext.
    pub(crate) fn shifts(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.pack_size()).map(|slot| slot * self.slot_bits())
    }

    fn mask_bits(&self) -> usize {
        match self.cipher {
            Cipher::Paillier => 2 * self.bits + SMUDGING_BITS as usize + 1,
            Cipher::Dgk => self.bits.next_multiple_of(dgk::DIGIT_BITS),
        }
    }

    /// A mask plus two products never carries into the next slot.
    fn slot_bits(&self) -> usize {
        self.mask_bits() + 1
    }
}
