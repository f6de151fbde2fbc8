//! Listing the puzzles that lie a few clues away from given ones.

use super::{
    ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Value, Worker, kind_of, refusal,
};
use crate::batch::append;
use crate::{Batch, Error, Grid, Kind, Neighborhood, Status};
use lanedoku_core::search;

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
    pub fn new(neighborhood: Neighborhood) -> Result<ListNeighbors> {
        search::refusal(neighborhood).map(Error::Impossible).map_or(Ok(ListNeighbors(neighborhood)), Err)
    }

    /// The sources count from `first`. This may [stop early](Worker::stops_after).
    fn neighbors(&self, worker: &mut Worker, puzzles: &[Grid], first: u64) -> Result<Neighbors> {
        let mut results = Neighbors::default();
        for some in puzzles.chunks(TOGETHER) {
            for near in search::neighbors(&mut worker.solvers.planes, some, self.0)? {
                results.puzzles.push(near.puzzle);
                results.solutions.push(near.solution);
                results.sources.push(first + (results.statuses.len() + near.of) as u64);
            }
            let status = |puzzle: &Grid| if puzzle.has_conflict() { Status::Conflict } else { Status::Ok };
            results.statuses.extend(some.iter().map(status));
            if worker.stops_after(results.statuses.len()) {
                break;
            }
        }
        Ok(results)
    }
}

impl Job for ListNeighbors {
    /// The number of neighbors.
    type Found = u64;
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

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<u64> {
        let refusal = || Error::Impossible(refusal(kind_of(puzzles.grids)));
        let found = self.neighbors(worker, P::typed(puzzles.grids).left().ok_or_else(refusal)?, 0)?;
        let mut neighbors = found.puzzles.iter().zip(&found.solutions).zip(&found.sources).peekable();
        for (at, &status) in found.statuses.iter().enumerate() {
            let status = out.count(at, status);
            while let Some(((puzzle, solution), _)) = neighbors.next_if(|near| *near.1 == at as u64) {
                let fields =
                    [Value::Grid(puzzle), Value::Grid(solution), Value::count(puzzle.clues() as u64)];
                out.row(at, status, fields[0], &fields);
                out.hand_on()?;
            }
        }
        Ok(found.puzzles.len() as u64)
    }
}

impl Batch {
    /// Lists each puzzle's neighbors: one of each class, and none that is equivalent to the puzzle itself.
    ///
    /// ```
    /// use lanedoku::{Batch, Neighborhood, Recipe};
    ///
    /// let puzzles = Batch::new().generate(&Recipe::new(1), 0..1)?.puzzles;
    /// let near = Batch::new().neighbors(&puzzles, Neighborhood::new(1, 1))?;
    /// assert!(near.puzzles.iter().all(|neighbor| neighbor.clues() == puzzles[0].clues()));
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Impossible`] if the neighborhood is too large or makes no sense, or the result does not fit in memory.
    pub fn neighbors(&self, puzzles: &[Grid], neighborhood: Neighborhood) -> Result<Neighbors> {
        let mut all = Neighbors::default();
        let job = ListNeighbors::new(neighborhood)?;
        let work = |worker: &mut Worker, some: Puzzles| job.neighbors(worker, some.grids, some.first);
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::SLOW, work, |part| {
            all.sources.extend(part.sources);
            all.statuses.extend(part.statuses);
            append(&mut all.puzzles, &part.puzzles)?;
            append(&mut all.solutions, &part.solutions)
        })?;
        Ok(all)
    }
}
