//! Products modulo X^m − 1 or Φ_m and a word prime, by zero-padded power-of-two transforms.
//!
//! The plain product P has under 2m coefficients. Where N + n is enough for that, with n < N, it
//! is taken modulo X^N + 1 and X^n + 1, which is cheaper than one transform of 2N. The first is 2
//! modulo the second, so the results give P = P₁ + (X^N + 1)·(P₂ − P₁)/2.

use weir_lattice::{Limb, Modulus, Result, RingEngine, Words};
use weir_party::cpu;

use crate::residues::Centred;
use crate::{Planes, Wide};

/// The smallest transform of an engine.
const MIN_SIZE: usize = 16;

/// The ring that products are taken in.
#[derive(Clone, Copy)]
pub enum Quotient {
    /// Modulo X^n − 1, with coefficients from X⁰ on.
    Cyclic(usize),
    /// Modulo Φ_m, with coefficients from X¹ on.
    Cyclotomic(usize),
}

impl Quotient {
    /// The order of X, and the exponent of the first coefficient.
    fn shape(self) -> (usize, usize) {
        match self {
            Self::Cyclic(period) => (period, 0),
            Self::Cyclotomic(period) => (period, 1),
        }
    }

    /// N and n. With n = 0 there is one transform.
    fn sizes(self) -> (usize, usize) {
        let needed = (2 * self.shape().0).max(2 * MIN_SIZE);
        let half = needed.next_power_of_two() / 2;
        match (needed - half).next_power_of_two().max(MIN_SIZE) {
            rest if rest < half => (half, rest),
            _ => (2 * half, 0),
        }
    }

    /// The primes must be 1 modulo this.
    pub fn prime_step(self) -> u64 {
        2 * self.sizes().0 as u64
    }
}

/// Products modulo one prime.
pub struct Channel {
    /// The transform of size N. Its pointwise arithmetic serves any length.
    pub limb: Limb,
    rest: Option<Limb>,
    quotient: Quotient,
}

impl Channel {
    /// Writes the transform of `residues`.
    pub fn forward(&self, residues: &[u64], spectrum: &mut [u64]) {
        self.transform(spectrum, |coefficients| {
            coefficients.copy_from_slice(residues)
        });
    }

    /// Writes the transform of `integers`. A single one is a constant polynomial.
    pub fn forward_integers(&self, integers: &Centred, spectrum: &mut [u64]) {
        let reduce = |residues: &mut [u64]| integers.reduce(self.limb.modulus(), residues);
        if integers.len() == 1 {
            let mut constant = [0];
            reduce(&mut constant);
            return spectrum.fill(constant[0]);
        }
        self.transform(spectrum, reduce);
    }

    fn transform(&self, spectrum: &mut [u64], write: impl FnOnce(&mut [u64])) {
        let ((period, first), (size, _)) = (self.quotient.shape(), self.quotient.sizes());
        let (main, rest) = spectrum.split_at_mut(size);
        main[..first].fill(0);
        write(&mut main[first..period]);
        main[period..].fill(0);
        if let Some(limb) = &self.rest {
            let used = period.next_multiple_of(rest.len());
            rest.copy_from_slice(&main[..rest.len()]);
            for (turn, part) in main[..used].chunks(rest.len()).enumerate().skip(1) {
                match turn % 2 {
                    0 => limb.add(rest, part),
                    _ => limb.subtract(rest, part),
                }
            }
            limb.forward(rest);
        }
        self.limb.forward(main);
    }

    /// Adds to `sum` the polynomial whose transform is `spectrum`, times `scale`.
    pub fn add_inverse(&self, spectrum: &mut [u64], scale: u64, sum: &mut [u64]) {
        let modulus = self.limb.modulus();
        let (main, rest) = spectrum.split_at_mut(self.quotient.sizes().0);
        self.limb.inverse_scaled(main, scale);
        if let Some(limb) = &self.rest {
            let half = modulus.value().div_ceil(2);
            limb.inverse_scaled(rest, scale);
            let signs = [half - 1, half].into_iter().cycle();
            let folded: Vec<_> = signs.zip(main.chunks(rest.len())).collect();
            limb.combine(rest, half, &folded);
            limb.add(&mut main[..rest.len()], rest);
        }
        self.add_wrapped(spectrum, sum);
    }

    /// Uses X^m = 1, and in the cyclotomic ring 1 = −X − ... − X^(m−1).
    fn add_wrapped(&self, product: &[u64], sum: &mut [u64]) {
        let ((period, first), p) = (self.quotient.shape(), self.limb.modulus().value());
        let offset = 2 * p - first as u64 * (product[0] + product[period]);
        let reduce = |x: u64, bound: u64| {
            let less = x.wrapping_sub(bound);
            less.wrapping_add(bound & (less as i64 >> 63) as u64)
        };
        let (low, high) = (&product[first..], &product[first + period..]);
        cpu::vectorized(
            #[inline(always)]
            || {
                for ((sum, low), high) in sum.iter_mut().zip(low).zip(high) {
                    let total = *sum + low + high + offset;
                    *sum = reduce(reduce(reduce(total, 4 * p), 2 * p), p);
                }
            },
        );
    }
}

/// Products modulo several primes.
pub struct Convolution {
    pub channels: Vec<Channel>,
    pub moduli: Vec<Modulus>,
    spectrum_len: usize,
}

impl Convolution {
    pub fn new(engine: &dyn RingEngine, quotient: Quotient, primes: &[u64]) -> Result<Self> {
        let (size, rest) = quotient.sizes();
        let channel = |&prime| {
            let limb = |size| Limb::new(engine, size, prime);
            Ok(Channel {
                limb: limb(size)?,
                rest: (rest > 0).then(|| limb(rest)).transpose()?,
                quotient,
            })
        };
        let channels: Vec<Channel> = primes.iter().map(channel).collect::<Result<_>>()?;
        Ok(Self {
            moduli: channels.iter().map(|c| c.limb.modulus()).collect(),
            channels,
            spectrum_len: size + rest,
        })
    }

    /// Room for one prime's transform.
    pub fn spectrum(&self) -> Words {
        Words::zeroed(self.spectrum_len)
    }

    /// The transforms of a factor that is used often, for as many primes as it has.
    pub fn spectra(&self, residues: &Planes) -> Planes {
        let mut spectra = Planes::zero(residues.count(), self.spectrum_len);
        let planes = residues.iter().zip(spectra.iter_mut());
        for (channel, (residues, spectrum)) in self.channels.iter().zip(planes) {
            channel.forward(residues, spectrum);
        }
        spectra
    }

    /// The centred `integers` modulo every prime.
    pub fn split(&self, integers: &Wide) -> Planes {
        Centred::new(integers).split(0, &self.moduli)
    }
}
