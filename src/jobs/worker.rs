//! What the threads of a run share, and what each one has for itself.

use crate::error::Result;
use crate::pipeline::Pace;
use crate::{Error, Gpu, SimdLevel};
use fearless_simd::Level;
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::{ChunkSizes, Solvers, planes::Planes};
use lanedoku_core::equivalence::Minlex;
use lanedoku_core::steps::{StepRules, StepSolver};
use lanedoku_core::workers::Workers;
use lanedoku_formats::threads::Threads;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Instant;

/// What a run works with. Its clones share all of it.
#[derive(Clone)]
pub(crate) struct Setup {
    pub level: Level,
    pub cancel: Cancel,
    pub threads: Arc<Threads>,
    pub gpu: Option<Gpu>,
}

impl Setup {
    /// One without a GPU. `threads` is 0 for one on each core.
    pub fn new(simd: SimdLevel, threads: usize, cancel: Option<Arc<AtomicBool>>) -> Result<Setup> {
        let level = simd.detect().ok_or(Error::Simd(simd))?;
        let (cancel, threads) = (Cancel::following(cancel), Threads::new(threads).into());
        Ok(Setup { level, cancel, threads, gpu: None })
    }

    pub fn worker(&self) -> Worker {
        let mut solvers = Solvers::new(self.level, &self.cancel);
        let accelerator = self.gpu.as_ref().map(|gpu| gpu.accelerator(self.level, &self.cancel));
        solvers.planes.set_accelerator(accelerator);
        let (minlex, step_solver, deadline, finished, no_task_after) = Default::default();
        Worker { setup: self.clone(), solvers, minlex, step_solver, deadline, finished, no_task_after }
    }
}

/// One thread's engines and scratch memory.
pub struct Worker {
    pub(crate) setup: Setup,
    pub(crate) solvers: Solvers,
    minlex: Option<Minlex>,
    step_solver: Option<Box<StepSolver>>,
    /// When a chunk has taken so long that its other puzzles are better shared among the threads.
    pub(super) deadline: Option<Instant>,
    /// If the work on a chunk has stopped early: how many of its puzzles it has finished.
    pub(crate) finished: Option<usize>,
    /// The time limit of the tasks that it [spreads](Workers::run).
    pub(super) no_task_after: Option<Instant>,
}

impl Worker {
    /// What it runs on at present.
    pub(crate) fn pace(&self) -> Pace {
        if self.solvers.planes.wants_long_lists() { Pace::Gpu } else { Pace::Cpu }
    }

    /// Sets the deadline. The caller must hand on what a job then leaves undone.
    pub(crate) fn begin_chunk(&mut self) {
        // A chunk that takes twice its time holds harder puzzles than those before it.
        let overdue = 2 * self.pace().chunk_time(ChunkSizes::QUICK);
        self.deadline = (self.setup.threads.count() > 1).then(|| Instant::now() + overdue);
    }

    /// Slow work asks this whenever it has finished more of its puzzles. If the deadline has passed, it must stop there.
    pub(crate) fn stops_after(&mut self, finished: usize) -> bool {
        self.finished = has_passed(self.deadline).then_some(finished);
        self.finished.is_some()
    }

    /// The rules are the same throughout a run.
    pub(super) fn step_solver(&mut self, rules: StepRules) -> &mut StepSolver {
        let new = || Box::new(StepSolver::new(self.setup.level, rules, &self.setup.cancel));
        self.step_solver.get_or_insert_with(new)
    }

    pub(super) fn minlex(&mut self) -> &mut Minlex {
        self.minlex.get_or_insert_with(|| Minlex::new(self.setup.level))
    }
}

pub(super) fn has_passed(time: Option<Instant>) -> bool {
    time.is_some_and(|time| Instant::now() > time)
}

/// Spreads the tasks of one long piece of work over the threads that are idle.
impl Workers for Worker {
    fn count(&self) -> usize {
        self.setup.threads.count()
    }

    fn planes(&mut self) -> &mut Planes {
        &mut self.solvers.planes
    }

    fn run(&mut self, tasks: usize, task: &(dyn Fn(&mut Planes, usize) + Sync)) {
        let (setup, limit, taken) = (&self.setup, self.no_task_after, AtomicUsize::new(0));
        let next = || {
            let goes_on = !setup.cancel.is_set() && !has_passed(limit);
            Some(taken.fetch_add(1, Ordering::Relaxed)).filter(|&number| goes_on && number < tasks)
        };
        let mut own_share = || std::iter::from_fn(next).for_each(|at| task(&mut self.solvers.planes, at));
        // A thread that gets its turn late finds no task left, and then makes no planes.
        let help = || {
            let mut planes = None;
            for number in std::iter::from_fn(next) {
                task(planes.get_or_insert_with(|| setup.worker().solvers.planes), number);
            }
        };
        // If no threads can be started, this one does it all.
        match (tasks > 1).then(|| setup.threads.pool().ok().flatten()).flatten() {
            None => own_share(),
            Some(pool) => pool.in_place_scope(|scope| {
                (1..setup.threads.count().min(tasks)).for_each(|_| scope.spawn(|_| help()));
                own_share();
            }),
        }
    }
}
