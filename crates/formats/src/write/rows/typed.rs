//! The rows of the formats whose columns have types. See [`columnar`](crate::write::columnar).

use super::{ResultRow, RowEncoder, Value};
use crate::write::columnar::{Datum, Table};

impl RowEncoder {
    pub(super) fn table(&self) -> Table {
        let names = &self.columns[self.stored.as_ref().map_or(0, |stored| stored.types.len())..];
        Table::new(self.stored.clone(), names, &self.results, self.blank, self.offset)
    }

    pub(super) fn typed(&self, out: &mut Vec<u8>, row: ResultRow<'_>) {
        match row.origin.filter(|_| self.keep) {
            Some((records, at)) if self.stored.is_some() => out.extend_from_slice(records.texts.get(at)),
            Some((records, at)) => {
                let literals = records.literals_of(at);
                for (column, field) in records.fields_of(at).enumerate() {
                    let text = String::from_utf8_lossy(field);
                    let is_literal = literals.get(column) == Some(&true);
                    if is_literal { Datum::of_literal(&text) } else { Datum::Text(text.as_bytes()) }.put(out);
                }
            }
            None => {}
        }
        for &value in row.fields {
            match value {
                Value::Grid(grid) => Datum::grid(grid).put(out),
                Value::Text(text) => Datum::Text(text.as_bytes()).put(out),
                Value::Number(number) => Datum::Integer(number.try_into().unwrap_or(i64::MAX)).put(out),
                Value::Tenths(tenths) => Datum::Float(f64::from(tenths) / 10.0).put(out),
                Value::Share(share) => Datum::Float(share).put(out),
                Value::Flag(flag) => Datum::Flag(flag).put(out),
                Value::Missing => Datum::Null.put(out),
                _ => {
                    let mut text = Vec::new();
                    self.plain(&mut text, value);
                    Datum::Text(&text).put(out);
                }
            }
        }
    }
}
