//! `--group-by`: a column whose values sort the records into groups.

use anyhow::{Context, Result};
use lanedoku_formats::read::{ColumnRef, printable};
use lanedoku_formats::record::{Records, Schema};
use std::collections::HashMap;

pub(super) struct GroupColumn<'a>(pub &'a ColumnRef);

impl GroupColumn<'_> {
    /// Its place among an input's columns.
    pub fn find(&self, schema: &Schema) -> Result<usize> {
        let place = self.0.place_among(&schema.columns, schema.columns.len());
        place.with_context(|| {
            let all = printable(&schema.columns.join(", "));
            format!("{}: --group-by '{}' is none of the columns: {all}", schema.name, self.0)
        })
    }

    /// One record's value in this column.
    pub fn of<'r>(&self, records: &'r Records, at: usize) -> Result<&'r [u8]> {
        Ok(records.fields_of(at).nth(self.find(&records.schema)?).unwrap_or_default())
    }
}

/// The groups with their values as text. Numbers come first, by size.
pub(super) fn in_order<T>(groups: &HashMap<Vec<u8>, T>) -> Vec<(String, &T)> {
    // Bytes that are no UTF-8 are spelled out, as in `caf\xe9`, so that two values do not become one.
    let text_of =
        |value: &[u8]| str::from_utf8(value).map_or_else(|_| value.escape_ascii().to_string(), String::from);
    let mut groups: Vec<_> = groups.iter().map(|(value, group)| (text_of(value), group)).collect();
    let size = |value: &str| value.parse().unwrap_or(f64::INFINITY);
    groups.sort_by(|(a, _), (b, _)| size(a).total_cmp(&size(b)).then_with(|| a.cmp(b)));
    groups
}

/// A group's value, for people.
pub(super) fn name_of(value: &str) -> String {
    if value.is_empty() { "(none)".to_owned() } else { printable(value) }
}
