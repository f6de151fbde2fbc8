//! The named, typed columns of a job's results, and the values in them.

use crate::record::Column;
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::grid::Grid;
use std::fmt::Display;

lanedoku_core::named_enum! {
    /// What a column holds.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Holds {
        /// The record's puzzle, as it was read.
        Given = "given",
        /// The record's number in the run, from 1.
        Record = "record",
        /// The row's status.
        Status = "status",
        /// A puzzle that the job has made.
        Puzzle = "puzzle",
        /// A solution that the job has found.
        Solution = "solution",
        /// The answer or solution that came with the record.
        Answer = "answer",
        /// One of a few words, such as a grade.
        Word = "word",
        Text = "text",
        Json = "json",
        Integer = "integer",
        Float = "float",
        Flag = "flag",
        /// The cells in solving order, each with its digit and technique.
        Order = "order",
    }
    /// The word by which the Python package knows it.
    pub const fn name;
}

impl Holds {
    /// Whether a job gives this value among the fields of a row. The others are known without it.
    pub fn is_field(self) -> bool {
        !matches!(self, Holds::Given | Holds::Record | Holds::Status)
    }
}

/// The name and type of one column.
#[derive(Clone, Debug)]
pub struct Heading {
    pub name: String,
    pub holds: Holds,
    /// Whether it is written unasked. `--columns` can ask for the others.
    pub is_shown: bool,
}

/// The columns of a job's rows.
#[derive(Clone, Debug)]
pub struct Columns {
    pub headings: Vec<Heading>,
    /// What a row starts with in the formats that have no columns, such as `lines`.
    pub line: Holds,
    /// Whether the job gives no row to a puzzle that fails its test, as `rate --grade` does.
    pub filters: bool,
    /// Whether the record's solution is that of the new puzzle too.
    pub keeps_solution: bool,
}

impl Columns {
    pub fn new(line: Holds, shown: &[(&str, Holds)]) -> Columns {
        Columns { headings: Vec::new(), line, filters: false, keeps_solution: false }.and(true, shown)
    }

    /// Adds columns, which are written unasked if `is_shown`.
    pub fn and(mut self, is_shown: bool, more: &[(&str, Holds)]) -> Columns {
        let heading = |&(name, holds): &(&str, Holds)| Heading { name: name.into(), holds, is_shown };
        self.headings.extend(more.iter().map(heading));
        self
    }

    /// Adds columns that the job fills only if `are_made`.
    pub fn and_if(self, are_made: bool, more: &[(&str, Holds)]) -> Columns {
        self.and(true, if are_made { more } else { &[] })
    }

    /// The headings of a row's fields, in their order.
    pub fn fields(&self) -> impl Iterator<Item = &Heading> {
        self.headings.iter().filter(|heading| heading.holds.is_field())
    }
}

/// One value of a row.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Grid(&'a Grid),
    AnyGrid(&'a AnyGrid),
    Word(&'static str),
    Text(&'a str),
    Integer(i64),
    /// A number with one decimal.
    Tenths(u8),
    Float(f64),
    Flag(bool),
    Order(&'a [[i8; 3]; 81]),
    /// A row of `lines`, or JSON. Its text is made only if it is written.
    Shown(&'a dyn Display),
    /// For a row in `lines` alone: two values and a space.
    Pair(&'a Value<'a>, &'a Value<'a>),
    Missing,
}

impl<'a> Value<'a> {
    /// A record's grid as it was read, if it was.
    #[inline(always)]
    pub fn of_record(column: &'a Column, at: usize) -> Value<'a> {
        match column.grids.get(at) {
            _ if column.fault(at).is_some() => Value::Missing,
            Some(grid) => Value::Grid(grid),
            None => Value::AnyGrid(&column.any_grids[at]),
        }
    }

    /// A count as an integer. No run lasts long enough for one to pass `i64::MAX`.
    #[inline]
    pub fn count(count: impl Into<u64>) -> Value<'a> {
        Value::Integer(count.into().try_into().unwrap_or(i64::MAX))
    }

    /// This value if `is_known`, or else a missing one.
    #[inline(always)]
    pub fn only_if(self, is_known: bool) -> Value<'a> {
        if is_known { self } else { Value::Missing }
    }

    pub(super) fn is_grid(self) -> bool {
        matches!(self, Value::Grid(_) | Value::AnyGrid(_))
    }
}
