//! Shares one thread's jobs between the device and that thread's planes.
//!
//! The thread sends parcels from the front of its list while the queue has room, and works from the back
//! itself while it has not. It keeps for itself as many jobs as it can do while the last parcel is away. So
//! it hardly ever waits, and a list too short for the journey is not sent at all.

use crate::cpu_speed::CpuSpeed;
use crate::device::{Failure, Kernel, Task};
use crate::gpu::{Gpu, is_forked};
use crate::queue::{Parcel, Queue};
use crate::work::{Count, Reduce, Solve, Work};
use fearless_simd::{Level, dispatch};
use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::planes::{Accelerator, CountOnCpu, Planes, Reduction};
use lanedoku_core::engine::{Goal, Solver};
use lanedoku_core::symmetry::Orbit;
use lanedoku_core::{Grid, Status};
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// A run that ends sooner never loads a driver.
const BEFORE_OPENING: Duration = Duration::from_millis(40);
/// How long the planes work before the thread looks at the device again.
const SLICE: Duration = Duration::from_millis(3);
/// How long nothing is sent after the device has handed most of a list back.
const REST: Duration = Duration::from_secs(2);
/// The planes repeat one answered job in this many, and one of each parcel at least.
const SAMPLE_ONE_IN: usize = 512;

/// One thread's way to a [`Gpu`]. Each call gives what the planes alone would give.
pub struct Offload {
    gpu: Arc<Gpu>,
    level: Level,
    cancel: Cancel,
    forked: bool,
    /// For the jobs of each kernel.
    cpu_speeds: [CpuSpeed; 2],
    resting_until: Instant,
    /// Moves the sample along, so that it does not always fall on the same places of a batch.
    sample_offset: usize,
    spare_words: Vec<Vec<u32>>,
    spare_reductions: Vec<Reduction>,
}

/// The state of one call.
struct Split {
    task: Task,
    /// The jobs that nobody has yet. Those before it were sent, and the planes have done those after it.
    left: Range<usize>,
    parcels_away: usize,
    reply: Sender<Parcel>,
    replies: Receiver<Parcel>,
    handed_back: Vec<usize>,
    sample: Vec<usize>,
}

impl Accelerator for Offload {
    fn wants_long_lists(&self) -> bool {
        self.would_send(Kernel::Solve) || self.would_send(Kernel::Reduce)
    }

    fn solve(
        &mut self,
        solver: &mut dyn Solver,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled> {
        // The kernel always looks for two solutions. A puzzle with several goes back to the CPU, which would find
        // another of them first.
        let task = Task { kernel: Kernel::Solve, limit: 2 };
        self.run(task, puzzles.len(), &mut Solve { solver, goal, puzzles, solutions, statuses })
    }

    fn count(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        on_cpu: &mut CountOnCpu<'_>,
    ) -> Result<Vec<u64>, Cancelled> {
        if limit == 0 {
            return on_cpu(puzzles);
        }
        // The kernel runs out of patience long before it has counted that far.
        let limit = u32::try_from(limit).unwrap_or(u32::MAX);
        let (task, mut counts) = (Task { kernel: Kernel::Solve, limit }, vec![0; puzzles.len()]);
        self.run(task, puzzles.len(), &mut Count { on_cpu, limit, puzzles, counts: &mut counts })?;
        Ok(counts)
    }

    fn reduce_each(
        &mut self,
        planes: &mut Planes,
        orbits: &[Orbit],
        reductions: &mut dyn Iterator<Item = Reduction>,
    ) -> Result<Vec<Grid>, Cancelled> {
        if !orbits.iter().map(Orbit::cells).eq((0..81).map(|cell| [cell])) {
            return planes.reduce_each(orbits, reductions);
        }
        let mut list = std::mem::take(&mut self.spare_reductions);
        list.extend(reductions.take_while(|_| !self.cancel.is_set()));
        self.cancel.check()?;
        let (task, mut reduced) = (Task { kernel: Kernel::Reduce, limit: 1 }, vec![Grid::EMPTY; list.len()]);
        self.run(task, list.len(), &mut Reduce { planes, orbits, reductions: &list, reduced: &mut reduced })?;
        list.clear();
        self.spare_reductions = list;
        Ok(reduced)
    }
}

impl Offload {
    /// For one thread of a run that `cancel` ends.
    pub fn new(gpu: Arc<Gpu>, level: Level, cancel: Cancel) -> Offload {
        Offload {
            gpu,
            level,
            cancel,
            forked: is_forked(),
            cpu_speeds: Default::default(),
            resting_until: Instant::now(),
            sample_offset: 0,
            spare_words: Vec::new(),
            spare_reductions: Vec::new(),
        }
    }

    fn is_usable(&self) -> bool {
        !self.forked && !self.gpu.is_stopped()
    }

    fn would_send(&self, kernel: Kernel) -> bool {
        let pays =
            || self.cpu_speeds[kernel as usize].is_worth_sending() && Instant::now() >= self.resting_until;
        self.is_usable() && (self.gpu.is_owed_jobs() || self.gpu.queue().is_some() && pays())
    }

    /// Whether to send part of a list. It also opens the device, once that would pay.
    fn should_share(&self, kernel: Kernel, jobs: usize) -> bool {
        self.gpu.note_suited_work();
        let speed = self.cpu_speeds[kernel as usize];
        let pays = speed.is_worth_sending() && speed.measured() >= BEFORE_OPENING;
        if (pays || self.gpu.is_owed_jobs()) && self.is_usable() && self.gpu.queue().is_none() {
            self.gpu.open(kernel);
        }
        let is_long = |queue: &Queue| jobs > speed.jobs_in(queue.room(kernel).delay) * 3 / 2;
        self.would_send(kernel) && (self.gpu.is_owed_jobs() || self.gpu.queue().is_some_and(is_long))
    }

    fn run(&mut self, task: Task, jobs: usize, work: &mut impl Work) -> Result<(), Cancelled> {
        if jobs == 0 {
            return Ok(());
        }
        if !self.should_share(task.kernel, jobs) {
            return self.on_cpu(task.kernel, work, 0..jobs);
        }

        let (reply, replies) = mpsc::channel();
        let (left, handed_back, sample) = (0..jobs, Vec::new(), Vec::new());
        let mut split = Split { task, left, parcels_away: 0, reply, replies, handed_back, sample };
        self.share(work, &mut split)?;
        if !self.gpu.is_stopped() && work.redo(&split.sample)? {
            self.gpu.stop(Failure::Disagreed);
        }
        let sent = split.left.start;
        if self.gpu.is_stopped() {
            self.gpu.count_outcome(0, sent);
            return self.on_cpu(task.kernel, work, 0..split.left.end);
        }
        self.gpu.count_outcome(sent - split.handed_back.len(), split.handed_back.len());
        if split.handed_back.len() > sent / 2 {
            self.resting_until = Instant::now() + REST;
        }
        work.redo(&split.handed_back).map(drop)
    }

    /// Goes on until every job is done or has come back, or the device is stopped.
    fn share(&mut self, work: &mut impl Work, split: &mut Split) -> Result<(), Cancelled> {
        let (gpu, kernel) = (Arc::clone(&self.gpu), split.task.kernel);
        while (!split.left.is_empty() || split.parcels_away > 0) && !gpu.is_stopped() {
            self.cancel.check()?;
            let (speed, owed) = (self.cpu_speeds[kernel as usize], gpu.is_owed_jobs());
            if let Some(queue) = gpu.queue() {
                let room = queue.room(kernel);
                let own_share = if owed { 0 } else { speed.jobs_in(room.delay) };
                let jobs = room.jobs.min(split.left.len().saturating_sub(own_share));
                if jobs > 0 {
                    self.send(queue, work, split, jobs);
                    continue;
                }
            }
            let idle = owed || split.left.is_empty();
            if let Ok(parcel) = split.replies.recv_timeout(if idle { SLICE } else { Duration::ZERO }) {
                self.receive(work, split, parcel).unwrap_or_else(|failure| gpu.stop(failure));
            } else if !idle {
                // Fewer would leave most of the planes idle.
                let jobs = speed.jobs_in(SLICE).max(512).min(split.left.len());
                split.left.end -= jobs;
                self.on_cpu(kernel, work, split.left.end..split.left.end + jobs)?;
            }
        }
        Ok(())
    }

    fn send(&mut self, queue: &Queue, work: &impl Work, split: &mut Split, jobs: usize) {
        let range = split.left.start..split.left.start + jobs;
        let mut words = self.spare_words.pop().unwrap_or_default();
        words.clear();
        let kernel = split.task.kernel;
        words.reserve_exact(jobs * kernel.job_words().max(kernel.result_words()));
        dispatch!(self.level, simd => for job in range.clone() { work.pack(simd, job, &mut words) });
        split.left.start = range.end;
        split.parcels_away += 1;
        self.gpu.count_sent(jobs);
        queue.send(split.task, Parcel { range, words }, split.reply.clone());
    }

    fn receive(&mut self, work: &mut impl Work, split: &mut Split, parcel: Parcel) -> Result<(), Failure> {
        let kernel = split.task.kernel;
        let results = parcel.range.clone().zip(parcel.words.chunks_exact(kernel.result_words()));
        self.sample_offset += 101;
        let mut next_sample = parcel.range.start + self.sample_offset % parcel.range.len().min(SAMPLE_ONE_IN);
        dispatch!(self.level, simd => {
            for (job, result) in results {
                if kernel.sweeps(result) == 0 || !work.accept(simd, job, result)? {
                    split.handed_back.push(job);
                } else if job >= next_sample {
                    split.sample.push(job);
                    next_sample += SAMPLE_ONE_IN;
                }
            }
            Ok(())
        })?;
        split.parcels_away -= 1;
        self.spare_words.push(parcel.words);
        Ok(())
    }

    fn on_cpu(&mut self, kernel: Kernel, work: &mut impl Work, jobs: Range<usize>) -> Result<(), Cancelled> {
        self.cpu_speeds[kernel as usize].time(jobs.len(), || work.on_planes(jobs))
    }
}
