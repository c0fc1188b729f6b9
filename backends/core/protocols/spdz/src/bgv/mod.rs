//! Two-level BGV with a shared key (section 3), free of any networking.
//!
//! A ciphertext is kept divided by p modulo q, so c0 − s·c1 = m/p + e. Errors then need no
//! product with p, and the paper's Scale is a plain rounding.

mod decryption;
mod encryption;
mod evaluation;

use weir_lattice::digits::DIGIT_BITS;
use weir_lattice::{
    Conversion, Evaluation, Integer, Poly, Rescaling, Ring, RingEngine, Words, primes,
};
use weir_party::{Prg, Result};
use weir_shares::{PrimeField, Wide};

pub use self::encryption::Witness;
use crate::parameters::Parameters;
use crate::roots::Roots;

/// (c0, c1). A public key (b, a) and the key-switching data are ciphertexts too.
pub type Ciphertext = [Poly<Evaluation>; 2];

/// The coefficients of a plaintext. Missing ones are zero.
pub type Plaintext<const W: usize> = Vec<Wide<W>>;

/// The tables of a scheme whose field elements take `W` words.
pub struct Bgv<const W: usize> {
    pub parameters: Parameters,
    pub field: PrimeField<W>,
    pub roots: Roots<W>,
    /// Modulo q1 = q0·p1.
    pub top: Ring,
    /// Where new ciphertexts lie.
    pub fresh: Ring,
    /// Modulo q0.
    pub low: Ring,
    /// p.
    prime: Integer,
    /// 1/p modulo q1.
    prime_inverse: Integer,
    /// From `fresh` to `low`, where they differ, and the factor that it leaves on a plaintext.
    switch: Option<(Rescaling, Wide<W>)>,
    /// From q0 to p1.
    raise: Conversion,
    /// From q1 to q0.
    lower: Rescaling,
}

impl<const W: usize> Bgv<W> {
    pub fn new(engine: &dyn RingEngine, parameters: Parameters) -> Result<Self> {
        let field = PrimeField::new(parameters.scheme.bits)?;
        let (low_limbs, fresh_limbs) = (parameters.low_limbs, parameters.fresh_limbs);
        let top = Ring::new(engine, parameters.degree, &parameters.primes)?;
        let (low, fresh) = (top.subring(0..low_limbs)?, top.subring(0..fresh_limbs)?);
        let special = top.subring(low_limbs..top.limbs().len())?;
        let prime = Integer::from(field.prime());
        let dropped = primes::product(&parameters.primes[low_limbs..fresh_limbs]) % &prime;
        let factor = field.invert(field.element(dropped.to_u128_wrapping()));
        let switch = (fresh_limbs > low_limbs).then(|| Rescaling::new(engine, &fresh, low_limbs));
        let not_coprime = |_| weir_lattice::Error::Basis(top.primes());
        Ok(Self {
            roots: Roots::new(field, parameters.degree),
            prime_inverse: prime.clone().invert(top.modulus()).map_err(not_coprime)?,
            switch: switch.transpose()?.map(|switch| (switch, factor)),
            raise: Conversion::new(engine, &low, &special)?,
            lower: Rescaling::new(engine, &top, low_limbs)?,
            parameters,
            field,
            prime,
            top,
            fresh,
            low,
        })
    }

    pub fn degree(&self) -> usize {
        self.parameters.degree
    }

    /// A plaintext whose first `len` coefficients are uniform.
    pub fn random_plaintext(&self, prg: &mut Prg, len: usize) -> Plaintext<W> {
        let mut plaintext = vec![Wide::ZERO; len];
        self.field.fill_uniform(prg, &mut plaintext);
        plaintext
    }

    /// Cuts a plaintext into digits that the limbs can multiply.
    fn digits(&self, plaintext: &[Wide<W>]) -> Vec<Words> {
        let digit = |shift: usize| {
            let mut digits = Words::zeroed(self.degree());
            for (digit, &coefficient) in digits.iter_mut().zip(plaintext) {
                *digit = (u128::from(coefficient) >> shift) as u64 % (1 << DIGIT_BITS);
            }
            digits
        };
        let shifts = (0..self.field.bits()).step_by(DIGIT_BITS as usize);
        let shifts = shifts.filter(|_| !plaintext.is_empty());
        shifts.map(digit).collect()
    }

    /// Adds m/p to coefficients modulo prime number `index`, and reduces them.
    fn add_digits(&self, index: usize, coefficients: &mut [u64], digits: &[Words]) {
        let (limb, radix) = (&self.top.limbs()[index], 1 << DIGIT_BITS);
        let first = limb.modulus().reduce(&self.prime_inverse);
        let next = |&weight: &u64| Some(limb.modulus().multiply(weight, radix));
        let weights = std::iter::successors(Some(first), next);
        let terms: Vec<_> = weights.zip(digits.iter().map(|row| &row[..])).collect();
        limb.combine(coefficients, 1, &terms);
    }
}

/// The message that holds `polys`.
pub fn pack<Form>(ring: &Ring, polys: &[Poly<Form>]) -> Vec<u8> {
    let mut bytes = vec![0; polys.len() * ring.packed_bytes()];
    for (poly, bytes) in polys.iter().zip(bytes.chunks_mut(ring.packed_bytes())) {
        ring.pack(poly, bytes);
    }
    bytes
}

/// The `K` polynomials in `sender`'s message, whose length is right.
pub fn unpack<Form, const K: usize>(
    ring: &Ring,
    sender: usize,
    bytes: &[u8],
) -> Result<[Poly<Form>; K]> {
    let mut polys = std::array::from_fn(|_| ring.zero());
    for (poly, bytes) in polys.iter_mut().zip(bytes.chunks(ring.packed_bytes())) {
        (ring.unpack(bytes, poly)).map_err(weir_lattice::Error::sent_by(sender))?;
    }
    Ok(polys)
}

/// `sum` += `term`.
pub fn add<Form, const K: usize>(ring: &Ring, sum: &mut [Poly<Form>; K], term: &[Poly<Form>; K]) {
    (sum.iter_mut().zip(term)).for_each(|(sum, term)| ring.add(sum, term));
}

/// The sum of every party's `K` polynomials.
pub fn unpack_sum<Form, const K: usize>(
    ring: &Ring,
    messages: &[Vec<u8>],
) -> Result<[Poly<Form>; K]> {
    let mut sum = unpack(ring, 0, &messages[0])?;
    for (sender, message) in messages.iter().enumerate().skip(1) {
        add(ring, &mut sum, &unpack(ring, sender, message)?);
    }
    Ok(sum)
}
