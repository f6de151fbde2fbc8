//! How hard a puzzle is for a person.
//!
//! There are two measures. The `ladder` solves with human `techniques` and gives the rating. Where they
//! end, the `depth` of trial and error sorts the rest. The [`Grade`] is a word for both.

mod board;
mod depth;
mod grade;
mod ladder;
mod sets;
mod techniques;
#[cfg(test)]
mod tests;

pub use depth::{MAX_CANDIDATES, Resistance, resistance, resistance_after_techniques};
pub use grade::{Grade, GradeError};

use crate::grid::Grid;
use crate::position::Position;
use crate::steps::Tenths;
use board::Board;
use depth::DEEPEST;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ladder::Ladder;
use std::fmt;
use techniques::Technique;

/// The rating, in tenths, of a puzzle that the techniques do not solve.
pub(crate) const BEYOND: u8 = 45;

/// How hard a puzzle with one solution is. Equivalent puzzles have equal ratings.
///
/// It prints as its grade, its number and its depth: `hard 3.2 1`, or `extreme 4.5+ 3+`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rating {
    tenths: u8,
    depth: u8,
    is_extreme: bool,
}

impl Rating {
    /// The word for this difficulty.
    pub fn grade(self) -> Grade {
        let lowest = Grade::ALL.into_iter().find(|grade| grade.ratings().contains(&self.tenths));
        lowest.filter(|_| !self.is_extreme).unwrap_or(Grade::Extreme)
    }

    /// Sudoku Explainer's number in tenths: the hardest step when the easiest available one is always taken.
    /// It is 0 for a full grid, and 45 means 4.5 or more.
    pub fn tenths(self) -> u8 {
        self.tenths
    }

    /// Whether [`Rating::tenths`] is only a lower bound. A full rating tells the true number.
    pub fn or_more(self) -> bool {
        self.tenths == BEYOND
    }

    /// How deeply trials must be nested when singles are the only technique. It is 0 if singles alone solve
    /// the puzzle, and 3 means 3 or more.
    pub fn depth(self) -> u8 {
        self.depth
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rating { tenths, depth, .. } = *self;
        let plus = |or_more| if or_more { "+" } else { "" };
        write!(
            f,
            "{} {}{} {depth}{}",
            self.grade(),
            Tenths(tenths),
            plus(tenths == BEYOND),
            plus(depth == DEEPEST)
        )
    }
}

/// Rates a puzzle, or a position with at most [`MAX_CANDIDATES`]. It has exactly this one solution: the caller has
/// proved it.
pub fn rate(level: Level, position: impl Into<Position>, solution: &Grid) -> Rating {
    rate_within(level, position, solution, &Grade::ALL).expect("every puzzle has a grade")
}

/// As [`rate`], but gives `None` as soon as it is clear that the grade is not among `grades`.
pub fn rate_within(
    level: Level,
    position: impl Into<Position>,
    solution: &Grid,
    grades: &[Grade],
) -> Option<Rating> {
    fn at_level(level: Level, position: &Position, solution: &Grid, grades: &[Grade]) -> Option<Rating> {
        dispatch!(level, simd => measure(simd, position, solution, grades))
    }
    at_level(level, &position.into(), solution, grades).filter(|rating| grades.contains(&rating.grade()))
}

/// The rating in tenths, if the techniques up to `highest` and up to 4.4 solve the position.
pub(crate) fn tenths_up_to(level: Level, position: &Position, highest: u8) -> Option<u8> {
    #[simd]
    fn climb<S: Simd>(simd: S, position: &Position, top: Technique) -> Option<u8> {
        let mut ladder = Ladder::new(Board::of(simd, position));
        ladder.climb(simd, top).then(|| ladder.tenths())
    }
    let top = techniques::RUNGS.iter().rfind(|rung| rung.tenths() <= highest).unwrap_or(&Technique::LastCell);
    dispatch!(level, simd => climb(simd, position, *top))
}

/// Climbs grade by grade, and gives up where none of `grades` is within reach.
/// A rating that it returns is exact if its grade is among them.
#[simd]
fn measure<S: Simd>(simd: S, position: &Position, solution: &Grid, grades: &[Grade]) -> Option<Rating> {
    let wanted = |grade| grades.contains(&grade);
    let highest = *grades.iter().max()?;
    let mut ladder = Ladder::new(Board::of(simd, position));

    let top =
        if highest == Grade::Easy { Technique::HiddenSingleInBox } else { Technique::HiddenSingleInLine };
    if ladder.climb(simd, top) {
        return Some(Rating { tenths: ladder.tenths(), depth: 0, is_extreme: false });
    }
    if highest == Grade::Easy {
        return None;
    }

    // Direct steps rate under naked singles, so the ladder may take them where singles would have done.
    let before_direct_steps = ladder.board;
    if ladder.climb(simd, Technique::NakedSingle) {
        if !wanted(Grade::Medium) {
            return None;
        }
        let depth = if depth::singles_solve(simd, before_direct_steps) { 0 } else { 1 };
        return Some(Rating { tenths: ladder.tenths(), depth, is_extreme: false });
    }
    if highest == Grade::Medium {
        return None;
    }

    let solved = ladder.climb(simd, Technique::XyzWing);
    let may_fit = if solved { wanted(Grade::Hard) } else { highest >= Grade::Fiendish };
    if !may_fit {
        return None;
    }
    let depth_from = |board, limit| depth::beyond_singles(simd, board, solution, limit);
    let limit = if wanted(Grade::Extreme) { DEEPEST } else { 2 };
    let mut depth = depth_from(ladder.start_for_trials(), limit);
    // A triple or a swordfish can open a puzzle that one level of trials does not.
    let is_extreme =
        !solved && depth >= 2 && (!ladder.has_outdone_trials() || depth_from(&ladder.board, 2) == 2);
    if depth == limit && limit < DEEPEST && !is_extreme {
        depth = depth_from(ladder.start_for_trials(), DEEPEST);
    }
    Some(Rating { tenths: if solved { ladder.tenths() } else { BEYOND }, depth, is_extreme })
}
