//! A GPU with its host: from puzzles in memory to checked solutions in memory, on every thread.
//!
//! A GPU needs millions of puzzles to reach its speed. So a pass goes through the set many times over.
//! Every puzzle is sent, even where a normal run would keep it on the CPU.

use super::Arena;
use crate::cli::commands::bench::contest::{Contestant, Entry, Solved, Task, Unsolved};
use crate::cli::commands::bench::measurement::Measurement;
use crate::cli::commands::bench::set::Set;
use crate::error::Error;
use crate::gpu::Gpu;
use crate::jobs::Worker;
use crate::jobs::solve::{GridsOf, solve};
use crate::pipeline::{GPU_RECORDS, lock};
use anyhow::Result;
use lanedoku_core::engine::Engine;
use lanedoku_core::grid::Grid;
use rayon::ThreadPool;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The warm-up lengthens a pass until it takes this long, so that its start and end count for little.
const LONG_ENOUGH: Duration = Duration::from_millis(400);

/// The row of the GPU, if one was asked for. If there is none to be had, that is a warning and no row.
pub(super) fn enter<'a>(arena: &'a Arena<'a>) -> Result<Option<Entry<'a>>> {
    let session = arena.session;
    let Some(gpu) = session.gpu.as_ref().map(|run| &run.gpu) else { return Ok(None) };
    gpu.insist();
    // The first job waits for the device to open.
    let mut opener = session.worker();
    solve(&mut opener, Engine::Planes, arena.method.goal, &[Grid::UNREADABLE], &mut GridsOf::default())?;
    session.warn_of_gpu();
    let report = gpu.report();
    if report.failure.is_some() {
        return Ok(None);
    }
    let threads = (0..session.threads.count()).map(|_| Mutex::new((session.worker(), GridsOf::default())));
    let contestant =
        OnGpu { gpu, pool: session.threads.pool()?, threads: threads.collect(), list: Vec::new(), rounds: 1 };
    let mut measurement = Measurement::new("gpu");
    measurement.note = report.name;
    Ok(Some(Entry {
        contestant: Box::new(contestant),
        measurement,
        patience: None,
        shortest_slice: Duration::ZERO,
    }))
}

struct OnGpu<'a> {
    gpu: &'a Gpu,
    pool: Option<&'a ThreadPool>,
    /// Each one's worker, and its answers to its share of the list.
    threads: Vec<Mutex<(Worker<'a>, GridsOf<Grid>)>>,
    /// Copies of the set, one after the other.
    list: Vec<Grid>,
    /// How often a pass goes through the list.
    rounds: usize,
}

impl OnGpu<'_> {
    fn share(&self) -> usize {
        self.list.len().div_ceil(self.threads.len())
    }

    fn pass(&self, set: &Set) -> Result<Duration, Unsolved> {
        let work = |thread: usize| -> Result<(), Error> {
            let (worker, answers) = &mut *lock(&self.threads[thread]);
            let puzzles = self.list.chunks(self.share()).nth(thread).unwrap_or_default();
            (0..self.rounds).try_for_each(|_| solve(worker, Engine::Planes, set.goal, puzzles, answers))
        };
        let began = Instant::now();
        let ended = match self.pool {
            Some(pool) => pool.broadcast(|thread| work(thread.index())).into_iter().collect(),
            None => work(0),
        };
        let time = began.elapsed();
        ended.map_err(|error| error.to_string())?;
        self.gpu.report().failure.map_or(Ok(time), |failure| Err(failure.into()))
    }

    /// Verifies the answers to the first copy of the set, and forgets all.
    fn verify(&self, set: &Set) -> Result<(), String> {
        for (start, thread) in (0..).step_by(self.share()).zip(&self.threads) {
            let answers = &mut lock(thread).1;
            let own = set.len().saturating_sub(start).min(answers.grids.len());
            set.verify(start, &answers.grids[..own], &answers.statuses[..own])?;
            answers.grids[..own].fill(Grid::EMPTY);
        }
        Ok(())
    }
}

impl Contestant for OnGpu<'_> {
    fn solve(&mut self, set: &Set, task: &Task) -> Result<Solved, Unsolved> {
        if self.list.is_empty() {
            self.list.clone_from(&set.puzzles);
        }
        let mut time = self.pass(set)?;
        while task.warming_up && time < LONG_ENOUGH {
            let copies = (2 * self.list.len()).min(GPU_RECORDS) / set.len();
            if copies * set.len() > self.list.len() {
                self.list = set.puzzles.repeat(copies);
            } else {
                self.rounds *= 2;
            }
            time = self.pass(set)?;
        }
        self.verify(set)?;
        Ok(Solved { time, guesses: Vec::new() })
    }

    fn takes_single_calls(&self) -> bool {
        false
    }

    fn repeats(&self, set: &Set) -> usize {
        self.rounds * (self.list.len() / set.len())
    }
}
