//! Solving.

use super::{ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Worker, kind_of};
use crate::batch::room_for;
use crate::{Batch, Engine, Kind, Status};
use lanedoku_core::engine::{Goal, Solvers};

/// A grid and a status for each puzzle, in the puzzles' order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GridsOf<P> {
    /// The results; a grid of blanks where the status is a failure.
    pub grids: Vec<P>,
    /// How each puzzle fared.
    pub statuses: Vec<Status>,
}

impl<P> GridsOf<P> {
    /// Each puzzle's grid, or the status that says why it has none.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Result<&P, Status>> {
        let pairs = self.grids.iter().zip(&self.statuses);
        pairs.map(|(grid, &status)| if status.is_success() { Ok(grid) } else { Err(status) })
    }
}

#[derive(Clone, Copy)]
pub struct Solve {
    pub engine: Engine,
    pub goal: Goal,
}

impl Solve {
    pub(crate) fn solutions<P: Puzzle>(self, worker: &mut Worker, puzzles: &[P]) -> Result<GridsOf<P>> {
        let mut out = GridsOf { grids: puzzles.to_vec(), statuses: vec![Status::Ok; puzzles.len()] };
        P::solve(worker, puzzles, self, (&mut out.grids, &mut out.statuses))?;
        Ok(out)
    }
}

impl Job for Solve {
    type Found = ();

    fn columns(&self) -> Columns {
        use Holds::{Given, Solution, Status};
        Columns::new(Solution, &[("puzzle", Given), ("solution", Solution), ("status", Status)])
    }

    fn chunk_sizes(&self, kind: Kind) -> ChunkSizes {
        if kind.is_ordinary() { Solvers::chunk_sizes(self.engine) } else { ChunkSizes::QUICK }
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        let solved = self.solutions(worker, puzzles.grids)?;
        if !P::typed(&solved.grids).left().is_some_and(|grids| out.all_at_once(grids, &solved.statuses)) {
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

/// The solutions, for work that needs each puzzle to have exactly one. Success is `Ok`.
pub(crate) fn only_solutions<P: Puzzle>(worker: &mut Worker, puzzles: &[P]) -> Result<GridsOf<P>> {
    let mut out = Solve { engine: Engine::Planes, goal: Goal::Unique }.solutions(worker, puzzles)?;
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
        let job = Solve { engine: self.engine, goal };
        self.grids(puzzles, job.chunk_sizes(kind_of(puzzles)), |worker, some| {
            job.solutions(worker, some.grids)
        })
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
