//! How an algorithm gets its tasks run side by side, without knowing threads.

use crate::cancel::Cancelled;
use crate::engine::planes::Planes;
use std::sync::OnceLock;

/// Runs numbered tasks, in any order and on any planes. No result may depend on which.
pub trait Workers {
    /// How many tasks can run at once.
    fn count(&self) -> usize;

    /// The planes of the calling thread.
    fn planes(&mut self) -> &mut Planes;

    /// Runs the tasks `0..tasks`. If it is told to stop, it may leave some out.
    fn run(&mut self, tasks: usize, task: &(dyn Fn(&mut Planes, usize) + Sync));
}

/// One task after the other.
impl Workers for Planes {
    fn count(&self) -> usize {
        1
    }

    fn planes(&mut self) -> &mut Planes {
        self
    }

    fn run(&mut self, tasks: usize, task: &(dyn Fn(&mut Planes, usize) + Sync)) {
        (0..tasks).for_each(|number| task(self, number));
    }
}

/// The result of each task, in order. One that was left out counts as cancelled.
pub(crate) fn results<T: Send + Sync>(
    workers: &mut dyn Workers,
    tasks: usize,
    task: impl Fn(&mut Planes, usize) -> Result<T, Cancelled> + Sync,
) -> Vec<Result<T, Cancelled>> {
    let results: Vec<OnceLock<_>> = (0..tasks).map(|_| OnceLock::new()).collect();
    workers.run(tasks, &|planes, number| drop(results[number].set(task(planes, number))));
    results.into_iter().map(|result| result.into_inner().unwrap_or(Err(Cancelled))).collect()
}
