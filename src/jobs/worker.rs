//! What one thread works with.

use crate::gpu::Gpu;
use crate::pipeline::{self, Pace};
use fearless_simd::Level;
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::{ChunkSizes, Solvers};
use lanedoku_core::equivalence::Minlex;
use lanedoku_core::steps::{StepRules, StepSolver};
use lanedoku_formats::threads::Threads;
use std::time::Instant;

/// One thread's engines and scratch memory, and the settings of its run.
pub struct Worker<'a> {
    pub(crate) level: Level,
    pub(crate) cancel: &'a Cancel,
    pub(crate) solvers: Solvers,
    pub(crate) threads: &'a Threads,
    pub(crate) gpu: Option<&'a Gpu>,
    minlex: Option<Minlex>,
    step_solver: Option<Box<StepSolver>>,
    pub(crate) deadline: Deadline,
}

/// When a chunk has taken so long that its other puzzles are better shared among the threads.
#[derive(Clone, Copy)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub(crate) fn has_passed(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() > deadline)
    }
}

impl<'a> Worker<'a> {
    pub(crate) fn new(
        level: Level,
        cancel: &'a Cancel,
        threads: &'a Threads,
        gpu: Option<&'a Gpu>,
    ) -> Worker<'a> {
        let mut solvers = Solvers::new(level, cancel);
        solvers.planes.set_accelerator(gpu.map(|gpu| gpu.accelerator(level, cancel)));
        Worker {
            level,
            cancel,
            solvers,
            threads,
            gpu,
            minlex: None,
            step_solver: None,
            deadline: Deadline(None),
        }
    }

    /// Sets the deadline. The caller must hand on what a job then leaves undone.
    pub(crate) fn begin_chunk(&mut self) {
        // A chunk that takes twice its time holds harder puzzles than those before it.
        let overdue = 2 * pipeline::Worker::pace(self).chunk_time(ChunkSizes::QUICK);
        self.deadline = Deadline((self.threads.count() > 1).then(|| Instant::now() + overdue));
    }

    /// The rules are the same throughout a run.
    pub(super) fn step_solver(&mut self, rules: StepRules) -> &mut StepSolver {
        let new = || Box::new(StepSolver::new(self.level, rules, self.cancel));
        self.step_solver.get_or_insert_with(new)
    }

    pub(super) fn minlex(&mut self) -> &mut Minlex {
        self.minlex.get_or_insert_with(|| Minlex::new(self.level))
    }
}

impl pipeline::Worker for Worker<'_> {
    fn pace(&self) -> Pace {
        if self.solvers.planes.wants_long_lists() { Pace::Gpu } else { Pace::Cpu }
    }
}
