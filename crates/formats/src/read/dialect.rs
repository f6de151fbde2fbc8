//! How a text splits into rows, and a row into fields.
//!
//! Quoting is as in RFC 4180, with one change: a quote that is not closed properly is ordinary text.
//! `csv-core` takes the rest of the file for that field: of three rows with a stray quote in the first, it gives one.

use super::schema::names::is_known_name;
use super::{InputFormat, MAX_LINE, cells, field, lines};
use crate::write::escape;
use lanedoku_core::any_grid::Notation;
use memchr::{memchr, memchr2, memrchr};
use std::borrow::Cow;
use std::ops::Range;

/// How many quoted fields of one row may hold line ends. It keeps the search for a row's end linear.
const MAX_MULTI_LINE_FIELDS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Each of these bytes ends a field, and fields may be quoted.
    Table(u8),
    /// Runs of spaces and tabs end a field.
    Spaces,
    /// Any separator ends a field, with the spaces around it.
    Mixed,
    /// The line is one field: its separators stand between the cells.
    Whole,
}

/// In order of preference.
const DIALECTS: [Dialect; 8] = [
    Dialect::Table(b'\t'),
    Dialect::COMMA,
    Dialect::Table(b';'),
    Dialect::Table(b'|'),
    Dialect::Table(b':'),
    Dialect::Spaces,
    Dialect::Mixed,
    Dialect::Whole,
];

/// Whether a row holds a grid, however it is split.
pub(super) fn holds_grid(notation: Notation, row: &[u8]) -> bool {
    row.len() + 1 >= notation.kind().size().cells()
        && DIALECTS.iter().rev().any(|dialect| dialect.grids_in(notation, row) > 0)
}

/// Whether a line is a comment, however it is split.
fn is_only_comment(row: &[u8]) -> bool {
    cells::is_comment(row) && !DIALECTS.iter().any(|dialect| dialect.is_labelled(row))
}

/// Whether a line is a header whose first column is named `#`.
pub(super) fn names_a_hash_column(row: &[u8]) -> bool {
    matches!(cells::trim(row), [b'#', b',' | b';' | b'\t', ..]) && !is_only_comment(row)
}

/// Whether a text opens with a comment that names the columns of the row below it, as NumPy's `savetxt` writes its
/// header: `# puzzle,solution,reply`.
pub(super) fn opens_with_commented_names(text: &[u8]) -> bool {
    let mut rows = lines::split(text).map(cells::trim);
    let (Some(names), Some(row)) = (rows.next().and_then(|row| row.strip_prefix(b"# ")), rows.next()) else {
        return false;
    };
    let fits = |dialect: Dialect| {
        let names = Vec::from_iter(dialect.values(names));
        let is_known = |name: &Cow<[u8]>| is_known_name(&String::from_utf8_lossy(cells::trim(name)));
        // Content alone tells a puzzle from its solution, so a comment that says only that stays a comment.
        let says_more = names.len() > 2 || !names.iter().all(is_known);
        says_more && names.len() == dialect.values(row).count() && names.iter().any(is_known)
    };
    let is_record = !matches!(row, [b'#' | b'{' | b'[', ..]) && cells::is_any_attempt(row);
    is_record
        && !names.contains(&b' ')
        && !cells::is_any_attempt(names)
        && [b',', b';', b'\t'].map(Dialect::Table).into_iter().any(fits)
}

impl Dialect {
    pub const COMMA: Dialect = Dialect::Table(b',');

    /// The dialect that finds the most grids in the first rows that have any.
    pub fn recognise(notation: Notation, head: &[u8], header: &[u8], format: Option<InputFormat>) -> Dialect {
        let (allowed, fallback) = match format {
            Some(InputFormat::Tsv) => return DIALECTS[0],
            Some(InputFormat::Csv) => (&DIALECTS[1..3], Dialect::COMMA),
            _ => (&DIALECTS[..], Dialect::Mixed),
        };
        let before =
            Dialect::COMMA.rows(head).take_while(|row| is_only_comment(row) || !holds_grid(notation, row));
        let (above, body) = head.split_at(before.map(<[u8]>::len).sum());
        let grids = |dialect: Dialect| -> usize {
            // Every dialect is judged on whole rows, or cutting a quoted field apart might win.
            let rows = if dialect.is_table() { dialect } else { Dialect::COMMA }.rows(body);
            let applies =
                |row: &&[u8]| matches!(dialect, Dialect::Mixed | Dialect::Whole) || dialect.splits(row);
            let rows = rows.filter(|row| !is_only_comment(row)).take(24);
            rows.filter(applies).map(|row| dialect.grids_in(notation, row)).sum()
        };
        let mut best = (fallback, 0);
        for &dialect in allowed {
            let found = grids(dialect);
            // A few odd rows must not outvote the separator of all the others.
            if found * 4 > best.1 * 5 {
                best = (dialect, found);
            }
        }
        // A table of one column shows itself only by a field in quotes that holds line ends.
        let is_quoted_lines =
            |row: &[u8]| row.starts_with(b"\"") && !Dialect::COMMA.splits(row) && lines::count(row) > 1;
        if !best.0.is_table() && Dialect::COMMA.rows(head).take(24).any(is_quoted_lines) {
            return Dialect::COMMA;
        }
        if best.1 > 0 && best.0 != Dialect::Mixed {
            return best.0;
        }
        let is_shown = |dialect: &Dialect| {
            let mut rows = lines::split(header).chain(lines::split(above)).take(64);
            dialect.is_table()
                && rows.any(|row| dialect.shows_in(notation, row))
                && (best.1 == 0 || grids(*dialect) > 0)
        };
        allowed.iter().copied().find(is_shown).unwrap_or(best.0)
    }

    /// Whether a row without a grid still shows that this is its separator.
    fn shows_in(self, notation: Notation, row: &[u8]) -> bool {
        let is_telling = |value: Cow<[u8]>| {
            let value = cells::trim(&value);
            cells::is_damaged(notation, value) || is_known_name(&String::from_utf8_lossy(value))
        };
        !self.is_comment(row) && self.splits(row) && self.values(row).any(is_telling)
    }

    fn splits(self, row: &[u8]) -> bool {
        self.fields(lines::content(row)).nth(1).is_some()
    }

    /// How many grids a row holds, as fields or as runs of one-cell fields.
    fn grids_in(self, notation: Notation, row: &[u8]) -> usize {
        let count = notation.kind().size().cells();
        let (mut grids, mut run, mut is_empty) = (0, 0, true);
        for value in self.values(row) {
            run = if cells::one_cell(notation, &value).is_some() { run % count + 1 } else { 0 };
            is_empty = (is_empty || run == 1) && value.is_empty();
            grids += usize::from(
                (run == count && !is_empty) || field::puzzle_or_solution(notation, &value).is_some(),
            );
        }
        grids
    }

    pub fn is_table(self) -> bool {
        matches!(self, Dialect::Table(_))
    }

    /// Whether a row cannot be a record. A row of tabs is one where they stand between empty fields.
    pub fn is_comment(self, row: &[u8]) -> bool {
        match cells::trim(row) {
            [] => self != Dialect::Table(b'\t') || !row.contains(&b'\t'),
            text => cells::is_comment(text) && !self.is_labelled(text),
        }
    }

    /// Whether a row may open with `#` and yet be no comment: `#12,GRID`, or the header `#,puzzle`.
    pub fn is_labelled(self, row: &[u8]) -> bool {
        let (Dialect::Table(b',' | b';' | b'\t'), [b'#', after, ..]) = (self, cells::trim(row)) else {
            return false;
        };
        let mut values = self.values(cells::trim(row));
        let label = values.next().unwrap_or_default();
        match &label[1..] {
            _ if *after == b' ' || cells::is_any_attempt(&label) || cells::opens_with_error(&label) => false,
            [] => values.any(|name| is_known_name(&String::from_utf8_lossy(cells::trim(&name)))),
            number if number.iter().all(u8::is_ascii_digit) => self.splits(row),
            _ => values.any(|value| cells::is_any_attempt(&value)),
        }
    }

    /// The rows of a text, with their line ends.
    pub fn rows(self, mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
        std::iter::from_fn(move || text.split_off(..self.row_len(text).0).filter(|row| !row.is_empty()))
    }

    /// The length of the first row with its line end, and whether that is one line.
    pub fn row_len(self, text: &[u8]) -> (usize, bool) {
        let line_len = lines::first_len(text);
        let Dialect::Table(separator) = self else { return (line_len, true) };
        // If the last quote of the line follows a value, it closes a field or is plain text. Either way no
        // quoted field is open at the line end.
        let line = &text[..line_len];
        let follows_value =
            |last: usize| line[..last].last().is_some_and(|byte| ![b'"', b' ', separator].contains(byte));
        if memrchr(b'"', line).is_none_or(follows_value) || self.is_comment(line) {
            return (line_len, true);
        }
        let text = &text[..text.len().min(MAX_LINE + 1)];
        let (mut at, mut line_end, mut multi_line) = (0, line_len.min(text.len()), 0);
        while let Some(quote) = memchr(b'"', &text[at..line_end]).map(|offset| at + offset) {
            let opens_field =
                text[..quote].iter().rfind(|&&byte| byte != b' ').is_none_or(|&byte| byte == separator);
            at = opens_field.then(|| quoted_end(text, quote, separator)).flatten().unwrap_or(quote + 1);
            if at >= line_end && text[line_end - 1] == b'\n' {
                line_end = at + lines::first_len(&text[at..]);
                multi_line += 1;
            }
            if multi_line > MAX_MULTI_LINE_FIELDS || line_end > MAX_LINE {
                return (line_len, true);
            }
        }
        if multi_line == 0 { (line_len, true) } else { (line_end, false) }
    }

    /// Where the fields are, quotes included, in a row without its line end. There is at least one.
    pub fn fields(self, row: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let mut next =
            Some(if matches!(self, Dialect::Spaces | Dialect::Mixed) { pass_spaces(row, 0) } else { 0 });
        std::iter::from_fn(move || {
            let start = next?;
            let end;
            (end, next) = self.field_end(row, start);
            Some(start..end)
        })
    }

    /// Where the field at `start` ends, and where the next one starts.
    #[inline]
    fn field_end(self, row: &[u8], start: usize) -> (usize, Option<usize>) {
        let rest = &row[start..];
        let len = match self {
            Dialect::Table(separator) => {
                let first = start + rest.iter().take_while(|&&byte| byte == b' ').count();
                let quoted = (row.get(first) == Some(&b'"')).then(|| quoted_end(row, first, separator));
                quoted.flatten().map(|end| end - start).or_else(|| memchr(separator, rest))
            }
            Dialect::Spaces => memchr2(b' ', b'\t', rest),
            Dialect::Mixed => {
                // Blocks without a separator are passed in vector code.
                let is_plain =
                    |block: &&[u8; 16]| !block.iter().fold(false, |any, &it| any | cells::is_separator(it));
                let plain = 16 * rest.as_chunks().0.iter().take_while(is_plain).count();
                rest[plain..].iter().position(|&byte| cells::is_separator(byte)).map(|at| plain + at)
            }
            Dialect::Whole => None,
        };
        let Some(end) = len.map(|len| start + len).filter(|&end| end < row.len()) else {
            return (row.len(), None);
        };
        if self.is_table() {
            return (end, Some(end + 1));
        }
        let mut next = pass_spaces(row, end);
        if self == Dialect::Mixed && row.get(next).is_some_and(|&byte| cells::is_separator(byte)) {
            next = pass_spaces(row, next + 1);
        }
        (end, (next < row.len()).then_some(next))
    }

    /// The unquoted fields of a row.
    pub fn values(self, row: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
        let row = lines::content(row);
        self.fields(row).map(|field| unquote(&row[field]))
    }
}

pub(super) fn pass_spaces(text: &[u8], start: usize) -> usize {
    start + text[start..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Where the field that opens with the quote at `open` ends, if it is closed properly.
fn quoted_end(text: &[u8], open: usize, separator: u8) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr(b'"', &text[at..])? + 1;
        if text.get(at) != Some(&b'"') {
            break;
        }
        at += 1;
    }
    at += text[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\r')).count();
    text.get(at).is_none_or(|&byte| byte == separator || byte == b'\n').then_some(at)
}

/// A field's value: without its quotes, and without the `="..."` or the apostrophe that makes a spreadsheet keep it
/// as text.
pub(super) fn unquote(field: &[u8]) -> Cow<'_, [u8]> {
    let value = without_quotes(field);
    match value.strip_prefix(b"=").and_then(formula_text) {
        Some(text) => Cow::Owned(text),
        None if value.starts_with(b"'") && escape::is_like_formula(&value) => Cow::Owned(value[1..].to_vec()),
        None => value,
    }
}

/// The text of a formula that is only strings. A long text is several of them, joined by `&`.
fn formula_text(mut formula: &[u8]) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    loop {
        let end = formula.starts_with(b"\"").then(|| quoted_end(formula, 0, b'&'))??;
        text.extend_from_slice(&without_quotes(&formula[..end]));
        match formula[end..].strip_prefix(b"&") {
            Some(rest) => formula = rest,
            None => return (end == formula.len()).then_some(text),
        }
    }
}

/// Takes off the quotes of a field that is quoted as a whole.
fn without_quotes(field: &[u8]) -> Cow<'_, [u8]> {
    let [b'"', inside @ .., b'"'] = field.trim_ascii() else { return Cow::Borrowed(field) };
    if memchr(b'"', inside).is_none() {
        return Cow::Borrowed(inside);
    }
    let mut value = Vec::with_capacity(inside.len());
    let mut bytes = inside.iter();
    while let Some(&byte) = bytes.next() {
        if byte == b'"' && bytes.next() != Some(&b'"') {
            return Cow::Borrowed(field);
        }
        value.push(byte);
    }
    Cow::Owned(value)
}
