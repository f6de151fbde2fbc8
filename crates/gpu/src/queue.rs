//! Gathers the parcels of all threads into batches, and runs them.

use crate::device::{Capacity, Device, Failure, Kernel, Settings, Task};
use crate::lock;
use crate::pace::Pace;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc::Sender;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Batches under way at once: while the device runs one, the next is copied in and the last is copied out.
pub(crate) const FEEDERS: usize = 3;
/// The most jobs in a parcel. It is packed and checked within the second-level cache.
const PARCEL: usize = 4096;
/// How long a parcel takes on an idle device.
const SHORTEST_DELAY: Duration = Duration::from_millis(10);
/// A longer delay was a stall, which is no guide to the next.
const LONGEST_DELAY: Duration = Duration::from_millis(150);

/// Packed jobs on their way to the device, or their results on the way back.
pub(crate) struct Parcel {
    /// Which of its sender's jobs these are.
    pub range: Range<usize>,
    pub words: Vec<u32>,
}

struct Waiting {
    task: Task,
    parcel: Parcel,
    reply: Sender<Parcel>,
    sent: Instant,
}

/// How much the queue can take now, and how slow it is.
pub(crate) struct Room {
    /// The most jobs for the next parcel; 0 while the queue is full.
    pub jobs: usize,
    /// How soon their results can be expected.
    pub delay: Duration,
}

pub(crate) struct Queue {
    state: Mutex<State>,
    /// Signalled when a batch may be ready, or the queue is closed.
    changed: Condvar,
}

struct State {
    waiting: VecDeque<Waiting>,
    waiting_jobs: usize,
    running_jobs: usize,
    paces: [Pace; 2],
    /// From the sending of the last batch's last parcel to its return.
    delay: Duration,
    closed: bool,
}

impl State {
    fn pace(&mut self, kernel: Kernel) -> &mut Pace {
        &mut self.paces[kernel as usize]
    }

    /// The task of the next batch, if it should start now. An idle device takes whatever there is. A busy
    /// one leaves time to gather a batch that is full, or as large as what it is running.
    fn ready(&mut self) -> Option<Task> {
        let task = self.waiting.front()?.task;
        let full = self.pace(task.kernel).jobs;
        (self.waiting_jobs >= full.min(self.running_jobs)).then_some(task)
    }

    fn take_batch(&mut self, task: Task) -> Vec<Waiting> {
        let (most, mut jobs, mut batch) = (self.pace(task.kernel).jobs, 0, Vec::new());
        for waiting in std::mem::take(&mut self.waiting) {
            let more = waiting.parcel.range.len();
            if waiting.task == task && (jobs == 0 || jobs + more <= most) {
                jobs += more;
                batch.push(waiting);
            } else {
                self.waiting.push_back(waiting);
            }
        }
        self.waiting_jobs -= jobs;
        self.running_jobs += jobs;
        batch
    }
}

impl Queue {
    pub fn new(capacity: Capacity) -> Queue {
        let state = State {
            waiting: VecDeque::new(),
            waiting_jobs: 0,
            running_jobs: 0,
            paces: [Pace::new(capacity); 2],
            delay: SHORTEST_DELAY,
            closed: false,
        };
        Queue { state: Mutex::new(state), changed: Condvar::new() }
    }

    pub fn room(&self, kernel: Kernel) -> Room {
        let mut state = lock(&self.state);
        let (batch, held) = (state.pace(kernel).jobs, state.waiting_jobs + state.running_jobs);
        Room {
            jobs: if held < FEEDERS * batch { batch.min(PARCEL) } else { 0 },
            delay: if held == 0 { SHORTEST_DELAY } else { state.delay.min(LONGEST_DELAY) },
        }
    }

    /// The results come to `reply`, unless the device is stopped first.
    pub fn send(&self, task: Task, parcel: Parcel, reply: Sender<Parcel>) {
        let mut state = lock(&self.state);
        state.waiting_jobs += parcel.range.len();
        state.waiting.push_back(Waiting { task, parcel, reply, sent: Instant::now() });
        if state.ready().is_some() {
            self.changed.notify_one();
        }
    }

    /// Ends the feeders after their present batches.
    pub fn close(&self) {
        lock(&self.state).closed = true;
        self.changed.notify_all();
    }

    /// A feeder's work, until the queue is closed or the device fails.
    pub fn feed(&self, device: &dyn Device) -> Result<(), Failure> {
        while let Some((task, settings, mut batch)) = self.next_batch() {
            let jobs: usize = batch.iter().map(|waiting| waiting.parcel.range.len()).sum();
            let mut words: Vec<_> =
                batch.iter_mut().map(|waiting| std::mem::take(&mut waiting.parcel.words)).collect();
            let time = device.run(task, settings, &mut words)?;
            let (answered, sweeps) = estimate_effort(task.kernel, &words);

            let mut state = lock(&self.state);
            state.running_jobs -= jobs;
            state.pace(task.kernel).record(answered.min(jobs), sweeps, time);
            state.delay = batch.last().map_or(SHORTEST_DELAY, |last| last.sent.elapsed());
            drop(state);
            self.changed.notify_all();
            for (Waiting { parcel, reply, .. }, words) in batch.into_iter().zip(words) {
                // A sender that was cancelled has gone.
                let _ = reply.send(Parcel { words, ..parcel });
            }
        }
        Ok(())
    }

    fn next_batch(&self) -> Option<(Task, Settings, Vec<Waiting>)> {
        let mut state = lock(&self.state);
        while !state.closed {
            if let Some(task) = state.ready() {
                return Some((task, state.pace(task.kernel).settings(), state.take_batch(task)));
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}

/// About how many jobs were answered, and in how many sweeps. Reading every result would delay the batch.
fn estimate_effort(kernel: Kernel, parcels: &[Vec<u32>]) -> (usize, u64) {
    const STEP: usize = 32;
    let results = parcels.iter().flat_map(|words| words.chunks_exact(kernel.result_words()).step_by(STEP));
    let sweeps = results.map(|result| u64::from(kernel.sweeps(result))).filter(|&sweeps| sweeps > 0);
    sweeps.fold((0, 0), |(jobs, all), sweeps| (jobs + STEP, all + sweeps * STEP as u64))
}
