//! Between a plaintext's coefficients and its slots, by one cyclic convolution of length m − 1.
//!
//! With g a generator modulo m and λ the Galois ring's form, λ(a(ζ^(g^j))) = Σ_l a[g^-l]·λ(ζ^(g^(j−l))).
//! Position u·r + i of that is conjugate u of slot i. The inverse is the same sum over ζ⁻¹.

use rug::Integer;
use weir_lattice::{Modulus, Result, RingEngine, primes};

use crate::convolution::{Convolution, Quotient};
use crate::residues::{Centred, Joiner};
use crate::{Planes, Wide};

pub struct Transform {
    convolution: Convolution,
    joiner: Joiner,
    /// Where the power basis keeps the coefficient of X^(g^-l), and the inverse of that.
    positions: Vec<u32>,
    logarithms: Vec<u32>,
    forward: Planes,
    backward: Planes,
}

impl Transform {
    /// `powers` are those of g, and `form` is λ(ζ^e) for each e.
    pub fn new(
        engine: &dyn RingEngine,
        powers: &[usize],
        form: &[Integer],
        bits: u32,
    ) -> Result<Self> {
        let (len, index) = (powers.len(), form.len());
        let quotient = Quotient::Cyclic(len);
        // Centred factors leave the sum below a quarter of this.
        let count = (2 * bits + len.ilog2() + 1).div_ceil(Modulus::FAST_BITS) as usize;
        let primes = primes::largest(Modulus::FAST_BITS, quotient.prime_step(), count, &[])?;
        let convolution = Convolution::new(engine, quotient, &primes)?;

        let exponents = (0..len).map(|l| powers[(len - l) % len] as u32);
        let positions: Vec<u32> = exponents.clone().map(|exponent| exponent - 1).collect();
        let mut logarithms = vec![0; len];
        for (l, &position) in (0..).zip(&positions) {
            logarithms[position as usize] = l;
        }

        let form = Wide::from_integers(form, bits);
        let forward = form.gathered(&powers.iter().map(|&e| e as u32).collect::<Vec<_>>());
        let mut backward = form.gathered(&exponents.map(|e| index as u32 - e).collect::<Vec<_>>());
        backward.subtract(&form.repeated(len));
        let scale = Integer::from(index).invert(&(Integer::from(1) << bits));
        let scale = Wide::from_integers(&[scale.unwrap_or_default()], bits);
        let backward = Wide::sum_of_products(&[(&backward, &scale)], bits);
        Ok(Self {
            joiner: Joiner::new(&convolution.moduli, &Integer::from(1), bits)?,
            forward: convolution.spectra(&convolution.split(&forward)),
            backward: convolution.spectra(&convolution.split(&backward)),
            convolution,
            positions,
            logarithms,
        })
    }

    /// Each slot's conjugate forms, to the precision of `plaintext`.
    pub fn to_slots(&self, plaintext: &Wide) -> Wide {
        self.convolve(&plaintext.gathered(&self.positions), &self.forward)
    }

    /// The plaintext whose slots have these coordinates in the normal basis.
    pub fn to_coefficients(&self, slots: &Wide) -> Wide {
        (self.convolve(slots, &self.backward)).gathered(&self.logarithms)
    }

    fn convolve(&self, input: &Wide, kernel: &Planes) -> Wide {
        let (centred, mut spectrum) = (Centred::new(input), self.convolution.spectrum());
        let mut residues = Planes::zero(kernel.count(), input.len());
        for (j, channel) in self.convolution.channels.iter().enumerate() {
            channel.forward_integers(&centred, &mut spectrum);
            channel.limb.multiply(&mut spectrum, kernel.plane(j));
            channel.add_inverse(&mut spectrum, self.joiner.scales[j], residues.plane_mut(j));
        }
        self.joiner.join(&residues, input.bits())
    }
}
