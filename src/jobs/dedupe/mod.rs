//! Classes of equivalent records.

mod seen;

use super::solve::only_solutions;
use super::{Puzzle, Worker};
use crate::error::Error;
use lanedoku_core::any_grid::Kind;
use lanedoku_core::status::Status;
pub use seen::Key;
pub(super) use seen::Seen;

/// What makes two records one. Equivalence cannot be told for 12x12, 16x16 and pencilmarks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DedupeBy {
    /// The same cells.
    Text,
    /// Equivalent puzzles.
    Puzzle,
    /// Equivalent solutions.
    Solution,
    /// Equivalent puzzles. An ordinary 9x9 puzzle has also leaked if one that it is held against has an equivalent
    /// solution.
    #[default]
    Auto,
}

impl DedupeBy {
    #[doc(hidden)]
    pub const ALL: [DedupeBy; 4] = [DedupeBy::Auto, DedupeBy::Text, DedupeBy::Puzzle, DedupeBy::Solution];

    /// The name that `--by` takes.
    pub const fn name(self) -> &'static str {
        match self {
            DedupeBy::Auto => "auto",
            DedupeBy::Text => "text",
            DedupeBy::Puzzle => "puzzle",
            DedupeBy::Solution => "solution",
        }
    }
}

/// What becomes of a puzzle that has a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is the first of its class.
    Kept,
    /// The earlier puzzle with this index is of the same class.
    Duplicate(u64),
    /// The puzzle with this index, in the list that it was held against, is of the same class.
    Leaked(u64),
}

/// The part of `dedupe` that runs on every thread.
#[derive(Clone, Copy)]
pub(crate) struct Classify {
    by: DedupeBy,
    /// Whether a puzzle's solution can show a leak too.
    with_solutions: bool,
}

/// The classes of some puzzles.
#[derive(Default)]
pub(crate) struct Keys {
    /// Each puzzle's class, or why it has none.
    pub classes: Vec<Result<Key, Status>>,
    /// If they count as well: the class of each puzzle's solution, if it has just one.
    solutions: Vec<Option<Key>>,
}

impl Classify {
    /// Fails where the classes cannot be told: comparing texts in their place would miss every disguised copy.
    pub fn new(by: DedupeBy, kind: Kind, has_against: bool) -> Result<Classify, Error> {
        if by != DedupeBy::Text
            && !if by == DedupeBy::Solution { kind.of_solutions() } else { kind }.has_minlex()
        {
            return Err(Error::Impossible(format!(
                "disguised copies of {kind} puzzles cannot be found: give --by text to compare just their cells"
            )));
        }
        Ok(Classify { by, with_solutions: by == DedupeBy::Auto && has_against && kind.is_ordinary() })
    }

    pub fn keys<P: Puzzle>(self, worker: &mut Worker<'_>, puzzles: &[P]) -> Result<Keys, Error> {
        let classes = keys(worker, self.by, puzzles)?;
        let solutions = keys(worker, DedupeBy::Solution, if self.with_solutions { puzzles } else { &[] })?;
        Ok(Keys { classes, solutions: solutions.into_iter().map(Result::ok).collect() })
    }
}

/// The part that runs in order: first on the puzzles to hold the input against, then on the input.
///
/// The caller gives each puzzle a *place*, a number that rises through both lists.
#[derive(Default)]
pub(crate) struct Classes {
    seen: Seen,
    /// Those of the solutions of the puzzles to hold the input against.
    solutions: Seen,
    /// The input's first place, once the input has begun.
    input_place: Option<u64>,
}

impl Classes {
    pub fn begin_input(&mut self, place: u64) {
        self.input_place = Some(place);
    }

    /// Notes the class of the puzzle `at` in `keys`. A verdict names the twin by its place.
    #[inline]
    pub fn judge(
        &mut self,
        Keys { classes: keys, solutions }: &Keys,
        at: usize,
        place: u64,
    ) -> Result<Result<Verdict, Status>, Error> {
        if at.is_multiple_of(Seen::AHEAD) {
            self.seen.expect(keys[at..].iter().take(Seen::AHEAD).flatten());
        }
        let key = match &keys[at] {
            Ok(key) => key,
            Err(status) => return Ok(Err(*status)),
        };
        let same_solution = match solutions.get(at) {
            Some(Some(key)) if self.input_place.is_none() => self.solutions.add(key, place)?,
            Some(Some(key)) => self.solutions.find(key),
            _ => None,
        };
        Ok(Ok(match (self.seen.add(key, place)?, same_solution) {
            (Some(twin), _) if self.input_place.is_none_or(|first| twin < first) => Verdict::Leaked(twin),
            (_, Some(twin)) => Verdict::Leaked(twin),
            (Some(twin), None) => Verdict::Duplicate(twin),
            (None, None) => Verdict::Kept,
        }))
    }
}

/// The key of a grid's class. Where there is no minlex form, it is that of the grid itself.
#[inline]
pub(super) fn class_of<P: Puzzle>(worker: &mut Worker<'_>, grid: &P) -> Key {
    grid.minlex(worker, false).map_or(*grid, |(form, _)| form).key()
}

fn keys<P: Puzzle>(
    worker: &mut Worker<'_>,
    by: DedupeBy,
    puzzles: &[P],
) -> Result<Vec<Result<Key, Status>>, Error> {
    let solved = if by == DedupeBy::Solution && !puzzles.is_empty() {
        Some(only_solutions(worker, puzzles)?)
    } else {
        None
    };
    let mut keys = Vec::with_capacity(puzzles.len());
    for (at, puzzle) in puzzles.iter().enumerate() {
        worker.cancel.check()?;
        keys.push(match &solved {
            _ if by == DedupeBy::Text => Ok(puzzle.key()),
            None if puzzle.has_conflict() => Err(Status::Conflict),
            None => Ok(class_of(worker, puzzle)),
            Some(solved) if solved.statuses[at].is_success() => Ok(class_of(worker, &solved.grids[at])),
            Some(solved) => Err(solved.statuses[at]),
        });
    }
    Ok(keys)
}
