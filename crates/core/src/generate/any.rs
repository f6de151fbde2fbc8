//! A recipe for puzzles of another size, or for pencilmarks.

use super::{GenerateError, Recipe};
use crate::any_grid::{AnyGenerator, Kind};

impl Recipe {
    /// Whether its corpus has ratings, and whether it has full ratings.
    #[doc(hidden)]
    pub fn gives_ratings(&self) -> (bool, bool) {
        (!self.grades.is_empty() || self.filter.is_some(), self.filter.is_some())
    }

    /// Of a recipe, these kinds take the seed, the clues, the symmetry and the attempts.
    #[doc(hidden)]
    pub fn for_kind(&self, kind: Kind) -> Result<AnyGenerator, GenerateError> {
        let (seed, symmetry, max_attempts) = (self.seed, self.symmetry, self.max_attempts);
        if *self != (Recipe { clues: self.clues.clone(), symmetry, max_attempts, ..Recipe::new(seed) }) {
            return Err(GenerateError::Impossible(format!(
                "grades, ratings, patterns, climbs and uniform grids are for ordinary 9x9 puzzles only, not {kind} ones"
            )));
        }
        let clues = self.clues.as_ref().map(|clues| usize::from(*clues.start())..=usize::from(*clues.end()));
        AnyGenerator::new(kind, seed, clues, symmetry, max_attempts)
    }
}
