//! Why a batch could not be finished.

use lanedoku_core::cancel::Cancelled;
use lanedoku_core::generate::GenerateError;
use lanedoku_core::simd::SimdLevel;
use lanedoku_formats::threads::ThreadsError;
use std::collections::TryReserveError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a batch could not be finished. A bad puzzle is no error: it gets its [`Status`](crate::Status).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The cancel flag was set.
    #[error("interrupted")]
    Cancelled,
    /// The CPU lacks the SIMD level that was asked for.
    #[error("this CPU has no {0}{needs}; it has {available}", needs = needs(*.0), available = available_levels())]
    Simd(SimdLevel),
    /// The system refused to start the threads.
    #[error("cannot start {count} threads: {cause}")]
    #[non_exhaustive]
    Threads {
        /// How many were asked for.
        count: usize,
        /// What the system said.
        cause: String,
    },
    /// This build has no GPU support, or no GPU has the name that was asked for.
    #[error("{0}")]
    Gpu(String),
    /// Two lists that go row for row have different lengths.
    #[error("{puzzles} puzzles but {others} answers")]
    #[non_exhaustive]
    Lengths {
        /// The number of puzzles.
        puzzles: usize,
        /// The number of answers or solutions.
        others: usize,
    },
    /// The request cannot be met, for the reason given.
    #[error("{0}")]
    Impossible(String),
    /// The generator used up its attempts on one puzzle.
    #[error("no attempt at puzzle {index} out of {attempts} met the request: {advice}")]
    #[non_exhaustive]
    GaveUp {
        /// The puzzle's index.
        index: u64,
        /// The attempts made.
        attempts: u64,
        /// What to relax.
        advice: String,
    },
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Error {
        Error::Cancelled
    }
}

impl From<ThreadsError> for Error {
    fn from(ThreadsError { count, cause }: ThreadsError) -> Error {
        Error::Threads { count, cause }
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Error {
        Error::Impossible("out of memory".into())
    }
}

impl From<GenerateError> for Error {
    fn from(error: GenerateError) -> Error {
        match error {
            GenerateError::Impossible(reason) => Error::Impossible(reason),
            GenerateError::GaveUp { index, attempts, advice } => Error::GaveUp { index, attempts, advice },
        }
    }
}

/// Fails if memory is nearly used up. Whatever holds more and more calls this now and then, because the small
/// allocations around it cannot report a failure, and would end the process.
pub(crate) fn check_headroom() -> Result<(), TryReserveError> {
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(4 << 20)
}

/// Some CPUs have an AVX-512 that is too old, and their owners would not believe the bare message.
fn needs(level: SimdLevel) -> &'static str {
    if level == SimdLevel::Avx512 { " of the kind that we need (Ice Lake, Zen 4 or later)" } else { "" }
}

fn available_levels() -> String {
    SimdLevel::available().map(SimdLevel::name).collect::<Vec<_>>().join(", ")
}
