//! Vector kernels, each written once over [`Lanes`] and chosen at run time.

use weir_party::cpu::{self, Level};

use self::lanes::Lanes;
pub(crate) use self::lanes::{Factor, Weight};
use self::reducer::ModularSum;
pub(crate) use self::reducer::Reducer;
pub(crate) use self::terms::Target;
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
            std::hint::black_box(&mut std::mem::MaybeUninit::<$crate::kernels::Line>::uninit());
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
#[cfg(target_arch = "x86_64")]
mod doubles;
pub(crate) mod integers;
mod lanes;
#[cfg(target_arch = "x86_64")]
pub(crate) mod ntt;
pub(crate) mod packing;
mod reducer;
pub(crate) mod sampling;
mod scalar;
mod terms;

/// A local of this type aligns its frame. Otherwise spilled vectors may straddle cache lines.
#[cfg(target_arch = "x86_64")]
#[repr(align(64))]
struct Line(#[expect(dead_code, reason = "only its alignment matters")] u8);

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
fn prefetch_ahead<T>(values: &[T]) {
    if size_of_val(values) >= 64 {
        prefetch(values, 2048);
    }
}

/// Asks for the cache lines that lie `distance` bytes from `values`.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn prefetch<T>(values: &[T], distance: isize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..size_of_val(values).div_ceil(64) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        let address = values.as_ptr().cast::<i8>().wrapping_offset(distance);
        // SAFETY: a prefetch reads nothing, so any address will do.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.wrapping_add(64 * line)) }
    }
}

/// The step of a stream that starts `at`.
#[inline(always)]
fn load_ahead<L: Lanes>(stream: &[u64], at: usize) -> L {
    let words = &stream[at..at + L::COUNT];
    prefetch_ahead(words);
    L::load(words)
}
