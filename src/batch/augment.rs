//! Random equivalents.

use super::{Batch, kind_of, room_for};
use crate::error::Error;
use crate::jobs::augment::{Augment, AugmentedRows};
use crate::jobs::{Job, Puzzle, Puzzles, Worker};
use lanedoku_core::status::Status;

impl<P: Puzzle> Batch<P> {
    /// Gives each puzzle and `copies` random equivalents, with their solutions, which are checked if given
    /// and found if not. An empty grid counts as not given. The copies depend on `seed` and the puzzle's index.
    /// A puzzle that fails keeps one row, as on the command line.
    ///
    /// # Errors
    /// [`Error::Lengths`] unless there is one solution for each puzzle, and [`Error::Impossible`] if the
    /// result would not fit in memory.
    pub fn augment_rows(
        &self,
        puzzles: &[P],
        solutions: Option<&[P]>,
        copies: usize,
        seed: u64,
    ) -> Result<AugmentedRows<P>, Error> {
        let puzzles = Puzzles::with_answers(puzzles, solutions)?;
        let rows = puzzles.len().saturating_mul(copies.saturating_add(1));
        let mut all = AugmentedRows {
            puzzles: room_for(rows)?,
            solutions: room_for(rows)?,
            sources: room_for(rows)?,
            statuses: room_for(rows)?,
        };
        let job = Augment { seed, copies: copies as u64 };
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_, P>| {
            let mut rows = AugmentedRows::default();
            job.stream(worker, some, |at, pairs, status| {
                rows.puzzles.extend(pairs.iter().map(|pair| pair[0]));
                rows.solutions.extend(pairs.iter().map(|pair| pair[1]));
                rows.sources.resize(rows.puzzles.len(), some.number(at));
                rows.statuses.resize(rows.puzzles.len(), status.unwrap_or(Status::Ok));
                Ok::<(), Error>(())
            })?;
            Ok((rows, some.len()))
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
