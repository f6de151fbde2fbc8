//! Source → job → sink, in chunks, in order and in bounded memory.
//!
//! Every thread runs the same loop: take the next chunk from the source, work on it, and hand it in.
//! A chunk that is early is parked, and whoever hands in the one that is due also delivers those parked
//! behind it. No thread takes a chunk while too many are undelivered, which bounds the memory.
//!
//! A chunk is sized by how long the last ones took, so the first hard records after easy ones come in a chunk
//! that is far too large. A job then stops early, and the rest of the chunk is shared out in small parts.

mod pace;

#[cfg(feature = "cli")]
pub(crate) use pace::GPU_RECORDS;
pub(crate) use pace::Pace;

use crate::error::Error;
use crate::jobs::{Setup, Worker};
use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::ChunkSizes;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The stages that lead from chunks `C` to results `R`. The buffers of both are used again and again. The size of a
/// chunk depends on timing, so no result may depend on it.
pub(crate) struct Stages<'a, C, R, E> {
    pub sizes: ChunkSizes,
    pub take: &'a mut Take<'a, C, E>,
    /// Makes a chunk ready, on any thread, and returns the number of its records.
    pub parse: fn(&mut C) -> Result<usize, E>,
    pub work: &'a Work<'a, C, R, E>,
    pub deliver: &'a mut Deliver<'a, C, R, E>,
}

/// Fills the next chunk with about so many records.
type Take<'a, C, E> = dyn FnMut(usize, &mut C) -> Result<Taken, E> + Send + 'a;

/// Adds the results for a range of a chunk's records, on any thread. If it [stops early](Worker::stops_after), the other
/// records come again.
type Work<'a, C, R, E> =
    dyn Fn(&mut Worker, &C, Range<usize>, &mut R, &mut HandOn<R>) -> Result<(), E> + Sync + 'a;

/// Takes the results out, in order.
type Deliver<'a, C, R, E> = dyn FnMut(&C, &mut R) -> Result<(), E> + Send + 'a;

/// Lets work that multiplies its input deliver its results so far. If it is not yet their turn, this waits if the flag
/// says so, and otherwise delivers nothing. A failed delivery ends the run with its own error, and cancels the work.
pub(crate) type HandOn<'a, R> = dyn FnMut(&mut R, bool) -> Result<(), Cancelled> + 'a;

/// What a source gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Taken {
    /// A chunk; more may follow.
    Some,
    /// The last chunk.
    Last,
    Nothing,
}

impl Taken {
    pub fn of(any: bool, last: bool) -> Taken {
        match (any, last) {
            (false, _) => Taken::Nothing,
            (true, false) => Taken::Some,
            (true, true) => Taken::Last,
        }
    }
}

/// Runs `work` on ranges that make up `indices`, and hands its results to `gather` in order.
pub(crate) fn over_indices<T: Send, E: From<Error> + Send>(
    setup: &Setup,
    mut indices: Range<u64>,
    sizes: ChunkSizes,
    work: impl Fn(&mut Worker, Range<u64>) -> Result<T, E> + Sync,
    mut gather: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let stages = Stages {
        sizes,
        take: &mut |size, chunk: &mut Range<u64>| {
            *chunk = indices.start..indices.end.min(indices.start.saturating_add(size as u64));
            indices.start = chunk.end;
            Ok(Taken::of(!chunk.is_empty(), indices.is_empty()))
        },
        parse: |chunk| Ok((chunk.end - chunk.start) as usize),
        work: &|worker, chunk, to_do, results, _| {
            *results = Some(work(worker, chunk.start + to_do.start as u64..chunk.start + to_do.end as u64)?);
            Ok(())
        },
        deliver: &mut |_, results: &mut Option<T>| results.take().map_or(Ok(()), &mut gather),
    };
    run(setup, stages)
}

/// Runs the stages to their end or their first error. An error sets `setup.cancel`, to end the other threads' work.
pub(crate) fn run<C, R, E>(setup: &Setup, stages: Stages<C, R, E>) -> Result<(), E>
where
    C: Default + Send + Sync,
    R: Default + Send,
    E: From<Error> + Send,
{
    let Stages { sizes, take, parse, work, deliver } = stages;
    let mut task = Task { end: (1, 0), ..Task::default() };
    let taken = take(sizes.first, unshared(&mut task.chunk))?;
    if taken == Taken::Nothing {
        return Ok(());
    }
    let pipeline = Pipeline {
        setup,
        sizes,
        parse,
        work,
        size: AtomicUsize::new(sizes.first),
        intake: Mutex::new(Intake { take, taken: 1, dry: taken == Taken::Last }),
        deliver: Mutex::new(deliver),
        queue: Mutex::new(Queue {
            due: (0, 0),
            open: 0,
            dry: taken == Taken::Last,
            waiting: BTreeMap::from([((0, 0), task)]),
            parked: BTreeMap::new(),
            spare: Vec::new(),
            error: None,
        }),
        moved: Condvar::new(),
    };
    // One chunk needs no threads unless it stops early, and starting them would take longer than a small job.
    if taken == Taken::Last {
        pipeline.serve(1);
    }
    if !lock(&pipeline.queue).waiting.is_empty() {
        match setup.threads.pool().map_err(Error::from)? {
            Some(pool) => drop(pool.broadcast(|_| pipeline.serve(u64::MAX))),
            None => pipeline.serve(u64::MAX),
        }
    }
    lock(&pipeline.queue).error.take().map_or(Ok(()), Err)
}

struct Pipeline<'a, C, R, E> {
    setup: &'a Setup,
    sizes: ChunkSizes,
    parse: fn(&mut C) -> Result<usize, E>,
    work: &'a Work<'a, C, R, E>,
    /// The number of records for the next task.
    size: AtomicUsize,
    intake: Mutex<Intake<'a, C, E>>,
    deliver: Mutex<&'a mut Deliver<'a, C, R, E>>,
    queue: Mutex<Queue<C, R, E>>,
    /// Signalled when the queue changes.
    moved: Condvar,
}

/// Where a task starts: the number of its chunk, and the place of its first record in that chunk.
type Position = (u64, usize);

/// Consecutive records of a chunk, their results, and their place in the order.
#[derive(Default)]
struct Task<C, R> {
    /// Tasks share a chunk if work has stopped early in it.
    chunk: Arc<C>,
    /// `None` until the chunk has been parsed.
    to_do: Option<Range<usize>>,
    results: R,
    start: Position,
    /// Where the task after it starts.
    end: Position,
    /// The records that were asked for.
    size: usize,
}

struct Intake<'a, C, E> {
    take: &'a mut Take<'a, C, E>,
    taken: u64,
    dry: bool,
}

struct Queue<C, R, E> {
    /// The start of the task to be delivered next.
    due: Position,
    /// Tasks begun, or about to be, and not delivered.
    open: u64,
    /// Whether the source has no more chunks.
    dry: bool,
    /// Tasks not yet begun: the first chunk, and what other tasks have left undone.
    waiting: BTreeMap<Position, Task<C, R>>,
    /// Tasks that are done, and wait for their turn.
    parked: BTreeMap<Position, Task<C, R>>,
    spare: Vec<Task<C, R>>,
    error: Option<E>,
}

impl<C: Default, R: Default, E: From<Error>> Pipeline<'_, C, R, E> {
    /// Works on up to so many tasks.
    fn serve(&self, tasks: u64) {
        /// A thread that panics must not leave the others waiting for its chunk.
        struct Alarm<'a>(&'a Cancel);
        impl Drop for Alarm<'_> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    self.0.set();
                }
            }
        }
        let _alarm = Alarm(&self.setup.cancel);
        if let Err(error) = self.try_serve(tasks) {
            self.fail(error);
        }
    }

    /// Ends the run, with this error if it is the first.
    fn fail(&self, error: E) -> Cancelled {
        lock(&self.queue).error.get_or_insert(error);
        self.setup.cancel.set();
        self.moved.notify_all();
        Cancelled
    }

    fn try_serve(&self, tasks: u64) -> Result<(), E> {
        let mut worker = self.setup.worker();
        for _ in 0..tasks {
            let Some(mut task) = self.take()? else { break };
            let began = Instant::now();
            self.work_on(&mut task, &mut worker)?;
            let stopped_early = self.split(&mut lock(&self.queue), &mut task, 0);
            let size =
                worker.pace().next_size(task.size, began.elapsed(), self.sizes, self.setup.threads.count());
            self.size.store(if stopped_early { 1 } else { size }, Ordering::Relaxed);
            self.hand_in(task)?;
        }
        Ok(())
    }

    fn work_on(&self, task: &mut Task<C, R>, worker: &mut Worker) -> Result<(), E> {
        worker.begin_chunk();
        let to_do = match &mut task.to_do {
            Some(to_do) => to_do,
            unparsed => unparsed.insert(0..(self.parse)(unshared(&mut task.chunk))?),
        };
        let mut hand_on = |results: &mut R, wait: bool| {
            if self.wait_until(|queue| !wait || queue.due == task.start)?.due != task.start {
                return Ok(());
            }
            lock(&self.deliver)(&task.chunk, results).map_err(|error| self.fail(error))
        };
        (self.work)(worker, &task.chunk, to_do.clone(), &mut task.results, &mut hand_on)?;
        to_do.start += worker.finished.take().unwrap_or(to_do.len());
        Ok(())
    }

    fn window(&self) -> u64 {
        pace::window(self.size.load(Ordering::Relaxed), self.sizes, self.setup.threads.count())
    }

    /// The next task, or `None` once everything has been delivered.
    fn take(&self) -> Result<Option<Task<C, R>>, E> {
        // The task that is due may always begin, or a window full of later ones would wait for ever.
        let may_go_on = |queue: &Queue<C, R, E>| match queue.waiting.first_key_value() {
            Some((&start, _)) => start == queue.due || queue.open < self.window(),
            None if queue.dry => queue.open == 0,
            None => queue.open < self.window(),
        };
        loop {
            let mut queue = self.wait_until(may_go_on).map_err(Error::from)?;
            let size = self.size.load(Ordering::Relaxed);
            if let Some((_, mut task)) = queue.waiting.pop_first() {
                self.split(&mut queue, &mut task, size);
                queue.open += 1;
                return Ok(Some(Task { size, ..task }));
            } else if queue.dry {
                return Ok(None);
            }
            queue.open += 1;
            let mut task = queue.spare.pop().unwrap_or_default();
            drop(queue);
            if self.fill(&mut task, size)? {
                return Ok(Some(Task { size, ..task }));
            }
        }
    }

    /// Gives a task the source's next chunk. Says if there was one.
    fn fill(&self, task: &mut Task<C, R>, size: usize) -> Result<bool, E> {
        let mut intake = lock(&self.intake);
        // A source that has failed is not asked again.
        let was_dry = std::mem::replace(&mut intake.dry, true);
        let taken = if was_dry { Taken::Nothing } else { (intake.take)(size, unshared(&mut task.chunk))? };
        intake.dry = taken != Taken::Some;
        if intake.dry {
            let mut queue = lock(&self.queue);
            queue.dry = true;
            queue.open -= u64::from(taken == Taken::Nothing);
            self.moved.notify_all();
        }
        (task.to_do, task.start, task.end) = (None, (intake.taken, 0), (intake.taken + 1, 0));
        intake.taken += 1;
        Ok(taken != Taken::Nothing)
    }

    /// Makes the records that are still to do, but for the next `keep`, a waiting task. Says if there were any.
    fn split(&self, queue: &mut Queue<C, R, E>, task: &mut Task<C, R>, keep: usize) -> bool {
        let Some(to_do) = task.to_do.as_mut().filter(|to_do| to_do.len() > keep) else { return false };
        let rest = to_do.start + keep..to_do.end;
        let (start, end, chunk) = ((task.start.0, rest.start), task.end, Arc::clone(&task.chunk));
        (to_do.end, task.end) = (rest.start, start);
        queue
            .waiting
            .insert(start, Task { chunk, to_do: Some(rest), results: R::default(), start, end, size: 0 });
        self.moved.notify_all();
        true
    }

    fn hand_in(&self, task: Task<C, R>) -> Result<(), E> {
        let mut queue = lock(&self.queue);
        queue.parked.insert(task.start, task);
        loop {
            let due = queue.due;
            let Some(mut task) = queue.parked.remove(&due) else { return Ok(()) };
            drop(queue);
            lock(&self.deliver)(&task.chunk, &mut task.results)?;
            queue = lock(&self.queue);
            (queue.due, queue.open) = (task.end, queue.open - 1);
            if (queue.spare.len() as u64) < self.window() {
                queue.spare.push(task);
            }
            self.moved.notify_all();
        }
    }

    /// Meanwhile the thread helps with whatever the others have put up: parts of a count, or compression.
    fn wait_until(
        &self,
        ready: impl Fn(&Queue<C, R, E>) -> bool,
    ) -> Result<MutexGuard<'_, Queue<C, R, E>>, Cancelled> {
        loop {
            self.setup.cancel.check()?;
            let queue = lock(&self.queue);
            if ready(&queue) {
                return Ok(queue);
            }
            drop(queue);
            if rayon::yield_now() != Some(rayon::Yield::Executed) {
                let pause = Duration::from_micros(500);
                drop(self.moved.wait_timeout_while(lock(&self.queue), pause, |queue| !ready(queue)));
            }
        }
    }
}

/// A chunk to fill: this one, or a new one if another task still holds it.
fn unshared<C: Default>(chunk: &mut Arc<C>) -> &mut C {
    if Arc::strong_count(chunk) > 1 {
        *chunk = Arc::default();
    }
    Arc::get_mut(chunk).expect("no other task holds it")
}

/// A panic elsewhere is passed on by the pool; there is no need to add another.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
