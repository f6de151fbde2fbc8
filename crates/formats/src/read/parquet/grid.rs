//! The cells of a grid in a row: a string, a list of numbers, a list of rows, or a column for each cell.

use super::node::{Kind, Node, take_value};
use crate::read::field::Value;
use crate::read::value::ValueType;
use crate::record::Fault;
use crate::stored::Entries;

/// What `columns` hold in a row. They are one column, or one for each cell. A null among numbers becomes `blank`.
#[inline]
pub(super) fn value<'a>(columns: &[Node], row: &[Entries<'a>], blank: u8) -> Result<Value<'a>, Fault> {
    let cell = |column: &Node| match column.kind {
        _ if column.is_null(row) => blank.into(),
        Kind::Value(value_type, _) if value_type.is_number() => {
            value_type.number(row[column.leaves.start].values)
        }
        _ => f64::NAN,
    };
    match columns {
        _ if columns.iter().all(|column| column.is_null(row)) => Err(Fault::Missing),
        // Some writers do not mark their strings, so bytes may be a grid.
        [Node { kind: Kind::Value(ValueType::Text | ValueType::Bytes, size), leaves, .. }] => {
            Ok(Value::Text(take_value(&mut { row[leaves.start].values }, *size).into()))
        }
        [column] => match listed_number(column) {
            Some((item, depth)) => numbers(item, depth, row[item.leaves.start], blank).map(Value::Numbers),
            // A list of strings, say, reads as it does in JSON.
            None => Ok(as_text(column, row)),
        },
        _ => Ok(Value::Numbers(columns.iter().map(cell).collect())),
    }
}

pub(super) fn as_text(column: &Node, row: &[Entries<'_>]) -> Value<'static> {
    let (text, is_literal) = column.text(row);
    Value::typed(text.into(), is_literal)
}

/// The numbers in the entries of an `item` that has `depth` lists around it.
fn numbers(item: &Node, depth: u8, entries: Entries<'_>, blank: u8) -> Result<Vec<f64>, Fault> {
    let Kind::Value(value_type, Some(size @ 1..)) = item.kind else { return Err(Fault::Missing) };
    let Entries { repetitions, definitions, values } = entries;
    // An entry of a lower level opens an inner list.
    let side = if definitions.len() == 729 { 9 } else { definitions.len().isqrt() };
    let is_even = |inner: &[u8]| inner[0] < depth && inner[1..].iter().all(|&level| level == depth);
    if definitions.len() == 1 && values.is_empty() {
        return Err(Fault::Missing);
    } else if depth > 1 && !repetitions.chunks(side).all(is_even) {
        return Err(Fault::malformed("the rows are not all as long as the grid is high"));
    }
    let mut numbers = value_type.numbers(values, size);
    // A null has a level, but no value.
    if numbers.len() < definitions.len() {
        let mut values = numbers.into_iter();
        let number =
            |&level| (level == item.definition).then(|| values.next()).flatten().unwrap_or(blank.into());
        numbers = definitions.iter().map(number).collect();
    }
    Ok(numbers)
}

/// The innermost item of lists of numbers, and how many lists are around it.
fn listed_number(column: &Node) -> Option<(&Node, u8)> {
    let Kind::List { item, repetition } = &column.kind else { return None };
    match item.kind {
        Kind::Value(value_type, _) => value_type.is_number().then_some((item, *repetition)),
        _ => listed_number(item),
    }
}
