//! Classes of equivalent records.

mod seen;

use super::solve::only_solutions;
use super::{Puzzle, Puzzles, Worker, kind_of};
use crate::batch::{Batch, room_for};
use crate::error::{Error, Result};
use lanedoku_core::any_grid::Kind;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::named_enum;
use lanedoku_core::status::Status;
pub use seen::Key;
pub(super) use seen::Seen;

named_enum! {
    /// What makes two records one. Equivalence cannot be told for 12x12, 16x16 and pencilmarks.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub enum DedupeBy {
        /// Equivalent puzzles. An ordinary 9x9 puzzle has also leaked if one that it is held against has an equivalent
        /// solution.
        #[default]
        Auto = "auto",
        /// The same cells.
        Text = "text",
        /// Equivalent puzzles.
        Puzzle = "puzzle",
        /// Equivalent solutions.
        Solution = "solution",
    }
    /// The name that `--by` takes.
    pub const fn name;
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

/// What [`Batch::dedupe`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deduped {
    /// For each puzzle, its verdict, or the status that says why it has no class. The command line keeps those.
    pub verdicts: Vec<Result<Verdict, Status>>,
    /// The puzzles of `against` that have no class. Nothing was compared with them, so a leak may have been missed.
    pub against_failures: u64,
}

impl<P: Puzzle> Batch<P> {
    /// Finds the puzzles that repeat an earlier one, and those that occur in `against`, which may be empty.
    ///
    /// ```
    /// use lanedoku::{Batch, DedupeBy, Recipe, Verdict};
    ///
    /// let made = Batch::new().generate(&Recipe::new(1), 0..2)?.puzzles;
    /// let (train, test) = ([made[0]], [made[1], made[0], made[1]]);
    /// let deduped = Batch::new().dedupe(&test, &train, DedupeBy::Puzzle)?;
    /// assert_eq!(deduped.verdicts, [Ok(Verdict::Kept), Ok(Verdict::Leaked(0)), Ok(Verdict::Duplicate(0))]);
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Impossible`] if the classes do not fit in memory, or cannot be told for this kind of puzzle.
    pub fn dedupe(&self, puzzles: &[P], against: &[P], by: DedupeBy) -> Result<Deduped> {
        let mut all = Deduped { verdicts: room_for(puzzles.len())?, against_failures: 0 };
        let (mut classes, mut places, first) = (Classes::default(), 0.., against.len() as u64);
        let classify = Classify::new(by, kind_of(puzzles), !against.is_empty())?;
        let work = |worker: &mut Worker, some: Puzzles<P>| classify.keys(worker, some.grids);
        self.each_chunk(Puzzles::new(against), ChunkSizes::QUICK, work, |keys| {
            all.against_failures +=
                classes.judge(&keys, &mut places)?.iter().filter(|it| it.is_err()).count() as u64;
            Ok(())
        })?;
        classes.begin_input(first);
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::QUICK, work, |keys| {
            all.verdicts.extend(classes.judge(&keys, &mut places)?.into_iter().map(
                |verdict| match verdict {
                    Ok(Verdict::Duplicate(twin)) => Ok(Verdict::Duplicate(twin - first)),
                    other => other,
                },
            ));
            Ok(())
        })?;
        Ok(all)
    }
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
    /// If they count as well: the same for each puzzle's only solution.
    solutions: Vec<Result<Key, Status>>,
}

impl Classify {
    /// Fails where the classes cannot be told: comparing texts in their place would miss every disguised copy.
    pub fn new(by: DedupeBy, kind: Kind, has_against: bool) -> Result<Classify> {
        let compared = if by == DedupeBy::Solution { kind.of_solutions() } else { kind };
        if by != DedupeBy::Text && !compared.has_minlex() {
            return Err(Error::Impossible(format!(
                "disguised copies of {kind} puzzles cannot be found: give --by text to compare just their cells"
            )));
        }
        Ok(Classify { by, with_solutions: by == DedupeBy::Auto && has_against && kind.is_ordinary() })
    }

    pub fn keys<P: Puzzle>(self, worker: &mut Worker, puzzles: &[P]) -> Result<Keys> {
        let mut keys = Keys { classes: Vec::with_capacity(puzzles.len()), solutions: Vec::new() };
        if self.by == DedupeBy::Solution || self.with_solutions {
            for solution in only_solutions(worker, puzzles)?.iter() {
                worker.setup.cancel.check()?;
                keys.solutions.push(solution.map(|solution| class_of(worker, solution)));
            }
        }
        if self.by == DedupeBy::Solution {
            return Ok(Keys { classes: keys.solutions, solutions: Vec::new() });
        }
        for puzzle in puzzles {
            worker.setup.cancel.check()?;
            keys.classes.push(match self.by {
                DedupeBy::Text => Ok(puzzle.key()),
                _ if puzzle.has_conflict() => Err(Status::Conflict),
                _ => Ok(class_of(worker, puzzle)),
            });
        }
        Ok(keys)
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

    /// Notes the classes of the next puzzles, which have these places. A verdict names the twin by its place.
    pub fn judge(
        &mut self,
        keys: &Keys,
        places: impl Iterator<Item = u64>,
    ) -> Result<Vec<Result<Verdict, Status>>> {
        let mut verdicts = Vec::with_capacity(keys.classes.len());
        for ((at, class), place) in keys.classes.iter().enumerate().zip(places) {
            if at.is_multiple_of(Seen::AHEAD) {
                self.seen.expect(keys.classes[at..].iter().take(Seen::AHEAD).flatten());
            }
            verdicts.push(match class {
                Ok(key) => Ok(self.verdict(key, keys.solutions.get(at), place)?),
                Err(status) => Err(*status),
            });
        }
        Ok(verdicts)
    }

    #[inline]
    fn verdict(&mut self, key: &Key, solution: Option<&Result<Key, Status>>, place: u64) -> Result<Verdict> {
        let same_solution = match solution {
            Some(Ok(key)) if self.input_place.is_none() => self.solutions.add(key, place)?,
            Some(Ok(key)) => self.solutions.find(key),
            _ => None,
        };
        Ok(match (self.seen.add(key, place)?, same_solution) {
            (Some(twin), _) if self.input_place.is_none_or(|first| twin < first) => Verdict::Leaked(twin),
            (_, Some(twin)) => Verdict::Leaked(twin),
            (Some(twin), None) => Verdict::Duplicate(twin),
            (None, None) => Verdict::Kept,
        })
    }
}

/// The key of a grid's class. Where there is no minlex form, it is that of the grid itself.
#[inline]
pub(super) fn class_of<P: Puzzle>(worker: &mut Worker, grid: &P) -> Key {
    grid.minlex(worker, false).map_or(*grid, |(form, _)| form).key()
}
