//! A job's rows in memory, column by column, for callers that hold arrays.

use super::{Answers, Columns, Heading, Holds, Job, Puzzle, Puzzles, Result, Rows, Value, Worker};
use crate::error::check_headroom;
use crate::{Batch, Error, Kind, Status};
use std::collections::TryReserveError;

/// The values of one column. A missing one is zeros, an empty text, -1, NaN or `false`.
pub enum Values {
    /// The values of each grid or solving order in turn, and how many each has.
    Cells(Vec<u8>, usize),
    Words(Vec<&'static str>),
    Texts(Vec<String>),
    Integers(Vec<i64>),
    Floats(Vec<f64>),
    Flags(Vec<bool>),
}

pub struct Array {
    pub heading: Heading,
    pub values: Values,
    pub missing: Vec<bool>,
    /// Its place among a row's fields.
    field: usize,
}

#[derive(Default)]
pub struct Table {
    pub arrays: Vec<Array>,
    /// For each row: the index of its puzzle, its status, and whether it passed the job's filter.
    pub sources: Vec<i64>,
    pub statuses: Vec<Status>,
    pub kept: Vec<bool>,
    /// The key of each row that passed, if the job gives keys.
    pub keys: Vec<u64>,
    /// The status of each puzzle, whether it has rows or not.
    pub puzzle_statuses: Vec<Status>,
    /// The puzzles whose results were cut short by a limit.
    pub cut: Vec<i64>,
}

impl Table {
    /// A table for the fields that are `wanted`, with room for so many rows of puzzles of this kind.
    fn new(columns: &Columns, wanted: &[String], kind: Kind, rows: usize) -> Result<Table> {
        let array = |(field, heading): (usize, &Heading)| {
            let values = match heading.holds {
                Holds::Puzzle => Values::Cells(Vec::new(), kind.values()),
                Holds::Solution | Holds::Answer => Values::Cells(Vec::new(), kind.of_solutions().values()),
                Holds::Order => Values::Cells(Vec::new(), 3 * 81),
                Holds::Word => Values::Words(Vec::new()),
                Holds::Integer => Values::Integers(Vec::new()),
                Holds::Float => Values::Floats(Vec::new()),
                Holds::Flag => Values::Flags(Vec::new()),
                _ => Values::Texts(Vec::new()),
            };
            Array { heading: heading.clone(), values, missing: Vec::new(), field }
        };
        let arrays =
            columns.fields().enumerate().filter(|(_, it)| wanted.contains(&it.name)).map(array).collect();
        let mut table = Table { arrays, ..Table::default() };
        table.reserve(rows).map_err(|_| Error::Impossible(format!("{rows} rows do not fit in memory")))?;
        Ok(table)
    }

    /// The same for all the fields.
    pub(super) fn whole(columns: &Columns, kind: Kind, rows: usize) -> Result<Table> {
        Table::new(columns, &Vec::from_iter(columns.fields().map(|heading| heading.name.clone())), kind, rows)
    }

    /// Makes room in the lists that take the most.
    fn reserve(&mut self, rows: usize) -> Result<(), TryReserveError> {
        for array in &mut self.arrays {
            if let Values::Cells(cells, width) = &mut array.values {
                cells.try_reserve(rows.saturating_mul(*width))?;
            }
        }
        self.sources.try_reserve(rows)
    }

    pub(crate) fn push(&mut self, source: u64, status: Status, is_kept: bool, fields: &[Value<'_>]) {
        self.sources.push(source.cast_signed());
        self.statuses.push(status);
        self.kept.push(is_kept);
        for Array { values, missing, field, heading } in &mut self.arrays {
            let value = fields[*field];
            missing.push(matches!(value, Value::Missing));
            match (values, value) {
                (Values::Cells(cells, _), Value::Grid(grid)) => cells.extend_from_slice(grid.cells()),
                (Values::Cells(cells, _), Value::AnyGrid(grid)) => grid.write_values(cells),
                (Values::Cells(cells, _), Value::Order(order)) => {
                    cells.extend(order.as_flattened().iter().map(|value| value.cast_unsigned()))
                }
                (Values::Cells(cells, width), _) => cells
                    .resize(cells.len() + *width, if heading.holds == Holds::Order { u8::MAX } else { 0 }),
                (Values::Words(words), Value::Word(word)) => words.push(word),
                (Values::Words(words), _) => words.push(""),
                (Values::Texts(texts), Value::Shown(text)) => texts.push(text.to_string()),
                (Values::Texts(texts), Value::Text(text)) => texts.push(text.into()),
                (Values::Texts(texts), _) => texts.push(String::new()),
                (Values::Integers(numbers), Value::Integer(number)) => numbers.push(number),
                (Values::Integers(numbers), _) => numbers.push(-1),
                (Values::Floats(numbers), Value::Float(number)) => numbers.push(number),
                (Values::Floats(numbers), Value::Tenths(tenths)) => numbers.push(f64::from(tenths) / 10.0),
                (Values::Floats(numbers), _) => numbers.push(f64::NAN),
                (Values::Flags(flags), value) => flags.push(matches!(value, Value::Flag(true))),
            }
        }
    }

    /// Appends a table of the same columns.
    fn append(&mut self, part: Table) -> Result<()> {
        self.reserve(part.sources.len())?;
        for (all, some) in self.arrays.iter_mut().zip(part.arrays) {
            all.missing.extend(some.missing);
            match (&mut all.values, some.values) {
                (Values::Cells(all, _), Values::Cells(some, _)) => all.extend(some),
                (Values::Words(all), Values::Words(some)) => all.extend(some),
                (Values::Texts(all), Values::Texts(some)) => check_headroom().map(|()| all.extend(some))?,
                (Values::Integers(all), Values::Integers(some)) => all.extend(some),
                (Values::Floats(all), Values::Floats(some)) => all.extend(some),
                (Values::Flags(all), Values::Flags(some)) => all.extend(some),
                _ => unreachable!("both tables were made for the same columns"),
            }
        }
        self.sources.extend(part.sources);
        self.statuses.extend(part.statuses);
        self.kept.extend(part.kept);
        self.keys.extend(part.keys);
        self.puzzle_statuses.extend(part.puzzle_statuses);
        self.cut.extend(part.cut);
        Ok(())
    }
}

/// Which puzzles and answers of a call could not be read. An empty list means that all could.
#[derive(Clone, Copy, Default)]
pub struct Malformed<'a> {
    pub puzzles: &'a [bool],
    pub answers: &'a [bool],
}

impl Batch {
    /// The `wanted` columns of a job's rows, for puzzles of this kind, and what it found in each chunk.
    /// The Python package is made of this call.
    #[doc(hidden)]
    pub fn table<P: Puzzle, J: Job>(
        &self,
        job: &J,
        kind: Kind,
        puzzles: Puzzles<P>,
        malformed: Malformed<'_>,
        wanted: &[String],
    ) -> Result<(Table, Vec<J::Found>)> {
        let columns = job.columns();
        let table =
            |puzzles: usize| Table::new(&columns, wanted, kind, puzzles.saturating_mul(job.rows_each()));
        let work = |worker: &mut Worker, some: Puzzles<P>| {
            let first = (some.first - puzzles.first) as usize;
            let mut rows =
                Collector { table: table(some.grids.len())?, first, malformed, answers: J::ANSWERS };
            job.run(worker, some, &mut rows).map(|found| (rows.table, found))
        };
        let (mut all, mut finds) = (table(puzzles.grids.len())?, Vec::new());
        self.each_chunk(puzzles, job.chunk_sizes(kind), work, |(part, found)| {
            finds.push(found);
            all.append(part)
        })?;
        Ok((all, finds))
    }
}

/// Takes the rows of the puzzles from index `first` on.
struct Collector<'a> {
    table: Table,
    first: usize,
    malformed: Malformed<'a>,
    answers: Answers,
}

impl Rows for Collector<'_> {
    fn is_readable(&self, at: usize) -> bool {
        self.malformed.puzzles.get(self.first + at) != Some(&true)
    }

    fn has_answer(&self, at: usize) -> bool {
        self.malformed.answers.get(self.first + at) != Some(&true)
    }

    fn count(&mut self, at: usize, status: Status) -> Status {
        let is_whole = self.is_readable(at) && (self.has_answer(at) || self.answers == Answers::Advisory);
        let status = if is_whole { status } else { Status::Malformed };
        self.table.puzzle_statuses.push(status);
        status
    }

    fn key(&mut self, key: u64) {
        self.table.keys.push(key);
    }

    fn row(&mut self, at: usize, status: Status, _: Value<'_>, fields: &[Value<'_>]) {
        self.table.push((self.first + at) as u64, status, true, fields);
    }

    fn left_out(&mut self, at: usize, status: Status, fields: &[Value<'_>]) {
        self.table.push((self.first + at) as u64, status, false, fields);
    }

    fn cut(&mut self, at: usize, _: impl FnOnce() -> String) {
        self.table.cut.push((self.first + at) as i64);
    }

    fn hand_on(&mut self) -> Result<()> {
        Ok(self.table.reserve(64)?)
    }
}
