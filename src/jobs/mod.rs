//! The operations. One that goes record by record is a [`Job`]: it holds its options and all its rules, such as what
//! a limit of 0 means, names its columns, and gives rows of them. The command line and Python only bring it puzzles
//! and take its rows. Beside each job is its call of [`Batch`](crate::Batch), which gives Rust's own types.

pub mod augment;
pub mod canon;
pub mod check;
pub mod convert;
pub mod count;
pub mod dedupe;
pub mod enumerate;
pub mod explain;
pub mod generate;
pub mod minimize;
pub mod neighbors;
pub mod position;
mod puzzle;
pub mod rate;
pub mod search;
pub mod solve;
pub mod split;
pub mod stats;
pub mod table;
mod worker;

pub use lanedoku_formats::write::{Columns, Heading, Holds, Value};
pub use puzzle::Puzzle;
pub(crate) use worker::Setup;
pub use worker::Worker;

use crate::error::Result;
use crate::{Error, Grid, Kind, Status};
use lanedoku_core::engine::ChunkSizes;
use std::ops::Range;

/// One operation with its options.
pub trait Job: Sync {
    /// What it tells of a chunk besides the rows, such as counts for a summary.
    type Found: Default + Send;

    /// Whether its results depend on [`Puzzles::number`].
    const NUMBERED: bool = false;

    const ANSWERS: Answers = Answers::Optional;

    /// Whether it takes this size, or pencilmarks.
    fn takes(_kind: Kind) -> bool {
        true
    }

    /// By default it has no rows, and only finds things out.
    fn columns(&self) -> Columns {
        Columns::new(Holds::Text, &[])
    }

    fn chunk_sizes(&self, _kind: Kind) -> ChunkSizes {
        ChunkSizes::QUICK
    }

    /// The rows that a puzzle usually gets.
    fn rows_each(&self) -> usize {
        1
    }

    /// Gives `out` the rows of the puzzles. A slow job may stop early, when its worker says so, but not before the first.
    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Ran<Self>;
}

/// How a job's run on one chunk ends.
type Ran<J> = Result<<J as Job>::Found>;

/// What a job needs of the answers or solutions that come with its puzzles. For a missing one it gets an empty grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answers {
    /// A record fails without one that can be read. An unreadable one comes as an empty grid too.
    Required,
    /// A record fails if it has one that cannot be read. That comes as a grid that breaks the rules.
    Optional,
    /// No record fails for its answer. An unreadable one counts as missing.
    Advisory,
}

/// Takes a job's rows, for a file or for arrays. `at` is a place among the puzzles that the job was given.
pub trait Rows {
    /// Whether the record was a puzzle. If not, the job has a grid in its place that breaks the rules.
    fn is_readable(&self, at: usize) -> bool;

    /// The same for its answer, if there are answers.
    fn has_answer(&self, at: usize) -> bool;

    /// Says how a puzzle fared, once for each. Returns the status, or `Malformed` if the record could not be read.
    fn count(&mut self, at: usize, status: Status) -> Status;

    /// The same for a failure whose cause only the job knows.
    fn count_because(&mut self, at: usize, status: Status, _cause: String) -> Status {
        self.count(at, status)
    }

    /// Adds a row. `fields` are the values of [`Columns::fields`], and `line` is the row in formats without columns.
    fn row(&mut self, at: usize, status: Status, line: Value<'_>, fields: &[Value<'_>]);

    /// Gives the row just added a key, such as its rank, for a caller that chooses among the rows. A job gives all rows one or none.
    fn key(&mut self, key: u64);

    /// Shows a row that the job's filter leaves out. Arrays keep it, so that their rows stay beside the puzzles.
    fn left_out(&mut self, _at: usize, _status: Status, _fields: &[Value<'_>]) {}

    /// Counts and adds all the rows at once, if each is just its grid and that is quicker. Returns whether it did.
    fn all_at_once(&mut self, _grids: &[Grid], _statuses: &[Status]) -> bool {
        false
    }

    /// Says that a limit has cut a puzzle's results short.
    fn cut(&mut self, at: usize, warning: impl FnOnce() -> String);

    /// A job that multiplies its input calls this between rows, which bounds the memory.
    fn hand_on(&mut self) -> Result<()>;
}

/// Consecutive puzzles of a run.
#[derive(Clone, Copy)]
pub struct Puzzles<'a, P = Grid> {
    pub grids: &'a [P],
    /// An answer or a solution for each, if the caller has them.
    pub answers: Option<&'a [P]>,
    /// Each one's number in the run, from 0. If this is empty, they count up from `first`.
    pub numbers: &'a [u64],
    pub first: u64,
}

impl<'a, P: Puzzle> Puzzles<'a, P> {
    pub fn new(grids: &'a [P]) -> Puzzles<'a, P> {
        Puzzles { grids, answers: None, numbers: &[], first: 0 }
    }

    /// # Errors
    /// Unless there is one answer for each puzzle.
    pub fn with_answers(grids: &'a [P], answers: Option<&'a [P]>) -> Result<Puzzles<'a, P>> {
        match answers.map(<[P]>::len) {
            Some(others) if others != grids.len() => Err(Error::Lengths { puzzles: grids.len(), others }),
            _ => Ok(Puzzles { answers, ..Puzzles::new(grids) }),
        }
    }

    /// The answer or solution that came with a puzzle. An empty grid stands for one that is missing.
    fn answer(&self, at: usize) -> Option<&'a P> {
        self.answers.map(|all| &all[at]).filter(|&grid| *grid != grid.no_solution())
    }

    /// The same, if it solves the puzzle. Of a puzzle's several solutions, it is the one that a model would learn.
    fn right_answer(&self, at: usize) -> Option<&'a P> {
        self.answer(at).filter(|answer| self.grids[at].judge(answer) == Status::Ok)
    }

    /// A seeded result depends on this number, and so not on where the chunks were cut.
    pub fn number(&self, at: usize) -> u64 {
        self.numbers.get(at).copied().unwrap_or(self.first + at as u64)
    }

    pub fn slice(&self, range: Range<usize>) -> Puzzles<'a, P> {
        Puzzles {
            first: self.first + range.start as u64,
            grids: &self.grids[range.clone()],
            answers: self.answers.map(|answers| &answers[range.clone()]),
            numbers: self.numbers.get(range).unwrap_or_default(),
        }
    }
}

/// The kind of the first puzzle.
fn kind_of<P: Puzzle>(puzzles: &[P]) -> Kind {
    puzzles.first().map_or(Kind::default(), P::kind)
}

/// What to say of a kind that a job does not take.
pub fn refusal(kind: Kind) -> String {
    format!("these are {kind} puzzles, and this is for ordinary 9x9 puzzles only")
}

/// A limit on solutions as users give it: 0 is no limit.
fn limit_or_none(limit: u64) -> u64 {
    if limit == 0 { u64::MAX } else { limit }
}
