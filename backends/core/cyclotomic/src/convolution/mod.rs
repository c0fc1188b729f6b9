//! Products modulo X^n − 1 or Φ_m and a word prime, by power-of-two transforms.
//!
//! The plain product P is under twice as long as its factors. Where N + n is enough for that, with
//! n < N, it is taken modulo X^N + 1 and X^n + 1, which is cheaper than one transform of 2N. The
//! first is 2 modulo the second, so the results give P = P₁ + (X^N + 1)·(P₂ − P₁)/2.
//!
//! X^N − 1 needs no padding: it is X^N + 1 once X is scaled by a root ψ of that.

mod quotient;

use weir_lattice::{Limb, Modulus, Result, RingEngine, Words};
use weir_party::cpu;

pub use self::quotient::Quotient;
use crate::residues::Centred;
use crate::{Planes, Wide};

/// Products modulo one prime.
pub struct Channel {
    /// The transform of size N. Its pointwise arithmetic serves any length.
    pub limb: Limb,
    rest: Option<Limb>,
    /// The powers of ψ, and of its inverse.
    twists: Option<[Words; 2]>,
    quotient: Quotient,
}

impl Channel {
    fn new(engine: &dyn RingEngine, quotient: Quotient, prime: u64) -> Result<Self> {
        let (size, rest) = quotient.sizes();
        let limb = Limb::new(engine, size, prime)?;
        Ok(Self {
            rest: ((rest > 0).then(|| Limb::new(engine, rest, prime))).transpose()?,
            twists: quotient.is_twisted().then(|| twists(&limb, size)),
            limb,
            quotient,
        })
    }

    /// Writes the transform of `residues`.
    pub fn forward(&self, residues: &[u64], spectrum: &mut [u64]) {
        spectrum[..residues.len()].copy_from_slice(residues);
        self.transform(spectrum);
    }

    /// Writes the transform of `integers`.
    pub fn forward_integers(&self, integers: &Centred, spectrum: &mut [u64]) {
        integers.reduce(&self.limb, 1, spectrum);
        self.transform(spectrum);
    }

    /// Transforms the coefficients at the start of `spectrum`.
    fn transform(&self, spectrum: &mut [u64]) {
        let len = self.quotient.len();
        spectrum[len..].fill(0);
        let (main, rest) = spectrum.split_at_mut(self.quotient.sizes().0);
        if let Some([twist, _]) = &self.twists {
            self.limb.multiply(main, twist);
        }
        if let Some(limb) = &self.rest {
            fold(limb, rest, &main[..len.next_multiple_of(rest.len())], 0);
            limb.forward(rest);
        }
        self.limb.forward(main);
    }

    /// Writes `scale` times the product of two polynomials, whose transforms' product is `spectrum`.
    pub fn inverse(&self, spectrum: &mut [u64], scale: u64, product: &mut [u64]) {
        if let Some([_, untwist]) = &self.twists {
            self.limb.inverse_scaled(spectrum, scale);
            return self.limb.dot(product, &[(spectrum, untwist)]);
        }
        self.unpadded::<false>(spectrum, scale, product);
    }

    /// Adds the same to `sum`, in a cyclotomic ring.
    pub fn add_inverse(&self, spectrum: &mut [u64], scale: u64, sum: &mut [u64]) {
        debug_assert!(self.twists.is_none());
        self.unpadded::<true>(spectrum, scale, sum);
    }

    fn unpadded<const ADD: bool>(&self, spectrum: &mut [u64], scale: u64, sum: &mut [u64]) {
        let (len, p) = (self.quotient.len(), self.limb.modulus().value());
        let (main, rest) = spectrum.split_at_mut(self.quotient.sizes().0);
        self.limb.inverse_scaled(main, scale);
        if let Some(limb) = &self.rest {
            limb.inverse_scaled(rest, scale);
            fold(limb, rest, main, 1);
            limb.scale(rest, p.div_ceil(2));
            limb.add(&mut main[..rest.len()], rest);
        }
        let (low, high) = spectrum.split_at(len);
        match self.quotient {
            Quotient::Cyclic(_) => add_wrapped::<ADD>(p, &mut sum[..len], low, high, 0),
            // P starts at X². Use X^m = 1, and 1 = −X − ... − X^(m−1).
            Quotient::Cyclotomic(_) => {
                let offset = p - low[len - 1];
                add_wrapped::<ADD>(p, &mut sum[..1], &[0], high, offset);
                add_wrapped::<ADD>(p, &mut sum[1..len], low, &high[1..], offset);
            }
        }
    }
}

/// Adds `long` modulo X^n + 1 to the n residues of `sum`, or subtracts it if `parity` is odd.
fn fold(limb: &Limb, sum: &mut [u64], long: &[u64], parity: usize) {
    for (turn, part) in (parity..).zip(long.chunks(sum.len())) {
        match turn % 2 {
            0 => limb.add(sum, part),
            _ => limb.subtract(sum, part),
        }
    }
}

/// Writes `low` + `high` + `offset` modulo p to `sum`, or adds it.
fn add_wrapped<const ADD: bool>(p: u64, sum: &mut [u64], low: &[u64], high: &[u64], offset: u64) {
    let reduce = |x: u64, bound: u64| {
        let less = x.wrapping_sub(bound);
        less.wrapping_add(bound & (less as i64 >> 63) as u64)
    };
    cpu::vectorized(
        #[inline(always)]
        || {
            for ((sum, low), high) in sum.iter_mut().zip(low).zip(high) {
                let total = if ADD { *sum } else { 0 } + low + high + offset;
                *sum = reduce(reduce(total, 2 * p), p);
            }
        },
    );
}

/// The first `size` powers of a root of X^`size` + 1, and of its inverse.
fn twists(limb: &Limb, size: usize) -> [Words; 2] {
    let (modulus, p) = (limb.modulus(), limb.modulus().value());
    let non_square = (2..p).find(|&x| modulus.power(x, p / 2) != 1).unwrap_or(0);
    let root = modulus.power(non_square, p / (2 * size as u64));
    [root, modulus.power(root, p - 2)].map(|base| {
        let mut powers = Words::zeroed(size);
        powers[0] = 1;
        for known in (0..size.ilog2()).map(|bit| 1 << bit) {
            powers.copy_within(..known, known);
            let step = modulus.power(base, known as u64);
            limb.scale(&mut powers[known..2 * known], step);
        }
        powers
    })
}

/// Products modulo several primes.
pub struct Convolution {
    pub channels: Vec<Channel>,
    pub moduli: Vec<Modulus>,
    quotient: Quotient,
}

impl Convolution {
    pub fn new(engine: &dyn RingEngine, quotient: Quotient, primes: &[u64]) -> Result<Self> {
        let channel = |&prime| Channel::new(engine, quotient, prime);
        let channels: Vec<Channel> = primes.iter().map(channel).collect::<Result<_>>()?;
        Ok(Self {
            moduli: channels.iter().map(|c| c.limb.modulus()).collect(),
            channels,
            quotient,
        })
    }

    /// Room for `count` transforms.
    pub fn room(&self, count: usize) -> Planes {
        Planes::unwritten(count, self.quotient.spectrum_len())
    }

    /// The transforms of a factor that is used often, for as many primes as it has.
    pub fn spectra(&self, residues: &Planes) -> Planes {
        let mut spectra = self.room(residues.count());
        let planes = residues.iter().zip(spectra.iter_mut());
        for (channel, (residues, spectrum)) in self.channels.iter().zip(planes) {
            channel.forward(residues, spectrum);
        }
        spectra
    }

    /// The centred `integers` modulo the first `count` primes.
    pub fn split(&self, integers: &Wide, count: usize) -> Planes {
        let (centred, mut residues) = (
            Centred::new(integers),
            Planes::unwritten(count, integers.len()),
        );
        for (j, channel) in self.channels[..count].iter().enumerate() {
            centred.reduce(&channel.limb, 1, residues.padded_mut(j..j + 1));
        }
        residues
    }
}
