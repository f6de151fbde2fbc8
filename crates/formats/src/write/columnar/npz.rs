//! Writes `.npz`: a zip archive with an array for each column, not compressed, as `numpy.savez` does.
//!
//! An array's header holds its length and type, so the rows wait in a temporary file until the end. That
//! file is then read once for each column.

use super::datum::{ColumnType, Datum};
use super::{Content, Emit, Encoder, Table};
use crate::stored::put_sized;
use crate::threads::Threads;
use crate::write::npy;
use lanedoku_core::grid::Grid;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use tempfile::SpooledTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// The rows stay in memory up to this size.
const SPOOL: usize = 8 << 20;

pub(super) struct NpzEncoder {
    table: Table,
    /// Blocks of whole rows, each after its size.
    spool: SpooledTempFile,
    blocks: u64,
    rows: u64,
    /// For each column, the type that holds its values so far, and the most characters that one has.
    seen: Vec<(Option<ColumnType>, usize)>,
    /// For each column, whether it has a null.
    has_nulls: Vec<bool>,
    buffer: Vec<u8>,
}

impl NpzEncoder {
    pub fn new(table: Table, folder: Option<&Path>) -> NpzEncoder {
        let spool =
            folder.map_or_else(|| SpooledTempFile::new(SPOOL), |it| SpooledTempFile::new_in(SPOOL, it));
        NpzEncoder {
            seen: vec![(None, 1); table.columns.len()],
            has_nulls: vec![false; table.columns.len()],
            table,
            spool,
            blocks: 0,
            rows: 0,
            buffer: Vec::new(),
        }
    }

    /// Emits one column as an `.npy` file.
    fn write_array(&mut self, column: usize, emit: Emit<'_>) -> io::Result<()> {
        let (seen, characters) = self.seen[column];
        let column_type = self.table.columns[column].1.column_type(seen);
        let length = format!("{},", self.rows);
        emit(&match column_type {
            ColumnType::Grid => npy::Array::Grids(81).header(self.rows),
            ColumnType::Flag => npy::header("|b1", &length),
            ColumnType::Integer | ColumnType::Long => npy::header("<i8", &length),
            ColumnType::Float => npy::header("<f8", &length),
            ColumnType::Text => npy::header(&format!("<U{characters}"), &length),
        })?;
        self.spool.rewind()?;
        let (mut size, mut items) = ([0; 4], Vec::new());
        for _ in 0..self.blocks {
            self.spool.read_exact(&mut size)?;
            self.buffer.resize(u32::from_le_bytes(size) as usize, 0);
            self.spool.read_exact(&mut self.buffer)?;
            let mut rest = &self.buffer[..];
            for at in (0..self.seen.len()).cycle() {
                if rest.is_empty() {
                    break;
                }
                let datum = Datum::take(&mut rest);
                if at == column {
                    put_item(datum, column_type, characters, &self.table, &mut items);
                }
                if items.len() >= 256 << 10 {
                    emit(&items)?;
                    items.clear();
                }
            }
        }
        emit(&items)
    }
}

/// A kept field that is 81 cells becomes a grid, like the columns beside it.
fn as_grid(text: &[u8]) -> Option<Grid> {
    str::from_utf8(text).ok().filter(|text| text.len() == 81)?.parse().ok()
}

/// Appends a value to an array. NumPy has no null, so that is zeros, -1, NaN, false or an empty string.
fn put_item(datum: Datum<'_>, column_type: ColumnType, characters: usize, table: &Table, out: &mut Vec<u8>) {
    let shifted = |digit: &u8| digit + table.offset;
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
            let (mut text, end) = (Vec::new(), out.len() + 4 * characters);
            datum.write_text(table.blank, &mut text);
            out.extend(String::from_utf8_lossy(&text).chars().flat_map(|it| u32::from(it).to_le_bytes()));
            out.resize(end, 0);
        }
    }
}

impl Encoder for NpzEncoder {
    fn write(&mut self, rows: &[u8], ends: &[usize], _: &Threads, _: Emit<'_>) -> io::Result<()> {
        let mut rest = rows;
        for _ in ends {
            for ((seen, characters), has_nulls) in self.seen.iter_mut().zip(&mut self.has_nulls) {
                let datum = Datum::take(&mut rest);
                *has_nulls |= matches!(datum, Datum::Null);
                let (column_type, len) = match datum {
                    // That is how a reader shows a row of an array that is no grid.
                    Datum::Text(text @ (b"" | b"malformed")) => (None, text.len()),
                    Datum::Text(text) if as_grid(text).is_some() => (Some(ColumnType::Grid), 81),
                    Datum::Text(text) => {
                        (Some(ColumnType::Text), String::from_utf8_lossy(text).chars().count())
                    }
                    Datum::Grid(_) => (Some(ColumnType::Grid), 81),
                    Datum::Null => (None, 0),
                    // Should the column turn out to be text, no number has more characters.
                    number => (number.column_type(), 24),
                };
                ColumnType::widen(seen, column_type);
                *characters = len.max(*characters);
            }
        }
        (self.blocks, self.rows) = (self.blocks + 1, self.rows + ends.len() as u64);
        self.buffer.clear();
        put_sized(&mut self.buffer, rows);
        self.spool.write_all(&self.buffer)
    }

    fn finish(&mut self, _: &Threads, emit: Emit<'_>) -> io::Result<()> {
        // Among a job's results, the status tells a missing value from a real one. A kept column has no such help.
        for (at, (name, content)) in self.table.columns.iter().enumerate() {
            let has_no_null = !matches!(self.seen[at].0, Some(ColumnType::Float | ColumnType::Grid));
            if matches!(content, Content::Kept) && self.has_nulls[at] && has_no_null {
                let cause = format!(
                    "the column {name:?} has nulls, and a NumPy array has none: leave it out with --columns, or write .parquet"
                );
                return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
            }
        }
        // A stream needs no seeking: each member's size and checksum follow it.
        let mut archive = ZipWriter::new_stream(Emitter(emit));
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(true);
        for column in 0..self.seen.len() {
            archive.start_file(format!("{}.npy", self.table.columns[column].0), options)?;
            self.write_array(column, &mut |bytes| archive.write_all(bytes))?;
        }
        archive.finish().map(drop).map_err(io::Error::from)
    }
}

struct Emitter<'a>(Emit<'a>);

impl Write for Emitter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
