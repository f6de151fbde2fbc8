//! Dropping clues from given puzzles.

use super::solve::{GridsOf, only_solutions};
use super::{ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Worker, kind_of};
use crate::{Batch, Kind};
use lanedoku_core::random::{Purpose, Random};

/// Drops clues in an order that depends on the seed and on the puzzle's number.
pub struct Minimize {
    pub seed: u64,
}

impl Minimize {
    fn minimal<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>) -> Result<GridsOf<P>> {
        let mut results = only_solutions(worker, puzzles.grids)?;
        let order = |at| Random::new(Purpose::Minimize, self.seed, puzzles.number(at), 0);
        P::reduce(worker, puzzles.grids, &mut results, Some(&order))?;
        Ok(results)
    }
}

impl Job for Minimize {
    type Found = ();
    const NUMBERED: bool = true;

    fn columns(&self) -> Columns {
        let shown = [("puzzle", Holds::Puzzle), ("original", Holds::Given), ("status", Holds::Status)];
        Columns { keeps_solution: true, ..Columns::new(Holds::Puzzle, &shown) }
    }

    fn chunk_sizes(&self, kind: Kind) -> ChunkSizes {
        if kind.is_ordinary() { ChunkSizes::REDUCING } else { ChunkSizes::QUICK }
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        self.minimal(worker, puzzles)?.rows(out);
        Ok(())
    }
}

impl<P: Puzzle> Batch<P> {
    /// Drops clues in random order until none can go. The order depends on `seed` and the puzzle's index.
    pub fn minimize(&self, puzzles: &[P], seed: u64) -> Result<GridsOf<P>> {
        let job = Minimize { seed };
        self.grids(puzzles, job.chunk_sizes(kind_of(puzzles)), |worker, some| job.minimal(worker, some))
    }
}
