//! Judging answers.

use super::Batch;
use crate::error::Error;
use crate::jobs::check::{Check, Checked, Standard};
use crate::jobs::{Puzzle, Puzzles, Worker};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_formats::read::find_answer;
use std::ops::Range;

#[expect(private_bounds, reason = "the puzzle is a Grid or an AnyGrid, and nothing else")]
impl<P: Puzzle> Batch<P> {
    /// Judges the answers by the rules and the clues, if there are any, and the puzzles by `standard`.
    ///
    /// # Errors
    /// [`Error::Lengths`] unless there is one answer for each puzzle.
    pub fn check(&self, puzzles: &[P], answers: Option<&[P]>, standard: Standard) -> Result<Checked, Error> {
        let mut all = Checked::default();
        self.run_job(&Check { standard }, Puzzles::with_answers(puzzles, answers)?, |part| {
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
        let mut all = Vec::new();
        let work = |_: &mut Worker<'_>, at: Range<usize>, found: &mut Vec<_>| {
            found.extend(texts[at].iter().map(|text| find_answer(Default::default(), text)?.to_grid()));
            Ok(found.len())
        };
        self.run(texts.len(), ChunkSizes::QUICK, &work, &mut |found| {
            all.append(found);
            Ok(())
        })?;
        Ok(all)
    }
}
