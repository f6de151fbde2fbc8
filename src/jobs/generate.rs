//! Generating the puzzles that have a range of indices.

use super::rate::{full_values, rating_value};
use super::spread::Spread;
use super::{Columns, Holds, Value, Worker};
use crate::error::Error;
use lanedoku_core::any_grid::{AnyGenerator, AnyGrid, Kind};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::generate::{Attempted, Corpus, Generator, Recipe};
use std::ops::Range;

/// Generated puzzles of any kind, each with exactly one solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnyCorpus {
    /// The puzzles.
    pub puzzles: Vec<AnyGrid>,
    /// Their solutions.
    pub solutions: Vec<AnyGrid>,
}

/// The puzzles of one range. They are in `ordinary` or in `other`, by their kind.
#[derive(Default)]
pub(crate) struct Made {
    pub ordinary: Corpus,
    pub other: Vec<[AnyGrid; 2]>,
    /// Why the puzzles end before the range does.
    pub gave_up: Option<Error>,
}

pub(crate) enum Generate {
    Ordinary(Box<Generator>),
    Other(AnyGenerator),
}

impl Generate {
    pub fn new(kind: Kind, recipe: &Recipe) -> Result<Generate, Error> {
        Ok(match kind.is_ordinary() {
            true => Generate::Ordinary(Box::new(Generator::new(recipe)?)),
            false => Generate::Other(recipe.for_kind(kind)?),
        })
    }

    pub fn columns(recipe: &Recipe) -> Columns {
        let (is_graded, is_rated) = recipe.gives_ratings();
        Columns::new(Holds::Puzzle, &[("puzzle", Holds::Puzzle), ("solution", Holds::Solution)])
            .and_if(is_graded, &[("grade", Holds::Word), ("rating", Holds::Float)])
            .and_if(is_rated, &super::rate::FULL)
    }

    pub fn chunk_sizes(&self) -> ChunkSizes {
        let sizes = ChunkSizes::REDUCING;
        match self {
            // The last puzzles of a picky chunk fill the planes with attempts that turn out to be needless.
            Generate::Ordinary(it) if it.is_picky() => ChunkSizes { first: 1, time: 2 * sizes.time, ..sizes },
            Generate::Ordinary(_) => sizes,
            Generate::Other(it) if it.is_slow() => ChunkSizes::SLOW,
            Generate::Other(_) => ChunkSizes::QUICK,
        }
    }

    /// A puzzle that takes long gets the threads that are idle.
    pub fn make(
        &self,
        worker: &mut Worker<'_>,
        indices: Range<u64>,
        attempted: Attempted<'_>,
    ) -> Result<Made, Error> {
        let mut made = Made::default();
        let gave_up;
        match self {
            Generate::Ordinary(it) => {
                (made.ordinary, gave_up) =
                    it.generate(&mut Spread { worker, until: None }, indices, attempted)?
            }
            Generate::Other(it) => {
                (made.other, gave_up) = it.generate(&mut worker.solvers.any_lanes, indices, attempted)?
            }
        }
        Ok(Made { gave_up: gave_up.map(Error::from), ..made })
    }
}

impl Made {
    /// Gives `row` the fields of each puzzle.
    pub fn rows(&self, mut row: impl FnMut(&[Value<'_>])) {
        self.other.iter().for_each(|pair| row(&pair.each_ref().map(Value::AnyGrid)));
        let Corpus { puzzles, solutions, ratings, full_ratings, .. } = &self.ordinary;
        let mut fields = Vec::new();
        for (at, (puzzle, solution)) in puzzles.iter().zip(solutions).enumerate() {
            let full = full_ratings.get(at).copied();
            fields.clear();
            fields.extend([puzzle, solution].map(Value::Grid));
            if let Some(&quick) = ratings.get(at) {
                fields.extend([Value::Word(quick.grade().word()), rating_value(quick, full)]);
            }
            fields.extend(full.into_iter().flat_map(full_values));
            row(&fields);
        }
    }
}
