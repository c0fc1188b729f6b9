//! The vector instructions that kernels may use, chosen once at run time.

use std::sync::LazyLock;

use crate::{Error, Result};

/// The variable that lowers the level: `avx512`, `avx2` or `scalar`.
const LIMIT_VARIABLE: &str = "WEIR_SIMD";

/// A set of vector instructions. Each level includes those below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// What the compilation target guarantees.
    Scalar,
    /// x86-64-v3 (AVX2, FMA, BMI2), with AES-NI and PCLMULQDQ.
    Avx2,
    /// x86-64-v4, with IFMA, VBMI, VBMI2, GFNI, VAES and VPCLMULQDQ: Ice Lake, Zen 4 and later.
    Avx512,
}

impl Level {
    /// The name that `WEIR_SIMD` and results use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

const LEVELS: [Level; 3] = [Level::Scalar, Level::Avx2, Level::Avx512];

/// The best level that the processor has and `WEIR_SIMD` allows.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> =
        LazyLock::new(|| detect().min(limit().unwrap_or(Level::Scalar)));
    *LEVEL
}

/// Every level up to [`level`], for tests that compare them.
pub fn levels() -> impl Iterator<Item = Level> {
    LEVELS.into_iter().filter(|&candidate| candidate <= level())
}

/// Runs `work` compiled for [`level`], so that its plain loops are vectorised.
///
/// Only inlined code gains: mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        if let (Level::Avx512, Some(simd)) = (level(), pulp::x86::V4::try_new()) {
            return simd.vectorize(work);
        }
        if let (Level::Avx2, Some(simd)) = (level(), pulp::x86::V3::try_new()) {
            return simd.vectorize(work);
        }
    }
    work()
}

pub(crate) fn limit() -> Result<Level> {
    let Some(name) = std::env::var_os(LIMIT_VARIABLE) else {
        return Ok(Level::Avx512);
    };
    let named = LEVELS.into_iter().find(|level| name == level.name());
    named.ok_or_else(|| Error::Invalid(format!("{LIMIT_VARIABLE} must be avx512, avx2 or scalar")))
}

fn detect() -> Level {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! has {
            ($($feature:tt),+) => { $(is_x86_feature_detected!($feature))&&+ };
        }
        if pulp::x86::V3::is_available() && has!("aes", "pclmulqdq") {
            let avx512 = pulp::x86::V4::is_available()
                && has!("avx512ifma", "avx512vbmi", "avx512vbmi2")
                && has!("gfni", "vaes", "vpclmulqdq");
            return if avx512 { Level::Avx512 } else { Level::Avx2 };
        }
    }
    Level::Scalar
}
