//! The formats that store a table column by column, with types: Parquet and NumPy's `.npz`.
//!
//! Rows reach an output in order, as bytes. For these formats a row is its values one after another, each
//! a [`Datum`]. A column that is kept from Parquet for Parquet is there just as it was stored. An
//! [`Encoder`] collects the rows and turns them into columns.

mod datum;
mod npz;
mod pages;
mod parquet;

pub(super) use datum::{ColumnType, Datum};

use crate::threads::Threads;
use ::parquet::file::metadata::KeyValue;
use ::parquet::schema::types::TypePtr;
use std::io;
use std::path::Path;

/// The columns of one output.
#[derive(Clone)]
pub struct Table {
    pub(super) columns: Vec<(String, Content)>,
    /// For the footer of a Parquet file.
    pub(super) notes: Option<Vec<KeyValue>>,
    /// How a blank is written in a string.
    pub(super) blank: u8,
    /// What is added to each digit in an array.
    pub(super) offset: u8,
}

/// What a column is made of.
#[derive(Clone)]
pub(super) enum Content {
    /// The entries of a column of a Parquet input.
    Stored(TypePtr),
    /// The fields of any other input. Their values tell their type.
    Kept,
    /// A job's results, which have this type even if all are missing.
    Result(ColumnType),
}

impl Content {
    /// The type, given the one that holds the values `seen`.
    fn column_type(&self, seen: Option<ColumnType>) -> ColumnType {
        match (self, seen) {
            (_, Some(ColumnType::Long)) => ColumnType::Integer,
            (_, Some(column_type)) | (&Content::Result(column_type), None) => column_type,
            _ => ColumnType::Text,
        }
    }
}

impl Table {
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

    /// What the user should know of the finished file.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}
