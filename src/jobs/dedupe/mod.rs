//! Classes of equivalent records.

mod forms;
mod seen;

use super::{Answers, ChunkSizes, Job, Puzzle, Puzzles, Ran, Result, Rows, Worker, kind_of};
use crate::batch::append;
use crate::{Batch, Error, Kind, Status};
pub(crate) use forms::{Forms, form_of};
use lanedoku_core::named_enum;
pub(super) use seen::{Key, Seen};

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
    /// The puzzles of `against` that have several solutions and came with none. Only their equivalents count as leaks.
    pub against_ambiguous: u64,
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
        self.dedupe_with_solutions((puzzles, None), (against, None), by)
    }

    /// The same for lists that may each come with solutions. A puzzle that has several goes by the one beside it.
    ///
    /// # Errors
    /// Also [`Error::Lengths`] unless a list with solutions has one for each puzzle.
    pub fn dedupe_with_solutions(
        &self,
        puzzles: (&[P], Option<&[P]>),
        against: (&[P], Option<&[P]>),
        by: DedupeBy,
    ) -> Result<Deduped> {
        let classify = Classify::new(by, kind_of(puzzles.0), !against.0.is_empty())?;
        let work = |worker: &mut Worker, some: Puzzles<P>| classify.keys(worker, some);
        let mut classes = Classes::default();
        let mut judge = |(list, solutions), is_input| {
            let (list, mut verdicts, mut places) = (Puzzles::with_answers(list, solutions)?, Vec::new(), 0..);
            let gather = |keys| append(&mut verdicts, &classes.judge(&keys, is_input, &mut places)?);
            self.each_chunk(list, ChunkSizes::QUICK, work, gather).map(|()| verdicts)
        };
        let against_failures = judge(against, false)?.iter().filter(|it| it.is_err()).count() as u64;
        let verdicts = judge(puzzles, true)?;
        Ok(Deduped { verdicts, against_failures, against_ambiguous: classes.ambiguous })
    }
}

/// The part of `dedupe` that runs on every thread. A record fails if it has no class.
pub(crate) struct Classify {
    by: DedupeBy,
    /// Whether a puzzle's solution can show a leak too.
    with_solutions: bool,
}

/// For each of some puzzles its verdict, or why it has no class.
pub(crate) type Verdicts = Vec<Result<Verdict, Status>>;

/// The classes of some puzzles.
#[derive(Default)]
pub(crate) struct Keys {
    /// Each puzzle's class, or why it has none.
    classes: Vec<Result<Key, Status>>,
    /// If they count as well: the same for each puzzle's solution.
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

    fn keys<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>) -> Result<Keys> {
        let mut keys = |by| -> Result<Vec<_>> {
            Ok(Forms(by).of(worker, puzzles)?.iter().map(|form| form.map(Key::of_puzzle)).collect())
        };
        let solutions = if self.with_solutions { keys(DedupeBy::Solution)? } else { Vec::new() };
        Ok(Keys { classes: keys(self.by)?, solutions })
    }
}

impl Job for Classify {
    type Found = Keys;
    const ANSWERS: Answers = Answers::Advisory;

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Ran<Self> {
        let mut keys = self.keys(worker, puzzles)?;
        for (at, class) in keys.classes.iter_mut().enumerate() {
            if !out.is_readable(at) {
                *class = Err(Status::Malformed);
            }
            out.count(at, class.err().unwrap_or(Status::Ok));
        }
        Ok(keys)
    }
}

/// The part that runs in order: first on the puzzles to hold the input against, then on the input.
///
/// The caller gives each puzzle a *place*, a number of up to 47 bits by which a verdict names a twin.
#[derive(Default)]
pub(crate) struct Classes {
    /// For each class: twice the place of its first puzzle, plus one if that was in the input.
    seen: Seen,
    /// The classes of the solutions of the puzzles to hold the input against.
    solutions: Seen,
    /// How many of those puzzles have several solutions, and none to go by.
    pub ambiguous: u64,
}

impl Classes {
    /// Notes the classes of the next puzzles, which have these places.
    pub fn judge(
        &mut self,
        keys: &Keys,
        is_input: bool,
        places: impl Iterator<Item = u64>,
    ) -> Result<Verdicts> {
        let mut verdicts = Vec::with_capacity(keys.classes.len());
        let is_ambiguous = |key: &&Result<Key, Status>| !is_input && matches!(key, Err(Status::Multiple));
        self.ambiguous += keys.solutions.iter().filter(is_ambiguous).count() as u64;
        for ((at, class), place) in keys.classes.iter().enumerate().zip(places) {
            if at.is_multiple_of(Seen::AHEAD) {
                self.seen.expect(keys.classes[at..].iter().take(Seen::AHEAD).flatten());
            }
            let same_solution = match keys.solutions.get(at) {
                Some(Ok(key)) if is_input => self.solutions.find(key),
                Some(Ok(key)) => self.solutions.add(key, place)?,
                _ => None,
            };
            verdicts.push(match class {
                Ok(key) => Ok(match (self.seen.add(key, 2 * place + u64::from(is_input))?, same_solution) {
                    (Some(twin), _) if twin % 2 == 0 => Verdict::Leaked(twin / 2),
                    (_, Some(twin)) => Verdict::Leaked(twin),
                    (Some(twin), None) => Verdict::Duplicate(twin / 2),
                    (None, None) => Verdict::Kept,
                }),
                Err(status) => Err(*status),
            });
        }
        Ok(verdicts)
    }
}
