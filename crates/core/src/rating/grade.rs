//! The five words for how hard a puzzle is.

#[cfg(test)]
mod tests;

use crate::named_enum;
use std::ops::RangeInclusive;
use std::str::FromStr;

named_enum! {
    /// How hard a puzzle is, in a word. Grades sort from easy to extreme.
    ///
    /// A grade prints as its word and parses from it, in any case.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Grade {
        /// Rated under 1.5: last cells of units and hidden singles in boxes solve it.
        Easy = "easy",
        /// Rated 1.5 to 2.3: it can be solved without pencil marks.
        Medium = "medium",
        /// Rated 2.5 to 4.4: it needs triples, locked candidates, pairs, fish or wings.
        Hard = "hard",
        /// Rated 4.5 or more, yet after the techniques up to 4.4, one level of trial and error solves it.
        Fiendish = "fiendish",
        /// Even after the techniques up to 4.4, it needs trials within trials.
        Extreme = "extreme",
    }
    /// The word that `rate` prints and `--grade` takes, such as `fiendish`.
    pub const fn word;
}

impl Grade {
    /// The ratings that its puzzles may have, in tenths.
    pub(crate) const fn ratings(self) -> RangeInclusive<u8> {
        match self {
            Grade::Easy => 0..=14,
            Grade::Medium => 15..=24,
            Grade::Hard => 25..=44,
            Grade::Fiendish | Grade::Extreme => 45..=u8::MAX,
        }
    }
}

/// A word that names no [`Grade`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not a grade; the grades are {}", Grade::ALL.map(Grade::word).join(", "))]
pub struct GradeError {
    found: String,
}

impl FromStr for Grade {
    type Err = GradeError;

    fn from_str(word: &str) -> Result<Grade, GradeError> {
        let grade = Grade::ALL.into_iter().find(|grade| grade.word().eq_ignore_ascii_case(word));
        grade.ok_or_else(|| GradeError { found: word.to_owned() })
    }
}
