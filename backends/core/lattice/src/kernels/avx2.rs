//! Sixteen lanes on AVX2, whose products are taken on [`Doubles`].

use std::arch::x86_64::*;

use super::doubles::{Doubles, Field, ROUNDER, TWO_52, constant, each};
use super::{Factor, Lanes, ModularSum, Reducer, Weight};

/// Only code inside `with_lanes!` makes one.
#[derive(Clone, Copy)]
pub(super) struct Avx2([__m256i; 4]);

impl Avx2 {
    #[inline(always)]
    pub(super) fn as_doubles(self) -> Doubles {
        Doubles(bytemuck::cast(self.0))
    }

    #[inline(always)]
    pub(super) fn bits_of(doubles: Doubles) -> Self {
        Self(bytemuck::cast(doubles.0))
    }

    /// The residues of `offset` + `x`: see [`Field::above_base`] for their bounds.
    #[inline(always)]
    pub(super) fn residues(field: &Field, offset: u64, x: Doubles) -> Self {
        Self::bits_of(field.above_base(x, offset)).sub(Self::splat(field.base - offset))
    }

    /// The residue of the product with `factor`, plus `offset`.
    #[inline(always)]
    fn times_factor(self, factor: &Factor, offset: f64) -> Doubles {
        let (x, p) = (self.operand(), factor.modulus.double);
        // Its magnitude is at most 3p/4.
        let signed = x.times_modulo(constant(factor.value.double), x * constant(factor.ratio), p);
        signed + signed.select(constant(offset + p), constant(offset))
    }
}

/// A sum of products as `high` + `low`. `high` lies above a large anchor, so adding a product to
/// it rounds to a fixed step, and `low` collects what is rounded away.
///
/// Up to 48 bits, eight products add 8·2^48 to `low`. Up to 50, four add 4·2^49, and `high` reduces
/// to 5p/4. So with a first term and offset that sum to at most p + 2^32, the total is within 2^52 of p/2.
#[derive(Clone, Copy)]
pub(super) struct Anchored {
    high: Doubles,
    low: Doubles,
}

impl Anchored {
    #[inline(always)]
    fn total(self, field: &Field) -> Doubles {
        field.reduce(self.high - constant(field.anchor)) + self.low
    }
}

impl ModularSum<Avx2> for Anchored {
    #[inline(always)]
    fn of(reducer: &Reducer, first: Doubles) -> Self {
        let (high, low) = (constant(reducer.field.anchor), first);
        Self { high, low }
    }

    #[inline(always)]
    fn capacity(reducer: &Reducer) -> usize {
        reducer.field.products
    }

    #[inline(always)]
    fn add(self, a: Doubles, b: Doubles) -> Self {
        let high = a.times_plus(b, self.high);
        let low = self.low + a.times_plus(b, self.high - high);
        Self { high, low }
    }

    #[inline(always)]
    fn reduced(self, reducer: &Reducer) -> Self {
        let field = &reducer.field;
        let (high, low) = (constant(field.anchor), field.reduce(self.total(field)));
        Self { high, low }
    }

    #[inline(always)]
    fn unsettled(self, reducer: &Reducer) -> Avx2 {
        Avx2::bits_of(self.total(&reducer.field))
    }

    #[inline(always)]
    fn settle(reducer: &Reducer, unsettled: Avx2, offset: u64) -> Avx2 {
        Avx2::residues(&reducer.field, offset, unsettled.as_doubles())
    }
}

/// A sum of products, as the sums of the bits of two doubles for each.
#[derive(Clone, Copy)]
pub(super) struct Split {
    /// Each product above [`Split::ANCHOR`], and so in steps of 2^51.
    high: Avx2,
    /// What that rounded away, above [`ROUNDER`].
    low: Avx2,
    products: u64,
}

impl Split {
    const ANCHOR: f64 = TWO_52 * TWO_52 / 2.0;
}

impl Lanes for Avx2 {
    const COUNT: usize = 16;
    const WORD: u32 = 52;
    type Operand = Doubles;
    type Wide = Split;
    type Modular = Anchored;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(each!(_i => _mm256_set1_epi64x(word as i64)))
    }

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        let bytes = bytemuck::cast_slice(&words[..Self::COUNT]);
        Self(bytemuck::pod_read_unaligned(bytes))
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..Self::COUNT].copy_from_slice(bytemuck::cast_slice(&self.0));
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(each!(i => _mm256_add_epi64(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(each!(i => _mm256_sub_epi64(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(each!(i => _mm256_and_si256(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(each!(i => _mm256_or_si256(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        Self(each!(i => _mm256_sllv_epi64(self.0[i], _mm256_set1_epi64x(bits.into()))))
    }

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        Self(each!(i => _mm256_srlv_epi64(self.0[i], _mm256_set1_epi64x(bits.into()))))
    }

    #[inline(always)]
    fn reduce_once(self, bound: Self) -> Self {
        let less = self.sub(bound).as_doubles();
        Self::bits_of(less.select(self.as_doubles(), less))
    }

    #[inline(always)]
    fn operand(self) -> Doubles {
        self.or(Self::splat(TWO_52.to_bits())).as_doubles() - constant(TWO_52)
    }

    #[inline(always)]
    fn store_operand(operand: Doubles, words: &mut [u64]) {
        Self::bits_of(operand).store(words);
    }

    #[inline(always)]
    fn load_operand(words: &[u64]) -> Doubles {
        Self::load(words).as_doubles()
    }

    #[inline(always)]
    fn weight(weight: Weight) -> Doubles {
        constant(weight.double)
    }

    #[inline(always)]
    fn mul_factor(self, factor: &Factor) -> Self {
        self.scale(factor)
    }

    #[inline(always)]
    fn scale(self, factor: &Factor) -> Self {
        Self::bits_of(self.times_factor(factor, TWO_52)).sub(Self::splat(TWO_52.to_bits()))
    }

    #[inline(always)]
    fn scaled_operand(self, factor: &Factor) -> Doubles {
        self.times_factor(factor, 0.0)
    }

    #[inline(always)]
    fn widen(self) -> Split {
        Split {
            high: Self::splat(0),
            low: self,
            products: 0,
        }
    }

    #[inline(always)]
    fn add_product(a: Doubles, b: Doubles, sum: Split) -> Split {
        // A register at a time, since the sums leave few to spare.
        let (anchor, both) = (constant(Split::ANCHOR), constant(Split::ANCHOR + ROUNDER));
        let sums = each!(i => {
            let high = _mm256_fmadd_pd(a.0[i], b.0[i], anchor.0[i]);
            let high_sum = _mm256_add_epi64(sum.high.0[i], _mm256_castpd_si256(high));
            let low = _mm256_fmadd_pd(a.0[i], b.0[i], _mm256_sub_pd(both.0[i], high));
            (high_sum, _mm256_add_epi64(sum.low.0[i], _mm256_castpd_si256(low)))
        });
        Split {
            high: Self([sums[0].0, sums[1].0, sums[2].0, sums[3].0]),
            low: Self([sums[0].1, sums[1].1, sums[2].1, sums[3].1]),
            products: sum.products + 1,
        }
    }

    #[inline(always)]
    fn halves(sum: Split) -> (Self, Self) {
        // A low part has either sign, so each borrows one step from its high part.
        let excess = |bits: u64| Self::splat(bits.wrapping_mul(sum.products));
        let low = sum.low.sub(excess(TWO_52.to_bits()));
        let high = sum.high.sub(excess(Split::ANCHOR.to_bits() + 1));
        let bits = low.add(high.shl(51)).and(Self::splat((1 << 52) - 1));
        (bits, high.add(low.shr(51)).shr(1))
    }
}
