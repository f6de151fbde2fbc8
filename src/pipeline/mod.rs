//! Source → job → sink, in chunks, in order and in bounded memory.
//!
//! Every thread runs the same loop: take the next chunk from the source, work on it, and hand it in.
//! A chunk that is early is parked, and whoever hands in the one that is due also delivers those parked
//! behind it. No thread takes a chunk while too many are undelivered, which bounds the memory.
//!
//! A chunk is sized by how long the last ones took, so the first hard records after easy ones come in a chunk
//! that is far too large. A job then stops early, and the rest of the chunk is shared out in small parts.

mod pace;
pub(crate) mod ranges;

#[cfg(feature = "cli")]
pub(crate) use pace::GPU_RECORDS;
pub(crate) use pace::Pace;

use crate::error::Error;
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_formats::threads::Threads;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// What a thread needs for its work.
pub(crate) trait Worker {
    /// What it runs on at present.
    fn pace(&self) -> Pace;
}

/// The three stages. The size of a chunk depends on timing, so no result may depend on it.
pub(crate) trait Flow: Sync {
    /// A chunk and its results. Its buffers are used again and again.
    type Task: Default + Send;
    type Worker: Worker;
    /// What the serial stages keep.
    type Source: Send;
    type Sink: Send;
    type Error: From<Error> + Send;

    fn chunk_sizes(&self) -> ChunkSizes;

    /// Fills `task` with about `size` records.
    fn take(
        &self,
        source: &mut Self::Source,
        size: usize,
        task: &mut Self::Task,
    ) -> Result<Taken, Self::Error>;

    fn worker(&self) -> Self::Worker;

    /// Work that multiplies its input calls `deliver` on the way.
    fn work(
        &self,
        worker: &mut Self::Worker,
        task: &mut Self::Task,
        deliver: &mut Deliver<'_, Self::Task, Self::Error>,
    ) -> Result<(), Self::Error>;

    /// Leaves `task` the next `keep` of its records that are still to do. If there are more, it returns a task
    /// for them, with the place of the first in the chunk. Work that never stops early has none.
    fn split(&self, _task: &mut Self::Task, _keep: usize) -> Option<(usize, Self::Task)> {
        None
    }

    fn deliver(&self, sink: &mut Self::Sink, task: &mut Self::Task) -> Result<(), Self::Error>;
}

/// Delivers some of a chunk's results ahead of the rest. If it is not yet this chunk's turn, it waits if the
/// flag says so, and otherwise delivers nothing.
pub(crate) type Deliver<'a, T, E> = dyn FnMut(&mut T, bool) -> Result<(), E> + 'a;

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
    /// Moves the first `size` indices of `left` to `taken`.
    pub fn from_range(left: &mut Range<u64>, size: usize, taken: &mut Range<u64>) -> Taken {
        *taken = left.start..left.end.min(left.start.saturating_add(size as u64));
        left.start = taken.end;
        Taken::of(!taken.is_empty(), left.is_empty())
    }

    pub fn of(any: bool, last: bool) -> Taken {
        match (any, last) {
            (false, _) => Taken::Nothing,
            (true, false) => Taken::Some,
            (true, true) => Taken::Last,
        }
    }
}

/// Runs a flow to its end or its first error. An error sets `cancel`, to end the other threads' work.
pub(crate) fn run<F: Flow>(
    flow: &F,
    source: &mut F::Source,
    sink: &mut F::Sink,
    threads: &Threads,
    cancel: &Cancel,
) -> Result<(), F::Error> {
    let size = flow.chunk_sizes().first;
    let mut task = F::Task::default();
    let taken = flow.take(source, size, &mut task)?;
    if taken == Taken::Nothing {
        return Ok(());
    }
    let pipeline = Pipeline {
        flow,
        cancel,
        threads: threads.count(),
        size: AtomicUsize::new(size),
        intake: Mutex::new(Intake { source, taken: 1, dry: taken == Taken::Last }),
        sink: Mutex::new(sink),
        queue: Mutex::new(Queue {
            due: (0, 0),
            open: 0,
            dry: taken == Taken::Last,
            waiting: BTreeMap::from([((0, 0), Turn::whole(0, task, size))]),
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
        match threads.pool().map_err(Error::from)? {
            Some(pool) => drop(pool.broadcast(|_| pipeline.serve(u64::MAX))),
            None => pipeline.serve(u64::MAX),
        }
    }
    lock(&pipeline.queue).error.take().map_or(Ok(()), Err)
}

struct Pipeline<'a, F: Flow> {
    flow: &'a F,
    cancel: &'a Cancel,
    threads: usize,
    size: AtomicUsize,
    intake: Mutex<Intake<'a, F>>,
    sink: Mutex<&'a mut F::Sink>,
    queue: Mutex<Queue<F>>,
    /// Signalled when the queue changes.
    moved: Condvar,
}

/// Where a task starts: the number of its chunk, and the place of its first record in that chunk.
type Position = (u64, usize);

/// A task and its place in the order.
struct Turn<T> {
    task: T,
    start: Position,
    /// Where the task after it starts.
    end: Position,
    /// The records that were asked for.
    size: usize,
}

impl<T> Turn<T> {
    fn whole(chunk: u64, task: T, size: usize) -> Turn<T> {
        Turn { task, start: (chunk, 0), end: (chunk + 1, 0), size }
    }
}

struct Intake<'a, F: Flow> {
    source: &'a mut F::Source,
    taken: u64,
    dry: bool,
}

struct Queue<F: Flow> {
    /// The start of the task to be delivered next.
    due: Position,
    /// Tasks begun, or about to be, and not delivered.
    open: u64,
    /// Whether the source has no more chunks.
    dry: bool,
    /// Tasks not yet begun: the first chunk, and what other tasks have left undone.
    waiting: BTreeMap<Position, Turn<F::Task>>,
    /// Tasks that are done, and wait for their turn.
    parked: BTreeMap<Position, Turn<F::Task>>,
    spare: Vec<F::Task>,
    error: Option<F::Error>,
}

impl<F: Flow> Pipeline<'_, F> {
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
        let _alarm = Alarm(self.cancel);
        if let Err(error) = self.try_serve(tasks) {
            lock(&self.queue).error.get_or_insert(error);
            self.cancel.set();
            self.moved.notify_all();
        }
    }

    fn try_serve(&self, tasks: u64) -> Result<(), F::Error> {
        let mut worker = self.flow.worker();
        for _ in 0..tasks {
            let Some(mut turn) = self.take()? else { break };
            let began = Instant::now();
            self.flow.work(&mut worker, &mut turn.task, &mut |task, wait| {
                if self.wait_until(|queue| !wait || queue.due == turn.start)?.due != turn.start {
                    return Ok(());
                }
                self.flow.deliver(&mut lock(&self.sink), task)
            })?;
            let stopped_early = self.split(&mut lock(&self.queue), &mut turn, 0);
            let size =
                worker.pace().next_size(turn.size, began.elapsed(), self.flow.chunk_sizes(), self.threads);
            self.size.store(if stopped_early { 1 } else { size }, Ordering::Relaxed);
            self.hand_in(turn)?;
        }
        Ok(())
    }

    fn window(&self) -> u64 {
        pace::window(self.size.load(Ordering::Relaxed), self.flow.chunk_sizes(), self.threads)
    }

    /// The next task, or `None` once everything has been delivered.
    fn take(&self) -> Result<Option<Turn<F::Task>>, F::Error> {
        loop {
            // The task that is due may always begin, or a window full of later ones would wait for ever.
            let mut queue = self.wait_until(|queue| match queue.waiting.first_key_value() {
                Some((&start, _)) => start == queue.due || queue.open < self.window(),
                None if queue.dry => queue.open == 0,
                None => queue.open < self.window(),
            })?;
            let size = self.size.load(Ordering::Relaxed);
            if let Some((_, mut turn)) = queue.waiting.pop_first() {
                if turn.start != (0, 0) {
                    turn.size = size;
                    self.split(&mut queue, &mut turn, size);
                }
                queue.open += 1;
                return Ok(Some(turn));
            } else if queue.dry {
                return Ok(None);
            }
            queue.open += 1;
            let task = queue.spare.pop().unwrap_or_default();
            drop(queue);
            if let Some(turn) = self.take_from_source(task, size)? {
                return Ok(Some(turn));
            }
        }
    }

    fn take_from_source(&self, mut task: F::Task, size: usize) -> Result<Option<Turn<F::Task>>, F::Error> {
        let mut intake = lock(&self.intake);
        // A source that has failed is not asked again.
        let was_dry = std::mem::replace(&mut intake.dry, true);
        let taken = if was_dry { Taken::Nothing } else { self.flow.take(intake.source, size, &mut task)? };
        intake.dry = taken != Taken::Some;
        if intake.dry {
            let mut queue = lock(&self.queue);
            queue.dry = true;
            queue.open -= u64::from(taken == Taken::Nothing);
            self.moved.notify_all();
        }
        if taken == Taken::Nothing {
            return Ok(None);
        }
        intake.taken += 1;
        Ok(Some(Turn::whole(intake.taken - 1, task, size)))
    }

    /// Makes the records that are still to do, but for the next `keep`, a waiting task. Says if there were any.
    fn split(&self, queue: &mut Queue<F>, turn: &mut Turn<F::Task>, keep: usize) -> bool {
        let Some((place, task)) = self.flow.split(&mut turn.task, keep) else { return false };
        let start = (turn.start.0, place);
        queue
            .waiting
            .insert(start, Turn { task, start, end: std::mem::replace(&mut turn.end, start), size: 0 });
        self.moved.notify_all();
        true
    }

    fn hand_in(&self, turn: Turn<F::Task>) -> Result<(), F::Error> {
        let mut queue = lock(&self.queue);
        queue.parked.insert(turn.start, turn);
        loop {
            let due = queue.due;
            let Some(Turn { mut task, end, .. }) = queue.parked.remove(&due) else { return Ok(()) };
            drop(queue);
            self.flow.deliver(&mut lock(&self.sink), &mut task)?;
            queue = lock(&self.queue);
            if (queue.spare.len() as u64) < self.window() {
                queue.spare.push(task);
            }
            (queue.due, queue.open) = (end, queue.open - 1);
            self.moved.notify_all();
        }
    }

    /// Meanwhile the thread helps with whatever the others have put up: parts of a count, or compression.
    fn wait_until(&self, ready: impl Fn(&Queue<F>) -> bool) -> Result<MutexGuard<'_, Queue<F>>, Error> {
        loop {
            self.cancel.check()?;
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

/// A panic elsewhere is passed on by the pool; there is no need to add another.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
