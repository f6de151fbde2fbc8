//! Solving.

use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Worker, kind_of};
use crate::batch::{Batch, room_for};
use crate::error::Result;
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

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        let solved = solve(worker, self.engine, self.goal, puzzles.grids)?;
        if !P::ordinary(&solved.grids).is_some_and(|grids| out.all_at_once(grids, &solved.statuses)) {
            solved.rows(out);
        }
        Ok(())
    }
}

impl<P: Puzzle> GridsOf<P> {
    /// Gives each puzzle a row whose one field is its grid.
    pub(super) fn rows(&self, out: &mut impl Rows) {
        for (at, (grid, &status)) in self.grids.iter().zip(&self.statuses).enumerate() {
            let status = out.count(at, status);
            let grid = grid.value().only_if(status.is_success());
            out.row(at, status, grid, &[grid]);
        }
    }
}

pub(crate) fn solve<P: Puzzle>(
    worker: &mut Worker,
    engine: Engine,
    goal: Goal,
    puzzles: &[P],
) -> Result<GridsOf<P>> {
    let mut out = GridsOf { grids: puzzles.to_vec(), statuses: vec![Status::Ok; puzzles.len()] };
    P::solve(worker, engine, goal, puzzles, &mut out.grids, &mut out.statuses)?;
    Ok(out)
}

/// The solutions, for work that needs each puzzle to have exactly one. Success is `Ok`.
pub(crate) fn only_solutions<P: Puzzle>(worker: &mut Worker, puzzles: &[P]) -> Result<GridsOf<P>> {
    let mut out = solve(worker, Engine::Planes, Goal::Unique, puzzles)?;
    out.statuses.iter_mut().filter(|status| status.is_success()).for_each(|status| *status = Status::Ok);
    Ok(out)
}

impl<P: Puzzle> Batch<P> {
    /// Finds a solution of each puzzle: [`Status::Solved`].
    pub fn solve(&self, puzzles: &[P]) -> Result<GridsOf<P>> {
        self.solve_to(Goal::First, puzzles)
    }

    /// Finds each puzzle's solution and proves that it has no other: [`Status::Unique`].
    pub fn solve_unique(&self, puzzles: &[P]) -> Result<GridsOf<P>> {
        self.solve_to(Goal::Unique, puzzles)
    }

    fn solve_to(&self, goal: Goal, puzzles: &[P]) -> Result<GridsOf<P>> {
        let engine = self.engine;
        let sizes = Solve { engine, goal }.chunk_sizes(kind_of(puzzles));
        self.grids(puzzles, sizes, |worker, some| solve(worker, engine, goal, some.grids))
    }

    /// For work that gives a grid for each puzzle.
    pub(super) fn grids(
        &self,
        puzzles: &[P],
        sizes: ChunkSizes,
        work: impl Fn(&mut Worker, Puzzles<P>) -> Result<GridsOf<P>> + Sync,
    ) -> Result<GridsOf<P>> {
        let mut all = GridsOf { grids: room_for(puzzles.len())?, statuses: room_for(puzzles.len())? };
        self.each_chunk(Puzzles::new(puzzles), sizes, work, |part| {
            all.grids.extend(part.grids);
            all.statuses.extend(part.statuses);
            Ok(())
        })?;
        Ok(all)
    }
}
