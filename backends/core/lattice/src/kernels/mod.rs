//! Vector kernels, each written once over [`Lanes`] and chosen at run time.

use weir_party::cpu::{self, Level};

use self::reducer::ModularSum;
pub(crate) use self::reducer::Reducer;
use crate::Modulus;

/// Runs `$body` compiled for `$level`, with `$lanes` naming that level's [`Lanes`].
///
/// Each use has functions of its own, which profiles name.
macro_rules! with_lanes {
    ($level:expr, $lanes:ident => $body:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            weir_party::cpu::Level::Avx512 => {
                with_lanes!(@avx512, $lanes = $crate::kernels::avx512::Avx512, $body)
            }
            #[cfg(target_arch = "x86_64")]
            weir_party::cpu::Level::Avx2 => {
                with_lanes!(@avx2, $lanes = $crate::kernels::avx2::Avx2, $body)
            }
            _ => {
                #[allow(dead_code, reason = "some bodies leave the vectors to the compiler")]
                type $lanes = u64;
                $body
            }
        }
    };
    (@avx512, $($rest:tt)*) => {
        with_lanes!(@avx512 Avx512 "avx512f,avx512dq,avx512bw,avx512vl,avx512ifma,bmi2,popcnt", $($rest)*)
    };
    (@avx2, $($rest:tt)*) => {
        with_lanes!(@avx2 Avx2 "avx2,fma,bmi2,popcnt", $($rest)*)
    };
    (@$name:ident $level:ident $features:literal, $lanes:ident = $type:ty, $body:expr) => {{
        #[allow(dead_code, reason = "some bodies leave the vectors to the compiler")]
        type $lanes = $type;
        #[target_feature(enable = $features)]
        fn $name<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        assert!(weir_party::cpu::level() >= weir_party::cpu::Level::$level);
        // SAFETY: the processor has this level, and so these features.
        unsafe {
            $name(
                #[inline(always)]
                || $body,
            )
        }
    }};
}

pub(crate) mod arithmetic;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod crt;
pub(crate) mod digits;
pub(crate) mod integers;
#[cfg(target_arch = "x86_64")]
pub(crate) mod ntt;
pub(crate) mod packing;
mod reducer;
pub(crate) mod sampling;
mod scalar;

/// The most residues that any [`Lanes`] holds.
const MAX_LANES: usize = 32;

/// The best level for `count` residues of `bits` bits.
fn level(count: usize, bits: u32) -> Level {
    if count.is_multiple_of(MAX_LANES) && bits <= Modulus::FAST_BITS {
        cpu::level()
    } else {
        Level::Scalar
    }
}

/// Asks for the cache lines that lie 2 KiB after `values`. The processor's own prefetcher loses a
/// stream that is read a chunk at a time.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn prefetch_ahead<T>(values: &[T]) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of_val(values) / 64).map(|line| 2048 + 64 * line) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        // SAFETY: a prefetch reads nothing, so any address will do.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(values.as_ptr().cast::<i8>().wrapping_add(offset)) }
    }
}

/// A public residue w with Shoup's quotient ⌊2^64·w/p⌋.
#[derive(Clone, Copy)]
pub(crate) struct Factor {
    pub(crate) value: u64,
    pub(crate) quotient: u64,
}

/// Several 64-bit words, with wrapping arithmetic and a multiplier of [`Lanes::WORD`] bits.
trait Lanes: Copy {
    /// How many words.
    const COUNT: usize;
    /// The operands of products are below 2^`WORD`.
    const WORD: u32;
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
    /// The product with `factor`, below twice the `modulus`.
    fn mul_factor(self, factor: Factor, modulus: u64) -> Self;
    fn widen(self) -> Self::Wide;
    /// `sum` + `self`·`other`.
    fn mul_add(self, other: Self, sum: Self::Wide) -> Self::Wide;
    /// The low [`Lanes::WORD`] bits, and the rest.
    fn halves(sum: Self::Wide) -> (Self, Self);

    /// The low 52 bits, and the rest.
    #[inline(always)]
    fn carry(sum: Self::Wide) -> (Self, Self::Wide) {
        let (low, high) = Self::halves(sum);
        (low, high.widen())
    }

    /// Word `index` of each of the integers at the start of `words`, which are `width` words long.
    #[inline(always)]
    fn gather(words: &[u64], width: usize, index: usize) -> Self {
        if width == 1 {
            return Self::load(words);
        }
        let mut column = [0; MAX_LANES];
        let words = &words[..Self::COUNT * width];
        for (lane, word) in column[..Self::COUNT].iter_mut().enumerate() {
            *word = words[lane * width + index];
        }
        Self::load(&column)
    }

    /// The inverse of [`Lanes::gather`].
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
