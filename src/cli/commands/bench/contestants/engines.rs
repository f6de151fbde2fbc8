//! Our own solvers, from puzzles in memory to checked solutions in memory.
//!
//! A GPU needs millions of puzzles to reach its speed. So its pass goes through the set many times over.
//! Every puzzle is sent, even where a normal run would keep it on the CPU.

use super::Arena;
use crate::cli::commands::bench::contest::{Contestant, Entry, Solved, Task, Unsolved};
use crate::cli::commands::bench::set::Set;
use crate::cli::commands::bench::watchdog::within;
use crate::error::Error;
use crate::jobs::solve::{GridsOf, solve};
use crate::jobs::{Puzzle, Setup, Worker};
use crate::os::signals;
use crate::pipeline::{GPU_RECORDS, lock};
use anyhow::{Result, ensure};
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::{Engine, Goal, why_no_solution};
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The warm-up lengthens a GPU's pass until it takes this long, so that its start and end count for little.
const LONG_ENOUGH: Duration = Duration::from_millis(400);

/// A choice of `--engine`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OurSolver {
    /// An engine that is given many puzzles in a call.
    Batch(Engine),
    /// A call for each puzzle, as [`crate::solve`] and the C library's `lanedoku_solve_one` make.
    OneAtATime,
}

impl OurSolver {
    pub fn name(self) -> &'static str {
        match self {
            OurSolver::Batch(engine) => engine.name(),
            OurSolver::OneAtATime => "one-at-a-time",
        }
    }

    fn is_fast(self) -> bool {
        matches!(self, OurSolver::Batch(engine) if engine.is_vectorised())
    }
}

/// An entry for each solver asked for, at each SIMD level if it uses SIMD.
pub(super) fn enter<'a>(arena: &'a Arena<'a>, set: &Set) -> Result<Vec<Entry<'a>>> {
    let (mut solvers, is_ordinary) = (arena.args.solvers(), set.get(0).kind().is_ordinary());
    // Other kinds of puzzle have one engine, which stands for both of the fast ones.
    if !is_ordinary && !solvers.is_empty() {
        let is_asked = solvers.iter().any(|solver| solver.is_fast());
        ensure!(is_asked, "every engine but planes and lanes is for ordinary 9x9 puzzles only");
        solvers = vec![OurSolver::Batch(Engine::Lanes)];
    }
    let mut entries = Vec::new();
    for solver in solvers {
        let uses_simd = solver.is_fast() || solver == OurSolver::OneAtATime;
        for &simd in if uses_simd { &arena.args.simd[..] } else { &arena.args.simd[..1] } {
            let level = simd.detect().ok_or(Error::Simd(simd))?;
            let setup = Setup { level, gpu: None, ..arena.session.setup.clone() };
            let mut entry = match is_ordinary {
                true => Entry::new(solver.name(), InMemory::<Grid>::new(arena, solver, setup)?),
                false => Entry::new(solver.name(), InMemory::<AnyGrid>::new(arena, solver, setup)?),
            };
            entry.measurement.simd = uses_simd.then_some(simd);
            // The planes and the lanes are what the others are held against, so they always get the whole set.
            entry.patience = (!solver.is_fast()).then(|| arena.patience());
            entries.push(entry);
        }
    }
    if is_ordinary {
        entries.extend(enter_gpu(arena)?);
    }
    Ok(entries)
}

/// The row of the GPU, if one was asked for. If there is none to be had, that is a warning and no row.
fn enter_gpu<'a>(arena: &'a Arena<'a>) -> Result<Option<Entry<'a>>> {
    let setup = &arena.session.setup;
    let Some(gpu) = &setup.gpu else { return Ok(None) };
    gpu.insist();
    // The first job waits for the device to open.
    solve(&mut setup.worker(), Engine::Planes, arena.args.goal(), &[Grid::UNREADABLE])?;
    arena.session.warn_of_gpu();
    let host = InMemory::new(arena, OurSolver::Batch(Engine::Planes), setup.clone())?;
    let (mut entry, report) = (Entry::new("gpu", OnGpu { host, list: Vec::new() }), gpu.report());
    entry.measurement.note = report.name;
    Ok(report.failure.is_none().then_some(entry))
}

struct InMemory<'a, P> {
    arena: &'a Arena<'a>,
    solver: OurSolver,
    /// Its flag stops the workers. That cannot be cleared, so both are replaced once it is set.
    setup: Setup,
    /// For each thread.
    workers: Vec<Mutex<Worker>>,
    /// How often a thread solves each piece that it takes.
    rounds: usize,
    answers: GridsOf<P>,
}

impl<'a, P: Puzzle> InMemory<'a, P> {
    fn new(arena: &'a Arena<'a>, solver: OurSolver, setup: Setup) -> Result<InMemory<'a, P>> {
        setup.threads.pool()?;
        let mut new =
            InMemory { arena, solver, setup, workers: Vec::new(), rounds: 1, answers: GridsOf::default() };
        new.renew_workers();
        Ok(new)
    }

    fn renew_workers(&mut self) {
        self.setup.cancel = Cancel::following(Some(signals::cancel_flag()));
        self.workers = (0..self.setup.threads.count()).map(|_| Mutex::new(self.setup.worker())).collect();
    }

    /// Each puzzle's guesses, and the time that it took to count them.
    fn count_guesses(&self, set: &Set, some: Range<usize>) -> Result<Solved, Unsolved> {
        let (solvers, args) = (&mut lock(&self.workers[0]).solvers, self.arena.args);
        let began = Instant::now();
        let guesses = match (set.puzzles.grids.get(some.clone()), self.solver) {
            (None, _) => solvers.any_lanes.guesses(args.goal(), &set.puzzles.any_grids[some]),
            (Some(puzzles), OurSolver::Batch(engine)) => solvers.get(engine).guesses(args.goal(), puzzles),
            (Some(puzzles), OurSolver::OneAtATime) => {
                let lanes = &mut solvers.planes.lanes;
                puzzles.iter().map(|puzzle| Ok(lanes.solve_one(puzzle, args.limit())?.guesses)).collect()
            }
        };
        let time = began.elapsed();
        Ok(Solved { time, guesses: guesses.map_err(|Cancelled| Unsolved::OutOfTime(time))? })
    }

    /// The time to fill in the answers. The puzzles are cut into so many pieces for each thread.
    fn time(&mut self, puzzles: &[P], pieces_each: usize) -> Result<Duration, Unsolved> {
        let InMemory { arena, solver, setup, workers, rounds, answers } = self;
        // No answer of an earlier pass may stand in for one that is missing.
        answers.grids.clear();
        answers.grids.resize(puzzles.len(), puzzles[0].no_solution());
        answers.statuses.resize(puzzles.len(), Status::Ok);
        // Waking a thread takes longer than most puzzles.
        let pool = setup.threads.pool().ok().flatten().filter(|_| puzzles.len() > 1);
        let size = puzzles.len().div_ceil(pool.map_or(1, |_| pieces_each * workers.len()));
        let places = answers.grids.chunks_mut(size).zip(answers.statuses.chunks_mut(size));
        let pieces = Mutex::new(puzzles.chunks(size).zip(places));
        let work = |thread: usize| {
            let mut worker = lock(&workers[thread]);
            for (puzzles, (solutions, statuses)) in std::iter::from_fn(|| lock(&pieces).next()) {
                (0..*rounds).try_for_each(|_| match (*solver, P::ordinary(puzzles)) {
                    (OurSolver::Batch(engine), _) => {
                        P::solve(&mut worker, engine, arena.args.goal(), puzzles, solutions, statuses)
                    }
                    (_, puzzles) => {
                        one_at_a_time(&mut worker, arena, puzzles.unwrap_or_default(), solutions, statuses)
                    }
                })?;
            }
            Ok(())
        };
        let began = Instant::now();
        let ended: Result<(), Error> = match pool {
            Some(pool) => pool.broadcast(|thread| work(thread.index())).into_iter().collect(),
            None => work(0),
        };
        let time = began.elapsed();
        // Solving fails only if it is stopped.
        ended.map(|()| time).map_err(|_| Unsolved::OutOfTime(time))
    }
}

fn one_at_a_time<P: Puzzle>(
    worker: &mut Worker,
    arena: &Arena,
    puzzles: &[Grid],
    solutions: &mut [P],
    statuses: &mut [Status],
) -> Result<(), Error> {
    for (puzzle, (solution, status)) in puzzles.iter().zip(solutions.iter_mut().zip(statuses)) {
        let found = worker.solvers.planes.lanes.solve_one(puzzle, arena.args.limit())?;
        *solution = found.solution.unwrap_or(Grid::EMPTY).into();
        *status = match (found.count, arena.args.goal()) {
            (0, _) => why_no_solution(puzzle),
            (_, Goal::First) => Status::Solved,
            (1, Goal::Unique) => Status::Unique,
            (_, Goal::Unique) => Status::Multiple,
        };
    }
    Ok(())
}

impl<P: Puzzle> Contestant for InMemory<'_, P> {
    fn solve(&mut self, set: &Set, task: &Task) -> Result<Solved, Unsolved> {
        let (stop, cancel) = (self.setup.cancel.clone(), &self.arena.session.setup.cancel);
        let mut work = || match task.warming_up {
            true => self.count_guesses(set, task.puzzles.clone()),
            false => self.time(&P::all_in(&set.puzzles)[task.puzzles.clone()], 8).map(Solved::after),
        };
        let solved = match task.limit {
            Some(limit) => within(limit, cancel, || stop.set(), work).0,
            None => work(),
        };
        if stop.is_set() {
            self.renew_workers();
        }
        if solved.is_ok() && !task.warming_up {
            set.verify(task.puzzles.start, &self.answers.grids, &self.answers.statuses)?;
        }
        solved
    }
}

struct OnGpu<'a> {
    host: InMemory<'a, Grid>,
    /// Copies of the set, one after the other. The answers to the first are verified.
    list: Vec<Grid>,
}

impl Contestant for OnGpu<'_> {
    fn solve(&mut self, set: &Set, task: &Task) -> Result<Solved, Unsolved> {
        if self.list.is_empty() {
            self.list.clone_from(&set.puzzles.grids);
        }
        loop {
            let time = self.host.time(&self.list, 1)?;
            if let Some(failure) = self.host.setup.gpu.as_ref().and_then(|gpu| gpu.report().failure) {
                return Err(failure.into());
            } else if !task.warming_up || time >= LONG_ENOUGH {
                set.verify(0, &self.host.answers.grids, &self.host.answers.statuses)?;
                return Ok(Solved::after(time));
            }
            let copies = (2 * self.list.len()).min(GPU_RECORDS) / set.len();
            if copies * set.len() > self.list.len() {
                self.list = set.puzzles.grids.repeat(copies);
            } else {
                self.host.rounds *= 2;
            }
        }
    }

    fn takes_single_calls(&self) -> bool {
        false
    }

    fn repeats(&self, set: &Set) -> usize {
        self.host.rounds * (self.list.len() / set.len())
    }
}
