//! Dropping clues from given puzzles.

use super::puzzle::Dropping;
use super::solve::{Grids, GridsOf, only_solutions};
use super::{Job, Puzzle, Puzzles, Worker};
use crate::error::Error;
use lanedoku_core::cancel::Cancelled;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::engine::planes::Reduction;
use lanedoku_core::grid::Grid;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::symmetry::Symmetry;

/// Drops clues in an order that depends on the seed and on the puzzle's number.
pub(crate) struct Minimize {
    pub seed: u64,
}

impl<P: Puzzle> Job<P> for Minimize {
    type Results = GridsOf<P>;

    fn chunk_sizes(&self) -> ChunkSizes {
        if P::ordinary(&[]).is_some() { ChunkSizes::REDUCING } else { ChunkSizes::QUICK }
    }

    fn run(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        results: &mut GridsOf<P>,
    ) -> Result<usize, Error> {
        *results = only_solutions(worker, puzzles.grids)?;
        let order = |at| Random::new(Purpose::Minimize, self.seed, puzzles.number(at), 0);
        P::reduce(worker, puzzles.grids, results, Dropping::Most(&order))?;
        Ok(puzzles.len())
    }
}

/// Replaces each solution in `solved` with what is left of its puzzle after a reduction that `plan` has set up.
/// `plan` is told the place of the puzzle.
pub(super) fn reduce_each(
    worker: &mut Worker<'_>,
    puzzles: &[Grid],
    solved: &mut Grids,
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
