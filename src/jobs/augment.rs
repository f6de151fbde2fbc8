//! Random equivalents of puzzles with their solutions.

use super::solve::{GridsOf, only_solutions};
use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Worker, kind_of};
use crate::batch::{Batch, room_for};
use crate::error::Result;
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
    fn stream<P: Puzzle>(
        &self,
        worker: &mut Worker,
        puzzles: Puzzles<P>,
        mut take: impl FnMut(usize, &[[P; 2]], Option<Status>) -> Result<()>,
    ) -> Result<()> {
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
        let puzzles = Puzzles::with_answers(puzzles, solutions)?;
        let rows = puzzles.len().saturating_mul(copies.saturating_add(1));
        let mut all = AugmentedRows {
            puzzles: room_for(rows)?,
            solutions: room_for(rows)?,
            sources: room_for(rows)?,
            statuses: room_for(rows)?,
        };
        let job = Augment { seed, copies: copies as u64 };
        let work = |worker: &mut Worker, some: Puzzles<P>| {
            let mut rows = AugmentedRows::default();
            job.stream(worker, some, |at, pairs, status| {
                rows.puzzles.extend(pairs.iter().map(|pair| pair[0]));
                rows.solutions.extend(pairs.iter().map(|pair| pair[1]));
                rows.sources.resize(rows.puzzles.len(), some.number(at));
                rows.statuses.resize(rows.puzzles.len(), status.unwrap_or(Status::Ok));
                Ok(())
            })?;
            Ok(rows)
        };
        self.each_chunk(puzzles, job.chunk_sizes(kind_of(puzzles.grids)), work, |mut part| {
            all.puzzles.append(&mut part.puzzles);
            all.solutions.append(&mut part.solutions);
            all.sources.append(&mut part.sources);
            all.statuses.append(&mut part.statuses);
            Ok(())
        })?;
        Ok(all)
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
    worker: &mut Worker,
    puzzles: &[P],
    given: impl Fn(usize) -> Option<&'a P>,
) -> Result<GridsOf<P>> {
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
