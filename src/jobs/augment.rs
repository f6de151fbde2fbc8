//! Random equivalents of puzzles with their solutions.

use super::Worker;
use super::check::judge_pair;
use super::solve::{Grids, only_solutions};
use crate::engine::Cancelled;
use crate::grid::Grid;
use crate::random::{Purpose, Random};
use crate::status::Status;
use crate::symmetry::Transform;
use fearless_simd::Level;

/// Each puzzle's solution: the `given` one if it is right, or else the only one if none is given.
pub(crate) fn solutions<'a>(
    worker: &mut Worker<'_>,
    puzzles: &[Grid],
    given: impl Fn(usize) -> Option<&'a Grid>,
) -> Result<Grids, Cancelled> {
    let unsolved: Vec<Grid> =
        (0..puzzles.len()).filter(|&at| given(at).is_none()).map(|at| puzzles[at]).collect();
    let solved = only_solutions(worker, &unsolved)?;
    let mut computed = solved.grids.into_iter().zip(solved.statuses);
    let each = puzzles.iter().enumerate().filter_map(|(at, puzzle)| match given(at) {
        Some(solution) => match judge_pair(puzzle, solution) {
            Status::Ok => Some((*solution, Status::Ok)),
            fault => Some((Grid::EMPTY, fault)),
        },
        None => computed.next(),
    });
    let (grids, statuses) = each.unzip();
    Ok(Grids { grids, statuses })
}

/// The pair itself, and then random equivalents without end. They depend on `seed` and `index` alone.
pub(crate) fn copies(
    level: Level,
    pair: (Grid, Grid),
    seed: u64,
    index: u64,
) -> impl Iterator<Item = (Grid, Grid)> {
    let mut random = Random::new(Purpose::Augment, seed, index, 0);
    let copy = move || Transform::random(&mut random).apply_pair(level, &pair.0, &pair.1);
    std::iter::once(pair).chain(std::iter::repeat_with(copy))
}
