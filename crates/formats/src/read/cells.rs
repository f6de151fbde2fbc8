//! Cells in text: what a digit, a blank, a separator and a comment look like.
//!
//! An *attempt* is text that is meant as a puzzle, whether or not it can be read as one.

use lanedoku_core::any_grid::{Kind, Notation, Size, Symbols, is_rule};
use lanedoku_core::grid::Grid;

pub(super) use lanedoku_core::any_grid::groups;

pub(super) const BOM: &[u8] = b"\xef\xbb\xbf";

/// The notation in which the numbers of every size are cells.
pub(super) const NUMBERS: Notation = Notation::new(Kind::Clues(Size::SIXTEEN), Symbols::Numbers);

/// A run of so many cells is an attempt at a puzzle.
pub(super) fn shortest_attempt(notation: Notation) -> usize {
    (notation.kind().values() / 2).min(20)
}

/// A shortcut for the commonest field: the 81 cells of an ordinary grid, with nothing around or between them.
#[inline]
pub(super) fn exact(text: &[u8]) -> Option<Grid> {
    let text: &[u8; 81] = text.try_into().ok()?;
    let mut grid = Grid::EMPTY;
    let mut valid = true;
    // No early exit, so that this is vector code.
    for (cell, &byte) in grid.cells_mut().iter_mut().zip(text) {
        let digit = byte.wrapping_sub(b'0');
        let blank = (byte == b'.') | (byte == b'_') | (byte == b'-') | (byte == b'*') | (byte | 0x20 == b'x');
        *cell = if digit <= 9 { digit } else { 0 };
        valid &= (digit <= 9) | blank;
    }
    valid.then_some(grid)
}

/// Reads a field that holds one cell. An empty one or a missing value is a blank.
#[inline]
pub(super) fn one_cell(notation: Notation, field: &[u8]) -> Option<u16> {
    match trim(field) {
        [b'"', word @ .., b'"'] | word => notation.cell(word),
    }
}

/// Whether a character is meant as a cell. A digit is, even if it is too high. A letter in the other case is prose.
#[inline]
pub(super) fn is_mark(notation: Notation, byte: u8) -> bool {
    let is_prose = byte.is_ascii_lowercase() && byte != b'x' && !notation.is_lowercase();
    byte.is_ascii_digit() || (notation.symbol(byte).is_some() && !is_prose)
}

/// Whether `?` is the blank of this text. Beside another blank it is more likely a clue that is unknown.
pub(super) fn has_question_blanks(notation: Notation, text: &[u8]) -> bool {
    let is_in_number = |byte| byte == b'0' && notation.symbols() == Symbols::Numbers;
    text.contains(&b'?') && text.iter().all(|&byte| notation.symbol(byte) != Some(0) || is_in_number(byte))
}

/// Drops what cannot be seen from both ends: white space, byte-order marks and the DOS end of file.
#[inline]
pub(super) fn trim(mut text: &[u8]) -> &[u8] {
    if let [b'!'..=b'~', .., b'!'..=b'~'] = text {
        return text;
    }
    // After the single bytes: a no-break space, a byte-order mark and a zero-width space.
    while let [b' ' | b'\t'..=b'\r' | 0x1a, rest @ ..]
    | [0xc2, 0xa0, rest @ ..]
    | [0xef, 0xbb, 0xbf, rest @ ..]
    | [0xe2, 0x80, 0x8b, rest @ ..] = text
    {
        text = rest;
    }
    while let [rest @ .., b' ' | b'\t'..=b'\r' | 0x1a]
    | [rest @ .., 0xc2, 0xa0]
    | [rest @ .., 0xef, 0xbb, 0xbf]
    | [rest @ .., 0xe2, 0x80, 0x8b] = text
    {
        text = rest;
    }
    text
}

/// Whether a line is empty, a `#` comment, or the fence of a Markdown code block.
pub(super) fn is_comment(line: &[u8]) -> bool {
    match trim(line) {
        text @ [b'#', ..] => !opens_with_error(text),
        [b'`', b'`', b'`', language @ ..] => language.iter().all(u8::is_ascii_alphabetic),
        text => text.is_empty(),
    }
}

/// Whether the first field is what a spreadsheet leaves of a formula that failed.
pub(super) fn opens_with_error(line: &[u8]) -> bool {
    const ERRORS: [&[u8]; 7] = [b"#N/A", b"#VALUE!", b"#REF!", b"#NAME?", b"#NUM!", b"#DIV/0!", b"#NULL!"];
    line.split(|byte| b",;|\t".contains(byte)).next().is_some_and(|first| ERRORS.contains(&trim(first)))
}

/// Whether a byte can stand between the fields of a line.
#[inline]
pub(super) fn is_separator(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\t') | (byte == b',') | (byte == b';') | (byte == b':') | (byte == b'|')
}

/// The words of a line, split at every separator, quote and `#`.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_separator(byte) || byte == b'"' || byte == b'#')
        .map(trim)
        .filter(|word| !word.is_empty())
}

/// Whether a line looks like an attempt at a puzzle, and so is no title.
pub(super) fn is_attempt(notation: Notation, line: &[u8]) -> bool {
    let is_underline =
        |run: &[u8]| run.len() != notation.kind().values() && run.iter().all(|byte| b"-_*".contains(byte));
    let is_long = |run: &[u8]| run.len() >= shortest_attempt(notation) && !is_underline(run) && !is_date(run);
    line.split(|&byte| !is_mark(notation, byte)).any(is_long)
        || words(line).any(|word| is_rounded(word) || has_strange_blanks(notation, word))
        || is_set_out(notation, line)
}

/// The same where the kind of puzzle is not known yet.
pub(super) fn is_any_attempt(line: &[u8]) -> bool {
    is_attempt(Notation::default(), line)
        || words(line).any(|word| super::field::grid_of_any_kind(word).is_some())
}

/// Whether a word is a puzzle's clues among marks that we do not read, such as the `…` of autocorrect.
pub(super) fn has_strange_blanks(notation: Notation, word: &[u8]) -> bool {
    let values = notation.kind().values();
    if 4 * word.len() < 3 * values {
        return false;
    }
    let word = String::from_utf8_lossy(word);
    let digit = |mark: char| u8::try_from(mark).ok().and_then(|byte| notation.symbol(byte));
    let mut strange: Vec<_> = word.chars().filter(|&mark| digit(mark).is_none()).collect();
    strange.dedup();
    let clues = word.chars().filter(|&mark| digit(mark).is_some_and(|digit| digit > 0)).count();
    5 * clues > values && strange.len() == 1 && word.chars().count() <= values
}

/// Whether a line has most of a grid's cells in small groups, and is no header that numbers its columns.
fn is_set_out(notation: Notation, line: &[u8]) -> bool {
    let (count, parts) = (notation.kind().size().cells(), groups(line).filter(|group| !is_date(group)));
    let parts = parts.flat_map(|group| group.split(|byte| b":+".contains(byte)));
    if line.contains(&b'+') && is_rule(line) {
        return false;
    } else if notation.has_words() {
        return 4 * parts.filter(|word| notation.cell(word).is_some() || word == b"?").count() >= 3 * count;
    }
    let sizes = parts.filter(|group| is_cells(notation, group)).map(<[u8]>::len);
    4 * sizes.clone().sum::<usize>() + 3 >= 3 * count && 3 * sizes.filter(|&size| size == 2).count() < count
}

/// Daily puzzles have dates for titles, and those are all digits and blanks.
pub(super) fn is_date(text: &[u8]) -> bool {
    let parts = text.split(|byte| matches!(byte, b'-' | b'.' | b'/'));
    let is_shaped = |shape: [usize; 3]| parts.clone().map(<[u8]>::len).eq(shape);
    (is_shaped([4, 2, 2]) || is_shaped([2, 2, 4])) && parts.clone().flatten().all(u8::is_ascii_digit)
}

/// Whether a field is a broken grid, rather than a hash, an id or a rating.
pub(super) fn is_damaged(notation: Notation, field: &[u8]) -> bool {
    let cells = field.iter().filter(|&&byte| is_mark(notation, byte)).count();
    let symbols = groups(field).flatten().count() + field.iter().filter(|byte| !byte.is_ascii()).count();
    let dots = field.iter().filter(|&&byte| byte == b'.').count();
    // A SHA-256 has 64 digits at most, which is under four fifths of 81. A number has one dot.
    let is_long =
        5 * cells > 4 * notation.kind().size().cells() || (cells >= shortest_attempt(notation) && dots > 3);
    (is_long && cells * 10 >= symbols * 9) || is_rounded(field)
}

pub(super) fn is_cells(notation: Notation, text: &[u8]) -> bool {
    text.iter().all(|&byte| is_mark(notation, byte))
}

/// Whether this is what a spreadsheet leaves of some 81 digits, such as `4.3E+78`.
pub(super) fn is_rounded(field: &[u8]) -> bool {
    match field {
        [mantissa @ .., b'E' | b'e', b'+', b'5'..=b'8', b'0'..=b'9']
        | [mantissa @ .., b'E' | b'e', b'+', b'0', b'5'..=b'8', b'0'..=b'9'] => {
            matches!(mantissa, [b'1'..=b'9'] | [b'1'..=b'9', b'.' | b',', ..])
        }
        _ => false,
    }
}

/// How many symbols text holds, if it is nothing else. Set apart, a symbol may have two digits.
pub(super) fn symbol_count(text: &[u8]) -> Option<usize> {
    let is_symbol = |&byte: &u8| byte.is_ascii_alphanumeric() || is_mark(NUMBERS, byte);
    let groups = groups(text);
    if !text.is_ascii() || !groups.clone().flatten().all(is_symbol) {
        None
    } else if groups.clone().all(|group| group.len() <= 2) {
        Some(groups.count())
    } else {
        Some(groups.map(<[u8]>::len).sum())
    }
}
