//! Solving.

use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Worker};
use crate::error::Error;
use lanedoku_core::any_grid::Kind;
use lanedoku_core::engine::{ChunkSizes, Engine, Goal, Solvers};
use lanedoku_core::status::Status;

/// A grid and a status for each puzzle, in the puzzles' order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GridsOf<P> {
    /// The results; a grid of blanks where the status is a failure.
    pub grids: Vec<P>,
    /// How each puzzle fared.
    pub statuses: Vec<Status>,
}

impl<P> Default for GridsOf<P> {
    fn default() -> GridsOf<P> {
        GridsOf { grids: Vec::new(), statuses: Vec::new() }
    }
}

impl<P> GridsOf<P> {
    /// Each puzzle's grid, or the status that says why it has none.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<&P, Status>> {
        let pairs = self.grids.iter().zip(&self.statuses);
        pairs.map(|(grid, &status)| if status.is_success() { Ok(grid) } else { Err(status) })
    }
}

pub struct Solve {
    pub engine: Engine,
    pub goal: Goal,
}

impl Job for Solve {
    fn columns(&self) -> Columns {
        Columns::new(
            Holds::Solution,
            &[("puzzle", Holds::Given), ("solution", Holds::Solution), ("status", Holds::Status)],
        )
    }

    fn chunk_sizes(&self, kind: Kind) -> ChunkSizes {
        if kind.is_ordinary() { Solvers::chunk_sizes(self.engine) } else { ChunkSizes::QUICK }
    }

    fn run<P: Puzzle, R: Rows>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        out: &mut R,
    ) -> Result<usize, R::Error> {
        let mut solved = GridsOf::default();
        solve(worker, self.engine, self.goal, puzzles.grids, &mut solved)?;
        if !P::ordinary(&solved.grids).is_some_and(|solutions| out.all_solved(solutions, &solved.statuses)) {
            solved.rows(out);
        }
        Ok(puzzles.len())
    }
}

impl<P> GridsOf<P> {
    /// Gives each puzzle a row whose one field is its grid.
    pub(super) fn rows(&self, out: &mut impl Rows)
    where
        P: Puzzle,
    {
        for (at, (grid, &status)) in self.grids.iter().zip(&self.statuses).enumerate() {
            let status = out.count(at, status);
            let grid = grid.value().only_if(status.is_success());
            out.row(at, status, grid, &[grid]);
        }
    }
}

/// Replaces `out` with the solutions.
pub(crate) fn solve<P: Puzzle>(
    worker: &mut Worker<'_>,
    engine: Engine,
    goal: Goal,
    puzzles: &[P],
    out: &mut GridsOf<P>,
) -> Result<(), Error> {
    match puzzles.first() {
        Some(first) => out.grids.resize(puzzles.len(), *first),
        None => out.grids.clear(),
    }
    out.statuses.resize(puzzles.len(), Status::Ok);
    P::solve(worker, engine, goal, puzzles, out)
}

/// The solutions, for work that needs each puzzle to have exactly one. Success is `Ok`.
pub(crate) fn only_solutions<P: Puzzle>(worker: &mut Worker<'_>, puzzles: &[P]) -> Result<GridsOf<P>, Error> {
    let mut out = GridsOf::default();
    solve(worker, Engine::Planes, Goal::Unique, puzzles, &mut out)?;
    out.statuses.iter_mut().filter(|status| status.is_success()).for_each(|status| *status = Status::Ok);
    Ok(out)
}
