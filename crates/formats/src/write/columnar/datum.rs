//! One value on its way into a typed column.

use crate::stored::{take, take_sized};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug)]
pub enum Datum<'a> {
    Null,
    Flag(bool),
    Integer(i64),
    Float(f64),
    /// The 81 digits, for an array. For Parquet a grid is text.
    Grid(&'a [u8]),
    /// In UTF-8.
    Text(&'a [u8]),
}

impl<'a> Datum<'a> {
    /// The value of a kept field that is no string. A list, or a number that would lose digits, stays text.
    pub fn of_literal(literal: &'a str) -> Datum<'a> {
        let is_integer = literal.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let typed = match literal {
            "" => Some(Datum::Null),
            "true" | "false" => Some(Datum::Flag(literal == "true")),
            _ if is_integer => literal.parse().ok().map(Datum::Integer),
            _ => literal.parse().ok().filter(|&number| is_exact(literal, number)).map(Datum::Float),
        };
        typed.unwrap_or(Datum::Text(literal.as_bytes()))
    }

    /// Appends the value to a row: a byte that tells its type, and then its own bytes.
    #[inline(always)]
    pub(in crate::write) fn put(self, row: &mut Vec<u8>) {
        let (tag, bytes): (u8, &[u8]) = match self {
            Datum::Null => (b'0', &[]),
            Datum::Flag(flag) => (b'b', &[flag.into()]),
            Datum::Integer(number) => (b'i', &number.to_le_bytes()),
            Datum::Float(number) => (b'f', &number.to_le_bytes()),
            Datum::Grid(digits) => (b'g', digits),
            Datum::Text(text) => return Datum::put_text(row, |row| row.extend_from_slice(text)),
        };
        row.push(tag);
        row.extend_from_slice(bytes);
    }

    /// Appends the text that `write` appends, which saves a copy.
    #[inline(always)]
    pub(in crate::write) fn put_text(row: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
        row.extend_from_slice(&[b't', 0, 0, 0, 0]);
        let start = row.len();
        write(row);
        let len = (row.len() - start) as u32;
        row[start - 4..start].copy_from_slice(&len.to_le_bytes());
    }

    /// Takes a value off the start of a row.
    #[inline(always)]
    pub(super) fn take(row: &mut &'a [u8]) -> Datum<'a> {
        let eight = |row: &mut &[u8]| take(row, 8).try_into().unwrap_or_default();
        match take(row, 1) {
            b"b" => Datum::Flag(take(row, 1) == [1]),
            b"i" => Datum::Integer(i64::from_le_bytes(eight(row))),
            b"f" => Datum::Float(f64::from_le_bytes(eight(row))),
            b"g" => Datum::Grid(take(row, 81)),
            b"t" => Datum::Text(take_sized(row)),
            _ => Datum::Null,
        }
    }

    pub(super) fn column_type(self) -> Option<ColumnType> {
        match self {
            Datum::Null => None,
            Datum::Flag(_) => Some(ColumnType::Flag),
            Datum::Integer(number) if number.unsigned_abs() > 1 << 53 => Some(ColumnType::Long),
            Datum::Integer(_) => Some(ColumnType::Integer),
            Datum::Float(_) => Some(ColumnType::Float),
            Datum::Grid(_) => Some(ColumnType::Grid),
            Datum::Text(_) => Some(ColumnType::Text),
        }
    }

    /// The value in a column of text.
    #[inline(always)]
    pub(super) fn text(self) -> Cow<'a, [u8]> {
        match self {
            Datum::Null => Cow::default(),
            Datum::Flag(flag) => flag.to_string().into_bytes().into(),
            Datum::Integer(number) => number.to_string().into_bytes().into(),
            Datum::Float(number) => format!("{number:?}").into_bytes().into(),
            Datum::Grid(digits) => digits.iter().map(|digit| b'0' + digit).collect(),
            Datum::Text(text) => text.into(),
        }
    }
}

/// Whether a float has all the digits of the number that it was read from. Any 15 fit, and up to 17 if they were
/// printed from a float.
fn is_exact(literal: &str, number: f64) -> bool {
    let digits = |text: &str| {
        let before_exponent = text.split(['e', 'E']).next().unwrap_or_default();
        before_exponent.replace(['.', '-', '+'], "").trim_matches('0').to_owned()
    };
    let given = || digits(literal);
    let is_short = literal.len() <= 15 && !literal.contains(['e', 'E']);
    is_short
        || number.is_nan()
        || digits(&format!("{number:.*e}", given().len().clamp(1, 17) - 1)) == given()
        || digits(&format!("{number:e}")) == given()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::write) enum ColumnType {
    Flag,
    Integer,
    /// An integer that a float could not hold.
    Long,
    Float,
    Grid,
    Text,
}

impl ColumnType {
    /// Makes a column's type so far one that holds a value of another type too.
    pub fn widen(column: &mut Option<ColumnType>, value: Option<ColumnType>) {
        use ColumnType::{Float, Integer, Long, Text};
        *column = match (*column, value) {
            (only, None) | (None, only) => only,
            (same, other) if same == other => same,
            (Some(Integer | Float), Some(Integer | Float)) => Some(Float),
            (Some(Integer | Long), Some(Integer | Long)) => Some(Long),
            _ => Some(Text),
        };
    }
}
