//! Montgomery arithmetic on eight numbers at once, in constant time.
//!
//! The radix R exceeds 4m. A product of values below 2m is then below 2m again, so nothing is
//! ever subtracted.

mod gmp;
#[cfg(target_arch = "x86_64")]
mod ifma;

use std::array::from_fn;
use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
use rug::Integer;
use rug::integer::Order;
use weir_party::cpu::{self, Level};

/// How many numbers every operation works on.
pub const LANES: usize = 8;

/// One digit of each of eight numbers.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [u64; LANES]);

/// Eight residues in Montgomery form, least significant digit first.
pub type Residues = Vec<Lanes>;

/// Returns `a·b/R` modulo the modulus.
type Kernel = fn(&Modulus, &[Lanes], &[Lanes]) -> Residues;

/// An odd modulus, with the kernel that multiplies under it.
pub struct Modulus {
    value: Integer,
    digit_bits: usize,
    digits: Vec<u64>,
    /// -1/m modulo 2^64.
    negated_inverse: u64,
    radix_squared: Residues,
    kernel: Kernel,
}

impl Modulus {
    pub fn new(value: &Integer) -> Self {
        Self::on(value, cpu::level())
    }

    /// Uses no instructions above `level`.
    pub fn on(value: &Integer, level: Level) -> Self {
        debug_assert!(value.is_odd());
        let (digit_bits, kernel): (usize, Kernel) = match level.min(cpu::level()) {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => (ifma::DIGIT_BITS, ifma::multiply),
            _ => (64, gmp::multiply),
        };
        let length = (value.significant_bits() as usize + 2).div_ceil(digit_bits);
        let split = |value| to_lanes(&[value], digit_bits, length);
        let low = value.to_u64_wrapping();
        let newton_step = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(low.wrapping_mul(x)));
        let radix_squared = (Integer::from(1) << (2 * length * digit_bits)) % value;
        Self {
            value: value.clone(),
            digit_bits,
            digits: split(value.clone())
                .iter()
                .map(|lanes| lanes.0[0])
                .collect(),
            negated_inverse: (0..6).fold(1, newton_step).wrapping_neg(),
            radix_squared: split(radix_squared),
            kernel,
        }
    }

    pub fn value(&self) -> &Integer {
        &self.value
    }

    pub fn multiply(&self, a: &[Lanes], b: &[Lanes]) -> Residues {
        (self.kernel)(self, a, b)
    }

    pub fn one(&self) -> Residues {
        self.divide_by_radix(&self.radix_squared)
    }

    /// Takes one to eight non-negative numbers. Spare lanes repeat them.
    pub fn load<'a>(&self, values: impl IntoIterator<Item = &'a Integer>) -> Residues {
        let reduce = |value| Integer::from(value % &self.value);
        let reduced: Vec<_> = values.into_iter().map(reduce).collect();
        let plain = to_lanes(&reduced, self.digit_bits, self.digits.len());
        self.multiply(&plain, &self.radix_squared)
    }

    /// The residues as numbers of at most m. Only zero may come out as m.
    pub fn store(&self, residues: &[Lanes]) -> [Integer; LANES] {
        let plain = self.divide_by_radix(residues);
        from_fn(|lane| {
            let digits: Vec<_> = plain.iter().map(|digit| digit.0[lane]).collect();
            let mut words = vec![0; digits.len() + 1];
            for (index, &digit) in digits.iter().enumerate() {
                let position = index * self.digit_bits;
                let shifted = u128::from(digit) << (position % 64);
                words[position / 64] |= shifted as u64;
                words[position / 64 + 1] |= (shifted >> 64) as u64;
            }
            Integer::from_digits(&words, Order::Lsf)
        })
    }

    /// The lowest digit of each residue's value, which tells a few known values apart.
    pub fn fingerprints(&self, residues: &[Lanes]) -> Lanes {
        self.divide_by_radix(residues)[0]
    }

    fn divide_by_radix(&self, residues: &[Lanes]) -> Residues {
        let mut unit = vec![Lanes::default(); residues.len()];
        unit[0] = Lanes([1; LANES]);
        self.multiply(residues, &unit)
    }
}

impl Lanes {
    /// All ones in the lanes that hold `value`, else zero.
    #[inline(always)]
    pub fn equal(self, value: u64) -> Self {
        // Hidden from the optimiser, which could turn a mask back into a branch.
        black_box(Self(
            self.0.map(|own| u64::from(own == value).wrapping_neg()),
        ))
    }

    /// Adds `other` to the lanes that `mask` marks, which must be zero.
    #[inline(always)]
    pub fn take(&mut self, mask: Self, other: Self) {
        self.0 = from_fn(|lane| self.0[lane] | (mask.0[lane] & other.0[lane]));
    }

    /// Bits `position..position + width` of numbers held as 64-bit words.
    pub fn window(words: &[Self], position: usize, width: usize) -> Self {
        let word = |index: usize| words.get(index).copied().unwrap_or_default().0;
        let (low, high) = (word(position / 64), word(position / 64 + 1));
        Self(from_fn(|lane| {
            let both = u128::from(high[lane]) << 64 | u128::from(low[lane]);
            (both >> (position % 64)) as u64 & (u64::MAX >> (64 - width))
        }))
    }
}

/// Splits one to eight numbers into `length` digits of `digit_bits` bits. Spare lanes repeat them.
pub fn to_lanes(values: &[Integer], digit_bits: usize, length: usize) -> Vec<Lanes> {
    let mut words = vec![Lanes::default(); (length * digit_bits).div_ceil(64)];
    for (lane, value) in values.iter().cycle().take(LANES).enumerate() {
        for (word, digit) in words.iter_mut().zip(value.to_digits(Order::Lsf)) {
            word.0[lane] = digit;
        }
    }
    let digit = |index| Lanes::window(&words, index * digit_bits, digit_bits);
    (0..length).map(digit).collect()
}
