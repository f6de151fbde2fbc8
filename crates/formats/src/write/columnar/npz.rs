//! Writes `.npz`: a zip archive with an array for each column, not compressed, as `numpy.savez` does.
//!
//! An array's header holds its length and type, so the rows wait in a temporary file until the end. That
//! file is then read once for each column.

use super::datum::{ColumnType, Datum};
use super::{Content, Table};
use crate::read::plain_grid;
use crate::write::file::{Encoder, Out};
use crate::write::npy;
use crate::write::spool::Spool;
use lanedoku_core::grid::Grid;
use std::io::{self, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub(in crate::write) struct NpzEncoder {
    table: Table,
    spool: Spool,
    rows: u64,
    seen: Vec<Seen>,
}

/// What the values of a column have shown so far.
#[derive(Clone, Copy)]
struct Seen {
    column_type: Option<ColumnType>,
    /// The most that one has as text.
    characters: usize,
    has_nulls: bool,
}

impl NpzEncoder {
    /// The rows wait in `folder`, if there is one.
    pub fn new(table: Table, folder: Option<&Path>) -> NpzEncoder {
        let seen = vec![Seen { column_type: None, characters: 1, has_nulls: false }; table.columns.len()];
        NpzEncoder { table, spool: Spool::new(folder), rows: 0, seen }
    }

    /// Writes one column as an `.npy` file.
    fn write_array(&mut self, column: usize, out: &mut impl Write) -> io::Result<()> {
        let Seen { column_type, characters, .. } = self.seen[column];
        let column_type = self.table.columns[column].1.column_type(column_type);
        let length = format!("{},", self.rows);
        let mut items = match column_type {
            ColumnType::Grid => npy::header("|u1", &format!("{length} 81")),
            ColumnType::Flag => npy::header("|b1", &length),
            ColumnType::Integer | ColumnType::Long => npy::header("<i8", &length),
            ColumnType::Float => npy::header("<f8", &length),
            ColumnType::Text => npy::header(&format!("<U{characters}"), &length),
        };
        self.spool.replay(|mut rest| {
            while !rest.is_empty() {
                for at in 0..self.seen.len() {
                    let datum = Datum::take(&mut rest);
                    if at == column {
                        put_item(datum, column_type, characters, self.table.offset, &mut items);
                    }
                }
                if items.len() >= 256 << 10 {
                    out.write_all(&items)?;
                    items.clear();
                }
            }
            Ok(())
        })?;
        out.write_all(&items)
    }
}

/// A kept field that is 81 cells, in a run or in a list, becomes a grid like the columns beside it.
fn as_grid(text: &[u8]) -> Option<Grid> {
    match text {
        [b'[', b'[' | b'0'..=b'9', ..] => plain_grid(text),
        _ => str::from_utf8(text).ok().filter(|text| text.len() == 81)?.parse().ok(),
    }
}

/// Appends a value to an array. NumPy has no null, so that is zeros, -1, NaN, false or an empty string.
fn put_item(datum: Datum<'_>, column_type: ColumnType, characters: usize, offset: u8, out: &mut Vec<u8>) {
    let shifted = |digit: &u8| digit + offset;
    match (column_type, datum) {
        (ColumnType::Grid, Datum::Grid(digits)) => out.extend(digits.iter().map(shifted)),
        (ColumnType::Grid, Datum::Text(text)) if !text.is_empty() => {
            out.extend(as_grid(text).unwrap_or(Grid::EMPTY).cells().iter().map(shifted))
        }
        (ColumnType::Grid, _) => out.extend([0; 81]),
        (ColumnType::Flag, _) => out.push(matches!(datum, Datum::Flag(true)).into()),
        (ColumnType::Integer | ColumnType::Long, Datum::Integer(number)) => out.extend(number.to_le_bytes()),
        (ColumnType::Integer | ColumnType::Long, _) => out.extend((-1i64).to_le_bytes()),
        (ColumnType::Float, Datum::Integer(number)) => out.extend((number as f64).to_le_bytes()),
        (ColumnType::Float, Datum::Float(number)) => out.extend(number.to_le_bytes()),
        (ColumnType::Float, _) => out.extend(f64::NAN.to_le_bytes()),
        (ColumnType::Text, _) => {
            let (text, end) = (datum.text(), out.len() + 4 * characters);
            out.extend(String::from_utf8_lossy(&text).chars().flat_map(|it| u32::from(it).to_le_bytes()));
            out.resize(end, 0);
        }
    }
}

impl Encoder for NpzEncoder {
    fn write(&mut self, rows: &[u8], ends: &[usize], _: &mut Out<'_>) -> io::Result<()> {
        let mut rest = rows;
        for _ in ends {
            for seen in &mut self.seen {
                let datum = Datum::take(&mut rest);
                seen.has_nulls |= matches!(datum, Datum::Null);
                let (column_type, len) = match datum {
                    // That is how a reader shows a row of an array that is no grid.
                    Datum::Text(text @ (b"" | b"malformed")) => (None, text.len()),
                    Datum::Text(text) if as_grid(text).is_some() => (Some(ColumnType::Grid), text.len()),
                    Datum::Text(text) => {
                        (Some(ColumnType::Text), String::from_utf8_lossy(text).chars().count())
                    }
                    Datum::Grid(_) => (Some(ColumnType::Grid), 81),
                    Datum::Null => (None, 0),
                    // Should the column turn out to be text, no number has more characters.
                    number => (number.column_type(), 24),
                };
                ColumnType::widen(&mut seen.column_type, column_type);
                seen.characters = seen.characters.max(len);
            }
        }
        self.rows += ends.len() as u64;
        self.spool.push(rows)
    }

    fn finish(&mut self, out: &mut Out<'_>) -> io::Result<Vec<String>> {
        // Among a job's results, the status tells a missing value from a real one. A kept column has no such help.
        for ((name, content), seen) in self.table.columns.iter().zip(&self.seen) {
            let has_no_null = !matches!(seen.column_type, Some(ColumnType::Float | ColumnType::Grid));
            if matches!(content, Content::Kept) && seen.has_nulls && has_no_null {
                let cause = format!(
                    "the column {name:?} has nulls, and a NumPy array has none: leave it out with --columns, or write .parquet"
                );
                return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
            }
        }
        // A stream needs no seeking: each member's size and checksum follow it.
        let mut archive = ZipWriter::new_stream(out);
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
        for column in 0..self.seen.len() {
            archive.start_file(format!("{}.npy", self.table.columns[column].0), options)?;
            self.write_array(column, &mut archive)?;
        }
        archive.finish()?;
        Ok(Vec::new())
    }
}
