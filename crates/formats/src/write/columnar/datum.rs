//! One value on its way into a typed column.

use crate::stored::{put_sized, take, take_sized};
use lanedoku_core::grid::Grid;
use std::io::Write;

#[derive(Clone, Copy, Debug)]
pub(in crate::write) enum Datum<'a> {
    Null,
    Flag(bool),
    Integer(i64),
    Float(f64),
    /// The 81 digits.
    Grid(&'a [u8]),
    /// In UTF-8.
    Text(&'a [u8]),
}

impl<'a> Datum<'a> {
    pub fn grid(grid: &'a Grid) -> Datum<'a> {
        Datum::Grid(grid.cells())
    }

    /// The value of a kept field that is no string. A list, or a number that would lose digits, stays text.
    pub fn of_literal(literal: &'a str) -> Datum<'a> {
        let is_integer = literal.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let typed = match literal {
            "" => Some(Datum::Null),
            "true" | "false" => Some(Datum::Flag(literal == "true")),
            _ if is_integer => literal.parse().ok().map(Datum::Integer),
            _ => literal.parse().ok().map(Datum::Float),
        };
        typed.unwrap_or(Datum::Text(literal.as_bytes()))
    }

    /// Appends the value to a row: a byte that tells its type, and then its own bytes.
    #[inline]
    pub fn put(self, row: &mut Vec<u8>) {
        row.push(self.column_type().map_or(NULL, |column_type| column_type as u8));
        match self {
            Datum::Null => {}
            Datum::Flag(flag) => row.push(flag.into()),
            Datum::Integer(number) => row.extend_from_slice(&number.to_le_bytes()),
            Datum::Float(number) => row.extend_from_slice(&number.to_le_bytes()),
            Datum::Grid(digits) => row.extend_from_slice(digits),
            Datum::Text(text) => put_sized(row, text),
        }
    }

    /// Takes a value off the start of a row.
    #[inline]
    pub(super) fn take(row: &mut &'a [u8]) -> Datum<'a> {
        let eight = |row: &mut &[u8]| take(row, 8).try_into().unwrap_or_default();
        match take(row, 1).first().and_then(|&tag| ColumnType::ALL.get(usize::from(tag))) {
            None => Datum::Null,
            Some(ColumnType::Flag) => Datum::Flag(take(row, 1) == [1]),
            Some(ColumnType::Integer) => Datum::Integer(i64::from_le_bytes(eight(row))),
            Some(ColumnType::Float) => Datum::Float(f64::from_le_bytes(eight(row))),
            Some(ColumnType::Grid) => Datum::Grid(take(row, 81)),
            Some(ColumnType::Text) => Datum::Text(take_sized(row)),
        }
    }

    pub(super) fn column_type(self) -> Option<ColumnType> {
        match self {
            Datum::Null => None,
            Datum::Flag(_) => Some(ColumnType::Flag),
            Datum::Integer(_) => Some(ColumnType::Integer),
            Datum::Float(_) => Some(ColumnType::Float),
            Datum::Grid(_) => Some(ColumnType::Grid),
            Datum::Text(_) => Some(ColumnType::Text),
        }
    }

    /// Appends the value as text.
    #[inline]
    pub(super) fn write_text(self, blank: u8, out: &mut Vec<u8>) {
        let written = match self {
            Datum::Null => Ok(()),
            Datum::Flag(flag) => write!(out, "{flag}"),
            Datum::Integer(number) => write!(out, "{number}"),
            Datum::Float(number) => write!(out, "{number:?}"),
            Datum::Text(text) => out.write_all(text),
            Datum::Grid(digits) => {
                return out.extend(digits.iter().map(|&digit| if digit == 0 { blank } else { b'0' + digit }));
            }
        };
        written.expect("memory can be written to");
    }
}

const NULL: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ColumnType {
    Flag,
    Integer,
    Float,
    Grid,
    Text,
}

impl ColumnType {
    /// In order of declaration.
    const ALL: [ColumnType; 5] =
        [ColumnType::Flag, ColumnType::Integer, ColumnType::Float, ColumnType::Grid, ColumnType::Text];

    /// The type of a command's column, so that a file without rows, or with only failures, has it too.
    pub fn of_result(name: &str) -> ColumnType {
        match name {
            "puzzle" | "solution" | "answer" | "original" => ColumnType::Grid,
            "capped" | "unfinished" | "correct" | "found" => ColumnType::Flag,
            "rating" | "pearl" | "diamond" | "cell_accuracy" => ColumnType::Float,
            "record" | "count" | "depth" | "automorphisms" | "clues" | "resistance" | "clues_changed"
            | "line" | "twin_line" => ColumnType::Integer,
            _ => ColumnType::Text,
        }
    }

    /// Makes a column's type so far one that holds a value of another type too.
    pub fn widen(column: &mut Option<ColumnType>, value: Option<ColumnType>) {
        use ColumnType::{Float, Integer, Text};
        *column = match (*column, value) {
            (only, None) | (None, only) => only,
            (same, other) if same == other => same,
            (Some(Integer | Float), Some(Integer | Float)) => Some(Float),
            _ => Some(Text),
        };
    }
}
