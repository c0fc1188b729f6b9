//! What a level of instructions supplies, and the constants that it multiplies by.

use super::{MAX_LANES, ModularSum};
use crate::Modulus;

/// A public word, in the form that each level multiplies by.
#[derive(Clone, Copy)]
pub(crate) struct Weight {
    pub(super) word: u64,
    pub(super) double: f64,
}

impl Weight {
    pub(crate) fn new(word: u64) -> Self {
        let double = word as f64;
        Self { word, double }
    }
}

/// A public residue w modulo p, with w/p worked out.
#[derive(Clone, Copy)]
pub(crate) struct Factor {
    /// As a double, it is centred.
    pub(super) value: Weight,
    pub(super) modulus: Weight,
    /// Shoup's ⌊2^64·w/p⌋.
    pub(super) quotient: u64,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub(super) ratio: f64,
}

impl Factor {
    pub(crate) fn value(self) -> u64 {
        self.value.word
    }

    pub(crate) fn new(modulus: Modulus, value: u64) -> Self {
        let (word, p) = (value % modulus.value(), modulus.value());
        let double = modulus.centre(word) as f64;
        Self {
            value: Weight { word, double },
            modulus: Weight::new(p),
            quotient: ((u128::from(word) << 64) / u128::from(p)) as u64,
            ratio: double / p as f64,
        }
    }
}

/// Several 64-bit words, with wrapping arithmetic and a multiplier of [`Lanes::WORD`] bits.
pub(super) trait Lanes: Copy {
    /// How many words.
    const COUNT: usize;
    /// The operands of products are below 2^`WORD`, and one of each two is below half of that.
    const WORD: u32;
    /// Words that are ready to be multiplied.
    type Operand: Copy;
    /// A sum of products.
    type Wide: Copy;
    /// A sum of which only the residue is wanted.
    type Modular: ModularSum<Self>;

    fn splat(word: u64) -> Self;
    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn shl(self, bits: u32) -> Self;
    fn shr(self, bits: u32) -> Self;
    /// Subtracts `bound` from the words that reach it. Both are below 2^63.
    fn reduce_once(self, bound: Self) -> Self;
    fn operand(self) -> Self::Operand;
    /// Keeps an operand in words, whose bits only [`Lanes::load_operand`] understands.
    fn store_operand(operand: Self::Operand, words: &mut [u64]);
    fn load_operand(words: &[u64]) -> Self::Operand;
    fn weight(weight: Weight) -> Self::Operand;
    /// The product with `factor`, below twice its modulus.
    fn mul_factor(self, factor: &Factor) -> Self;
    fn widen(self) -> Self::Wide;
    /// `sum` + `a`·`b`.
    fn add_product(a: Self::Operand, b: Self::Operand, sum: Self::Wide) -> Self::Wide;
    /// The low [`Lanes::WORD`] bits, and the rest.
    fn halves(sum: Self::Wide) -> (Self, Self);

    /// `sum` + `self`·`other`.
    #[inline(always)]
    fn mul_add(self, other: Self, sum: Self::Wide) -> Self::Wide {
        Self::add_product(self.operand(), other.operand(), sum)
    }

    /// The residue of the product with `factor`.
    #[inline(always)]
    fn scale(self, factor: &Factor) -> Self {
        let modulus = Self::splat(factor.modulus.word);
        self.mul_factor(factor).reduce_once(modulus)
    }

    /// The same, as an operand.
    #[inline(always)]
    fn scaled_operand(self, factor: &Factor) -> Self::Operand {
        self.scale(factor).operand()
    }

    /// The low 52 bits, and the rest.
    #[inline(always)]
    fn carry(sum: Self::Wide) -> (Self, Self::Wide) {
        let (low, high) = Self::halves(sum);
        (low, high.widen())
    }

    /// Sets word `index` of each of the integers at the start of `words`, which are `width` long.
    #[inline(always)]
    fn scatter(self, words: &mut [u64], width: usize, index: usize) {
        if width == 1 {
            return self.store(words);
        }
        let mut column = [0; MAX_LANES];
        self.store(&mut column);
        for (lane, &word) in column[..Self::COUNT].iter().enumerate() {
            words[lane * width + index] = word;
        }
    }
}
