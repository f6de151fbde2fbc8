//! The instruction sets that one binary chooses among at run time.

use crate::named_enum;
use fearless_simd::Level;

named_enum! {
    /// A SIMD instruction set, the fastest first. Every level gives the same results; only the speed differs.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum SimdLevel {
        /// AVX-512 as on Ice Lake, Zen 4 and later: 512 puzzles at once.
        Avx512 = "avx512",
        /// AVX2: 256 puzzles at once.
        Avx2 = "avx2",
        /// SSE4.2: 128 puzzles at once.
        Sse42 = "sse4.2",
        /// SSE2, which every x86-64 CPU has: 128 puzzles at once.
        Sse2 = "sse2",
        /// Arm NEON: 128 puzzles at once.
        Neon = "neon",
        /// Whatever the compiler offers on a CPU with none of the above.
        Portable = "portable",
    }
    /// The name that `--simd` takes, such as `avx2`.
    pub const fn name;
}

impl SimdLevel {
    /// The levels that this CPU has, the fastest first. There is always one.
    pub fn available() -> impl Iterator<Item = SimdLevel> {
        SimdLevel::ALL.into_iter().filter(|level| level.detect().is_some())
    }

    /// The fastest level that this CPU has.
    pub fn best() -> SimdLevel {
        SimdLevel::available().next().unwrap_or(SimdLevel::Portable)
    }

    /// The proof that this CPU has the level, if it does.
    #[doc(hidden)]
    pub fn detect(self) -> Option<Level> {
        let best = Level::new();
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            SimdLevel::Avx512 => best.as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            SimdLevel::Avx2 => best.as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            SimdLevel::Sse42 => best.as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            SimdLevel::Sse2 => best.as_sse2().map(Level::Sse2),
            #[cfg(target_arch = "aarch64")]
            SimdLevel::Neon => best.as_neon().map(Level::Neon),
            SimdLevel::Portable => (best.is_fallback() || cfg!(target_arch = "wasm32")).then_some(best),
            _ => None,
        }
    }
}
