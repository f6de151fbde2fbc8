//! The formats that store a table column by column, with types: Parquet and NumPy's `.npz`.
//!
//! Rows reach an output in order, as bytes. For these formats a row is its values one after another, each
//! a [`Datum`]. A column that is kept from Parquet for Parquet is there just as it was stored. An
//! [`Encoder`](super::file::Encoder) collects the rows and turns them into columns.

#![cfg_attr(
    not(feature = "parquet"),
    expect(dead_code, reason = "only Parquet has stored columns and notes")
)]

mod datum;
mod npz;
#[cfg(feature = "parquet")]
mod pages;
#[cfg(feature = "parquet")]
mod parquet;

#[cfg(feature = "parquet")]
pub(super) use self::parquet::ParquetEncoder;
pub(super) use datum::ColumnType;
pub use datum::Datum;
pub(super) use npz::NpzEncoder;

use crate::stored::{Notes, StoredColumn};

/// The columns of one output.
pub(super) struct Table {
    pub(super) columns: Vec<(String, Content)>,
    /// For the footer of a Parquet file.
    pub(super) notes: Notes,
    /// What is added to each digit in an array.
    pub(super) offset: u8,
}

/// What a column is made of.
pub(super) enum Content {
    /// The entries of a column of a Parquet input.
    Stored(StoredColumn),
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
