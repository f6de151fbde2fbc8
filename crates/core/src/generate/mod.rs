//! Making puzzles.
//!
//! An *attempt* fills a random grid and drops its clues in random order. Puzzle *i* is the result of the
//! earliest of its attempts that fits the recipe. Each attempt draws from a stream of its own, so they can
//! run in any order and anywhere.
//!
//! Attempts come in *blocks*. The first block of many puzzles runs on one thread, which settles nearly
//! all common requests. A puzzle that is still missing has its later blocks spread over the [`Workers`]; or it is
//! climbed for, if the recipe says so or chance would not give it.

mod climb;
mod fill;
mod pattern;
mod recipe;
mod refusal;
pub(crate) mod rounds;
mod shares;
mod uniform;

pub(crate) use fill::filled_grid;
pub use pattern::{Pattern, PatternError};
pub use recipe::Recipe;

use crate::cancel::{Cancel, Cancelled};
use crate::engine::planes::{Planes, Reduction};
use crate::grid::Grid;
use crate::random::{Purpose, Random};
use crate::rating::{self, Grade, Rating};
use crate::steps::{FullRating, StepRules, StepSolver};
use crate::symmetry::{Orbit, Symmetry};
use crate::workers::{self, Workers};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// The attempts in a block. With a pattern or a climb, this is part of every seed's stream.
const BLOCK: u64 = 1024;
/// The attempts in a round while a GPU takes part. Otherwise a round has room for a block.
const LONG_ROUND: u64 = 1 << 14;

/// Why a recipe gives no puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GenerateError {
    /// No puzzle can meet it, for this reason.
    Impossible(String),
    /// The attempts at one puzzle ran out. `advice` says what to relax.
    GaveUp { index: u64, attempts: u64, advice: String },
}

/// Generated puzzles, each with exactly one solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Corpus {
    /// The puzzles.
    pub puzzles: Vec<Grid>,
    /// Their solutions.
    pub solutions: Vec<Grid>,
    /// Their ratings if the recipe names grades, ratings or techniques, else empty.
    pub ratings: Vec<Rating>,
    /// Their full ratings if the recipe names ratings or techniques, else empty.
    pub full_ratings: Vec<FullRating>,
}

/// A puzzle that fits its recipe.
#[derive(Clone, Copy, Debug)]
struct Made {
    puzzle: Grid,
    solution: Grid,
    rating: Option<Rating>,
    full_rating: Option<FullRating>,
}

/// Hears how many more attempts have ended, and how many of them fitted.
pub type Attempted<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// A recipe that some puzzle can meet, as far as can be told at once.
pub struct Generator {
    recipe: Recipe,
    targets: Vec<u8>,
    orbits: Vec<Orbit>,
}

impl Generator {
    pub fn new(recipe: &Recipe) -> Result<Generator, GenerateError> {
        let targets = recipe.targets().map_err(GenerateError::Impossible)?;
        Ok(Generator { targets, orbits: recipe.symmetry.orbits(), recipe: recipe.clone() })
    }

    /// The puzzles with these indices, and the error if one could not be made and the list ends before it.
    pub fn generate(
        &self,
        workers: &mut dyn Workers,
        indices: Range<u64>,
        attempted: Attempted<'_>,
    ) -> Result<(Corpus, Option<GenerateError>), Cancelled> {
        let early = self.block(workers.planes(), indices.clone(), 0..1, attempted)?;
        let [puzzles, solutions] = [early.len(); 2].map(Vec::with_capacity);
        let mut corpus = Corpus { puzzles, solutions, ..Corpus::default() };
        for (index, early) in indices.zip(early) {
            let made = if early.is_some() { early } else { self.later_blocks(workers, index, attempted)? };
            let Some(made) = made else {
                let (attempts, advice) = (self.recipe.max_attempts, self.recipe.advice());
                return Ok((corpus, Some(GenerateError::GaveUp { index, attempts, advice })));
            };
            corpus.puzzles.push(made.puzzle);
            corpus.solutions.push(made.solution);
            corpus.ratings.extend(made.rating);
            corpus.full_ratings.extend(made.full_rating);
        }
        Ok((corpus, None))
    }

    /// Everything random about one attempt. The order of the draws is part of every seed's stream.
    pub fn attempt(&self, index: u64, attempt: u64) -> Reduction {
        let (solution, mut random) = self.fill(index, attempt);
        let mut reduction = Reduction::new(solution, solution);
        random.shuffle(&mut reduction.order[..self.orbits.len()]);
        reduction.target = self.targets.get(random.below(self.targets.len() as u64) as usize).copied();
        reduction
    }

    /// Whether a puzzle, which has just this solution, may be the one with this index.
    fn judge(&self, solver: &mut StepSolver, index: u64, puzzle: &Grid, solution: &Grid) -> Option<Made> {
        if !self.has_its_clues(puzzle) {
            return None;
        }
        let rating = match self.grades(index) {
            [] => None,
            grades => Some(rating::rate_within(solver.level, puzzle, solution, grades)?),
        };
        let mut made = Made { puzzle: *puzzle, solution: *solution, rating, full_rating: None };
        if let Some(filter) = &self.recipe.filter {
            made.full_rating = Some(solver.rate_within(puzzle, solution, filter).ok()??);
            made.rating = rating.or_else(|| Some(rating::rate(solver.level, puzzle, solution)));
        }
        Some(made)
    }

    fn has_its_clues(&self, puzzle: &Grid) -> bool {
        self.recipe.clues.as_ref().is_none_or(|range| range.contains(&(puzzle.clues() as u8)))
    }

    /// A rater that cannot be cancelled: a rating that is cut short would have its attempt passed over for a later one.
    fn step_solver(&self, planes: &Planes) -> StepSolver {
        let rules = StepRules { uniqueness: self.recipe.uniqueness, ..StepRules::default() };
        StepSolver::new(planes.level(), rules, &Cancel::default())
    }

    /// Whether attempts fail often, so that one puzzle may take long.
    pub fn is_picky(&self) -> bool {
        let Recipe { grades, filter, pattern, .. } = &self.recipe;
        !grades.is_empty()
            || filter.is_some()
            || pattern.is_some()
            || self.targets.last().is_some_and(|&most| most < 40)
    }

    /// The grades that the puzzle with this index may have; none if it is not to be rated.
    fn grades(&self, index: u64) -> &[Grade] {
        match &self.recipe.shares {
            Some(Ok(shares)) => std::slice::from_ref(shares.grade(index)),
            _ => &self.recipe.grades,
        }
    }

    /// An attempt's filled grid, and the stream that goes on after it.
    fn fill(&self, index: u64, attempt: u64) -> (Grid, Random) {
        let purpose = if self.recipe.uniform { Purpose::Uniform } else { Purpose::Generate };
        let mut random = Random::new(purpose, self.recipe.seed, index, attempt);
        let grid =
            if self.recipe.uniform { uniform::uniform_grid(&mut random) } else { filled_grid(&mut random) };
        (grid, random)
    }

    /// For each index, the puzzle that these blocks of attempts give. With a pattern, there is one block.
    fn block(
        &self,
        planes: &mut Planes,
        indices: Range<u64>,
        blocks: Range<u64>,
        attempted: Attempted<'_>,
    ) -> Result<Vec<Option<Made>>, Cancelled> {
        let attempts = blocks.start * BLOCK..self.recipe.max_attempts.min(blocks.end.saturating_mul(BLOCK));
        if let Some(pattern) = self.recipe.pattern {
            let fit = |index| self.fit_pattern(planes, pattern, index, attempts.clone(), attempted);
            return indices.map(fit).collect();
        }
        let (mut solver, cancel) = (self.step_solver(planes), planes.cancel().clone());
        let room = if planes.wants_long_lists() { LONG_ROUND } else { BLOCK };
        let make = |round: &[(u64, u64)]| {
            let mut solutions = Vec::with_capacity(round.len());
            let reductions = round.iter().map(|&(index, attempt)| self.attempt(index, attempt));
            let puzzles = planes
                .reduce_each(&self.orbits, &mut reductions.inspect(|it| solutions.push(it.solution)))?;
            Ok(puzzles.into_iter().zip(solutions).collect())
        };
        rounds::earliest(indices, attempts, room, attempted, make, |index, (puzzle, solution)| {
            cancel.check().map(|()| self.judge(&mut solver, index, puzzle, solution))
        })
    }

    fn later_blocks(
        &self,
        workers: &mut dyn Workers,
        index: u64,
        attempted: Attempted<'_>,
    ) -> Result<Option<Made>, Cancelled> {
        if self.recipe.climbs(self.grades(index)) {
            return self.climbs(workers, index, attempted);
        }
        let blocks = 1..self.recipe.max_attempts.div_ceil(BLOCK);
        let at_once = 16 * workers.count();
        // A GPU drops one clue at a time, from a filled grid.
        let suits_a_gpu = self.recipe.symmetry == Symmetry::None && self.recipe.pattern.is_none();
        let long = suits_a_gpu && workers.planes().wants_long_lists();
        let span = if long { LONG_ROUND / BLOCK } else { 1 };
        for first in blocks.clone().step_by(at_once * span as usize) {
            let earliest = AtomicU64::new(blocks.end);
            let found = workers::results(workers, at_once, |planes, task| {
                let block = first + task as u64 * span;
                if block >= earliest.load(Ordering::Relaxed) {
                    return Ok(None);
                }
                let made = self.block(planes, index..index + 1, block..block + span, attempted)?[0];
                Ok(made.inspect(|_| _ = earliest.fetch_min(block, Ordering::Relaxed)))
            });
            if let Some(made) = found.into_iter().find_map(Result::transpose) {
                return made.map(Some);
            }
        }
        Ok(None)
    }

    /// Tries the attempts' grids as they are, and after a whole block of them descends.
    fn fit_pattern(
        &self,
        planes: &mut Planes,
        pattern: Pattern,
        index: u64,
        attempts: Range<u64>,
        attempted: Attempted<'_>,
    ) -> Result<Option<Made>, Cancelled> {
        let mut solver = self.step_solver(planes);
        let mut first_fit = |tried: u64, puzzles: Vec<(Grid, Grid)>| {
            let made = puzzles
                .iter()
                .find_map(|(puzzle, solution)| self.judge(&mut solver, index, puzzle, solution));
            attempted(tried, made.is_some().into());
            made
        };
        let mut next = attempts.start;
        while next < attempts.end {
            // A dense pattern fits at once, and a sparse one should fill the planes.
            let some = (next - attempts.start).clamp(8, 256).min(attempts.end - next);
            let puzzles = pattern::unique(planes, &self.cut(pattern, index, next..next + some))?;
            if let Some(made) = first_fit(some, puzzles) {
                return Ok(Some(made));
            }
            next += some;
        }
        // A descent changes the solution, so it would spoil uniform grids.
        if self.recipe.uniform || attempts.end - attempts.start < BLOCK {
            return Ok(None);
        }
        let starts = self.cut(pattern, index, attempts.start..attempts.start + 16);
        Ok(first_fit(1, pattern::descend(planes, &starts)?))
    }

    /// The attempts' filled grids, with only the pattern's cells.
    fn cut(&self, pattern: Pattern, index: u64, attempts: Range<u64>) -> Vec<Grid> {
        attempts.map(|attempt| pattern.cut_from(&self.fill(index, attempt).0)).collect()
    }
}
