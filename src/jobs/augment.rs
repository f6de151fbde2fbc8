//! Random equivalents of puzzles with their solutions.

use super::solve::{GridsOf, only_solutions};
use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Worker};
use crate::error::Error;
use lanedoku_core::any_grid::Kind;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::status::Status;

/// Puzzles with their random equivalents: the rows that `lanedoku augment` writes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AugmentedRows<P = Grid> {
    /// Each puzzle, followed by its copies if it succeeded.
    pub puzzles: Vec<P>,
    /// Each row's solution; a grid of blanks where the status is a failure.
    pub solutions: Vec<P>,
    /// The index of the puzzle that each row came from.
    pub sources: Vec<u64>,
    /// Each row's status.
    pub statuses: Vec<Status>,
}

impl<P> Default for AugmentedRows<P> {
    fn default() -> AugmentedRows<P> {
        AugmentedRows {
            puzzles: Vec::new(),
            solutions: Vec::new(),
            sources: Vec::new(),
            statuses: Vec::new(),
        }
    }
}

/// Gives each puzzle, and then copies that depend on the seed and its number alone.
pub struct Augment {
    pub seed: u64,
    pub copies: u64,
}

impl Augment {
    /// Gives `take` the rows as they are made: the place of their puzzle, some puzzles with their solutions, and for the
    /// puzzle itself its status. If that is a failure, its solution is empty and no copies follow.
    pub(crate) fn stream<P: Puzzle, E: From<Error>>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        mut take: impl FnMut(usize, &[[P; 2]], Option<Status>) -> Result<(), E>,
    ) -> Result<(), E> {
        // An empty grid stands for a solution that is missing.
        let given = |at| puzzles.answers.map(|all| &all[at]).filter(|&grid: &&P| *grid != grid.no_solution());
        let solved = solutions(worker, puzzles.grids, given)?;
        let Some(&first) = puzzles.grids.first() else { return Ok(()) };
        // Copies are made a batch at a time: reading one straight after writing it would stall the CPU.
        let mut batch = [[first; 2]; 32];
        for (at, (&solution, &status)) in solved.grids.iter().zip(&solved.statuses).enumerate() {
            let pair = [puzzles.grids[at], solution];
            take(at, &[pair], Some(status))?;
            let mut random = Random::new(Purpose::Augment, self.seed, puzzles.number(at), 0);
            let mut left = if status.is_success() { self.copies } else { 0 };
            while left > 0 {
                worker.cancel.check().map_err(Error::from)?;
                let batch = &mut batch[..left.min(32) as usize];
                P::copy_pair(worker, &mut random, &pair, batch);
                take(at, batch, None)?;
                left -= batch.len() as u64;
            }
        }
        Ok(())
    }
}

impl Job for Augment {
    const NUMBERED: bool = true;

    fn columns(&self) -> Columns {
        Columns::new(
            Holds::Puzzle,
            &[("record", Holds::Record), ("puzzle", Holds::Puzzle), ("solution", Holds::Solution)],
        )
        .and(false, &[("status", Holds::Status)])
    }

    fn rows_each(&self) -> usize {
        usize::try_from(self.copies).map_or(usize::MAX, |copies| copies.saturating_add(1))
    }

    fn chunk_sizes(&self, _: Kind) -> ChunkSizes {
        // About 4,096 rows at the most.
        let largest =
            (4096 / self.copies.saturating_add(1)).clamp(1, ChunkSizes::QUICK.largest as u64) as usize;
        ChunkSizes { first: ChunkSizes::QUICK.first.min(largest), largest, ..ChunkSizes::QUICK }
    }

    fn run<P: Puzzle, R: Rows>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        out: &mut R,
    ) -> Result<usize, R::Error> {
        self.stream(worker, puzzles, |at, pairs, status| {
            let status = status.map_or(Status::Ok, |status| out.count(at, status));
            for [puzzle, solution] in pairs {
                let puzzle = puzzle.value().only_if(status.is_success() || out.is_readable(at));
                out.row(at, status, puzzle, &[puzzle, solution.value().only_if(status.is_success())]);
            }
            out.hand_on()
        })?;
        Ok(puzzles.len())
    }
}

/// A random number, and a record's own to break a tie.
pub type Ticket = (u64, u64);

/// The ticket of the record with this number. A sample is the records with the lowest tickets.
pub fn ticket(seed: u64, number: u64) -> Ticket {
    (Random::new(Purpose::Sample, seed, number, 0).bits(), number)
}

/// Each puzzle's solution: the `given` one if it is right, or else the only one if none is given.
fn solutions<'a, P: Puzzle>(
    worker: &mut Worker<'_>,
    puzzles: &[P],
    given: impl Fn(usize) -> Option<&'a P>,
) -> Result<GridsOf<P>, Error> {
    let unsolved: Vec<P> =
        (0..puzzles.len()).filter(|&at| given(at).is_none()).map(|at| puzzles[at]).collect();
    let solved = only_solutions(worker, &unsolved)?;
    let mut computed = solved.grids.into_iter().zip(solved.statuses);
    let each = puzzles.iter().enumerate().filter_map(|(at, puzzle)| match given(at) {
        Some(solution) => match puzzle.judge_pair(solution) {
            Status::Ok => Some((*solution, Status::Ok)),
            fault => Some((puzzle.no_solution(), fault)),
        },
        None => computed.next(),
    });
    let (grids, statuses) = each.unzip();
    Ok(GridsOf { grids, statuses })
}
