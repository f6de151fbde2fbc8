//! The pipeline over ranges of indices.

use super::{Deliver, Flow, Taken};
use crate::error::Error;
use crate::gpu::Gpu;
use crate::jobs::Worker;
use fearless_simd::Level;
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_formats::threads::Threads;
use std::ops::Range;

/// Gives the results of the first indices of a range, and how many indices those are.
pub(crate) type Work<'a, T, E> = dyn Fn(&mut Worker<'_>, Range<u64>) -> Result<(T, usize), E> + Sync + 'a;

/// Takes the results of one range after another.
pub(crate) type Gather<'a, T, E> = dyn FnMut(T) -> Result<(), E> + Send + 'a;

/// The flow from ranges of indices, through work that gives a `T` for each.
pub(crate) struct Ranges<'a, T, E> {
    pub level: Level,
    pub cancel: &'a Cancel,
    pub threads: &'a Threads,
    pub gpu: Option<&'a Gpu>,
    pub sizes: ChunkSizes,
    pub work: &'a Work<'a, T, E>,
}

#[derive(Default)]
pub(crate) struct Task<T> {
    chunk_start: u64,
    to_do: Range<u64>,
    results: T,
}

impl<'a, T: Default + Send + 'a, E: From<Error> + Send + 'a> Ranges<'a, T, E> {
    /// Works on ranges that make up `indices`, and hands their results to `gather` in order.
    pub fn run(&self, mut indices: Range<u64>, mut gather: &'a mut Gather<'a, T, E>) -> Result<(), E> {
        super::run(self, &mut indices, &mut gather, self.threads, self.cancel)
    }
}

impl<'a, T: Default + Send + 'a, E: From<Error> + Send + 'a> Flow for Ranges<'a, T, E> {
    type Task = Task<T>;
    type Worker = Worker<'a>;
    type Source = Range<u64>;
    type Sink = &'a mut Gather<'a, T, E>;
    type Error = E;

    fn chunk_sizes(&self) -> ChunkSizes {
        self.sizes
    }

    fn take(&self, left: &mut Range<u64>, size: usize, task: &mut Task<T>) -> Result<Taken, E> {
        task.chunk_start = left.start;
        Ok(Taken::from_range(left, size, &mut task.to_do))
    }

    fn worker(&self) -> Worker<'a> {
        Worker::new(self.level, self.cancel, self.threads, self.gpu)
    }

    fn work(
        &self,
        worker: &mut Worker<'a>,
        task: &mut Task<T>,
        _: &mut Deliver<'_, Task<T>, E>,
    ) -> Result<(), E> {
        worker.begin_chunk();
        let finished;
        (task.results, finished) = (self.work)(worker, task.to_do.clone())?;
        task.to_do.start += finished as u64;
        Ok(())
    }

    fn split(&self, task: &mut Task<T>, keep: usize) -> Option<(usize, Task<T>)> {
        let (chunk_start, to_do) =
            (task.chunk_start, task.to_do.start.saturating_add(keep as u64)..task.to_do.end);
        (!to_do.is_empty()).then(|| {
            task.to_do.end = to_do.start;
            ((to_do.start - chunk_start) as usize, Task { chunk_start, to_do, results: T::default() })
        })
    }

    fn deliver(&self, gather: &mut Self::Sink, task: &mut Task<T>) -> Result<(), E> {
        gather(std::mem::take(&mut task.results))
    }
}
