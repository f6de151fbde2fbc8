//! The pipeline over ranges of indices.

use crate::error::Error;
use crate::gpu::Gpu;
use crate::jobs::Worker;
use crate::pipeline::{self, Deliver, Flow, Taken};
use fearless_simd::Level;
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_formats::threads::Threads;
use std::ops::Range;

/// Fills in the results of the first indices of a range, and returns how many those are.
pub(super) type Work<'a, T> =
    dyn Fn(&mut Worker<'_>, Range<usize>, &mut T) -> Result<usize, Error> + Sync + 'a;

/// Takes the results of one range after another.
pub(super) type Gather<'a, T> = dyn FnMut(&mut T) -> Result<(), Error> + Send + 'a;

/// The flow from ranges of indices, through work that gives a `T` for each.
pub(super) struct Ranges<'a, T> {
    pub level: Level,
    pub cancel: &'a Cancel,
    pub threads: &'a Threads,
    pub gpu: Option<&'a Gpu>,
    pub sizes: ChunkSizes,
    pub work: &'a Work<'a, T>,
}

#[derive(Default)]
pub(super) struct Task<T> {
    chunk_start: u64,
    to_do: Range<u64>,
    results: T,
}

impl<'a, T: Default + Send + 'a> Ranges<'a, T> {
    /// Works on ranges that make up `0..len`, and hands their results to `gather` in order.
    pub fn run(&self, len: usize, mut gather: &'a mut Gather<'a, T>) -> Result<(), Error> {
        pipeline::run(self, &mut (0..len as u64), &mut gather, self.threads, self.cancel)
    }
}

impl<'a, T: Default + Send + 'a> Flow for Ranges<'a, T> {
    type Task = Task<T>;
    type Worker = Worker<'a>;
    type Source = Range<u64>;
    type Sink = &'a mut Gather<'a, T>;
    type Error = Error;

    fn chunk_sizes(&self) -> ChunkSizes {
        self.sizes
    }

    fn take(&self, left: &mut Range<u64>, size: usize, task: &mut Task<T>) -> Result<Taken, Error> {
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
        _: &mut Deliver<'_, Task<T>, Error>,
    ) -> Result<(), Error> {
        worker.begin_chunk();
        let range = task.to_do.start as usize..task.to_do.end as usize;
        task.to_do.start += (self.work)(worker, range, &mut task.results)? as u64;
        Ok(())
    }

    fn split(&self, task: &mut Task<T>, keep: usize) -> Option<(usize, Task<T>)> {
        let (chunk_start, to_do) = (task.chunk_start, task.to_do.start + keep as u64..task.to_do.end);
        (!to_do.is_empty()).then(|| {
            task.to_do.end = to_do.start;
            ((to_do.start - chunk_start) as usize, Task { chunk_start, to_do, results: T::default() })
        })
    }

    fn deliver(&self, gather: &mut Self::Sink, task: &mut Task<T>) -> Result<(), Error> {
        gather(&mut task.results)
    }
}
