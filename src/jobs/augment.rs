//! Random equivalents of puzzles with their solutions.

use super::solve::only_solutions;
use super::{ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Worker};
use crate::batch::room_for;
use crate::{Batch, Grid, Kind, Status};
use lanedoku_core::random::{Purpose, Random};

/// Puzzles with their random equivalents: the rows that `lanedoku augment` writes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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

/// Gives each puzzle, and then copies that depend on the seed and its number alone.
pub struct Augment {
    pub seed: u64,
    pub copies: u64,
}

impl Augment {
    /// Gives `take` the rows as they are made: the place of their puzzle, some puzzles with their solutions, and for the
    /// puzzle itself its status. If that is a failure, its solution is empty and no copies follow.
    fn stream<P: Puzzle>(
        &self,
        worker: &mut Worker,
        puzzles: Puzzles<P>,
        mut take: impl FnMut(usize, &[[P; 2]], Option<Status>) -> Result<()>,
    ) -> Result<()> {
        let unsolved = (0..puzzles.grids.len()).filter(|&at| puzzles.answer(at).is_none());
        let solved = only_solutions(worker, &Vec::from_iter(unsolved.map(|at| puzzles.grids[at])))?;
        let mut solved = solved.grids.into_iter().zip(solved.statuses);
        // Copies are made a batch at a time: reading one straight after writing it would stall the CPU.
        let mut batch = [[P::default(); 2]; 32];
        for (at, &puzzle) in puzzles.grids.iter().enumerate() {
            let stored = puzzles.answer(at).map(|solution| (*solution, puzzle.judge_pair(solution)));
            let (solution, status) = stored.or_else(|| solved.next()).expect("all others were solved");
            let pair = [puzzle, if status.is_success() { solution } else { puzzle.no_solution() }];
            take(at, &[pair], Some(status))?;
            let mut random = Random::new(Purpose::Augment, self.seed, puzzles.number(at), 0);
            let mut left = if status.is_success() { self.copies } else { 0 };
            while left > 0 {
                worker.setup.cancel.check()?;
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
    type Found = ();
    const NUMBERED: bool = true;

    fn columns(&self) -> Columns {
        use Holds::{Puzzle, Record, Solution, Status};
        Columns::new(Puzzle, &[("record", Record), ("puzzle", Puzzle), ("solution", Solution)])
            .and(false, &[("status", Status)])
    }

    fn rows_each(&self) -> usize {
        usize::try_from(self.copies).map_or(usize::MAX, |copies| copies.saturating_add(1))
    }

    fn chunk_sizes(&self, _: Kind) -> ChunkSizes {
        // About 4,096 rows at the most.
        let largest = (4096 / self.rows_each()).clamp(1, ChunkSizes::QUICK.largest);
        ChunkSizes { first: ChunkSizes::QUICK.first.min(largest), largest, ..ChunkSizes::QUICK }
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        self.stream(worker, puzzles, |at, pairs, status| {
            let status = status.map_or(Status::Ok, |status| out.count(at, status));
            for [puzzle, solution] in pairs {
                let puzzle = puzzle.value().only_if(status.is_success() || out.is_readable(at));
                out.row(at, status, puzzle, &[puzzle, solution.value().only_if(status.is_success())]);
            }
            out.hand_on()
        })
    }
}

impl<P: Puzzle> Batch<P> {
    /// Gives each puzzle and `copies` random equivalents, with their solutions, which are checked if given
    /// and found if not. An empty grid counts as not given. The copies depend on `seed` and the puzzle's index.
    /// A puzzle that fails keeps one row, as on the command line.
    ///
    /// # Errors
    /// [`Error::Lengths`](crate::Error::Lengths) unless there is one solution for each puzzle, and [`Error::Impossible`](crate::Error::Impossible) if the
    /// result would not fit in memory.
    pub fn augment_rows(
        &self,
        puzzles: &[P],
        solutions: Option<&[P]>,
        copies: usize,
        seed: u64,
    ) -> Result<AugmentedRows<P>> {
        let job = Augment { seed, copies: copies as u64 };
        let work = |worker: &mut Worker, some: Puzzles<P>| {
            let mut rows = Vec::new();
            job.stream(worker, some, |at, pairs, status| {
                let (source, status) = (some.number(at), status.unwrap_or(Status::Ok));
                rows.extend(pairs.iter().map(|&[puzzle, solution]| (puzzle, solution, source, status)));
                Ok(())
            })?;
            Ok(rows)
        };
        let (sizes, rows) = (job.chunk_sizes(Kind::default()), puzzles.len().saturating_mul(job.rows_each()));
        let mut all = (room_for(rows)?, room_for(rows)?, room_for(rows)?, room_for(rows)?);
        self.each_chunk(Puzzles::with_answers(puzzles, solutions)?, sizes, work, |rows| {
            all.extend(rows);
            Ok(())
        })?;
        let (puzzles, solutions, sources, statuses) = all;
        Ok(AugmentedRows { puzzles, solutions, sources, statuses })
    }
}

/// A random number, and a record's own to break a tie.
pub type Ticket = (u64, u64);

/// The ticket of the record with this number. A sample is the records with the lowest tickets.
pub fn ticket(seed: u64, number: u64) -> Ticket {
    (Random::new(Purpose::Sample, seed, number, 0).bits(), number)
}
