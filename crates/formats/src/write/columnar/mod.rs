//! The formats that store a table column by column, with types: Parquet and NumPy's `.npz`.
//!
//! Rows reach an output in order, as bytes. For these formats a row is its values one after another, each
//! a [`Datum`]. Columns that are kept from Parquet for Parquet come first, just as they were stored. An
//! [`Encoder`] collects the rows and turns them into columns.

mod datum;
mod npz;
mod pages;
mod parquet;

pub(super) use datum::Datum;

use crate::stored::StoredColumns;
use crate::threads::Threads;
use datum::ColumnType;
use std::io;
use std::path::Path;

/// The columns of one output.
#[derive(Clone)]
pub struct Table {
    /// The columns that are copied from a Parquet input.
    stored: Option<StoredColumns>,
    /// The columns after those, with the type that each has if no row tells.
    columns: Vec<(String, ColumnType)>,
    /// How a blank is written in a string.
    blank: u8,
    /// What is added to each digit in an array.
    offset: u8,
}

impl Table {
    /// The last of the `names` are those that the `results` got.
    pub(super) fn new(
        stored: Option<StoredColumns>,
        names: &[String],
        results: &[String],
        blank: u8,
        offset: u8,
    ) -> Table {
        let kept = std::iter::repeat_n(ColumnType::Text, names.len() - results.len());
        let types = kept.chain(results.iter().map(|name| ColumnType::of_result(name)));
        Table { stored, columns: names.iter().cloned().zip(types).collect(), blank, offset }
    }

    pub(super) fn parquet(self) -> Box<dyn Encoder> {
        Box::new(parquet::ParquetEncoder::new(self))
    }

    /// The rows wait in a temporary file in `folder`, if there is one.
    pub(super) fn npz(self, folder: Option<&Path>) -> Box<dyn Encoder> {
        Box::new(npz::NpzEncoder::new(self, folder))
    }
}

/// Takes the next bytes of the file.
pub(super) type Emit<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

/// Turns rows into a file. Its bytes do not depend on how the rows arrive, nor on the threads.
pub(super) trait Encoder: Send {
    /// Takes whole rows, which end at `ends`.
    fn write(&mut self, rows: &[u8], ends: &[usize], threads: &Threads, emit: Emit<'_>) -> io::Result<()>;

    /// Ends the file.
    fn finish(&mut self, threads: &Threads, emit: Emit<'_>) -> io::Result<()>;
}
