//! The inner loops, written once over [`Vector`] and compiled for each register width.

mod cipher;
mod field;
mod leaves;
mod pad_sums;
mod stream;
#[cfg(test)]
mod tests;
mod transpose;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::LazyLock;

pub(crate) use cipher::Cipher;
pub(crate) use field::inner_products;
pub(crate) use leaves::{ColumnBytes, Correction, sum_leaves};
pub use pad_sums::FixedKeyHash;
pub(crate) use stream::{Leaf, counter_block};
pub(crate) use transpose::{BAND, Band};
use vector::Vector;
use weir_party::cpu::{self, Level};

/// Rows of OTs that are extended together. Their matrix fills most of the first-level cache.
pub(crate) const TILE: usize = 16;

/// One bit of each OT in a tile.
pub(crate) type Column = [u128; TILE];

/// The extension's matrix for a tile of OTs, before it is transposed.
pub(crate) type Tile = [Column; 128];

/// Keeps vector loads within one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub T);

/// A loop to be compiled for each register. Its `run` must be `#[inline(always)]`.
trait Kernel {
    type Output;
    fn run<V: Vector>(self) -> Self::Output;
}

/// A register width whose instructions this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Path {
    Portable,
    #[cfg(target_arch = "x86_64")]
    AesNi,
    #[cfg(target_arch = "x86_64")]
    Vaes256,
    #[cfg(target_arch = "x86_64")]
    Vaes512,
}

/// The paths that the processor and `cpu::level` allow, narrowest first.
fn paths() -> Vec<Path> {
    #[cfg(target_arch = "x86_64")]
    let vector = {
        use std::is_x86_feature_detected as has;
        // AES is no vector instruction, so even the scalar level may use it.
        let narrow = has!("aes") && has!("pclmulqdq");
        let wide = cpu::level() >= Level::Avx2 && has!("vaes") && has!("vpclmulqdq");
        let widest = cpu::level() >= Level::Avx512;
        [
            (narrow, Path::AesNi),
            (wide, Path::Vaes256),
            (widest, Path::Vaes512),
        ]
    };
    #[cfg(not(target_arch = "x86_64"))]
    let vector: [(bool, Path); 0] = [];
    let allowed = vector
        .into_iter()
        .filter_map(|(allowed, path)| allowed.then_some(path));
    [Path::Portable].into_iter().chain(allowed).collect()
}

static BEST: LazyLock<Path> = LazyLock::new(|| paths().pop().unwrap_or(Path::Portable));

#[inline]
fn run<K: Kernel>(kernel: K) -> K::Output {
    run_on(*BEST, kernel)
}

#[inline]
fn run_on<K: Kernel>(path: Path, kernel: K) -> K::Output {
    /// Apart, so that its stack frame costs the other paths nothing.
    #[inline(never)]
    fn portable<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<u128>()
    }
    macro_rules! compiled {
        ($register:ident, $features:literal) => {{
            #[target_feature(enable = $features)]
            fn entry<K: Kernel>(kernel: K) -> K::Output {
                kernel.run::<std::arch::x86_64::$register>()
            }
            // SAFETY: every `Path` comes from `paths`, which detected these features.
            unsafe { entry(kernel) }
        }};
    }
    match path {
        Path::Portable => portable(kernel),
        #[cfg(target_arch = "x86_64")]
        Path::AesNi => compiled!(__m128i, "aes,pclmulqdq"),
        #[cfg(target_arch = "x86_64")]
        Path::Vaes256 => compiled!(__m256i, "avx2,vaes,vpclmulqdq"),
        #[cfg(target_arch = "x86_64")]
        Path::Vaes512 => compiled!(__m512i, "avx512bw,avx512vl,vaes,vpclmulqdq"),
    }
}
