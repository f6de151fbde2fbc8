//! Judging answers.

use super::{Batch, room_for};
use crate::error::Error;
use crate::jobs::check::{Checked, Standard, check};
use crate::jobs::{Puzzle, Puzzles, Worker};
use lanedoku_core::any_grid::{AnyGrid, Notation};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_formats::read::find_answer;
use std::ops::Range;

impl<P: Puzzle> Batch<P> {
    /// Judges the answers by the rules and the clues, if there are any, and the puzzles by `standard`.
    ///
    /// # Errors
    /// [`Error::Lengths`] unless there is one answer for each puzzle.
    pub fn check(&self, puzzles: &[P], answers: Option<&[P]>, standard: Standard) -> Result<Checked, Error> {
        let mut all = Checked::default();
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_, P>| {
            Ok((check(worker, some.grids, some.answers, standard)?, some.len()))
        };
        self.each_chunk(Puzzles::with_answers(puzzles, answers)?, ChunkSizes::QUICK, work, |mut part| {
            all.statuses.append(&mut part.statuses);
            all.marks.append(&mut part.marks);
            all.score += part.score;
            Ok(())
        })?;
        Ok(all)
    }
}

impl Batch {
    /// Finds the answer in each of a model's replies, as `check --extract` does: see [`find_answer`].
    ///
    /// ```
    /// use lanedoku::{Batch, Grid, Recipe, Standard};
    ///
    /// let made = Batch::new().generate(&Recipe::new(1), 0..2)?;
    /// let reply = format!("Let me see... <answer>{}</answer>", made.solutions[0]);
    /// let found = Batch::new().extract(&[reply.as_bytes(), b"I give up."])?;
    /// let answers: Vec<Grid> = found.iter().map(|grid| grid.unwrap_or(Grid::EMPTY)).collect();
    /// let marks = Batch::new().check(&made.puzzles, Some(&answers), Standard::Solvable)?.marks;
    /// assert_eq!((marks[0].correct, marks[1].cell_accuracy()), (true, 0.0));
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    pub fn extract(&self, texts: &[&[u8]]) -> Result<Vec<Option<Grid>>, Error> {
        let found = self.extract_any(Notation::default(), texts)?;
        Ok(found.into_iter().map(|grid| grid?.to_grid()).collect())
    }

    /// As [`Batch::extract`], for answers of any size.
    pub fn extract_any(&self, notation: Notation, texts: &[&[u8]]) -> Result<Vec<Option<AnyGrid>>, Error> {
        let mut all = room_for(texts.len())?;
        let work = |_: &mut Worker<'_>, at: Range<u64>| {
            let texts = &texts[at.start as usize..at.end as usize];
            Ok((texts.iter().map(|text| find_answer(notation, text)).collect(), texts.len()))
        };
        self.run(0..texts.len() as u64, ChunkSizes::QUICK, &work, &mut |found: Vec<_>| {
            all.extend(found);
            Ok(())
        })?;
        Ok(all)
    }
}
