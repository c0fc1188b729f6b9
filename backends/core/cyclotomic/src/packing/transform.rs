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
    /// Where the power basis keeps the coefficient of X^(g^-l), and the inverse of that.
    positions: Vec<u32>,
    logarithms: Vec<u32>,
    forward: Kernel,
    /// From the narrowest on.
    backward: Vec<Kernel>,
}

/// The fixed factor of a convolution modulo 2^`bits`.
struct Kernel {
    bits: u32,
    spectra: Planes,
    joiner: Joiner,
}

/// The primes that a convolution of `len` integers modulo 2^`bits` needs. Centred factors leave
/// the sum below a quarter of their product.
fn prime_count(len: usize, bits: u32) -> usize {
    (2 * bits + len.ilog2() + 1).div_ceil(Modulus::FAST_BITS) as usize
}

impl Transform {
    /// `powers` are those of g, and `form` is λ(ζ^e) for each e. Slots are taken to `slot_bits`
    /// bits, and coefficients to any of the rising `widths`.
    pub fn new(
        engine: &dyn RingEngine,
        powers: &[usize],
        form: &Wide,
        slot_bits: u32,
        widths: &[u32],
    ) -> Result<Self> {
        let (len, index, bits) = (powers.len(), form.len(), form.bits());
        let (quotient, count) = (Quotient::Cyclic(len), prime_count(len, bits));
        let primes = primes::largest(Modulus::FAST_BITS, quotient.prime_step(), count, &[])?;
        let convolution = Convolution::new(engine, quotient, &primes)?;

        let exponents = (0..len).map(|l| powers[(len - l) % len] as u32);
        let positions: Vec<u32> = exponents.clone().map(|exponent| exponent - 1).collect();
        let mut logarithms = vec![0; len];
        for (l, &position) in (0..).zip(&positions) {
            logarithms[position as usize] = l;
        }

        let forward = form.gathered(&powers.iter().map(|&e| e as u32).collect::<Vec<_>>());
        let mut backward = form.gathered(&exponents.map(|e| index as u32 - e).collect::<Vec<_>>());
        backward.subtract(&form.repeated(len));
        let scale = Integer::from(index).invert(&(Integer::from(1) << bits));
        let scale = Wide::from_integers(&[scale.unwrap_or_default()], bits);
        let backward = Wide::sum_of_products(&[(&backward, &scale)], bits);
        let kernel = |integers: &Wide, bits: u32| {
            let count = prime_count(len, bits);
            Ok(Kernel {
                bits,
                spectra: convolution.spectra(&convolution.split(&integers.resized(bits), count)),
                joiner: Joiner::new(&convolution.moduli[..count], &Integer::from(1), bits)?,
            })
        };
        let backward = widths.iter().map(|&bits| kernel(&backward, bits));
        Ok(Self {
            forward: kernel(&forward, slot_bits)?,
            backward: backward.collect::<Result<_>>()?,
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
        let too_narrow = (self.backward).partition_point(|kernel| kernel.bits < slots.bits());
        (self.convolve(slots, &self.backward[too_narrow])).gathered(&self.logarithms)
    }

    fn convolve(&self, input: &Wide, kernel: &Kernel) -> Wide {
        debug_assert!(input.bits() <= kernel.bits);
        let (centred, mut room) = (Centred::new(input), self.convolution.room(1));
        let spectrum = room.plane_mut(0);
        let mut residues = Planes::unwritten(kernel.spectra.count(), input.len());
        let planes = residues.iter_mut().zip(kernel.spectra.iter());
        for (j, (residues, factor)) in planes.enumerate() {
            let channel = &self.convolution.channels[j];
            channel.forward_integers(&centred, spectrum);
            channel.limb.multiply(spectrum, factor);
            channel.inverse(spectrum, kernel.joiner.scales[j], residues);
        }
        kernel.joiner.join(&residues, input.bits())
    }
}
