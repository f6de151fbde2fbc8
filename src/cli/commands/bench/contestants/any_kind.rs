//! Our engine for other sizes and for pencilmarks, in memory.

use super::{Arena, OurSolver};
use crate::cli::commands::bench::contest::{Contestant, Entry, Solved, Task, Unsolved};
use crate::cli::commands::bench::measurement::Measurement;
use crate::cli::commands::bench::set::{Set, wrong_answer};
use crate::error::Error;
use anyhow::{Result, ensure};
use fearless_simd::Level;
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::Engine;
use lanedoku_core::engine::any_lanes::AnyLanes;
use lanedoku_core::status::Status;
use rayon::ThreadPool;
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// An entry for each SIMD level. The other engines are for ordinary puzzles, and are left out.
pub(super) fn enter<'a>(arena: &'a Arena<'a>) -> Result<Vec<Entry<'a>>> {
    if arena.args.solvers().is_empty() {
        return Ok(Vec::new());
    }
    let lanes = OurSolver::Batch(Engine::Lanes);
    let is_asked =
        [lanes, OurSolver::Batch(Engine::Planes)].iter().any(|ours| arena.args.solvers().contains(ours));
    ensure!(is_asked, "every engine but planes and lanes is for ordinary 9x9 puzzles only");
    let (cancel, pool) = (&arena.session.cancel, arena.session.threads.pool()?);
    let enter = |&simd: &lanedoku_core::SimdLevel| {
        let mut measurement = Measurement::new(lanes.name());
        measurement.simd = Some(simd);
        let contestant = Box::new(InMemory { level: simd.detect().ok_or(Error::Simd(simd))?, cancel, pool });
        Ok(Entry { contestant, measurement, patience: None, shortest_slice: Duration::ZERO })
    };
    arena.args.simd.iter().map(enter).collect()
}

struct InMemory<'a> {
    level: Level,
    cancel: &'a Cancel,
    pool: Option<&'a ThreadPool>,
}

impl Contestant for InMemory<'_> {
    fn solve(&mut self, set: &Set, task: &Task) -> Result<Solved, Unsolved> {
        let (puzzles, lanes) =
            (&set.others[task.puzzles.clone()], || AnyLanes::new(self.level, self.cancel.clone()));
        let (mut solutions, mut statuses) = (puzzles.to_vec(), vec![Status::Ok; puzzles.len()]);
        let work = |puzzles: &[AnyGrid], solutions: &mut [AnyGrid], statuses: &mut [Status]| {
            lanes().solve(set.goal, puzzles, solutions, statuses)
        };
        let began = Instant::now();
        let guesses = match self.pool.filter(|_| puzzles.len() > 1) {
            _ if task.warming_up => lanes().guesses(set.goal, puzzles),
            None => work(puzzles, &mut solutions, &mut statuses).map(|()| Vec::new()),
            Some(pool) => {
                let size = puzzles.len().div_ceil(8 * pool.current_num_threads());
                let pieces =
                    (puzzles.par_chunks(size), solutions.par_chunks_mut(size), statuses.par_chunks_mut(size));
                let solved = pool.install(|| pieces.into_par_iter().try_for_each(|(a, b, c)| work(a, b, c)));
                solved.map(|()| Vec::new())
            }
        };
        let time = began.elapsed();
        let guesses = guesses.map_err(|Cancelled| Unsolved::OutOfTime(time))?;
        for (at, puzzle) in puzzles.iter().enumerate().filter(|_| !task.warming_up) {
            let judged = if statuses[at].is_success() { puzzle.judge(&solutions[at]) } else { Status::Ok };
            if statuses[at] != set.verdicts[task.puzzles.start + at] || judged != Status::Ok {
                return Err(
                    wrong_answer(puzzle, if judged == Status::Ok { statuses[at] } else { judged }).into()
                );
            }
        }
        Ok(Solved { time, guesses })
    }
}
