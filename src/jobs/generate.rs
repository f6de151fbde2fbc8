//! Generating the puzzles that have a range of indices.

use super::Worker;
use super::spread::Spread;
use crate::error::Error;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::generate::{Attempted, Corpus, Generator, Recipe};
use std::ops::Range;

pub(crate) struct Generate(Generator);

impl Generate {
    pub fn new(recipe: &Recipe) -> Result<Generate, Error> {
        Ok(Generate(Generator::new(recipe)?))
    }

    pub fn chunk_sizes(&self) -> ChunkSizes {
        // The last puzzles of a picky chunk fill the planes with attempts that turn out to be needless.
        let sizes = ChunkSizes::REDUCING;
        if self.0.is_picky() { ChunkSizes { first: 1, time: 2 * sizes.time, ..sizes } } else { sizes }
    }

    /// The puzzles, and the error if one could not be made and the list ends before it.
    /// A puzzle that takes long gets the threads that are idle.
    pub fn generate(
        &self,
        worker: &mut Worker<'_>,
        indices: Range<u64>,
        attempted: Attempted<'_>,
    ) -> Result<(Corpus, Option<Error>), Error> {
        let (corpus, gave_up) = self.0.generate(&mut Spread { worker, until: None }, indices, attempted)?;
        Ok((corpus, gave_up.map(Error::from)))
    }
}
