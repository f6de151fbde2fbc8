//! Listing the puzzles that lie a few clues away from given ones.

use super::{Job, Puzzles, Worker};
use crate::error::Error;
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

pub(crate) struct ListNeighbors(Neighborhood);

impl ListNeighbors {
    pub fn new(neighborhood: Neighborhood) -> Result<ListNeighbors, Error> {
        search::refusal(neighborhood)
            .map_or(Ok(ListNeighbors(neighborhood)), |why| Err(Error::Impossible(why)))
    }
}

impl Job for ListNeighbors {
    type Results = Neighbors;

    fn chunk_sizes(&self) -> ChunkSizes {
        ChunkSizes::SLOW
    }

    fn run(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_>,
        results: &mut Neighbors,
    ) -> Result<usize, Error> {
        *results = Neighbors::default();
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
        Ok(results.statuses.len())
    }
}
