//! Random equivalents of puzzles with their solutions.

use super::solve::{GridsOf, only_solutions};
use super::{Job, Puzzle, Puzzles, Worker};
use crate::error::Error;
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
pub(crate) struct Augment {
    pub seed: u64,
    pub copies: u64,
}

/// Some of one puzzle's rows. A row is a puzzle and its solution.
pub(crate) enum AugmentPart<'a, P> {
    /// The puzzle itself. If it has failed, its solution is empty and no copies follow.
    Original(&'a [P; 2], Status),
    Copies(&'a [[P; 2]]),
}

impl Augment {
    /// As [`Job::run`], but in bounded memory: `take` gets the rows as they are made, with their puzzle's place.
    pub fn stream<'a, P: Puzzle, E: From<Error>>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        given: impl Fn(usize) -> Option<&'a P>,
        mut take: impl FnMut(usize, AugmentPart<'_, P>) -> Result<(), E>,
    ) -> Result<(), E> {
        let solved = solutions(worker, puzzles.grids, given)?;
        let Some(&first) = puzzles.grids.first() else { return Ok(()) };
        // Copies are made a batch at a time: reading one straight after writing it would stall the CPU.
        let mut batch = [[first; 2]; 32];
        for (at, (&solution, &status)) in solved.grids.iter().zip(&solved.statuses).enumerate() {
            let pair = [puzzles.grids[at], solution];
            take(at, AugmentPart::Original(&pair, status))?;
            let mut random = Random::new(Purpose::Augment, self.seed, puzzles.number(at), 0);
            let mut left = if status.is_success() { self.copies } else { 0 };
            while left > 0 {
                worker.cancel.check().map_err(Error::from)?;
                let batch = &mut batch[..left.min(32) as usize];
                P::copy_pair(worker, &mut random, &pair, batch);
                take(at, AugmentPart::Copies(batch))?;
                left -= batch.len() as u64;
            }
        }
        Ok(())
    }
}

impl<P: Puzzle> Job<P> for Augment {
    type Results = AugmentedRows<P>;

    fn chunk_sizes(&self) -> ChunkSizes {
        // About 4,096 rows at the most.
        let largest =
            (4096 / self.copies.saturating_add(1)).clamp(1, ChunkSizes::QUICK.largest as u64) as usize;
        ChunkSizes { first: ChunkSizes::QUICK.first.min(largest), largest, ..ChunkSizes::QUICK }
    }

    fn run(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        results: &mut AugmentedRows<P>,
    ) -> Result<usize, Error> {
        *results = AugmentedRows::default();
        // An array has no other way to say that a solution is missing than a row of zeros.
        let given = |at| puzzles.answers.map(|all| &all[at]).filter(|&grid: &&P| *grid != grid.no_solution());
        self.stream(worker, puzzles, given, |at, part| {
            let (pairs, status) = match part {
                AugmentPart::Original(pair, status) => (std::slice::from_ref(pair), status),
                AugmentPart::Copies(pairs) => (pairs, Status::Ok),
            };
            results.puzzles.extend(pairs.iter().map(|pair| pair[0]));
            results.solutions.extend(pairs.iter().map(|pair| pair[1]));
            results.sources.resize(results.puzzles.len(), puzzles.number(at));
            results.statuses.resize(results.puzzles.len(), status);
            Ok::<(), Error>(())
        })?;
        Ok(puzzles.len())
    }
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
