//! Montgomery arithmetic on eight numbers at once, in constant time.
//!
//! The radix R exceeds 4m. A product of values below 2m is then below 2m again, so nothing is
//! ever subtracted.

mod fixed_base;
mod kernels;
mod lanes;
pub mod powers;

use std::array::from_fn;

use rug::Integer;
use rug::integer::Order;
use weir_party::Prg;
use weir_party::cpu::{self, Level};

pub use self::fixed_base::FixedBase;
use self::kernels::Kernel;
pub use self::lanes::{LANES, Lanes, to_lanes};

/// Eight residues in Montgomery form, least significant digit first.
pub type Residues = Vec<Lanes>;

/// An odd modulus, with the kernel that multiplies under it.
pub struct Modulus {
    value: Integer,
    digit_bits: usize,
    digits: Vec<u64>,
    /// The digits again, for a kernel that cannot spread them as it goes.
    in_every_lane: Vec<Lanes>,
    /// -1/m modulo 2^64.
    negated_inverse: u64,
    radix_squared: Residues,
    kernel: Kernel,
}

impl Modulus {
    /// Uses the best instructions that are allowed.
    pub fn new(value: &Integer) -> Self {
        Self::on(value, cpu::level())
    }

    /// Uses no instructions above `level`.
    pub fn on(value: &Integer, level: Level) -> Self {
        debug_assert!(value.is_odd());
        let radix_bits = value.significant_bits() as usize + 2;
        let (digit_bits, kernel) = kernels::choose(level, radix_bits);
        let length = radix_bits.div_ceil(digit_bits);
        let split = |value| to_lanes(&[value], digit_bits, length);
        let low = value.to_u64_wrapping();
        let newton_step = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(low.wrapping_mul(x)));
        let radix_squared = (Integer::from(1) << (2 * length * digit_bits)) % value;
        let in_every_lane = split(value.clone());
        Self {
            value: value.clone(),
            digit_bits,
            digits: in_every_lane.iter().map(|lanes| lanes.0[0]).collect(),
            in_every_lane,
            negated_inverse: (0..6).fold(1, newton_step).wrapping_neg(),
            radix_squared: split(radix_squared),
            kernel,
        }
    }

    /// m.
    pub fn value(&self) -> &Integer {
        &self.value
    }

    /// `a·b/R`, below 2m.
    pub fn multiply(&self, a: &[Lanes], b: &[Lanes]) -> Residues {
        (self.kernel)(self, a, b)
    }

    /// 1 in every lane.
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
        self.join(&self.divide_by_radix(residues))
    }

    /// The digits of eight numbers below 2m, given as words. Their form does not change.
    pub fn split(&self, numbers: [&[u64]; LANES]) -> Vec<Lanes> {
        lanes::split(numbers, self.digit_bits, self.digits.len())
    }

    /// The numbers with these digits. Their form does not change.
    pub fn join(&self, digits: &[Lanes]) -> [Integer; LANES] {
        let length = (digits.len() * self.digit_bits).div_ceil(64);
        let words = lanes::join(digits, self.digit_bits, length);
        from_fn(|lane| {
            let own: Vec<u64> = words.iter().map(|word| word.0[lane]).collect();
            Integer::from_digits(&own, Order::Lsf)
        })
    }

    /// The lowest 64 bits of each residue's value, which tells a few known values apart.
    pub fn fingerprints(&self, residues: &[Lanes]) -> Lanes {
        let lowest = &self.divide_by_radix(residues)[..64_usize.div_ceil(self.digit_bits)];
        lanes::join(lowest, self.digit_bits, 1)[0]
    }

    fn divide_by_radix(&self, residues: &[Lanes]) -> Residues {
        let mut unit = vec![Lanes::default(); residues.len()];
        unit[0] = Lanes([1; LANES]);
        self.multiply(residues, &unit)
    }
}

/// Uniform below `2^bits`.
pub fn random_bits(prg: &mut Prg, bits: usize) -> Integer {
    Integer::from_digits(&prg.vector::<u64>(bits.div_ceil(64)), Order::Lsf).keep_bits(bits as u32)
}
