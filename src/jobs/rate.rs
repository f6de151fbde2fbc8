//! Rating.

use super::Worker;
use super::solve::only_solutions;
use crate::engine::Cancelled;
use crate::grid::Grid;
use crate::rating::{self, Rating};
use crate::status::Status;

/// Each puzzle's rating, or why it has not exactly one solution.
pub(crate) fn rate(
    worker: &mut Worker<'_>,
    puzzles: &[Grid],
) -> Result<Vec<Result<Rating, Status>>, Cancelled> {
    let solutions = only_solutions(worker, puzzles)?;
    let rate = |(puzzle, solution): (&Grid, Result<&Grid, Status>)| {
        worker.solver.cancel.check()?;
        Ok(solution.map(|solution| rating::rate(worker.solver.level, puzzle, solution)))
    };
    puzzles.iter().zip(solutions.iter()).map(rate).collect()
}
