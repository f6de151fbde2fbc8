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

use parquet::basic::{ConvertedType, Type as PhysicalType};
use parquet::file::metadata::KeyValue;
use parquet::schema::types::{ColumnDescriptor, Type, TypePtr};

/// The columns of a Parquet input.
#[derive(Clone, Debug)]
pub struct StoredColumns {
    pub types: Vec<TypePtr>,
    /// What Arrow, pandas and others noted about just these columns, such as their time zones.
    pub notes: Option<Vec<KeyValue>>,
}

impl StoredColumns {
    /// The notes for a file of some of the rows. We write no dictionaries and may leave out rows, so pandas' note must
    /// not promise categories, nor an index that counts the rows.
    pub fn notes_for_copy(&self) -> Option<Vec<KeyValue>> {
        let mut notes = self.notes.clone()?;
        for text in
            notes.iter_mut().filter(|note| note.key == "pandas").filter_map(|note| note.value.as_mut())
        {
            let Ok(mut note) = serde_json::from_str::<serde_json::Value>(text) else { continue };
            for (list, key, promise) in
                [("columns", "pandas_type", "categorical"), ("index_columns", "kind", "range")]
            {
                if let Some(items) = note.get_mut(list).and_then(|list| list.as_array_mut()) {
                    items.retain(|item| item[key] != promise);
                }
            }
            *text = note.to_string();
        }
        Some(notes)
    }
}

/// The number of leaves of a column.
pub fn count_leaves(column: &TypePtr) -> usize {
    if column.is_primitive() { 1 } else { column.get_fields().iter().map(count_leaves).sum() }
}

/// Rows of equal types fit into one file, whatever was noted about them.
impl PartialEq for StoredColumns {
    fn eq(&self, other: &StoredColumns) -> bool {
        are_alike(&self.types, &other.types)
    }
}

/// Some writers name a type in both of Parquet's vocabularies, and others only in the older one.
fn are_alike(these: &[TypePtr], those: &[TypePtr]) -> bool {
    let is_alike = |(this, that): (&TypePtr, &TypePtr)| {
        let (one, other) = (this.get_basic_info(), that.get_basic_info());
        let logical = one.logical_type_ref().zip(other.logical_type_ref());
        let is_named =
            one.converted_type() != ConvertedType::NONE || one.logical_type_ref() == other.logical_type_ref();
        (one.name(), one.repetition(), one.converted_type())
            == (other.name(), other.repetition(), other.converted_type())
            && is_named
            && logical.is_none_or(|(one, other)| one == other)
            && match (&**this, &**that) {
                (
                    Type::PrimitiveType { physical_type: a, type_length: b, scale: c, precision: d, .. },
                    Type::PrimitiveType { physical_type: e, type_length: f, scale: g, precision: h, .. },
                ) => (a, b, c, d) == (e, f, g, h),
                _ => this.is_group() && that.is_group() && are_alike(this.get_fields(), that.get_fields()),
            }
    };
    these.len() == those.len() && these.iter().zip(those).all(is_alike)
}

impl Eq for StoredColumns {}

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

/// The size of each value of a leaf, or `None` if each starts with its own.
pub fn value_size(leaf: &ColumnDescriptor) -> Option<usize> {
    match leaf.physical_type() {
        PhysicalType::BOOLEAN => Some(1),
        PhysicalType::INT32 | PhysicalType::FLOAT => Some(4),
        PhysicalType::INT64 | PhysicalType::DOUBLE => Some(8),
        PhysicalType::INT96 => Some(12),
        PhysicalType::FIXED_LEN_BYTE_ARRAY => Some(leaf.type_length().max(0) as usize),
        PhysicalType::BYTE_ARRAY => None,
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
