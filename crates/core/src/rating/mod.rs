//! How hard a puzzle is for a person.
//!
//! There are two measures. The `ladder` solves with human `techniques` and gives the rating. Where they
//! end, the `depth` of trial and error sorts the rest. The [`Grade`] is a word for both.

mod board;
mod depth;
mod grade;
mod ladder;
#[cfg(test)]
mod oracle;
mod sets;
mod techniques;
#[cfg(test)]
mod tests;

pub use depth::{Resistance, resistance};
pub use grade::{Grade, GradeError};

use crate::grid::Grid;
use depth::DEEPEST;
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ladder::Ladder;
use std::fmt;
use techniques::Technique;

/// The rating, in tenths, of a puzzle that the techniques do not solve.
const BEYOND: u8 = 45;

/// How hard a puzzle with one solution is. Equivalent puzzles have equal ratings.
///
/// It prints as its grade, its number and its depth: `hard 3.2 1`, or `extreme 4.5+ 3+`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rating {
    tenths: u8,
    depth: u8,
}

impl Rating {
    /// The word for this rating and depth.
    pub fn grade(self) -> Grade {
        match self.tenths {
            _ if self.depth >= 2 => Grade::Extreme,
            0..15 => Grade::Easy,
            15..25 => Grade::Medium,
            25..BEYOND => Grade::Hard,
            BEYOND.. => Grade::Fiendish,
        }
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
        let Rating { tenths, depth } = *self;
        let plus = |or_more| if or_more { "+" } else { "" };
        write!(f, "{} {}.{}{}", self.grade(), tenths / 10, tenths % 10, plus(tenths == BEYOND))?;
        write!(f, " {depth}{}", plus(depth == DEEPEST))
    }
}

/// Rates a puzzle. It has exactly this one solution: the caller has proved it.
pub fn rate(level: Level, puzzle: &Grid, solution: &Grid) -> Rating {
    rate_within(level, puzzle, solution, &Grade::ALL).expect("every puzzle has a grade")
}

/// As [`rate`], but gives `None` as soon as it is clear that the grade is not among `grades`.
pub fn rate_within(level: Level, puzzle: &Grid, solution: &Grid, grades: &[Grade]) -> Option<Rating> {
    dispatch!(level, simd => measure(simd, puzzle, solution, grades))
        .filter(|rating| grades.contains(&rating.grade()))
}

/// Climbs grade by grade, and gives up where none of `grades` is within reach.
/// A rating that it returns is exact if its grade is among them.
#[simd]
fn measure<S: Simd>(simd: S, puzzle: &Grid, solution: &Grid, grades: &[Grade]) -> Option<Rating> {
    let wanted = |grade| grades.contains(&grade);
    let highest = *grades.iter().max()?;
    let mut ladder = Ladder::new(simd, puzzle);

    let top =
        if highest == Grade::Easy { Technique::HiddenSingleInBox } else { Technique::HiddenSingleInLine };
    if ladder.climb(simd, top) {
        return Some(Rating { tenths: ladder.tenths(), depth: 0 });
    }
    if highest == Grade::Easy {
        return None;
    }

    // Direct steps rate under naked singles, so the ladder may take them where singles would have done.
    let before_direct_steps = *ladder.board();
    if ladder.climb(simd, Technique::NakedSingle) {
        if !wanted(Grade::Medium) {
            return None;
        }
        let depth = if depth::singles_solve(simd, before_direct_steps) { 0 } else { 1 };
        return Some(Rating { tenths: ladder.tenths(), depth });
    }
    if highest == Grade::Medium {
        return None;
    }

    let solved = ladder.climb(simd, Technique::XyzWing);
    let (tenths, unless_extreme) =
        if solved { (ladder.tenths(), Grade::Hard) } else { (BEYOND, Grade::Fiendish) };
    if !wanted(unless_extreme) && !wanted(Grade::Extreme) {
        return None;
    }
    let limit = if wanted(Grade::Extreme) { DEEPEST } else { 2 };
    Some(Rating { tenths, depth: depth::beyond_singles(simd, ladder.start_for_trials(), solution, limit) })
}
