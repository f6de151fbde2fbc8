//! Making puzzles, and dropping clues from given ones.

use super::{Batch, kind_of, room_for};
use crate::error::Error;
use crate::jobs::generate::{AnyCorpus, Generate, Made};
use crate::jobs::minimize::Minimize;
use crate::jobs::solve::GridsOf;
use crate::jobs::{Job, Puzzle, Worker};
use lanedoku_core::any_grid::Kind;
use lanedoku_core::generate::{Corpus, Recipe};
use std::ops::Range;

impl Batch {
    /// Makes the recipe's puzzles that have these indices.
    ///
    /// ```
    /// use lanedoku::{Batch, Recipe, Symmetry};
    ///
    /// let recipe = Recipe::new(7).clues(30..=30).symmetry(Symmetry::Rotate180);
    /// let corpus = Batch::new().generate(&recipe, 0..10)?;
    /// assert!(corpus.puzzles.iter().all(|puzzle| puzzle.clues() == 30));
    ///
    /// let shard = Batch::new().generate(&recipe, 4..6)?;
    /// assert_eq!(shard.puzzles, corpus.puzzles[4..6]);
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Impossible`] if no puzzle can meet the recipe or the result would not fit in memory,
    /// and [`Error::GaveUp`] if the attempts ran out.
    pub fn generate(&self, recipe: &Recipe, indices: Range<u64>) -> Result<Corpus, Error> {
        let mut all = Corpus::default();
        (all.puzzles, all.solutions) = (room_for(len(&indices))?, room_for(len(&indices))?);
        self.make(Kind::default(), recipe, indices, |Made { ordinary: mut part, .. }| {
            all.puzzles.append(&mut part.puzzles);
            all.solutions.append(&mut part.solutions);
            all.ratings.append(&mut part.ratings);
            all.full_ratings.append(&mut part.full_ratings);
            Ok(())
        })?;
        Ok(all)
    }

    /// As [`Batch::generate`], for any size or for pencilmarks.
    ///
    /// ```
    /// use lanedoku::{Batch, Kind, Recipe, Size};
    ///
    /// let corpus = Batch::new().generate_any(Kind::Clues(Size::SIX), &Recipe::new(7).clues(14..=14), 0..10)?;
    /// assert_eq!(Batch::new().any_kind().solve_unique(&corpus.puzzles)?.grids, corpus.solutions);
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Batch::generate`]. Only the ordinary kind takes more of a recipe than its clues and symmetry.
    pub fn generate_any(&self, kind: Kind, recipe: &Recipe, indices: Range<u64>) -> Result<AnyCorpus, Error> {
        let mut all = AnyCorpus { puzzles: room_for(len(&indices))?, solutions: room_for(len(&indices))? };
        self.make(kind, recipe, indices, |Made { ordinary, other, .. }| {
            all.puzzles
                .extend(ordinary.puzzles.into_iter().map(Into::into).chain(other.iter().map(|pair| pair[0])));
            all.solutions.extend(
                ordinary.solutions.into_iter().map(Into::into).chain(other.iter().map(|pair| pair[1])),
            );
            Ok(())
        })?;
        Ok(all)
    }

    /// Hands `gather` the puzzles of one range after another.
    pub(super) fn make(
        &self,
        kind: Kind,
        recipe: &Recipe,
        indices: Range<u64>,
        mut gather: impl FnMut(Made) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let job = Generate::new(kind, recipe)?;
        let work = |worker: &mut Worker<'_>, some: Range<u64>| {
            Ok((job.make(worker, some.clone(), &|_, _| ())?, len(&some)))
        };
        self.run(indices, job.chunk_sizes(), &work, &mut |mut made| {
            made.gave_up.take().map_or_else(|| gather(made), Err)
        })
    }
}

pub(super) fn len(indices: &Range<u64>) -> usize {
    usize::try_from(indices.end.saturating_sub(indices.start)).unwrap_or(usize::MAX)
}

impl<P: Puzzle> Batch<P> {
    /// Drops clues in random order until none can go. The order depends on `seed` and the puzzle's index.
    pub fn minimize(&self, puzzles: &[P], seed: u64) -> Result<GridsOf<P>, Error> {
        let job = Minimize { seed };
        self.grids(puzzles, job.chunk_sizes(kind_of(puzzles)), |worker, some| job.minimal(worker, some))
    }
}
