//! Sizes the next batch by the time that the last ones took.
//!
//! A batch lasts as long as its slowest job, so large batches are efficient. But desktop drivers end a kernel
//! that runs long, and Ctrl-C waits for it. So the size aims at `TARGET`. Should the puzzles suddenly get
//! harder, the kernel itself stops at a deadline that stands for `LONGEST`.

#[cfg(test)]
mod tests;

use crate::device::{Capacity, Settings};
use std::time::Duration;

const TARGET: Duration = Duration::from_millis(50);
const LONGEST: Duration = Duration::from_millis(100);
const FIRST_BATCH: usize = 4096;
const SMALLEST_BATCH: usize = 256;
/// How much larger a batch may be than the one that was timed.
const GROWTH: f64 = 8.0;
/// On a card, this many sweeps of one thread take some milliseconds. Under 0.1% of puzzles need more.
const PATIENCE: u32 = 2000;
/// Lets every thread finish a few easy jobs, whatever was measured.
const EARLIEST_DEADLINE: u32 = 64;

/// The pace of one kernel on one device.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    capacity: Capacity,
    /// The most jobs for the next batch.
    pub jobs: usize,
    deadline: u32,
}

impl Pace {
    pub fn new(capacity: Capacity) -> Pace {
        Pace { capacity, jobs: FIRST_BATCH.min(capacity.jobs), deadline: EARLIEST_DEADLINE }
    }

    pub fn settings(&self) -> Settings {
        Settings { patience: PATIENCE, deadline: self.deadline.min(self.capacity.deadline) }
    }

    /// Learns from a batch, which `answered` so many of its jobs and took so many `sweeps` in all.
    pub fn record(&mut self, answered: usize, sweeps: u64, time: Duration) {
        let fitting = answered as f64 * TARGET.div_duration_f64(time).min(GROWTH);
        // A short batch that was far from full spent its time waiting for one job, and tells nothing.
        if time <= TARGET && (fitting as usize) < self.jobs {
            return;
        }
        self.jobs = (fitting as usize).max(SMALLEST_BATCH).min(self.capacity.jobs);
        let sweeps_of_a_thread = sweeps as f64 / f64::from(self.capacity.threads);
        let deadline = sweeps_of_a_thread * LONGEST.div_duration_f64(time);
        self.deadline = (deadline as u32).max(EARLIEST_DEADLINE);
    }
}
