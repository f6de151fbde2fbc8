//! Solving, counting and listing.

use super::{Batch, kind_of, room_for};
use crate::error::Error;
use crate::jobs::count::{Count, Counts};
use crate::jobs::enumerate::{Enumerate, Enumerated, ListPart};
use crate::jobs::solve::{GridsOf, Solve, solve};
use crate::jobs::{Job, Puzzle, Puzzles, Worker};
use lanedoku_core::engine::{ChunkSizes, Goal};

impl<P: Puzzle> Batch<P> {
    /// Finds a solution of each puzzle: [`Status::Solved`](crate::Status::Solved).
    pub fn solve(&self, puzzles: &[P]) -> Result<GridsOf<P>, Error> {
        self.solve_to(Goal::First, puzzles)
    }

    /// Finds each puzzle's solution and proves that it has no other: [`Status::Unique`](crate::Status::Unique).
    pub fn solve_unique(&self, puzzles: &[P]) -> Result<GridsOf<P>, Error> {
        self.solve_to(Goal::Unique, puzzles)
    }

    fn solve_to(&self, goal: Goal, puzzles: &[P]) -> Result<GridsOf<P>, Error> {
        let engine = self.engine;
        self.grids(puzzles, Solve { engine, goal }.chunk_sizes(kind_of(puzzles)), |worker, some| {
            let mut solved = GridsOf::default();
            solve(worker, engine, goal, some.grids, &mut solved).map(|()| solved)
        })
    }

    /// Counts each puzzle's solutions as `lanedoku count --limit` does: up to `limit`, or all if it is 0.
    pub fn count_up_to(&self, puzzles: &[P], limit: u64) -> Result<Counts, Error> {
        let mut all = Counts { counts: room_for(puzzles.len())?, capped: room_for(puzzles.len())? };
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_, P>| {
            Ok((Count::new(limit).counts(worker, some.grids)?, some.len()))
        };
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::QUICK, work, |mut part| {
            all.counts.append(&mut part.counts);
            all.capped.append(&mut part.capped);
            Ok(())
        })?;
        Ok(all)
    }

    /// Lists up to `limit` solutions of each puzzle, or all if it is 0.
    ///
    /// ```
    /// use lanedoku::{Batch, Grid};
    ///
    /// let listed = Batch::new().enumerate(&[Grid::EMPTY], 5)?;
    /// assert_eq!((listed.solutions.len(), listed.capped[0]), (5, true));
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Impossible`] if the solutions do not fit in memory.
    pub fn enumerate(&self, puzzles: &[P], limit: u64) -> Result<Enumerated<P>, Error> {
        let mut all = Enumerated::default();
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_, P>| {
            let mut listed = Enumerated::default();
            let finished = Enumerate::new(limit).stream(worker, some.grids, |_, part| {
                match part {
                    ListPart::Solutions(some) => {
                        listed.solutions.try_reserve(some.len()).map(|()| listed.solutions.extend(some))?
                    }
                    ListPart::End { count, capped, status } => {
                        listed.counts.push(count);
                        listed.capped.push(capped);
                        listed.statuses.push(status);
                    }
                }
                Ok::<(), Error>(())
            })?;
            Ok((listed, finished))
        };
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::QUICK, work, |mut part| {
            all.solutions.try_reserve(part.solutions.len())?;
            all.solutions.append(&mut part.solutions);
            all.counts.append(&mut part.counts);
            all.capped.append(&mut part.capped);
            all.statuses.append(&mut part.statuses);
            Ok(())
        })?;
        Ok(all)
    }
}
