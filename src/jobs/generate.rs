//! Generating the puzzles that have a range of indices.

use super::rate::{FULL, full_values, rating_value};
use super::table::Table;
use super::{ChunkSizes, Columns, Holds, Result, Value, Worker};
use crate::batch::room_for;
use crate::{AnyGrid, Batch, Corpus, Kind, Recipe, Status};
use lanedoku_core::any_grid::AnyGenerator;
use lanedoku_core::generate::{Attempted, GenerateError, Generator};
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
    pub gave_up: Option<GenerateError>,
}

pub(crate) enum Generate {
    Ordinary(Box<Generator>),
    Other(AnyGenerator),
}

impl Generate {
    pub fn new(kind: Kind, recipe: &Recipe) -> Result<Generate> {
        Ok(match kind.is_ordinary() {
            true => Generate::Ordinary(Box::new(Generator::new(recipe)?)),
            false => Generate::Other(recipe.for_kind(kind)?),
        })
    }

    pub fn columns(recipe: &Recipe) -> Columns {
        let (is_graded, is_rated) = recipe.gives_ratings();
        Columns::new(Holds::Puzzle, &[("puzzle", Holds::Puzzle), ("solution", Holds::Solution)])
            .and_if(is_graded, &[("grade", Holds::Word), ("rating", Holds::Float)])
            .and_if(is_rated, &FULL)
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
    pub fn make(&self, worker: &mut Worker, indices: Range<u64>, attempted: Attempted<'_>) -> Result<Made> {
        let mut made = Made::default();
        match self {
            Generate::Ordinary(it) => {
                (made.ordinary, made.gave_up) = it.generate(worker, indices, attempted)?
            }
            Generate::Other(it) => {
                (made.other, made.gave_up) = it.generate(&mut worker.solvers.any_lanes, indices, attempted)?
            }
        }
        Ok(made)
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
    /// [`Error::Impossible`](crate::Error::Impossible) if no puzzle can meet the recipe or the result would not fit in memory,
    /// and [`Error::GaveUp`](crate::Error::GaveUp) if the attempts ran out.
    pub fn generate(&self, recipe: &Recipe, indices: Range<u64>) -> Result<Corpus> {
        let mut all = Corpus::default();
        (all.puzzles, all.solutions) = (room_for(len(&indices))?, room_for(len(&indices))?);
        self.make(Kind::default(), recipe, indices, |Made { ordinary: mut part, .. }| {
            all.puzzles.append(&mut part.puzzles);
            all.solutions.append(&mut part.solutions);
            all.ratings.append(&mut part.ratings);
            all.full_ratings.append(&mut part.full_ratings);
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
    pub fn generate_any(&self, kind: Kind, recipe: &Recipe, indices: Range<u64>) -> Result<AnyCorpus> {
        let mut all = AnyCorpus { puzzles: room_for(len(&indices))?, solutions: room_for(len(&indices))? };
        self.make(kind, recipe, indices, |Made { ordinary, other, .. }| {
            let pairs = ordinary.puzzles.into_iter().zip(ordinary.solutions);
            for [puzzle, solution] in pairs.map(|pair| [pair.0.into(), pair.1.into()]).chain(other) {
                all.puzzles.push(puzzle);
                all.solutions.push(solution);
            }
        })?;
        Ok(all)
    }

    /// All the columns of `generate`.
    #[doc(hidden)]
    pub fn generated_table(&self, kind: Kind, recipe: &Recipe, indices: Range<u64>) -> Result<Table> {
        let mut all = Table::whole(&Generate::columns(recipe), kind, len(&indices))?;
        self.make(kind, recipe, indices, |made| made.rows(|row| all.push(0, Status::Ok, true, row)))?;
        Ok(all)
    }

    /// Hands `gather` the puzzles of one range after another.
    fn make(
        &self,
        kind: Kind,
        recipe: &Recipe,
        indices: Range<u64>,
        mut gather: impl FnMut(Made) + Send,
    ) -> Result<()> {
        let job = Generate::new(kind, recipe)?;
        let work = |worker: &mut Worker, some| job.make(worker, some, &|_, _| ());
        self.each_range(indices, job.chunk_sizes(), work, |mut made| {
            made.gave_up.take().map_or(Ok(()), Err)?;
            gather(made);
            Ok(())
        })
    }
}

fn len(indices: &Range<u64>) -> usize {
    usize::try_from(indices.end.saturating_sub(indices.start)).unwrap_or(usize::MAX)
}
