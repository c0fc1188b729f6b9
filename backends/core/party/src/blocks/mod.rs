//! Loops over 128-bit blocks, and AES-128 on them: written once over [`Vector`], and compiled for
//! each register width.

mod cipher;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::LazyLock;

pub use cipher::Cipher;
pub use vector::Vector;

/// A loop to be compiled for each register.
pub trait Kernel {
    /// What it returns.
    type Output;
    /// The loop. It must be `#[inline(always)]`, like all that it calls with a `V`.
    fn run<V: Vector>(self) -> Self::Output;
}

/// A register width whose instructions this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path(Width);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Width {
    Portable,
    #[cfg(target_arch = "x86_64")]
    AesNi,
    #[cfg(target_arch = "x86_64")]
    Vaes256,
    #[cfg(target_arch = "x86_64")]
    Vaes512,
}

/// The paths that the processor and [`crate::cpu::level`] allow, narrowest first.
pub fn paths() -> Vec<Path> {
    #[cfg(target_arch = "x86_64")]
    let vector = {
        use crate::cpu::{Level, level};
        use std::is_x86_feature_detected as has;
        // AES is no vector instruction, so even the scalar level may use it.
        let narrow = has!("aes") && has!("pclmulqdq");
        let wide = level() >= Level::Avx2 && has!("vaes") && has!("vpclmulqdq");
        let widest = level() >= Level::Avx512;
        [
            (narrow, Width::AesNi),
            (wide, Width::Vaes256),
            (widest, Width::Vaes512),
        ]
    };
    #[cfg(not(target_arch = "x86_64"))]
    let vector: [(bool, Width); 0] = [];
    let allowed = vector
        .into_iter()
        .filter_map(|(allowed, width)| allowed.then_some(Path(width)));
    [Path::PORTABLE].into_iter().chain(allowed).collect()
}

/// Runs `kernel` on the widest path.
#[inline]
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    Path::best().run(kernel)
}

impl Path {
    /// Plain integers, and single rounds of the `aes` crate.
    pub const PORTABLE: Self = Self(Width::Portable);

    /// The last of [`paths`].
    #[inline]
    pub fn best() -> Self {
        static BEST: LazyLock<Path> = LazyLock::new(|| paths().pop().unwrap_or(Path::PORTABLE));
        *BEST
    }

    /// Runs `kernel` on this path.
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        /// Apart, so that its stack frame costs the other paths nothing.
        #[inline(never)]
        fn portable<K: Kernel>(kernel: K) -> K::Output {
            kernel.run::<u128>()
        }
        #[cfg(target_arch = "x86_64")]
        macro_rules! compiled {
            ($register:ident, $features:literal) => {{
                #[target_feature(enable = $features)]
                fn entry<K: Kernel>(kernel: K) -> K::Output {
                    kernel.run::<x86::$register>()
                }
                // SAFETY: every `Path` comes from `paths`, which detected these features.
                unsafe { entry(kernel) }
            }};
        }
        match self.0 {
            Width::Portable => portable(kernel),
            #[cfg(target_arch = "x86_64")]
            Width::AesNi => compiled!(Xmm, "aes,pclmulqdq"),
            #[cfg(target_arch = "x86_64")]
            Width::Vaes256 => compiled!(Ymm, "avx2,vaes,vpclmulqdq"),
            #[cfg(target_arch = "x86_64")]
            Width::Vaes512 => compiled!(Zmm, "avx512bw,avx512vl,vaes,vpclmulqdq"),
        }
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.pad(&format!("{:?}", self.0))
    }
}
