//! Our own solvers, in memory.

use super::Arena;
use crate::cli::commands::bench::contest::{Contestant, Entry, Solved, Task, Unsolved};
use crate::cli::commands::bench::measurement::Measurement;
use crate::cli::commands::bench::set::Set;
use crate::cli::commands::bench::watchdog::within;
use crate::error::Error;
use crate::pipeline::lock;
use anyhow::Result;
use fearless_simd::Level;
use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::{Engine, Goal, Solvers, why_no_solution};
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use rayon::ThreadPool;
use rayon::prelude::*;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A choice of `--engine`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OurSolver {
    /// An engine that is given many puzzles in a call.
    Batch(Engine),
    /// A call for each puzzle, as [`crate::solve`] and the C library's `lanedoku_solve_one` make.
    OneAtATime,
}

impl OurSolver {
    pub const ALL: [OurSolver; 5] = [
        OurSolver::Batch(Engine::Planes),
        OurSolver::Batch(Engine::Lanes),
        OurSolver::Batch(Engine::Masks),
        OurSolver::Batch(Engine::Dfs),
        OurSolver::OneAtATime,
    ];

    pub fn name(self) -> &'static str {
        match self {
            OurSolver::Batch(engine) => engine.name(),
            OurSolver::OneAtATime => "one-at-a-time",
        }
    }
}

/// An entry for each solver asked for, at each SIMD level if it uses SIMD.
pub(super) fn enter<'a>(arena: &'a Arena<'a>) -> Result<Vec<Entry<'a>>> {
    let mut entries = Vec::new();
    for solver in arena.args.solvers() {
        let is_fast = matches!(solver, OurSolver::Batch(engine) if engine.is_vectorised());
        let uses_simd = is_fast || solver == OurSolver::OneAtATime;
        for &simd in if uses_simd { &arena.args.simd[..] } else { &arena.args.simd[..1] } {
            let mut measurement = Measurement::new(solver.name());
            measurement.simd = uses_simd.then_some(simd);
            entries.push(Entry {
                contestant: Box::new(InMemory::new(arena, solver, simd.detect().ok_or(Error::Simd(simd))?)?),
                measurement,
                // The planes and the lanes are what the others are held against, so they always get the whole set.
                patience: (!is_fast).then(|| arena.patience()),
                shortest_slice: Duration::ZERO,
            });
        }
    }
    Ok(entries)
}

struct InMemory<'a> {
    arena: &'a Arena<'a>,
    solver: OurSolver,
    level: Level,
    pool: Option<&'a ThreadPool>,
    /// Stops `solvers`. It cannot be cleared, so both are replaced once it is set.
    stop: Cancel,
    /// For each thread.
    solvers: Vec<Mutex<Solvers>>,
    solutions: Vec<Grid>,
    statuses: Vec<Status>,
}

impl<'a> InMemory<'a> {
    fn new(arena: &'a Arena<'a>, solver: OurSolver, level: Level) -> Result<InMemory<'a>> {
        let pool = arena.session.threads.pool()?;
        let (stop, solvers, solutions, statuses) = Default::default();
        let mut new = InMemory { arena, solver, level, pool, stop, solvers, solutions, statuses };
        new.renew_solvers();
        Ok(new)
    }

    fn renew_solvers(&mut self) {
        self.stop = Cancel::following(Some(crate::os::signals::cancel_flag()));
        let threads = 0..self.arena.session.threads.count();
        self.solvers = threads.map(|_| Mutex::new(Solvers::new(self.level, &self.stop))).collect();
    }

    fn guesses(&self, goal: Goal, puzzles: &[Grid]) -> Result<Vec<u64>, Cancelled> {
        let (mut solvers, limit) = (lock(&self.solvers[0]), self.arena.method.limit());
        match self.solver {
            OurSolver::Batch(engine) => solvers.get(engine).guesses(goal, puzzles),
            OurSolver::OneAtATime => puzzles
                .iter()
                .map(|puzzle| Ok(solvers.planes.lanes.solve_one(puzzle, limit)?.guesses))
                .collect(),
        }
    }

    fn answer(&mut self, goal: Goal, puzzles: &[Grid]) -> Result<(), Cancelled> {
        let InMemory { solver, solvers, solutions, statuses, .. } = self;
        let limit = self.arena.method.limit();
        let work = |thread: usize, puzzles: &[Grid], solutions: &mut [Grid], statuses: &mut [Status]| {
            let mut solvers = lock(&solvers[thread]);
            if let OurSolver::Batch(engine) = *solver {
                return solvers.get(engine).solve(goal, puzzles, solutions, statuses);
            }
            for (puzzle, (solution, status)) in puzzles.iter().zip(solutions.iter_mut().zip(statuses)) {
                let found = solvers.planes.lanes.solve_one(puzzle, limit)?;
                *solution = found.solution.unwrap_or(Grid::EMPTY);
                *status = match (found.count, goal) {
                    (0, _) => why_no_solution(puzzle),
                    (_, Goal::First) => Status::Solved,
                    (1, Goal::Unique) => Status::Unique,
                    (_, Goal::Unique) => Status::Multiple,
                };
            }
            Ok(())
        };
        // Waking a thread takes longer than most puzzles.
        let Some(pool) = self.pool.filter(|_| puzzles.len() > 1) else {
            return work(0, puzzles, solutions, statuses);
        };
        let size = puzzles.len().div_ceil(8 * pool.current_num_threads());
        let pieces =
            (puzzles.par_chunks(size), solutions.par_chunks_mut(size), statuses.par_chunks_mut(size));
        pool.install(|| {
            pieces.into_par_iter().with_max_len(1).try_for_each(|(puzzles, solutions, statuses)| {
                work(rayon::current_thread_index().unwrap_or(0), puzzles, solutions, statuses)
            })
        })
    }
}

impl Contestant for InMemory<'_> {
    fn solve(&mut self, set: &Set, task: &Task) -> Result<Solved, Unsolved> {
        let puzzles = &set.puzzles[task.puzzles.clone()];
        // No answer of an earlier pass may stand in for one that is missing.
        self.solutions.clear();
        self.solutions.resize(puzzles.len(), Grid::EMPTY);
        self.statuses.resize(puzzles.len(), Status::Ok);

        let (stop, cancel) = (self.stop.clone(), &self.arena.session.cancel);
        let mut work = || {
            let began = Instant::now();
            let guesses = if task.warming_up {
                self.guesses(set.goal, puzzles)
            } else {
                self.answer(set.goal, puzzles).map(|()| Vec::new())
            };
            (guesses, began.elapsed())
        };
        let (guesses, time) = match task.limit {
            Some(limit) => within(limit, cancel, || stop.set(), work).0,
            None => work(),
        };
        if stop.is_set() {
            self.renew_solvers();
        }
        let guesses = guesses.map_err(|Cancelled| Unsolved::OutOfTime(time))?;
        if !task.warming_up {
            set.verify(task.puzzles.start, &self.solutions, &self.statuses)?;
        }
        Ok(Solved { time, guesses })
    }
}
