//! Turning results into the rows of a format.

mod typed;

use super::npy::Array;
use super::{Opening, OutputFormat, drawing, escape};
use crate::record::{Column, Layout, Records, Schema};
use crate::stored::StoredColumns;
use lanedoku_core::any_grid::{AnyGrid, Notation};
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use std::fmt::Display;
use std::io::Write;

/// One field of a result.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Grid(&'a Grid),
    AnyGrid(&'a AnyGrid),
    Text(&'a str),
    Number(u64),
    /// A number with one decimal.
    Tenths(u8),
    /// From 0 to 1.
    Share(f64),
    Flag(bool),
    /// For a row in `npy` alone: see [`Array::Orders`].
    Order(&'a [[i8; 3]; 81]),
    /// For a row in `lines`, or JSON for a field in `jsonl`: it is written as it stands.
    Shown(&'a dyn Display),
    /// For a row in `lines` alone: two values and a space.
    Pair(&'a Value<'a>, &'a Value<'a>),
    Missing,
}

impl Value<'_> {
    /// A record's grid as it was read, if it was.
    #[inline(always)]
    pub fn of_record(column: &Column, at: usize) -> Value<'_> {
        match column.grids.get(at) {
            _ if column.fault(at).is_some() => Value::Missing,
            Some(grid) => Value::Grid(grid),
            None => Value::AnyGrid(&column.any_grids[at]),
        }
    }

    fn is_grid(self) -> bool {
        matches!(self, Value::Grid(_) | Value::AnyGrid(_))
    }
}

/// One result, in the shapes that the formats need.
#[derive(Clone, Copy)]
pub struct ResultRow<'a> {
    /// The record that it came from.
    pub origin: Option<(&'a Records, usize)>,
    pub status: Status,
    /// Its row in `lines`, if it succeeded.
    pub line: Value<'a>,
    /// Its columns in a table. With none, a kept record stands alone in `lines` too.
    pub fields: &'a [Value<'a>],
}

/// Formatted rows.
#[derive(Default)]
pub struct EncodedRows {
    pub(super) bytes: Vec<u8>,
    /// Where each row ends in `bytes`.
    pub(super) ends: Vec<usize>,
    /// For `hrm`: the solutions, laid out as the puzzles are in `bytes`.
    pub(super) labels: Vec<u8>,
}

impl EncodedRows {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
        self.labels.clear();
    }
}

/// How every row of one output is written.
pub struct RowEncoder {
    pub format: OutputFormat,
    /// If set, each row is its record as it came, from a file of this layout, and `format` means nothing.
    pub verbatim: Option<Layout>,
    pub drop_failed: bool,
    /// Whether CSV and TSV fields are written so that a spreadsheet keeps them as text.
    pub excel: bool,
    /// The symbols of an [`AnyGrid`], and the kind that sets the length of an array's rows.
    pub notation: Notation,
    blank: u8,
    keep: bool,
    /// The kept columns, then the result's.
    columns: Vec<String>,
    /// The result's columns by their own names.
    results: Vec<String>,
    /// The kept columns, if they pass from Parquet to Parquet.
    stored: Option<StoredColumns>,
    /// `columns` as JSON keys, with their colons.
    keys: Vec<Vec<u8>>,
    /// Which of the result's fields is the solution.
    solution: usize,
    /// What `hrm` adds to each digit, and `npy` if its input had it.
    offset: u8,
    /// Whether the rows of an array are [`Array::Orders`].
    has_steps: bool,
}

impl RowEncoder {
    /// `kept` describes the input if each row is to start with its columns.
    pub fn new(format: OutputFormat, results: &[&str], kept: Option<&Schema>, blank: u8) -> RowEncoder {
        let stored = kept.filter(|_| format == OutputFormat::Parquet).and_then(|input| input.stored.clone());
        let mut columns = match &stored {
            Some(stored) => stored.types.iter().map(|column| column.name().to_owned()).collect(),
            None => kept.map_or(Vec::new(), |input| input.columns.clone()),
        };
        for &result in results {
            let mut names = std::iter::once(result.to_owned()).chain((2..).map(|n| format!("{result}_{n}")));
            columns.extend(names.find(|name| !columns.contains(name)));
        }
        let key = |name: &String| {
            let mut key = Vec::new();
            escape::json(&mut key, name.as_bytes());
            key.push(b':');
            key
        };
        RowEncoder {
            format,
            verbatim: None,
            drop_failed: false,
            notation: Notation::default(),
            excel: false,
            blank: if matches!(format, OutputFormat::Golf | OutputFormat::Sdm) { b'0' } else { blank },

            keep: kept.is_some(),
            keys: if format == OutputFormat::Jsonl { columns.iter().map(key).collect() } else { Vec::new() },
            columns,
            results: results.iter().map(|&name| name.to_owned()).collect(),
            stored,
            solution: results.iter().position(|&name| name == "solution").unwrap_or(0),
            offset: u8::from(format == OutputFormat::Hrm),
            has_steps: results.contains(&"steps"),
        }
    }

    /// Writes the records of this input as they came.
    pub fn verbatim(input: &Schema, blank: u8) -> RowEncoder {
        match input.layout {
            Layout::Npy => RowEncoder::new(OutputFormat::Npy, &[], None, blank),
            Layout::Npz => RowEncoder::new(OutputFormat::Npz, &[], Some(input), blank),
            Layout::Parquet => RowEncoder::new(OutputFormat::Parquet, &[], Some(input), blank),
            layout => {
                RowEncoder { verbatim: Some(layout), ..RowEncoder::new(OutputFormat::Grid, &[], None, blank) }
            }
        }
    }

    /// Writes arrays with digit + 1.
    pub fn use_tokens(&mut self) {
        self.offset = 1;
    }

    /// What goes around the rows. `own` is the opening of the input, for records as they came.
    pub fn opening(&self, own: &[u8]) -> Opening {
        match self.verbatim {
            Some(Layout::Counted) => return Opening::Count(own.to_vec()),
            Some(Layout::Json { objects }) => return Opening::Json { text: own.to_vec(), objects },
            Some(_) => return Opening::Text(own.to_vec()),
            None => {}
        }
        match self.format {
            OutputFormat::Csv | OutputFormat::Tsv => {
                // Without the byte-order mark, Excel takes UTF-8 for an 8-bit encoding.
                let mut header = if self.excel { "\u{feff}".into() } else { Vec::new() };
                for name in &self.columns {
                    if name.starts_with(char::is_alphabetic) {
                        escape::delimited(&mut header, name.as_bytes(), self.delimiter());
                    } else {
                        self.text_field(&mut header, name.as_bytes());
                    }
                    header.push(self.delimiter());
                }
                header.pop();
                header.push(b'\n');
                Opening::Text(header)
            }
            OutputFormat::Npy if self.has_steps => Opening::Npy(Array::Orders),
            OutputFormat::Npy | OutputFormat::Hrm => {
                Opening::Npy(Array::Grids(self.notation.kind().values()))
            }
            OutputFormat::Npz => Opening::Npz(self.table()),
            OutputFormat::Parquet => Opening::Parquet(self.table()),
            OutputFormat::Golf => Opening::Count(Vec::new()),
            OutputFormat::Lines
            | OutputFormat::Sdm
            | OutputFormat::Grid
            | OutputFormat::Boxed
            | OutputFormat::Jsonl => Opening::Text(Vec::new()),
        }
    }

    #[inline(always)]
    pub fn push(&self, rows: &mut EncodedRows, row: ResultRow<'_>) {
        match (self.format, row.line) {
            // The rows that take longer to write than to make.
            (OutputFormat::Hrm, Value::Grid(grid)) if row.status.is_success() => {
                grid.write_mapped(&mut rows.bytes, |digit| digit + 1);
                self.array(&mut rows.labels, row.fields[self.solution]);
                rows.ends.push(rows.bytes.len());
            }
            (OutputFormat::Lines, Value::Grid(grid)) if !self.keep && row.status.is_success() => {
                grid.write_text(self.blank, &mut rows.bytes);
                rows.bytes.push(b'\n');
                rows.ends.push(rows.bytes.len());
            }
            _ => self.push_any(rows, row),
        }
    }

    /// Writes the rows of records that all succeeded with a filled grid, if a row is that grid alone.
    /// Returns whether it did. This is what most runs spend their time on.
    pub fn push_filled(&self, rows: &mut EncodedRows, grids: &[Grid]) -> bool {
        if self.format != OutputFormat::Lines || self.keep {
            return false;
        }
        let start = rows.bytes.len();
        rows.bytes.resize(start + 82 * grids.len(), b'\n');
        for (row, grid) in rows.bytes[start..].as_chunks_mut::<82>().0.iter_mut().zip(grids) {
            grid.map_into(row, |digit| b'0' + digit);
        }
        rows.ends.extend((1..grids.len() + 1).map(|row| start + 82 * row));
        true
    }

    fn push_any(&self, rows: &mut EncodedRows, row: ResultRow<'_>) {
        let failed = !row.status.is_success();
        if failed && self.drop_failed {
            return;
        }
        let out = &mut rows.bytes;
        let own_text = || row.origin.map_or(&[][..], |(records, at)| records.texts.get(at));
        // Without fields, the row is the record itself, and stays so if it could be read.
        let own = row.fields.is_empty() && row.line.is_grid();
        let line = if failed && !own { Value::Text(row.status.word()) } else { row.line };
        match self.format {
            _ if matches!(self.verbatim, Some(Layout::Json { .. })) => {
                out.extend_from_slice(b",\n");
                out.extend_from_slice(own_text().trim_ascii());
            }
            _ if self.verbatim.is_some() => {
                out.extend_from_slice(own_text());
                out.extend((!matches!(own_text().last(), Some(b'\n' | b'\r'))).then_some(b'\n'));
            }
            OutputFormat::Lines | OutputFormat::Sdm => {
                if let Some((records, at)) = row.origin.filter(|_| self.keep) {
                    match Value::of_record(&records.puzzles, at) {
                        // A drawing has no line of its own, and would not read back if put on one.
                        grid if grid.is_grid()
                            && matches!(records.schema.layout, Layout::Grids | Layout::Parquet) =>
                        {
                            self.plain(out, grid)
                        }
                        _ if records.schema.layout == Layout::Parquet => out.extend_from_slice(b"malformed"),
                        _ => escape::one_line(out, own_text()),
                    }
                }
                if !self.keep || !row.fields.is_empty() {
                    out.extend(self.keep.then_some(b'\t'));
                    self.plain(out, line);
                }
                out.push(b'\n');
            }
            OutputFormat::Grid | OutputFormat::Boxed => self.grid(out, line),
            OutputFormat::Csv | OutputFormat::Tsv => self.delimited(out, row),
            OutputFormat::Jsonl => self.json(out, row),
            OutputFormat::Npz | OutputFormat::Parquet => self.typed(out, row),
            OutputFormat::Npy => self.array(out, line),
            // A failed record is left out of it.
            OutputFormat::Hrm if failed => return,
            OutputFormat::Hrm => {
                self.array(out, line);
                self.array(&mut rows.labels, row.fields[self.solution]);
            }
            OutputFormat::Golf => {
                self.plain(out, row.fields[0]);
                out.push(b',');
                self.plain(out, line);
                out.push(b'\n');
            }
        }
        rows.ends.push(rows.bytes.len());
    }

    fn delimiter(&self) -> u8 {
        if self.format == OutputFormat::Tsv { b'\t' } else { b',' }
    }

    fn kept<'a>(&self, row: ResultRow<'a>) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        row.origin.filter(|_| self.keep).into_iter().flat_map(|(records, at)| records.fields_of(at))
    }

    #[inline(always)]
    fn plain(&self, out: &mut Vec<u8>, value: Value<'_>) {
        match value {
            Value::Grid(grid) => grid.write_text(self.blank, out),
            Value::AnyGrid(grid) => self.notation.write(grid, self.blank, out),
            Value::Text(text) => out.extend_from_slice(text.as_bytes()),
            Value::Number(number) => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
            Value::Tenths(tenths) => {
                out.extend_from_slice(itoa::Buffer::new().format(tenths / 10).as_bytes());
                out.extend([b'.', b'0' + tenths % 10]);
            }
            Value::Share(share) => write!(out, "{share:?}").expect("memory can be written to"),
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

    fn grid(&self, out: &mut Vec<u8>, line: Value<'_>) {
        if let Value::Grid(grid) = line {
            let symbols = grid.cells().map(|digit| if digit == 0 { self.blank } else { b'0' + digit });
            match self.format {
                OutputFormat::Boxed => drawing::boxed(out, &symbols, 3, 3),
                _ => drawing::plain(out, &symbols, 9),
            }
        } else if let Value::AnyGrid(grid) = line {
            self.notation.draw(grid, self.blank, self.format == OutputFormat::Boxed, out);
        } else {
            self.plain(out, line);
            out.push(b'\n');
        }
        out.push(b'\n');
    }

    #[inline(always)]
    fn array(&self, out: &mut Vec<u8>, value: Value<'_>) {
        match value {
            Value::Grid(grid) => grid.write_mapped(out, |digit| digit + self.offset),
            Value::Order(order) => out.extend(order.as_flattened().iter().map(|value| value.cast_unsigned())),
            _ if self.has_steps => out.extend([(-1i8).cast_unsigned(); 3 * 81]),
            Value::AnyGrid(grid) => {
                let start = out.len();
                grid.write_values(out);
                out[start..].iter_mut().for_each(|value| *value += self.offset);
            }
            _ => out.resize(out.len() + self.notation.kind().values(), 0),
        }
    }

    fn delimited(&self, out: &mut Vec<u8>, row: ResultRow<'_>) {
        let (start, delimiter) = (out.len(), self.delimiter());
        for field in self.kept(row) {
            self.text_field(out, field);
            out.push(delimiter);
        }
        for &value in row.fields {
            match value {
                Value::Text(text) => escape::delimited(out, text.as_bytes(), delimiter),
                Value::Grid(_) | Value::AnyGrid(_) if self.excel => {
                    out.extend_from_slice(br#""="""#);
                    self.plain(out, value);
                    out.extend_from_slice(br#"""""#);
                }
                _ => self.plain(out, value),
            }
            out.push(delimiter);
        }
        out.pop();
        // An empty line would be no record.
        if out[start..].iter().all(|&byte| byte == b'\t') {
            out.extend_from_slice(b"\"\"");
        }
        out.push(b'\n');
    }

    fn text_field(&self, out: &mut Vec<u8>, text: &[u8]) {
        if self.excel {
            escape::delimited(out, &escape::for_spreadsheet(text), self.delimiter())
        } else {
            escape::delimited(out, text, self.delimiter())
        }
    }

    fn json(&self, out: &mut Vec<u8>, row: ResultRow<'_>) {
        let mut keys = self.keys.iter();
        out.push(b'{');
        let literals = row.origin.map_or(&[][..], |(records, at)| records.literals_of(at));
        for (column, (field, key)) in self.kept(row).zip(&mut keys).enumerate() {
            out.extend_from_slice(key);
            match literals.get(column) {
                Some(true) => escape::json_literal(out, field),
                _ => escape::json(out, field),
            }
            out.push(b',');
        }
        for (&value, key) in row.fields.iter().zip(keys) {
            out.extend_from_slice(key);
            match value {
                Value::Grid(_) | Value::AnyGrid(_) => {
                    out.push(b'"');
                    self.plain(out, value);
                    out.push(b'"');
                }
                Value::Text(text) => escape::json(out, text.as_bytes()),
                Value::Missing => out.extend_from_slice(b"null"),
                _ => self.plain(out, value),
            }
            out.push(b',');
        }
        out.pop();
        out.extend_from_slice(b"}\n");
    }
}
