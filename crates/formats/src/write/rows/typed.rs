//! The rows of the formats whose columns have types. See [`columnar`](crate::write::columnar).

use super::{Holds, Place, ResultRow, RowEncoder, Value, input_field, own_text};
use crate::record::{GridColumns, Records, Schema};
use crate::stored::{Entries, StoredColumns, take_sized};
use crate::write::OutputFormat;
use crate::write::columnar::{ColumnType, Content, Datum, Table};

/// An input with its columns as they are stored. The reader shows each field of a struct as a column, but it is copied as one.
pub(super) fn as_stored(stored: &StoredColumns, input: &Schema) -> Schema {
    let names: Vec<String> = stored.columns.iter().map(|column| column.name.clone()).collect();
    let [puzzle, solution] = [&input.grids.puzzle, &input.grids.solution].map(|columns| {
        let first = input.columns[columns.clone()].first();
        names.iter().position(|name| Some(name) == first).map_or(0..0, |at| at..at + columns.len())
    });
    Schema { columns: names, grids: GridColumns { puzzle, solution, ..input.grids.clone() }, ..input.clone() }
}

impl RowEncoder {
    pub(super) fn table(&self) -> Table {
        let content = |place| match (place, &self.stored) {
            (Place::Input(at), Some(stored)) => Content::Stored(stored.columns[at].clone()),
            (Place::Input(_), None) => Content::Kept,
            (Place::Job(holds, _), _) => Content::Result(match holds {
                Holds::Record | Holds::Integer => ColumnType::Integer,
                Holds::Float => ColumnType::Float,
                Holds::Flag => ColumnType::Flag,
                Holds::Given | Holds::Puzzle | Holds::Solution | Holds::Answer => ColumnType::Grid,
                _ => ColumnType::Text,
            }),
        };
        // pandas and Arrow describe the columns in the file's footer. If that did not fit, some readers would fail.
        let is_as_stored = |stored: &StoredColumns| {
            let same = |(at, (name, place)): (usize, &(String, Place))| {
                matches!(place, &Place::Input(from) if from == at) && stored.columns[at].name == *name
            };
            stored.columns.len() == self.columns.len() && self.columns.iter().enumerate().all(same)
        };
        Table {
            columns: self.columns.iter().map(|(name, place)| (name.clone(), content(*place))).collect(),
            notes: self.stored.clone().filter(is_as_stored).map(|stored| stored.notes).unwrap_or_default(),
            offset: self.offset,
        }
    }

    /// A record's value in one of the input's columns, which holds strings.
    pub(super) fn kept_text<'a>(&self, records: &'a Records, at: usize, column: usize) -> &'a [u8] {
        let Some(stored) = &self.stored else {
            return records.fields_of(at).nth(column).unwrap_or_default();
        };
        let mut ahead = records.texts.get(at);
        let leaves = std::iter::repeat_with(|| Entries::take(&mut ahead));
        take_sized(&mut leaves.take(stored.columns[column].leaves.end).last().unwrap_or_default().values)
    }

    pub(super) fn typed(&self, out: &mut Vec<u8>, row: &ResultRow<'_>) {
        // The entries of the record that are still ahead, and the leaf that they start with.
        let (mut ahead, mut leaf) = (&[][..], usize::MAX);
        for &(_, place) in &self.columns {
            match (place, &self.stored) {
                (Place::Input(at), Some(stored)) => {
                    let std::ops::Range { start: first, end } = stored.columns[at].leaves;
                    if first < leaf {
                        (ahead, leaf) = (own_text(row), 0);
                    }
                    (leaf..first).for_each(|_| _ = Entries::take(&mut ahead));
                    let start = ahead;
                    (first..end).for_each(|_| _ = Entries::take(&mut ahead));
                    out.extend_from_slice(&start[..start.len() - ahead.len()]);
                    leaf = end;
                }
                (Place::Input(at), None) => {
                    let (field, is_literal) = input_field(row, at);
                    let text = String::from_utf8_lossy(field);
                    if is_literal { Datum::of_literal(&text) } else { Datum::Text(text.as_bytes()) }.put(out);
                }
                _ => self.datum(out, self.value(row, place)),
            }
        }
    }

    #[inline(always)]
    fn datum(&self, out: &mut Vec<u8>, value: Value<'_>) {
        match value {
            Value::Grid(grid) if self.style.format == OutputFormat::Npz => Datum::Grid(grid.cells()).put(out),
            Value::Integer(number) => Datum::Integer(number).put(out),
            Value::Tenths(tenths) => Datum::Float(f64::from(tenths) / 10.0).put(out),
            Value::Float(number) => Datum::Float(number).put(out),
            Value::Flag(flag) => Datum::Flag(flag).put(out),
            Value::Missing => Datum::Null.put(out),
            _ => Datum::put_text(out, |out| self.plain(out, value)),
        }
    }
}
