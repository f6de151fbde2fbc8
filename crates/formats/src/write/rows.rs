//! Turning results into the rows of a format.

mod captioned;
mod text;
mod typed;

use super::columnar::NpzEncoder;
use super::columns::{Columns, Holds, Value};
use super::file::{Frame, Header};
use super::join::{Keep, Origin, join};
use super::pdf::Book;
use super::spool::Spool;
use super::{OutputFormat, Style, drawing, escape, npy};
use crate::read::excerpt;
use crate::record::{Layout, Records, Schema};
use crate::stored::StoredColumns;
use lanedoku_core::any_grid::Notation;
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use std::io::Write;
use std::path::Path;

/// One result, in the shapes that the formats need.
#[derive(Clone, Copy)]
pub struct ResultRow<'a> {
    /// The record that it came from.
    pub origin: Option<(&'a Records, usize)>,
    /// That record's number in the run, from 1, if a column holds it.
    pub record: u64,
    pub status: Status,
    /// Its row in `lines`, if it succeeded.
    pub line: Value<'a>,
    /// A value for each of [`Columns::fields`].
    pub fields: &'a [Value<'a>],
}

impl<'a> ResultRow<'a> {
    /// A row that comes from no record, such as a new puzzle. Its line is its first field.
    #[inline]
    pub fn new(fields: &'a [Value<'a>]) -> ResultRow<'a> {
        ResultRow { origin: None, record: 0, status: Status::Ok, line: fields[0], fields }
    }

    #[inline(always)]
    fn given(&self) -> Value<'a> {
        self.origin.map_or(Value::Missing, |(records, at)| Value::of_record(&records.puzzles, at))
    }
}

/// Formatted rows.
#[derive(Default)]
pub struct EncodedRows {
    pub(super) bytes: Vec<u8>,
    /// Where each row ends in `bytes`.
    pub(super) ends: Vec<usize>,
    /// For `hrm`: the solutions, laid out as the puzzles are in `bytes`.
    pub(super) labels: Vec<u8>,
    /// The fields that got an apostrophe, so that a spreadsheet does not run them.
    pub guarded: u64,
}

impl EncodedRows {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn count(&self) -> u64 {
        self.ends.len() as u64
    }

    /// Appends one row of others.
    pub fn copy_row(&mut self, others: &EncodedRows, row: usize) {
        let start = row.checked_sub(1).map_or(0, |before| others.ends[before]);
        let label = others.labels.len() / others.ends.len();
        self.bytes.extend_from_slice(&others.bytes[start..others.ends[row]]);
        self.labels.extend_from_slice(&others.labels[row * label..][..label]);
        self.ends.push(self.bytes.len());
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
        self.labels.clear();
        self.guarded = 0;
    }
}

/// Where the values of an output column are found.
#[derive(Clone, Copy)]
enum Place {
    /// Among the input's columns.
    Input(usize),
    /// Among the job's, and at this place among a row's fields if it [is one](Holds::is_field).
    Job(Holds, usize),
}

/// How every row of one output is written.
pub struct RowEncoder {
    style: Style,
    /// If set, each row is its record as it came, from a file of this layout, and the format means nothing.
    copies: Option<Layout>,
    notation: Notation,
    columns: Vec<(String, Place)>,
    /// The input's columns, if they pass from Parquet to Parquet.
    stored: Option<StoredColumns>,
    /// The input's column `status`, if the job's takes its place.
    replaced: Option<usize>,
    /// The names of the columns as JSON keys, with their colons.
    keys: Vec<Vec<u8>>,
    /// What a row of `lines` starts with.
    line: Holds,
    /// Whether a row of `lines` is its record alone.
    is_record: bool,
    /// Whether some records get no row, so that a row of words must name its puzzle.
    is_selection: bool,
    /// The places among the fields of the new puzzle, the solution and the solving order.
    puzzle: Option<usize>,
    solution: Option<usize>,
    order: Option<usize>,
    /// What `hrm` adds to each digit, and `npy` if its input had it.
    offset: u8,
}

impl RowEncoder {
    /// # Errors
    /// If the options do not fit the format, or name a column that is not there.
    pub fn new(mut style: Style, results: &Columns, input: &Schema) -> Result<RowEncoder, String> {
        style.check()?;
        if matches!(style.format, OutputFormat::Golf | OutputFormat::Sdm) {
            style.blank = b'0';
        }
        let place = |origin| match origin {
            Origin::Input(at) => Place::Input(at),
            Origin::Job(at) => {
                let fields_before = results.headings[..at].iter().filter(|it| it.holds.is_field());
                Place::Job(results.headings[at].holds, fields_before.count())
            }
        };
        let stored = input.stored.clone().filter(|_| style.format == OutputFormat::Parquet);
        let as_stored = stored.as_ref().map(|stored| typed::as_stored(stored, input));
        let input = as_stored.as_ref().unwrap_or(input);
        let joined = match style.format {
            OutputFormat::Pdf => captioned::captions(results, input, &style)?,
            _ => join(results, input, style.keep, &style.columns)?,
        };
        let keeps_all = style.keep == Keep::All && style.columns.is_empty() && style.format.is_table();
        let is_replaced = |&at: &usize| keeps_all && joined.iter().all(|it| it.1 != Origin::Input(at));
        let replaced = (0..input.columns.len()).find(is_replaced);
        let columns: Vec<_> = joined.into_iter().map(|(name, origin)| (name, place(origin))).collect();
        if style.format.is_table() && columns.iter().any(|it| matches!(it.1, Place::Job(Holds::Order, _))) {
            return Err("a solving order is an array: write it with -f npy".into());
        }
        let field = |holds| results.fields().position(|heading| heading.holds == holds);
        let is_lines = style.format == OutputFormat::Lines;
        Ok(RowEncoder {
            copies: None,
            notation: input.notation,
            stored,
            keys: columns.iter().map(|(name, _)| text::key(name)).collect(),
            columns,
            replaced,
            line: results.line,
            is_record: results.headings.iter().all(|heading| !heading.is_shown),
            is_selection: results.filters
                || ((style.drop_failed || (style.drop_passed && is_lines)) && results.line == Holds::Text),
            puzzle: field(Holds::Puzzle),
            solution: field(Holds::Solution),
            order: field(Holds::Order),
            offset: u8::from(style.format == OutputFormat::Hrm),
            style,
        })
    }

    /// Writes the records of this input as they came. The format of `style` is not used.
    pub fn copying(style: Style, input: &Schema, tokens: bool) -> Result<RowEncoder, String> {
        let (format, keep, copies) = match input.layout {
            Layout::Npy => (OutputFormat::Npy, Keep::None, None),
            Layout::Npz => (OutputFormat::Npz, Keep::All, None),
            Layout::Parquet => (OutputFormat::Parquet, Keep::All, None),
            layout => (OutputFormat::Grid, Keep::None, Some(layout)),
        };
        let encoder =
            RowEncoder::new(Style { format, keep, ..style }, &Columns::new(Holds::Given, &[]), input)?;
        Ok(RowEncoder { copies, offset: tokens.into(), ..encoder })
    }

    pub fn format(&self) -> OutputFormat {
        self.style.format
    }

    pub fn notation(&self) -> Notation {
        self.notation
    }

    /// Whether the rows are those of some records only, which were chosen by their results.
    pub fn is_selection(&self) -> bool {
        self.is_selection
    }

    /// Fails if the job's status would replace a value that is none. Only an input's first records decide whether it may.
    pub fn check(&self, records: &Records) -> Result<(), String> {
        let Some(column) = self.replaced else { return Ok(()) };
        let mut values = (0..records.len()).map(|at| self.kept_text(records, at, column));
        let Some(lost) = values.find(|text| !text.is_empty() && Status::from_word(text).is_none()) else {
            return Ok(());
        };
        Err(format!(
            "{}: the status {} would be lost, since the first records have those of an earlier run, which --keep replaces: rename that column",
            records.schema.name,
            excerpt(&String::from_utf8_lossy(lost))
        ))
    }

    /// What makes a file of the rows. `own` is the opening of the input, for records as they came. `folder` is that of a
    /// file of our own, which can be written over.
    pub(super) fn frame(&self, own: &[u8], folder: Option<&Path>) -> Frame {
        let counted = |text: Vec<u8>| {
            let header = move |rows| [&text, format!("{rows}\n").as_bytes()].concat();
            Frame::Counted(Box::new(header), Spool::new(folder))
        };
        let grids = ("|u1", self.array_width().to_string());
        let (dtype, row) = if self.order.is_some() { ("|i1", "81, 3".into()) } else { grids };
        let array: Header = Box::new(move |rows| npy::header(dtype, &format!("{rows}, {row}")));
        match (self.copies, self.style.format) {
            (Some(Layout::Counted), _) => counted(own.to_vec()),
            (Some(Layout::Json { objects }), _) => Frame::Json { text: own.to_vec(), objects },
            (Some(_), _) => Frame::Text(own.to_vec()),
            (_, OutputFormat::Csv | OutputFormat::Tsv) => Frame::Text(self.header()),
            (_, OutputFormat::Npy | OutputFormat::Hrm) if folder.is_some() => Frame::Patched(array),
            (_, OutputFormat::Npy | OutputFormat::Hrm) => Frame::Counted(array, Spool::new(folder)),
            (_, OutputFormat::Npz) => Frame::Encoded(Box::new(NpzEncoder::new(self.table(), folder))),
            #[cfg(feature = "parquet")]
            (_, OutputFormat::Parquet) => {
                Frame::Encoded(Box::new(super::columnar::ParquetEncoder::new(self.table(), folder)))
            }
            (_, OutputFormat::Pdf) => Frame::Encoded(Box::new(Book::new(self.notation, &self.style))),
            (_, OutputFormat::Golf) => counted(Vec::new()),
            _ => Frame::Text(Vec::new()),
        }
    }

    /// The solution of pencilmarks is shorter than they are.
    fn array_width(&self) -> usize {
        let kind = self.notation.kind();
        if self.line == Holds::Solution { kind.of_solutions().values() } else { kind.values() }
    }

    /// Whether a row that succeeded is its line and nothing else.
    #[inline(always)]
    fn is_bare(&self) -> bool {
        self.style.format == OutputFormat::Lines && self.style.keep != Keep::All
    }

    #[inline(always)]
    pub fn push(&self, rows: &mut EncodedRows, row: ResultRow<'_>) {
        match row.line {
            // A fast path for the commonest row: a grid alone on its line.
            Value::Grid(grid) if self.is_bare() && row.status.is_success() => {
                grid.write_text(self.style.blank, &mut rows.bytes);
                rows.bytes.push(b'\n');
                rows.ends.push(rows.bytes.len());
            }
            _ => self.push_any(rows, &row),
        }
    }

    /// Writes the rows of records that all succeeded with a grid, if a row is that grid alone.
    /// Returns whether it did. This is what most runs spend their time on.
    pub fn push_grids(&self, rows: &mut EncodedRows, grids: &[Grid]) -> bool {
        if !self.is_bare() {
            return false;
        }
        let (start, blank) = (rows.bytes.len(), self.style.blank);
        rows.bytes.resize(start + 82 * grids.len(), b'\n');
        for (row, grid) in rows.bytes[start..].as_chunks_mut::<82>().0.iter_mut().zip(grids) {
            // The test for blanks would cost 3% of solving easy puzzles.
            match self.line {
                Holds::Solution => grid.map_into(row, |digit| b'0' + digit),
                _ => grid.map_into(row, |digit| if digit == 0 { blank } else { b'0' + digit }),
            }
        }
        rows.ends.extend((1..grids.len() + 1).map(|row| start + 82 * row));
        true
    }

    fn push_any(&self, rows: &mut EncodedRows, row: &ResultRow<'_>) {
        let failed = !row.status.is_success();
        let is_dropped = if failed { self.style.drop_failed } else { self.style.drop_passed };
        if is_dropped {
            return;
        }
        let out = &mut rows.bytes;
        // A failure's line is its status, but `dedupe` writes any puzzle that could be read.
        let is_shown = !failed || (self.is_record && row.line.is_grid());
        let line = if is_shown { row.line } else { Value::Word(row.status.word()) };
        let field = |place: Option<usize>| place.map_or(Value::Missing, |at| row.fields[at]);
        match self.style.format {
            _ if matches!(self.copies, Some(Layout::Json { .. })) => {
                out.extend_from_slice(b",\n");
                out.extend_from_slice(own_text(row).trim_ascii());
            }
            _ if self.copies.is_some() => {
                out.extend_from_slice(own_text(row));
                out.extend((!matches!(own_text(row).last(), Some(b'\n' | b'\r'))).then_some(b'\n'));
            }
            OutputFormat::Lines | OutputFormat::Sdm => self.line(out, row, line),
            OutputFormat::Grid | OutputFormat::Boxed => self.drawing(out, line),
            OutputFormat::Csv | OutputFormat::Tsv => rows.guarded += self.delimited(out, row),
            OutputFormat::Pdf => self.captioned(out, row),
            OutputFormat::Jsonl => self.json(out, row),
            OutputFormat::Npz | OutputFormat::Parquet => self.typed(out, row),
            OutputFormat::Npy => self.array(out, if self.order.is_some() { field(self.order) } else { line }),
            // A failed record is left out of it.
            OutputFormat::Hrm if failed => return,
            OutputFormat::Hrm => {
                self.array(out, line);
                self.array(&mut rows.labels, field(self.solution));
            }
            OutputFormat::Golf => {
                self.plain(out, if row.origin.is_some() { row.given() } else { row.line });
                out.push(b',');
                self.plain(out, if failed { line } else { field(self.solution) });
                out.push(b'\n');
            }
        }
        rows.ends.push(rows.bytes.len());
    }

    /// The value of a column that is not the input's.
    #[inline(always)]
    fn value<'a>(&self, row: &ResultRow<'a>, place: Place) -> Value<'a> {
        match place {
            Place::Job(Holds::Given, _) => row.given(),
            Place::Job(Holds::Record, _) => Value::count(row.record),
            Place::Job(Holds::Status, _) => Value::Word(row.status.word()),
            Place::Job(_, at) => row.fields[at],
            Place::Input(_) => Value::Missing,
        }
    }

    fn line(&self, out: &mut Vec<u8>, row: &ResultRow<'_>, line: Value<'_>) {
        let (given, start) = (row.given(), out.len());
        let keeps = self.style.keep == Keep::All;
        match row.origin.map(|(records, _)| records.schema.layout) {
            _ if !keeps => self.plain(out, given.only_if(self.is_selection)),
            // A drawing has no line of its own, and would not read back if put on one.
            Some(Layout::Grids | Layout::Parquet) if given.is_grid() => self.plain(out, given),
            Some(Layout::Parquet) => out.extend_from_slice(b"malformed"),
            _ => escape::one_line(out, own_text(row)),
        }
        if !(keeps && self.is_record) {
            out.extend((keeps || out.len() > start).then_some(b'\t'));
            self.plain(out, line);
        }
        out.push(b'\n');
    }

    #[inline(always)]
    fn plain(&self, out: &mut Vec<u8>, value: Value<'_>) {
        match value {
            Value::Grid(grid) => grid.write_text(self.style.blank, out),
            Value::AnyGrid(grid) => self.notation.write(grid, self.style.blank, out),
            Value::Word(text) | Value::Text(text) => out.extend_from_slice(text.as_bytes()),
            Value::Integer(number) => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
            Value::Tenths(tenths) => {
                out.extend_from_slice(itoa::Buffer::new().format(tenths / 10).as_bytes());
                out.extend([b'.', b'0' + tenths % 10]);
            }
            Value::Float(number) => write!(out, "{number:?}").expect("memory can be written to"),
            Value::Flag(flag) => out.extend_from_slice(if flag { b"true" } else { b"false" }),
            Value::Shown(shown) => write!(out, "{shown}").expect("memory can be written to"),
            Value::Pair(first, second) => self.pair(out, *first, *second),
            Value::Order(_) | Value::Missing => {}
        }
    }

    fn pair(&self, out: &mut Vec<u8>, first: Value<'_>, second: Value<'_>) {
        self.plain(out, first);
        out.push(b' ');
        self.plain(out, second);
    }

    fn drawing(&self, out: &mut Vec<u8>, line: Value<'_>) {
        let (blank, boxed) = (self.style.blank, self.style.format == OutputFormat::Boxed);
        match line {
            Value::Grid(grid) => drawing::draw(out, grid, blank, boxed),
            Value::AnyGrid(grid) => self.notation.draw(grid, blank, boxed, out),
            _ => {
                self.plain(out, line);
                out.push(b'\n');
            }
        }
        out.push(b'\n');
    }

    #[inline(always)]
    fn array(&self, out: &mut Vec<u8>, value: Value<'_>) {
        match value {
            Value::Grid(grid) => grid.write_mapped(out, |digit| digit + self.offset),
            Value::Order(order) => out.extend(order.as_flattened().iter().map(|value| value.cast_unsigned())),
            _ if self.order.is_some() => out.extend([(-1i8).cast_unsigned(); 3 * 81]),
            Value::AnyGrid(grid) => {
                let start = out.len();
                grid.write_values(out);
                out[start..].iter_mut().for_each(|value| *value += self.offset);
            }
            _ => out.resize(out.len() + self.array_width(), 0),
        }
    }
}

/// A row's record as it came.
fn own_text<'a>(row: &ResultRow<'a>) -> &'a [u8] {
    row.origin.map_or(&[], |(records, at)| records.texts.get(at))
}

/// One of the fields of a row's record, and whether it is a value other than a string.
#[inline]
fn input_field<'a>(row: &ResultRow<'a>, column: usize) -> (&'a [u8], bool) {
    row.origin.map_or((&[], true), |(records, at)| {
        let field = at * records.schema.columns.len() + column;
        (records.fields.get(field), records.is_literal.get(field) == Some(&true))
    })
}
