//! Describing a corpus, and splitting it.

use super::{Batch, room_for};
use crate::error::Error;
use crate::jobs::split::Split;
use crate::jobs::stats::{Counter, Facts, Stats};
use crate::jobs::{Puzzle, Puzzles, Worker};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;

impl<P: Puzzle> Batch<P> {
    /// Counts the statuses, classes, clues and grades of puzzles, and how many of their `solutions` are wrong.
    /// With `full`, it also counts their full ratings and hardest techniques.
    ///
    /// ```
    /// use lanedoku::{Batch, Recipe, Status};
    ///
    /// let puzzles = Batch::new().generate(&Recipe::new(1), 0..10)?.puzzles.repeat(2);
    /// let stats = Batch::new().stats(&puzzles, None, false)?;
    /// assert_eq!((stats.statuses[&Status::Unique], stats.classes, stats.repeats), (20, 10, 10));
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Lengths`] unless there is a solution for each puzzle, and [`Error::Impossible`] if the classes do not
    /// fit in memory.
    pub fn stats(&self, puzzles: &[P], solutions: Option<&[P]>, full: bool) -> Result<Stats, Error> {
        let (mut counter, sizes) =
            (Counter::default(), if full { ChunkSizes::SLOW } else { ChunkSizes::QUICK });
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_, P>| {
            let facts = Facts::of(worker, some, full.then_some(self.rules))?;
            let finished = facts.len();
            Ok((facts, finished))
        };
        self.each_chunk(Puzzles::with_answers(puzzles, solutions)?, sizes, work, |facts| {
            counter.add(&facts)
        })?;
        Ok(counter.stats)
    }

    /// Gives each puzzle its place among [`Split::names`], so that no two parts share a class of puzzle or of solution. A
    /// puzzle without exactly one solution gets its status.
    ///
    /// ```
    /// use lanedoku::{Batch, Recipe, Split};
    ///
    /// let corpus = Batch::new().generate(&Recipe::new(1), 0..100)?;
    /// let split = Split::new(&[("train", 9.0), ("test", 1.0)], 0)?;
    /// assert_eq!(Batch::new().split(&corpus.puzzles, &split)?, Batch::new().split(&corpus.solutions, &split)?);
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    pub fn split(&self, puzzles: &[P], split: &Split) -> Result<Vec<Result<usize, Status>>, Error> {
        let mut all = room_for(puzzles.len())?;
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_, P>| {
            Ok((split.parts(worker, some.grids)?, some.len()))
        };
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::QUICK, work, |parts| {
            all.extend(parts);
            Ok(())
        })?;
        Ok(all)
    }
}
