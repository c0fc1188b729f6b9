//! SwitchMod, from one prefix of the primes to a shorter one.

use rug::Integer;
use weir_lattice::{BaseConverter, Modulus, Result, RingEngine, primes};

use crate::Planes;
use crate::convolution::Convolution;

/// c becomes (c − d)/P, where P is the product of the dropped primes and d = t·\[c/t\] mod P. That
/// is t times the rounded quotient of c/t by P, and it divides the plaintext by P.
pub struct Switch {
    /// P.
    pub divisor: Integer,
    /// The number of primes that stay.
    pub kept: usize,
    /// log t.
    plain_bits: u32,
    /// None if no prime is dropped.
    converter: Option<Box<dyn BaseConverter>>,
}

impl Switch {
    /// From all of `moduli` to the first `kept`.
    pub fn new(
        engine: &dyn RingEngine,
        moduli: &[Modulus],
        kept: usize,
        plain_bits: u32,
    ) -> Result<Self> {
        let primes: Vec<u64> = moduli.iter().map(|modulus| modulus.value()).collect();
        let (low, high) = primes.split_at(kept);
        let converter = (!high.is_empty()).then(|| engine.converter(high, low));
        Ok(Self {
            divisor: primes::product(high),
            kept,
            plain_bits,
            converter: converter.transpose()?,
        })
    }

    pub fn apply(&self, ring: &Convolution, mut polynomial: Planes) -> Planes {
        let Some(converter) = &self.converter else {
            return polynomial;
        };
        let (count, plain_bits) = (polynomial.count(), u64::from(self.plain_bits));
        let limbs = ring.channels[..count].iter().map(|c| &c.limb).enumerate();
        for (j, limb) in limbs.clone().skip(self.kept) {
            let half = limb.modulus().value().div_ceil(2);
            let scale = limb.modulus().power(half, plain_bits);
            limb.scale(polynomial.padded_mut(j..j + 1), scale);
        }
        let mut switched = Planes::unwritten(self.kept, polynomial.len());
        let dropped = polynomial.padded(self.kept..count);
        converter.convert(dropped, None, switched.padded_mut(0..self.kept));
        for (j, limb) in limbs.take(self.kept) {
            let q = limb.modulus();
            let inverse = q.power(q.reduce(&self.divisor), q.value() - 2);
            let own = q.multiply(q.value() - inverse, q.power(2, plain_bits));
            let terms = [(inverse, polynomial.padded(j..j + 1))];
            limb.combine(switched.padded_mut(j..j + 1), own, &terms);
        }
        switched
    }
}
