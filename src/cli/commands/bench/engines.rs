//! Our own solvers, from puzzles in memory to checked solutions in memory.
//!
//! A GPU needs millions of puzzles to reach its speed. So its pass goes through the set many times over.
//! Every puzzle is sent, even where a normal run would keep it on the CPU.

use super::{Arena, Entry, Set, Task, Timing, contest::Solver, watchdog::within};
use crate::jobs::{Puzzle, Setup, Worker, solve::Solve};
use crate::os::signals;
use crate::pipeline::{GPU_RECORDS, lock};
use crate::{AnyGrid, Engine, Error, Grid, GridsOf, Status};
use anyhow::{Result, ensure};
use lanedoku_core::cancel::Cancel;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The warm-up lengthens a GPU's pass until it takes this long, so that its start and end count for little.
const LONG_ENOUGH: Duration = Duration::from_millis(400);

/// The word of `--engine` for a call of the lanes for each puzzle, as [`crate::solve`] makes.
pub(super) const ONE_AT_A_TIME: &str = "one-at-a-time";

/// An entry for each solver asked for, at each SIMD level if it uses SIMD.
pub(super) fn enter<'a>(arena: &'a Arena, set: &Set) -> Result<Vec<Entry<'a>>> {
    let (mut names, is_ordinary) = (arena.args.solvers(), set.get(0).kind().is_ordinary());
    let named = |name: &str| Engine::ALL.into_iter().find(|engine| engine.name() == name);
    let is_fast = |name: &str| named(name).is_some_and(Engine::is_vectorised);
    // Other kinds of puzzle have one engine, which stands for both of the fast ones.
    if !is_ordinary && !names.is_empty() {
        let is_asked = names.iter().any(|name| is_fast(name));
        ensure!(is_asked, "every engine but planes and lanes is for ordinary 9x9 puzzles only");
        names = vec![Engine::Lanes.name()];
    }
    let mut entries = Vec::new();
    for name in names {
        let engine = named(name).unwrap_or(Engine::Lanes);
        for &simd in if engine.is_vectorised() { &arena.args.simd[..] } else { &arena.args.simd[..1] } {
            let level = simd.detect().ok_or(Error::Simd(simd))?;
            let setup = Setup { level, gpu: None, ..arena.session.setup.clone() };
            let solver = if is_ordinary { on_cpu::<Grid> } else { on_cpu::<AnyGrid> };
            let job = Solve { engine, goal: arena.args.goal() };
            let mut entry = Entry::new(name, solver(job, setup, name == ONE_AT_A_TIME)?);
            entry.row.simd = engine.is_vectorised().then_some(simd);
            // The planes and the lanes are what the others are held against, so they always get the whole set.
            entry.patience = (!is_fast(name)).then(|| arena.patience());
            entries.push(entry);
        }
    }
    let Some(gpu) = arena.session.setup.gpu.as_ref().filter(|_| is_ordinary) else { return Ok(entries) };
    gpu.insist();
    let job = Solve { engine: Engine::Planes, goal: arena.args.goal() };
    // The first job waits for the device to open. If there is none to be had, that is a warning and no row.
    job.solutions(&mut arena.session.setup.worker(), &[Grid::UNREADABLE])?;
    arena.session.warn_of_gpu();
    let mut entry = Entry::new("gpu", on_gpu(job, arena.session.setup.clone())?);
    (entry.row.note, entry.takes_calls) = (gpu.report().name, false);
    entries.extend(gpu.report().failure.is_none().then_some(entry));
    Ok(entries)
}

fn on_cpu<P: Puzzle>(job: Solve, setup: Setup, is_one_at_a_time: bool) -> Result<Solver<'static>> {
    let mut team = Team::<P>::new(job, setup)?;
    Ok(Box::new(move |set, Task { puzzles: some, limit, mut guesses }| {
        let (cancel, puzzles) = (team.setup.cancel.clone(), &P::all_in(&set.puzzles)[some.clone()]);
        let mut work = || match &mut guesses {
            Some(guesses) => team.count_guesses(set, some.clone(), guesses),
            None => team.time(puzzles, 8, if is_one_at_a_time { 1 } else { puzzles.len() }, 1),
        };
        let timing = match limit {
            Some(limit) => within(limit, &cancel, || cancel.set(), work).0,
            None => work(),
        };
        if cancel.is_set() {
            team.renew_workers();
        }
        if timing.puzzles > 0 && guesses.is_none() {
            set.verify(some.start, &team.answers)?;
        }
        Ok(timing)
    }))
}

fn on_gpu(job: Solve, setup: Setup) -> Result<Solver<'static>> {
    // The list has copies of the set, one after the other. The answers to the first are verified.
    let (mut team, mut list, mut rounds) = (Team::new(job, setup)?, Vec::new(), 1);
    Ok(Box::new(move |set, task| {
        if list.is_empty() {
            list.clone_from(&set.puzzles.grids);
        }
        loop {
            let timing = team.time(&list, 1, list.len(), rounds);
            if let Some(failure) = team.setup.gpu.as_ref().and_then(|gpu| gpu.report().failure) {
                return Err(failure);
            } else if task.guesses.is_none() || timing.time >= LONG_ENOUGH || timing.puzzles == 0 {
                return set.verify(0, &team.answers).map(|()| timing);
            }
            match (2 * list.len()).min(GPU_RECORDS) / set.len() {
                copies if copies * set.len() > list.len() => list = set.puzzles.grids.repeat(copies),
                _ => rounds *= 2,
            }
        }
    }))
}

/// A worker for each thread, and their last answers.
struct Team<P> {
    job: Solve,
    /// Its cancel flag cannot be cleared, so it and the workers are replaced after a timeout.
    setup: Setup,
    workers: Vec<Mutex<Worker>>,
    answers: GridsOf<P>,
}

impl<P: Puzzle> Team<P> {
    fn new(job: Solve, setup: Setup) -> Result<Team<P>> {
        setup.threads.pool()?;
        let mut team = Team { job, setup, workers: Vec::new(), answers: GridsOf::default() };
        team.renew_workers();
        Ok(team)
    }

    fn renew_workers(&mut self) {
        self.setup.cancel = Cancel::following(Some(signals::cancel_flag()));
        self.workers = (0..self.setup.threads.count()).map(|_| Mutex::new(self.setup.worker())).collect();
    }

    fn count_guesses(&self, set: &Set, some: Range<usize>, all: &mut Vec<u64>) -> Timing {
        let (solvers, began) = (&mut lock(&self.workers[0]).solvers, Instant::now());
        let guesses = match set.puzzles.grids.get(some.clone()) {
            Some(puzzles) => solvers.get(self.job.engine).guesses(self.job.goal, puzzles),
            None => solvers.any_lanes.guesses(self.job.goal, &set.puzzles.any_grids[some]),
        };
        all.extend(guesses.iter().flatten());
        Timing { puzzles: guesses.map_or(0, |guesses| guesses.len()), time: began.elapsed() }
    }

    /// Fills in the answers. The puzzles are cut into so many pieces for each thread. A thread solves each piece that it
    /// takes so many `rounds` over, in calls of up to `at_once` puzzles.
    fn time(&mut self, puzzles: &[P], pieces_each: usize, at_once: usize, rounds: usize) -> Timing {
        let Team { job, setup, workers, answers: GridsOf { grids, statuses } } = self;
        // No answer of an earlier pass may stand in for one that is missing.
        grids.clear();
        grids.resize(puzzles.len(), puzzles[0].no_solution());
        statuses.resize(puzzles.len(), Status::Ok);
        // Waking a thread takes longer than most puzzles.
        let pool = setup.threads.pool().ok().flatten().filter(|_| puzzles.len() > 1);
        let size = puzzles.len().div_ceil(pool.map_or(1, |_| pieces_each * workers.len()));
        let places = grids.chunks_mut(size).zip(statuses.chunks_mut(size));
        let pieces = Mutex::new(puzzles.chunks(size).zip(places));
        let work = |thread: usize| {
            let mut worker = lock(&workers[thread]);
            for (puzzles, (grids, statuses)) in std::iter::from_fn(|| lock(&pieces).next()) {
                for _ in 0..rounds {
                    let places = grids.chunks_mut(at_once).zip(statuses.chunks_mut(at_once));
                    let mut calls = puzzles.chunks(at_once).zip(places);
                    calls.try_for_each(|(puzzles, out)| P::solve(&mut worker, puzzles, *job, out))?;
                }
            }
            Ok(())
        };
        let began = Instant::now();
        let ended: Result<(), Error> = match pool {
            Some(pool) => pool.broadcast(|thread| work(thread.index())).into_iter().collect(),
            None => work(0),
        };
        // Solving fails only if it is stopped.
        Timing { time: began.elapsed(), puzzles: ended.map_or(0, |()| rounds * puzzles.len()) }
    }
}
