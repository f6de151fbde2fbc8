//! The five words for how hard a puzzle is.

#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// How hard a puzzle is, in a word. Grades sort from easy to extreme.
///
/// A grade prints as its word and parses from it, in any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// Rated under 1.5: last cells of units and hidden singles in boxes solve it.
    Easy,
    /// Rated 1.5 to 2.3: it can be solved without pencil marks.
    Medium,
    /// Rated 2.5 to 4.4: it needs triples, locked candidates, pairs, fish or wings.
    Hard,
    /// Rated 4.5 or more, yet after the techniques up to 4.4, one level of trial and error solves it.
    Fiendish,
    /// Even after the techniques up to 4.4, it needs trials within trials.
    Extreme,
}

impl Grade {
    /// Every grade, the easiest first.
    #[doc(hidden)]
    pub const ALL: [Grade; 5] = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Fiendish, Grade::Extreme];

    /// The ratings that its puzzles may have, in tenths.
    pub(crate) const fn ratings(self) -> RangeInclusive<u8> {
        match self {
            Grade::Easy => 0..=14,
            Grade::Medium => 15..=24,
            Grade::Hard => 25..=44,
            Grade::Fiendish | Grade::Extreme => 45..=u8::MAX,
        }
    }

    /// The word that `rate` prints and `--grade` takes, such as `fiendish`.
    pub const fn word(self) -> &'static str {
        match self {
            Grade::Easy => "easy",
            Grade::Medium => "medium",
            Grade::Hard => "hard",
            Grade::Fiendish => "fiendish",
            Grade::Extreme => "extreme",
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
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
