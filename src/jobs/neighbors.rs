//! Listing the puzzles that lie a few clues away from given ones.

use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Value, Worker};
use crate::error::Error;
use lanedoku_core::any_grid::Kind;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_core::search::{self, Neighborhood};
use lanedoku_core::status::Status;

/// So many puzzles at once keep the planes full.
const TOGETHER: usize = 16;

/// The neighbors of each puzzle in turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Neighbors {
    /// The first puzzle's neighbors, then the second's, and so on.
    pub puzzles: Vec<Grid>,
    /// The one solution of each neighbor.
    pub solutions: Vec<Grid>,
    /// For each neighbor, the index of the puzzle that it is near.
    pub sources: Vec<u64>,
    /// For each puzzle given, `Ok`, or `Conflict` if a clue repeats. It may have any number of solutions.
    pub statuses: Vec<Status>,
}

pub struct ListNeighbors(Neighborhood);

impl ListNeighbors {
    pub fn new(neighborhood: Neighborhood) -> Result<ListNeighbors, Error> {
        search::refusal(neighborhood)
            .map_or(Ok(ListNeighbors(neighborhood)), |why| Err(Error::Impossible(why)))
    }

    /// The neighbors of the first puzzles: all, unless the worker's deadline passes.
    pub(crate) fn neighbors(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_>,
    ) -> Result<Neighbors, Error> {
        let mut results = Neighbors::default();
        for some in puzzles.grids.chunks(TOGETHER) {
            for near in search::neighbors(&mut worker.solvers.planes, some, self.0)? {
                results.puzzles.push(near.puzzle);
                results.solutions.push(near.solution);
                results.sources.push(puzzles.number(results.statuses.len() + near.of));
            }
            let status = |puzzle: &Grid| if puzzle.has_conflict() { Status::Conflict } else { Status::Ok };
            results.statuses.extend(some.iter().map(status));
            if worker.deadline.has_passed() {
                break;
            }
        }
        Ok(results)
    }
}

impl Job for ListNeighbors {
    const NUMBERED: bool = true;

    fn takes(kind: Kind) -> bool {
        kind.is_ordinary()
    }

    fn columns(&self) -> Columns {
        Columns::new(Holds::Puzzle, &[("record", Holds::Record), ("puzzle", Holds::Puzzle)])
            .and(false, &[("solution", Holds::Solution)])
            .and(true, &[("clues", Holds::Integer)])
    }

    fn chunk_sizes(&self, _: Kind) -> ChunkSizes {
        ChunkSizes::SLOW
    }

    fn run<P: Puzzle, R: Rows>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        out: &mut R,
    ) -> Result<usize, R::Error> {
        let found = self.neighbors(worker, puzzles.ordinary()?)?;
        let mut neighbors = found.puzzles.iter().zip(&found.solutions).zip(&found.sources).peekable();
        for (at, &status) in found.statuses.iter().enumerate() {
            let status = out.count(at, status);
            while let Some(((puzzle, solution), _)) = neighbors.next_if(|near| *near.1 == puzzles.number(at))
            {
                let fields =
                    [Value::Grid(puzzle), Value::Grid(solution), Value::count(puzzle.clues() as u64)];
                out.row(at, status, fields[0], &fields);
                out.hand_on()?;
            }
        }
        out.totals().add("neighbors", found.puzzles.len() as u64);
        Ok(found.statuses.len())
    }
}
