//! The ways in which one row of a drawn grid is written. Each function reads one of them, or gives `None`.

use crate::read::{cells, lines};
use lanedoku_core::any_grid::{Kind, Notation};
use memchr::{memchr, memchr3};

/// What [`Notation::cell`] gives for each cell, and zeros after the last.
pub(in crate::read) type Row = [u16; 16];

/// The row of these cells, if they are just so many and all can be read.
#[inline]
fn collect(notation: Notation, mut cells: impl Iterator<Item = Option<u16>>) -> Option<Row> {
    let mut row = Row::default();
    for cell in &mut row[..notation.kind().size().side()] {
        *cell = cells.next()??;
    }
    cells.next().is_none().then_some(row)
}

/// A character for each cell, with or without spaces and bars: `53..7....` or `| 5 3 . | . 7 . | . . . |`.
#[inline(always)]
pub(in crate::read) fn by_count(notation: Notation, line: &[u8]) -> Option<Row> {
    if notation.has_words() {
        return words(notation, line);
    }
    // The digits gather in a register. Stored one by one, they would stall the copy of the row that follows.
    let (mut digits, mut count) = (0u128, 0);
    for &byte in line.iter().rev().filter(|byte| !matches!(byte, b' ' | b'\t' | b'|')) {
        (digits, count) = (digits << 8 | u128::from(notation.symbol(byte)?), count + 1);
    }
    (count == notation.kind().size().side()).then(|| digits.to_le_bytes().map(u16::from))
}

/// Fields, of which an empty one is a blank: `5,3,,,7,,,,` or `| 5 | 3 |   |`.
pub(super) fn fields(notation: Notation, line: &[u8]) -> Option<Row> {
    let first = memchr3(b',', b';', b'\t', line).into_iter().chain(memchr(b'|', line)).min();
    let separator = first.map_or(b' ', |at| line[at]);
    let line = match line.trim_ascii() {
        [b'|', inside @ .., b'|'] if separator == b'|' => inside,
        _ => line,
    };
    // Between spaces an empty field is just more space, and dashes may be a rule.
    let cell = |field| {
        cells::one_cell(notation, field).filter(|_| separator != b' ' || !matches!(field, [] | [b'-']))
    };
    collect(notation, line.split(|&byte| byte == separator).map(cell))
}

/// A word for each cell, as in `[None, 3, None]`, `-1  3 -1`, `12 0 7` or `138 u5 27`.
pub(super) fn words(notation: Notation, text: &[u8]) -> Option<Row> {
    if text.len() + 1 < 2 * notation.kind().size().side() {
        return None;
    }
    let words = cells::groups(text).filter(|word| !matches!(word, [b':' | b'!']));
    let is_telling = notation.has_words() || words.clone().any(|word| word.len() > 1);
    collect(notation, words.map(|word| notation.cell(word)))
        .filter(|_| is_telling && text.iter().any(|&it| it != b'-' && it > b' '))
}

/// Boxes in which a space is a blank: `|53 | 7 |   |`, `| 5 3   |   7   |       |` or `| 12     7 | ...`.
pub(super) fn boxed(notation: Notation, line: &[u8]) -> Option<Row> {
    let boxes = line.trim_ascii().strip_prefix(b"|")?.strip_suffix(b"|")?.split(|&byte| byte == b'|');
    let width = notation.kind().size().box_columns();
    // Each cell is then a space and a symbol, or a space and two digits.
    let is_spaced =
        |text: &[u8], step| text.len() == step * width + 1 && text.iter().step_by(step).all(|&it| it == b' ');
    let fits = |text: &[u8]| {
        text.len() == width || is_spaced(text, 2) || (notation.has_words() && is_spaced(text, 3))
    };
    if notation.kind() == Kind::Pencilmarks || !boxes.clone().all(fits) {
        return None;
    }
    let cell = |text: &[u8]| match text.trim_ascii() {
        [] => Some(0),
        word => notation.cell(word).filter(|&digit| digit > 0),
    };
    collect(notation, boxes.flat_map(|text| text.chunks(text.len() / width).take(width)).map(cell))
}

/// A row of a LaTeX table, whose cells may be empty or styled: `5 & \mathbf{3} & & \color{blue}{7} \\ \hline`.
fn latex(notation: Notation, line: &[u8]) -> Option<Row> {
    memchr(b'&', line)?;
    let (row, after) = line.split_at(memchr::memmem::find(line, br"\\").unwrap_or(line.len()));
    let cell = |field: &[u8]| {
        // A command keeps its backslash, and the name of a colour its brace.
        let words = field
            .chunk_by(|a, b| b.is_ascii_alphanumeric() && (a.is_ascii_alphanumeric() || b"\\{".contains(a)));
        let mut words = words.filter_map(|word| match word {
            [b'\\', ..]
            | [b' ' | b'\t' | b'\r' | b'\n' | b'{' | b'}' | b'$' | b'~']
            | [b'{', _, _, _, ..] => None,
            [b'{', word @ ..] | word => Some(word),
        });
        words.next().map_or(Some(0), |word| notation.cell(word)).filter(|_| words.next().is_none())
    };
    collect(notation, row.split(|&byte| byte == b'&').map(cell)).filter(|_| !after.contains(&b'&'))
}

/// Splits off the number or letter that opens a row: `3,`, `C |`, `Row 3:`. The next row's label is one higher.
pub(super) fn split_label(line: &[u8]) -> Option<(u16, &[u8])> {
    let is_margin = |byte: &&u8| matches!(byte, b' ' | b'|' | b'"' | b'*');
    let line = &line[line.iter().take_while(is_margin).count()..];
    let line = line.strip_prefix(b"Row ").or(line.strip_prefix(b"row ")).unwrap_or(line);
    let (label, rest) = line.split_at(line.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count());
    let rest = match rest.strip_prefix(b"\"").or(rest.strip_prefix(b"**")).unwrap_or(rest) {
        _ if label.len() > 4 => return None,
        [b',' | b';' | b'\t' | b':' | b')', rest @ ..]
        | [b'.', b' ', rest @ ..]
        | rest @ [b' ' | b'|', ..] => rest,
        _ => return None,
    };
    let digits = label.iter().filter(|byte| byte.is_ascii_digit());
    let number = match label.last()? {
        b'0'..=b'9' => digits.fold(0, |number, digit| 10 * number + u16::from(digit - b'0')),
        &letter => letter.into(),
    };
    Some((number, rest.strip_prefix(b" ").filter(|rest| rest.starts_with(b"|")).unwrap_or(rest)))
}

/// A row whose blanks are empty, so that only its separators place its digits. Also gives its label, if it has one.
pub(in crate::read) fn by_position(notation: Notation, line: &[u8]) -> Option<(Option<u16>, Row)> {
    if let Some(row) = latex(notation, line) {
        return Some((None, row));
    } else if is_prose(notation, line) {
        return None;
    }
    let line = lines::content(line);
    let labelled = || {
        let (label, rest) = split_label(line)?;
        fields(notation, rest).filter(|_| !rest.starts_with(b" ")).map(|row| (Some(label), row))
    };
    fields(notation, line).or_else(|| boxed(notation, line)).map(|row| (None, row)).or_else(labelled)
}

/// Whether a row may be the numbers above a grid's columns, from 1 or from 0.
pub(super) fn is_column_labels(kind: Kind, row: &Row) -> bool {
    let counts_from = |first| (first..).zip(&row[..kind.size().side()]).all(|(number, &cell)| cell == number);
    kind != Kind::Pencilmarks && (counts_from(0) || counts_from(1))
}

/// Whether a line has more letters than a row can, even with a label and blanks written `None`.
/// This is quick, and spares the replies of language models the slower tests.
fn is_prose(notation: Notation, line: &[u8]) -> bool {
    let most = 4 * notation.kind().size().side() + 4;
    let letters = || line.iter().map(|byte| u32::from(byte.is_ascii_alphabetic())).fold(0, u32::wrapping_add);
    line.len() > most && letters() as usize > most
}
