//! How large chunks are, and how many may be under way.

use lanedoku_core::engine::ChunkSizes;
use std::time::Duration;

/// The records in all threads' chunks together, while they feed a GPU.
pub(crate) const GPU_RECORDS: usize = 1 << 21;

/// What a thread's work runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    /// The engines drain at the end of each chunk, so chunks must be long. Yet a few hard puzzles must still reach
    /// every core.
    Cpu,
    /// A GPU holds millions of puzzles at once, and takes up to a tenth of a second to return them.
    Gpu,
}

impl Pace {
    /// Chunks are sized to take about this long.
    pub fn chunk_time(self, sizes: ChunkSizes) -> Duration {
        if self == Pace::Gpu { Duration::from_millis(250) } else { sizes.time }
    }

    /// The size of the chunk after one of `size` records that took this `time`.
    pub(super) fn next_size(self, size: usize, time: Duration, sizes: ChunkSizes, threads: usize) -> usize {
        // A job that asks for small chunks does so because each record gives many rows.
        let may_be_large = self == Pace::Gpu && sizes.largest >= ChunkSizes::QUICK.largest;
        let largest = if may_be_large { sizes.largest.max(GPU_RECORDS / threads) } else { sizes.largest };
        let growth = if self == Pace::Gpu { 8.0 } else { 2.0 };
        ((size as f64 * self.chunk_time(sizes).div_duration_f64(time).min(growth)) as usize).clamp(1, largest)
    }
}

/// The most chunks that may be undelivered, when the next has this size. Large ones get less room.
pub(super) fn window(size: usize, sizes: ChunkSizes, threads: usize) -> u64 {
    (if size > sizes.largest { threads + threads.div_ceil(2) } else { 3 * threads }) as u64
}
