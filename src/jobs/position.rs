//! What `rate` and `explain` start from: 9x9 puzzles, or games under way with their pencilmarks.

use super::solve::only_solutions;
use super::{ChunkSizes, Puzzle, Result, Rows, Worker, refusal};
use crate::{Batch, Error, Grid, Size, Status};
use lanedoku_core::position::Position;
use lanedoku_core::rating::MAX_CANDIDATES;
use std::fmt::{self, Display};

/// Why a position has no steps and no rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// It has not exactly one solution.
    Status(Status),
    /// Its filled cells have one solution, but that solution's digit has been struck from a cell.
    Struck {
        /// From 0 to 80, in reading order.
        cell: usize,
        /// The solution's digit there.
        digit: u8,
    },
    /// It has this many candidates, too many to rate. Only pencilmarks can have so many.
    Candidates(u32),
}

impl Obstacle {
    /// The status of its row.
    pub fn status(self) -> Status {
        match self {
            Obstacle::Status(status) => status,
            Obstacle::Struck { .. } => Status::Unsolvable,
            Obstacle::Candidates(_) => Status::Malformed,
        }
    }

    pub(super) fn count(self, at: usize, out: &mut impl Rows) -> Status {
        match self {
            Obstacle::Status(status) => out.count(at, status),
            _ => out.count_because(at, self.status(), self.to_string()),
        }
    }
}

impl Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Obstacle::Status(status) => status.fmt(f),
            Obstacle::Struck { cell, digit } => {
                let cell = Size::NINE.cell_name(cell);
                write!(f, "{digit} has been struck from {cell}, but is that cell's digit")
            }
            Obstacle::Candidates(count) => {
                write!(f, "{count} candidates are left, and at most {MAX_CANDIDATES} can be rated")
            }
        }
    }
}

fn position_of(grid: &impl Puzzle) -> Result<Position> {
    let position = grid.view().either(|grid| Some(grid.into()), Position::of);
    position.ok_or_else(|| Error::Impossible(refusal(grid.kind())))
}

/// For each position a result, or why there is none.
pub(super) type Reached<T> = Result<Vec<Result<T, Obstacle>>>;

/// Gives `work` each position that has exactly one solution, with that solution. It may
/// [stop early](Worker::stops_after).
pub(super) fn each_position<P: Puzzle, T>(
    worker: &mut Worker,
    puzzles: &[P],
    mut work: impl FnMut(&mut Worker, &Position, &Grid) -> Result<Result<T, Obstacle>>,
) -> Reached<T> {
    let (solutions, mut results) = (only_solutions(worker, puzzles)?, Vec::with_capacity(puzzles.len()));
    for (puzzle, solution) in puzzles.iter().zip(solutions.iter()) {
        worker.setup.cancel.check()?;
        let position = position_of(puzzle)?;
        results.push(match solution {
            Ok(solution) => work(worker, &position, &position_of(solution)?.filled)?,
            Err(status @ (Status::Unsolvable | Status::Conflict)) if !puzzle.kind().is_ordinary() => {
                Err(mistake_in(worker, &position)?.unwrap_or(Obstacle::Status(status)))
            }
            Err(status) => Err(Obstacle::Status(status)),
        });
        if worker.stops_after(results.len()) {
            break;
        }
    }
    Ok(results)
}

/// If the filled cells alone have one solution: a cell from which its digit has been struck.
fn mistake_in(worker: &mut Worker, position: &Position) -> Result<Option<Obstacle>> {
    let solved = only_solutions(worker, &[position.filled])?;
    let Some(Ok(intended)) = solved.iter().next() else { return Ok(None) };
    Ok(position.mistake(intended).map(|cell| Obstacle::Struck { cell, digit: intended.cells()[cell] }))
}

/// For each puzzle a result, or the status that says why it has not exactly one solution.
pub(super) type Each<T> = Result<Vec<Result<T, Status>>>;

/// Keeps a part of each result, and the status of each obstacle.
pub(super) fn parts<R, T>(results: Vec<Result<R, Obstacle>>, part: fn(R) -> T) -> Vec<Result<T, Status>> {
    results.into_iter().map(|result| result.map(part).map_err(Obstacle::status)).collect()
}

impl<P: Puzzle> Batch<P> {
    /// For each position that has no steps, the reason: such as the cell from which a player has struck the right digit.
    pub fn obstacles(&self, positions: &[P]) -> Result<Vec<Option<Obstacle>>> {
        self.collect(positions, ChunkSizes::QUICK, |worker, some| {
            Ok(each_position(worker, some, |_, _, _| Ok(Ok(())))?.into_iter().map(Result::err).collect())
        })
    }
}
