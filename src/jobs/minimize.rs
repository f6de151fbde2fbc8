//! Dropping clues from given puzzles.

use super::puzzle::Dropping;
use super::solve::{GridsOf, only_solutions};
use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Worker};
use crate::error::Error;
use lanedoku_core::any_grid::Kind;
use lanedoku_core::cancel::Cancelled;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::engine::planes::Reduction;
use lanedoku_core::grid::Grid;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::symmetry::Symmetry;

/// Drops clues in an order that depends on the seed and on the puzzle's number.
pub struct Minimize {
    pub seed: u64,
}

impl Minimize {
    pub(crate) fn minimal<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
    ) -> Result<GridsOf<P>, Error> {
        let mut results = only_solutions(worker, puzzles.grids)?;
        let order = |at| Random::new(Purpose::Minimize, self.seed, puzzles.number(at), 0);
        P::reduce(worker, puzzles.grids, &mut results, Dropping::Most(&order))?;
        Ok(results)
    }
}

impl Job for Minimize {
    const NUMBERED: bool = true;

    fn columns(&self) -> Columns {
        let shown = [("puzzle", Holds::Puzzle), ("original", Holds::Given), ("status", Holds::Status)];
        Columns { keeps_solution: true, ..Columns::new(Holds::Puzzle, &shown) }
    }

    fn chunk_sizes(&self, kind: Kind) -> ChunkSizes {
        if kind.is_ordinary() { ChunkSizes::REDUCING } else { ChunkSizes::QUICK }
    }

    fn run<P: Puzzle, R: Rows>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        out: &mut R,
    ) -> Result<usize, R::Error> {
        self.minimal(worker, puzzles)?.rows(out);
        Ok(puzzles.len())
    }
}

/// Replaces each solution in `solved` with what is left of its puzzle after a reduction that `plan` has set up.
/// `plan` is told the place of the puzzle.
pub(super) fn reduce_each(
    worker: &mut Worker<'_>,
    puzzles: &[Grid],
    solved: &mut GridsOf<Grid>,
    plan: impl Fn(usize, &mut Reduction),
) -> Result<(), Cancelled> {
    let places = || (0..puzzles.len()).filter(|&at| solved.statuses[at].is_success());
    let mut reductions = places().map(|at| {
        let mut reduction = Reduction::new(puzzles[at], solved.grids[at]);
        plan(at, &mut reduction);
        reduction
    });
    let reduced = worker.solvers.planes.reduce_each(&Symmetry::None.orbits(), &mut reductions)?;
    places().zip(reduced).for_each(|(at, puzzle)| solved.grids[at] = puzzle);
    Ok(())
}
