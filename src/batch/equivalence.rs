//! Minlex forms and duplicates.

use super::{Batch, kind_of, room_for};
use crate::error::Error;
use crate::jobs::canon::{FormsOf, canon};
use crate::jobs::dedupe::{Classes, Classify, DedupeBy, Verdict};
use crate::jobs::{Puzzle, Puzzles, Worker};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;

/// What [`Batch::dedupe`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deduped {
    /// For each puzzle, its verdict, or the status that says why it has no class. The command line keeps those.
    pub verdicts: Vec<Result<Verdict, Status>>,
    /// The puzzles of `against` that have no class. Nothing was compared with them, so a leak may have been missed.
    pub against_failures: u64,
}

impl<P: Puzzle> Batch<P> {
    /// Finds each puzzle's minlex form, which equivalent puzzles share, and if asked its automorphisms.
    pub fn canon(&self, puzzles: &[P], automorphisms: bool) -> Result<FormsOf<P>, Error> {
        let mut all = FormsOf::default();
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_, P>| {
            Ok((canon(worker, some.grids, automorphisms)?, some.len()))
        };
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::QUICK, work, |mut part| {
            all.grids.append(&mut part.grids);
            all.statuses.append(&mut part.statuses);
            all.automorphisms.append(&mut part.automorphisms);
            Ok(())
        })?;
        Ok(all)
    }

    /// Finds the puzzles that repeat an earlier one, and those that occur in `against`, which may be empty.
    ///
    /// ```
    /// use lanedoku::{Batch, DedupeBy, Recipe, Verdict};
    ///
    /// let made = Batch::new().generate(&Recipe::new(1), 0..2)?.puzzles;
    /// let (train, test) = ([made[0]], [made[1], made[0], made[1]]);
    /// let deduped = Batch::new().dedupe(&test, &train, DedupeBy::Puzzle)?;
    /// assert_eq!(deduped.verdicts, [Ok(Verdict::Kept), Ok(Verdict::Leaked(0)), Ok(Verdict::Duplicate(0))]);
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Impossible`] if the classes do not fit in memory, or cannot be told for this kind of puzzle.
    pub fn dedupe(&self, puzzles: &[P], against: &[P], by: DedupeBy) -> Result<Deduped, Error> {
        let mut all = Deduped { verdicts: room_for(puzzles.len())?, against_failures: 0 };
        let (mut classes, mut places, first) = (Classes::default(), 0.., against.len() as u64);
        let classify = Classify::new(by, kind_of(puzzles), !against.is_empty())?;
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_, P>| {
            Ok((classify.keys(worker, some.grids)?, some.len()))
        };
        self.each_chunk(Puzzles::new(against), ChunkSizes::QUICK, work, |keys| {
            for (at, place) in (0..keys.classes.len()).zip(&mut places) {
                all.against_failures += u64::from(classes.judge(&keys, at, place)?.is_err());
            }
            Ok(())
        })?;
        classes.begin_input(first);
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::QUICK, work, |keys| {
            for (at, place) in (0..keys.classes.len()).zip(&mut places) {
                all.verdicts.push(classes.judge(&keys, at, place)?.map(|verdict| match verdict {
                    Verdict::Duplicate(twin) => Verdict::Duplicate(twin - first),
                    other => other,
                }));
            }
            Ok(())
        })?;
        Ok(all)
    }
}
