//! Columns as a Parquet file stores them, so that they pass from input to output with their types.
//!
//! Parquet takes a nested column apart into *leaves*, each of one plain type. A row's part of a leaf is a
//! list of *entries*. Each has two levels, and a value unless something is null or empty:
//!
//! ```text
//! the row      [[5, null], [7]]        null
//! repetition     0   2      1           0      the list in which the entry is a further item; 0 opens a row
//! definition     5   4      5           0      how many of the things around it exist, itself included
//! value          5          7
//! ```
//!
//! Copying the entries copies the row, whatever they mean.

#[cfg(feature = "parquet")]
mod types;

#[cfg(feature = "parquet")]
pub use types::{StoredType, value_size};
/// Without Parquet, no input has such types.
#[cfg(not(feature = "parquet"))]
pub type StoredType = std::convert::Infallible;

/// The columns of a Parquet input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredColumns {
    pub columns: Vec<StoredColumn>,
    pub notes: Notes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredColumn {
    pub name: String,
    /// Its leaves among all those of the file.
    pub leaves: std::ops::Range<usize>,
    /// `None` for the strings that stand in the name of a folder.
    pub stored_type: Option<StoredType>,
}

/// What Arrow, pandas and others noted about just these columns, such as their time zones: keys and their values.
pub type Notes = Vec<(String, Option<String>)>;

/// Consecutive entries of one leaf.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entries<'a> {
    pub repetitions: &'a [u8],
    /// As many as there are repetitions.
    pub definitions: &'a [u8],
    /// In Parquet's plain encoding, except that a Boolean has a byte of its own.
    pub values: &'a [u8],
}

impl<'a> Entries<'a> {
    /// Appends the entries to a record's text, in the form that [`Entries::take`] reads.
    pub fn put(&self, out: &mut Vec<u8>) {
        put_sized(out, self.repetitions);
        out.extend_from_slice(self.definitions);
        put_sized(out, self.values);
    }

    /// Takes one leaf's entries off the start of a record's text.
    pub fn take(text: &mut &'a [u8]) -> Entries<'a> {
        let repetitions = take_sized(text);
        Entries { repetitions, definitions: take(text, repetitions.len()), values: take_sized(text) }
    }
}

/// Appends bytes after their number, which is how the plain encoding holds a string.
pub fn put_sized(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

/// Takes what [`put_sized`] wrote off the start of `bytes`.
pub fn take_sized<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let len = take(bytes, 4).try_into().map_or(0, u32::from_le_bytes);
    take(bytes, len as usize)
}

/// Takes `len` bytes off the start of `bytes`, or all that are left.
pub fn take<'a>(bytes: &mut &'a [u8], len: usize) -> &'a [u8] {
    let (taken, rest) = bytes.split_at(len.min(bytes.len()));
    *bytes = rest;
    taken
}
