//! Solving step by step, as a person would, over the whole scale of Sudoku Explainer 1.2.1.
//!
//! A *candidate* is a digit that a cell may still take. A *constraint* is a cell, or a digit in a unit: exactly
//! one of its candidates, its *options*, is true. Candidates that share a constraint are *rivals*.
//!
//! ```text
//!   puzzle ──► minlex form ──► ladder ──► steps on the form ──► steps on the puzzle
//!                                │
//!                     patterns/ (1.0 to 6.2, 7.5)    chains/ (6.5 and up)
//! ```
//!
//! **Invariant.** Every choice is made on the minlex form. From 4.5 on, a rating can depend on which of two
//! equally easy steps comes first, and so can the work. Equivalent puzzles have one form, so they get the same.

mod argument;
mod board;
mod chains;
#[cfg(test)]
#[path = "../../tests/steps/checker.rs"]
mod checker;
mod explanation;
mod filter;
mod json;
mod ladder;
mod orientation;
mod patterns;
mod rating;
mod sentence;
mod set;
mod step;
mod technique;
mod terms;
mod work;

pub use explanation::{Explanation, Placement, SolvingOrder};
pub use filter::RatingFilter;
#[doc(hidden)]
pub use rating::Tenths;
pub use rating::{FullRating, RatingRange, RatingRangeError};
pub use step::{Cause, Link, Premise, Scope, Step};
pub use technique::{Technique, TechniqueError};
pub use terms::{Candidate, Cell, Constraint, Demand, Digit, Unit};

use crate::cancel::{Cancel, Cancelled};
use crate::equivalence::Minlex;
use crate::grid::Grid;
use crate::position::Position;
use crate::rating::{BEYOND, tenths_up_to};
use board::Board;
use fearless_simd::Level;
use ladder::{Ladder, Searches};
use orientation::Orientation;
use work::{Stop, Work};

/// The options of full ratings and explanations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepRules {
    /// The most trials to spend on one puzzle, or 0 for no limit.
    pub max_work: u64,
    /// Whether to use the techniques that count on there being one solution.
    pub uniqueness: bool,
}

impl Default for StepRules {
    fn default() -> StepRules {
        StepRules { max_work: 20_000_000, uniqueness: true }
    }
}

/// Rates and explains puzzles. It holds buffers for reuse, so keep one for each thread.
///
/// Each call takes a puzzle or a position with its solution. It has exactly this one: the caller has proved it.
pub struct StepSolver {
    pub(crate) level: Level,
    minlex: Minlex,
    searches: Searches,
    pub(crate) rules: StepRules,
    cancel: Cancel,
    /// The trials that all its ratings have taken.
    pub(crate) spent: u64,
}

impl StepSolver {
    /// Every level gives the same results.
    pub fn new(level: Level, rules: StepRules, cancel: &Cancel) -> StepSolver {
        StepSolver {
            level,
            minlex: Minlex::new(level),
            searches: Searches::default(),
            rules,
            cancel: cancel.clone(),
            spent: 0,
        }
    }

    /// The full rating.
    pub fn rate(&mut self, position: impl Into<Position>, solution: &Grid) -> Result<FullRating, Cancelled> {
        self.rate_up_to(&position.into(), solution, u8::MAX)
    }

    /// The full rating if it passes the filter. It stops as soon as the rating is known to be too high.
    pub fn rate_within(
        &mut self,
        position: impl Into<Position>,
        solution: &Grid,
        filter: &RatingFilter,
    ) -> Result<Option<FullRating>, Cancelled> {
        let (position, (lowest, highest)) = (position.into(), filter.bounds());
        if (lowest, highest) != (0, u8::MAX) {
            // The quick rater is exact as far as it goes, and far faster.
            let quick = tenths_up_to(self.level, &position, highest);
            if quick.map_or(highest < BEYOND, |tenths| tenths < lowest) {
                return Ok(None);
            }
        }
        Ok(Some(self.rate_up_to(&position, solution, highest)?).filter(|&rating| filter.accepts(rating)))
    }

    /// The first `most` steps, or all if there are fewer.
    pub fn explain(
        &mut self,
        position: impl Into<Position>,
        solution: &Grid,
        most: usize,
    ) -> Result<Explanation, Cancelled> {
        let position = position.into();
        let (mut ladder, orientation) = self.start(&position, solution, u8::MAX)?;
        let mut explanation = Explanation::default();
        while ladder.board.open() != 0 && explanation.steps.len() < most && !explanation.unfinished {
            match ladder.step() {
                Ok(mut step) => {
                    orientation.restore(&mut step);
                    explanation.steps.push(step);
                }
                Err(Stop::Limit) => explanation.unfinished = true,
                Err(Stop::Cancelled) => return Err(Cancelled),
            }
        }
        explanation.position = (ladder.board.open() != 0).then(|| {
            let (mut filled, mut candidates) = (*solution, [0; 81]);
            for candidate in ladder.board.candidates().iter().map(|it| orientation.candidate(it)) {
                filled.0[candidate.cell().index()] = 0;
                candidates[candidate.cell().index()] |= 1 << candidate.digit().index();
            }
            position.later(&filled, candidates)
        });
        Ok(explanation)
    }

    fn rate_up_to(
        &mut self,
        position: &Position,
        solution: &Grid,
        ceiling: u8,
    ) -> Result<FullRating, Cancelled> {
        let (mut ladder, _) = self.start(position, solution, ceiling)?;
        let (mut rating, allowed) = (FullRating::FULL_GRID, ladder.work.left);
        while ladder.board.open() != 0 && !rating.or_more() {
            match ladder.step() {
                Ok(step) => rating.record(&step),
                Err(Stop::Limit) => rating = rating.at_least(ladder.tenths),
                Err(Stop::Cancelled) => return Err(Cancelled),
            }
        }
        let spent = allowed - ladder.work.left;
        self.spent += spent;
        Ok(rating)
    }

    fn start(
        &mut self,
        position: &Position,
        solution: &Grid,
        ceiling: u8,
    ) -> Result<(Ladder<'_>, Orientation), Cancelled> {
        self.cancel.check()?;
        let form = self.minlex.form(&position.filled);
        let (orientation, mut board) = (Orientation::between(&form, &position.filled), Board::new(&form));
        if position.struck().next().is_some() {
            orientation.in_form(|cell| !position.marks(cell)).iter().for_each(|struck| board.remove(struck));
        }
        let StepRules { max_work, uniqueness } = self.rules;
        let ladder = Ladder {
            board,
            solution: orientation.in_form(|cell| 1 << (solution.0[cell] - 1)),
            searches: &mut self.searches,
            work: Work { left: if max_work == 0 { u64::MAX } else { max_work }, cancel: self.cancel.clone() },
            uniqueness,
            ceiling,
            tenths: 0,
            leads: vec![],
        };
        Ok((ladder, orientation))
    }
}
