//! The kinds of work: how their jobs are packed, how results are checked, and how the planes do them.

mod reduce;
mod solve;

pub(crate) use reduce::Reduce;
pub(crate) use solve::{Count, Solve};

use crate::device::Failure;
use fearless_simd::Simd;
use lanedoku_core::cancel::Cancelled;
use std::ops::Range;

/// A list of jobs, with a place for each one's answer.
pub(crate) trait Work {
    /// Appends a job in the kernel's form.
    fn pack<S: Simd>(&self, simd: S, job: usize, words: &mut Vec<u32>);

    /// Checks and stores one result that the kernel finished. Returns whether it answers the job.
    fn accept<S: Simd>(&mut self, simd: S, job: usize, result: &[u32]) -> Result<bool, Failure>;

    /// Does these jobs on the planes.
    fn on_planes(&mut self, jobs: Range<usize>) -> Result<(), Cancelled> {
        self.redo(&Vec::from_iter(jobs)).map(drop)
    }

    /// Does these jobs on the planes. Returns whether that changed an answer.
    fn redo(&mut self, jobs: &[usize]) -> Result<bool, Cancelled>;
}

fn gather<T: Copy>(all: &[T], places: &[usize]) -> Vec<T> {
    places.iter().map(|&place| all[place]).collect()
}

/// Returns whether it changed anything.
fn scatter<T: PartialEq>(values: Vec<T>, places: &[usize], all: &mut [T]) -> bool {
    let mut changed = false;
    for (value, &place) in values.into_iter().zip(places) {
        changed |= all[place] != value;
        all[place] = value;
    }
    changed
}
