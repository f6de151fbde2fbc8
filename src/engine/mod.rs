//! Grids in, verdicts out. The engines know no files and no threads.

mod cancel;
pub(crate) mod dfs;
pub(crate) mod lanes;
mod masks;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use cancel::{Cancel, Cancelled};

use crate::grid::Grid;
use crate::status::Status;
use fearless_simd::Level;
use lanes::Lanes;
use std::fmt;
use std::ops::ControlFlow;

/// A method of solving. All give the same verdicts; where a puzzle has several solutions,
/// each may find another one first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// One puzzle in each SIMD lane. The fastest by far.
    #[default]
    Lanes,
    /// Scalar: masks for rows, columns and boxes, naked singles, and the cell with the fewest candidates.
    Masks,
    /// The textbook backtracker: row by row, digits 1 to 9. It can take hours on a sparse grid.
    Dfs,
}

impl Engine {
    pub(crate) const ALL: [Engine; 3] = [Engine::Lanes, Engine::Masks, Engine::Dfs];

    /// The name that `--engine` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Engine::Lanes => "lanes",
            Engine::Masks => "masks",
            Engine::Dfs => "dfs",
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How far to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// To the first solution.
    First,
    /// To the second, if there is one.
    Unique,
}

impl Goal {
    pub fn new(unique: bool) -> Goal {
        if unique { Goal::Unique } else { Goal::First }
    }

    /// A puzzle's status once another solution is found. It starts as `Unsolvable`.
    #[inline(always)]
    fn after_solution(self, before: Status) -> Status {
        match (self, before) {
            (Goal::First, _) => Status::Solved,
            (Goal::Unique, Status::Unsolvable) => Status::Unique,
            (Goal::Unique, _) => Status::Multiple,
        }
    }
}

/// Every engine behind one interface, with the memory that one thread needs.
pub(crate) struct Solver {
    pub level: Level,
    pub cancel: Cancel,
    pub lanes: Lanes,
}

impl Solver {
    pub fn new(level: Level, cancel: Cancel) -> Solver {
        Solver { level, lanes: Lanes::new(level, cancel.clone()), cancel }
    }

    /// Gives each puzzle a status, and its solution or the empty grid. The slices have one length.
    pub fn solve(
        &mut self,
        engine: Engine,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled> {
        if engine == Engine::Lanes {
            self.lanes.solve(goal, puzzles, solutions, statuses)?;
        } else {
            for ((puzzle, solution), status) in puzzles.iter().zip(&mut *solutions).zip(&mut *statuses) {
                *status = solve_scalar(engine, goal, puzzle, solution, &mut || self.cancel.is_set());
                self.cancel.check()?;
            }
        }
        // A solved puzzle has no conflict, so only the failures are searched for one.
        for (index, status) in statuses.iter_mut().enumerate().filter(|(_, status)| !status.is_success()) {
            solutions[index] = Grid::EMPTY;
            if *status == Status::Unsolvable {
                *status = why_no_solution(&puzzles[index]);
            }
        }
        Ok(())
    }

    /// The number of guesses that each puzzle takes.
    pub fn guesses(&mut self, engine: Engine, goal: Goal, puzzles: &[Grid]) -> Result<Vec<u64>, Cancelled> {
        if engine == Engine::Lanes {
            return self.lanes.guesses(goal, puzzles);
        }
        let count = |puzzle| {
            let mut guesses = 0;
            solve_scalar(engine, goal, puzzle, &mut Grid::EMPTY.clone(), &mut || {
                guesses += 1;
                self.cancel.is_set()
            });
            self.cancel.check().map(|()| guesses)
        };
        puzzles.iter().map(count).collect()
    }
}

/// The status of a puzzle that is known to have no solution.
pub(crate) fn why_no_solution(puzzle: &Grid) -> Status {
    if puzzle.has_conflict() { Status::Conflict } else { Status::Unsolvable }
}

fn solve_scalar(
    engine: Engine,
    goal: Goal,
    puzzle: &Grid,
    solution: &mut Grid,
    stop: &mut impl FnMut() -> bool,
) -> Status {
    if puzzle.has_conflict() {
        return Status::Conflict;
    }
    let mut status = Status::Unsolvable;
    let mut visit = |found: &Grid| {
        *solution = *found;
        status = goal.after_solution(status);
        if status == Status::Unique { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let _ = match engine {
        Engine::Dfs => dfs::search(puzzle, stop, &mut visit),
        _ => masks::search(puzzle, stop, &mut visit),
    };
    status
}
