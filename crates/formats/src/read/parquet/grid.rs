//! The cells of a grid in a row: a string, a list of numbers, a list of rows, or a column for each cell.

use super::node::{Kind, Node, take_value};
use super::value::ValueType;
use crate::read::field::{FieldReader, Reading};
use crate::read::schema::Value;
use crate::record::Fault;
use crate::stored::Entries;

/// The grid that `columns` hold in a row. They are one column, or one for each cell. `numbers` is scratch space.
#[inline]
pub(super) fn grid(
    columns: &[Node],
    row: &[Entries<'_>],
    reader: &FieldReader,
    numbers: &mut Vec<f64>,
) -> Reading {
    match columns {
        _ if columns.iter().all(|column| column.is_null(row)) => Err(Fault::Missing),
        [Node { kind: Kind::Value(ValueType::Text | ValueType::Bytes, size), leaves, .. }] => {
            reader.text(take_value(&mut { row[leaves.start].values }, *size))
        }
        // A list of strings, say, reads as it does in JSON.
        [column] if listed_number(column).is_none() => reader.text(&text(column, row).0),
        _ => fill(numbers, columns, row, reader.coding.blank).and_then(|()| reader.numbers(numbers)),
    }
}

/// What `columns` hold in a row of the sample.
pub(super) fn sampled(columns: &[Node], row: &[Entries<'_>], blank: u8) -> Value {
    let mut numbers = Vec::new();
    if !columns.iter().all(|column| column.is_null(row)) && fill(&mut numbers, columns, row, blank).is_ok() {
        return Value::Numbers(numbers);
    }
    // Some writers do not mark their strings, so bytes may be a grid.
    if let [column @ Node { kind: Kind::Value(ValueType::Bytes, size), leaves, .. }] = columns
        && !column.is_null(row)
    {
        return Value::Text(take_value(&mut { row[leaves.start].values }, *size).to_vec());
    }
    let (text, is_literal) = text(&columns[0], row);
    Value::typed(text, !is_literal)
}

/// A column's value as a field, and whether JSON holds that text without quotes.
pub(super) fn text(column: &Node, row: &[Entries<'_>]) -> (Vec<u8>, bool) {
    let mut text = Vec::new();
    let is_literal = column.write(row, &mut text);
    (text, is_literal)
}

/// Replaces `numbers` with those that `columns` hold in a row. A null is a blank.
fn fill(numbers: &mut Vec<f64>, columns: &[Node], row: &[Entries<'_>], blank: u8) -> Result<(), Fault> {
    numbers.clear();
    let [column] = columns else {
        numbers.extend(columns.iter().map(|column| match column.kind {
            _ if column.is_null(row) => blank.into(),
            Kind::Value(value_type, _) if value_type.is_number() => {
                value_type.number(row[column.leaves.start].values)
            }
            _ => f64::NAN,
        }));
        return Ok(());
    };
    let (item, depth) = listed_number(column).ok_or(Fault::Missing)?;
    let Kind::Value(value_type, Some(size @ 1..)) = item.kind else { return Err(Fault::Missing) };
    let Entries { repetitions, definitions, values } = row[item.leaves.start];
    // An entry of a lower level opens an inner list.
    let side = if definitions.len() == 729 { 9 } else { definitions.len().isqrt() };
    let is_even = |inner: &[u8]| inner[0] < depth && inner[1..].iter().all(|&level| level == depth);
    if definitions.len() == 1 && values.is_empty() {
        return Err(Fault::Missing);
    } else if depth > 1 && !repetitions.chunks(side).all(is_even) {
        return Err(Fault::Malformed("the rows are not all as long as the grid is high".to_owned()));
    }
    let mut values = values.chunks_exact(size);
    let mut number = |level| (level == item.definition).then(|| values.next()).flatten();
    numbers.extend(
        definitions.iter().map(|&level| number(level).map_or(blank.into(), |it| value_type.number(it))),
    );
    Ok(())
}

/// The innermost item of lists of numbers, and how many lists are around it.
fn listed_number(column: &Node) -> Option<(&Node, u8)> {
    let Kind::List { item, repetition } = &column.kind else { return None };
    match item.kind {
        Kind::Value(value_type, _) => value_type.is_number().then_some((item, *repetition)),
        _ => listed_number(item),
    }
}
