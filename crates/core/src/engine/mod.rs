//! The engines: methods of solving, behind the one interface [`Solver`].

pub mod any_lanes;
mod backtrack;
mod crew;
pub(crate) mod dfs;
mod driver;
pub mod lanes;
mod listing;
mod masks;
pub mod planes;
mod refute;
mod scalar;
#[cfg(test)]
pub(crate) mod tests;

use crate::cancel::{Cancel, Cancelled};
use crate::grid::Grid;
use crate::named_enum;
use crate::status::Status;
use any_lanes::AnyLanes;
use crew::AfterSolution;
use fearless_simd::Level;
use planes::Planes;
use scalar::Scalar;
use std::time::Duration;

named_enum! {
    /// A method of solving. All give the same verdicts; where a puzzle has several solutions,
    /// each may find another one first.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub enum Engine {
        /// One puzzle in each bit of a SIMD vector. The fastest on many puzzles.
        #[default]
        Planes = "planes",
        /// One puzzle in each 16-bit lane of a SIMD vector.
        Lanes = "lanes",
        /// Scalar: masks for rows, columns and boxes, naked singles, and the cell with the fewest candidates.
        Masks = "masks",
        /// The textbook backtracker: row by row, digits 1 to 9. It can take hours on a sparse grid.
        Dfs = "dfs",
    }
    /// The name that `--engine` takes.
    pub const fn name;
}

impl Engine {
    /// Whether it uses SIMD. Only such an engine takes other sizes and pencilmarks.
    #[doc(hidden)]
    pub const fn is_vectorised(self) -> bool {
        matches!(self, Engine::Planes | Engine::Lanes)
    }
}

/// How far to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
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

    /// Notes another solution in a puzzle's status, and says how its search goes on.
    #[inline(always)]
    fn record_solution(self, status: &mut Status) -> AfterSolution {
        *status = self.after_solution(*status);
        match status {
            Status::Solved => AfterSolution::OnlyEarlier,
            Status::Unique => AfterSolution::Continue,
            _ => AfterSolution::Stop,
        }
    }
}

/// How many puzzles to hand over in one call. A caller starts with `first`, and may grow to `largest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChunkSizes {
    pub first: usize,
    pub largest: usize,
    /// About how long one may take.
    pub time: Duration,
}

impl ChunkSizes {
    /// For work of microseconds a puzzle. The largest chunk's buffers fit the second-level cache.
    pub const QUICK: ChunkSizes = ChunkSizes { first: 16, largest: 2048, time: Duration::from_millis(10) };
    /// For dropping clues. The planes take about a millisecond to drain, so a chunk must take far longer.
    pub const REDUCING: ChunkSizes =
        ChunkSizes { first: 16, largest: 8192, time: Duration::from_millis(100) };
    /// For work in which one puzzle may take long, so that even a few puzzles reach every core.
    pub const SLOW: ChunkSizes = ChunkSizes { first: 1, ..ChunkSizes::QUICK };
}

/// An engine with the memory that it needs on one thread.
pub trait Solver {
    /// Gives each puzzle a status, and its solution or the empty grid. The slices have one length.
    fn solve(
        &mut self,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled>;

    /// The number of guesses that each puzzle takes when it has one lane to itself.
    fn guesses(&mut self, goal: Goal, puzzles: &[Grid]) -> Result<Vec<u64>, Cancelled>;
}

/// One thread's solver for each [`Engine`].
pub struct Solvers {
    /// Besides solving, the planes count, and drop and add clues. They hold the lanes.
    pub planes: Planes,
    /// The lanes for other sizes and for pencilmarks.
    pub any_lanes: AnyLanes,
    masks: Scalar,
    dfs: Scalar,
}

impl Solvers {
    pub fn new(level: Level, cancel: &Cancel) -> Solvers {
        Solvers {
            planes: Planes::new(level, cancel.clone()),
            any_lanes: AnyLanes::new(level, cancel.clone()),
            masks: Scalar { engine: Engine::Masks, cancel: cancel.clone() },
            dfs: Scalar { engine: Engine::Dfs, cancel: cancel.clone() },
        }
    }

    pub fn get(&mut self, engine: Engine) -> &mut dyn Solver {
        match engine {
            Engine::Planes => &mut self.planes,
            Engine::Lanes => &mut self.planes.lanes,
            Engine::Masks => &mut self.masks,
            Engine::Dfs => &mut self.dfs,
        }
    }

    /// [`Solver::solve`] by an engine. The lanes share the planes' accelerator.
    pub fn solve(
        &mut self,
        engine: Engine,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled> {
        if engine == Engine::Lanes
            && let Some(done) = self
                .planes
                .accelerate(|gpu, planes| gpu.solve(&mut planes.lanes, goal, puzzles, solutions, statuses))
        {
            return done;
        }
        self.get(engine).solve(goal, puzzles, solutions, statuses)
    }

    /// The chunks that an engine wants.
    pub fn chunk_sizes(engine: Engine) -> ChunkSizes {
        match engine {
            Engine::Planes => ChunkSizes { first: 1024, largest: 8192, ..ChunkSizes::QUICK },
            Engine::Lanes => ChunkSizes::QUICK,
            Engine::Masks | Engine::Dfs => ChunkSizes::SLOW,
        }
    }
}

/// The status of a puzzle that is known to have no solution.
pub fn why_no_solution(puzzle: &Grid) -> Status {
    if puzzle.has_conflict() { Status::Conflict } else { Status::Unsolvable }
}

/// Empties the solutions of the puzzles that failed, and tells a conflict from any other lack of a solution.
/// A solved puzzle has no conflict, so only the failures are searched for one.
fn explain_failures(puzzles: &[Grid], solutions: &mut [Grid], statuses: &mut [Status]) {
    for (index, status) in statuses.iter_mut().enumerate().filter(|(_, status)| !status.is_success()) {
        solutions[index] = Grid::EMPTY;
        if *status == Status::Unsolvable {
            *status = why_no_solution(&puzzles[index]);
        }
    }
}

/// Unrolls its body for each index under a bound, or in a list, so that the compiler keeps arrays in registers.
macro_rules! each {
    ($index:ident in [$($value:expr),*] $body:block) => {{ $({ let $index: usize = $value; $body })* }};
    ($index:ident < 2 $body:block) => { each!($index in [0, 1] $body) };
    ($index:ident < 3 $body:block) => { each!($index in [0, 1, 2] $body) };
    ($index:ident < 4 $body:block) => { each!($index in [0, 1, 2, 3] $body) };
    ($index:ident < 7 $body:block) => { each!($index in [0, 1, 2, 3, 4, 5, 6] $body) };
    ($index:ident < 8 $body:block) => { each!($index in [0, 1, 2, 3, 4, 5, 6, 7] $body) };
    ($index:ident < 16 $body:block) => { each!($index in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] $body) };
}
use each;
