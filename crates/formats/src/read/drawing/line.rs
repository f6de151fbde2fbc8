//! What one line of a drawn grid is.

use super::frame::long_block;
use super::row::{self, Row};
use crate::read::{cells, field, lines};
use lanedoku_core::any_grid::{AnyGrid, Kind, Notation, Size, Symbols, is_rule};
use lanedoku_core::status::Status;

pub(super) enum Line<'a> {
    Empty,
    Comment,
    /// A border, or the line between two bands.
    Rule,
    /// The name of an `.sdk` section.
    Section(&'a [u8]),
    Title,
    /// Its cells, or what is wrong with them.
    Row(Result<Row, String>),
    /// A record of its own: a status word, or a puzzle on one line.
    Record,
}

/// The habits of one text that a single line cannot show.
#[derive(Clone, Copy, Default)]
pub(in crate::read) struct Style {
    pub notation: Notation,
    /// Dashes alone are a row of blanks, and no rule.
    dash_is_blank: bool,
    /// `|   |   |   |` is a row of blanks, and no rule.
    space_is_blank: bool,
    /// Blanks are written out, so a spreadsheet's row of empty fields is an empty line.
    writes_blanks: bool,
    /// Each row opens with its number or letter.
    has_labels: bool,
}

impl Style {
    fn plain(notation: Notation) -> Style {
        Style { notation, ..Style::default() }
    }

    /// The style of the first lines of a text.
    pub fn of(notation: Notation, text: &[u8]) -> Style {
        let side = notation.kind().size().side();
        let rows: Vec<_> = lines::split(text).filter(|line| is_row(notation, line)).take(5 * side).collect();
        let is_usual = |test: &dyn Fn(&[u8]) -> bool| rows.iter().filter(|row| test(row)).nth(1).is_some();
        let labels: Vec<_> = rows.iter().map(|row| Some(labelled_row(notation, row)?.0)).collect();
        let count_up =
            |labels: &[Option<u16>]| labels.is_sorted_by(|a, b| a.is_some() && a.map(|a| a + 1) == *b);
        Style {
            notation,
            dash_is_blank: is_usual(&|row| row.contains(&b'-')),
            space_is_blank: is_usual(&|row| {
                row::boxed(notation, row).is_some_and(|row| row[..side].contains(&0))
            }),
            writes_blanks: is_usual(&|row| {
                let is_written = |cells: Row| {
                    cells[..side].contains(&0)
                        && !row.split(is_delimiter).any(|it| cells::trim(it).is_empty())
                };
                row::fields(notation, lines::content(row)).is_some_and(is_written)
            }),
            has_labels: labels.windows(side).any(count_up),
        }
    }

    /// Whether a line is a good row, or a whole record.
    pub fn is_readable(self, line: &[u8]) -> bool {
        matches!(Line::of(line, self), Line::Row(Ok(_)) | Line::Record)
    }

    pub fn side(self) -> usize {
        self.notation.kind().size().side()
    }
}

impl Line<'_> {
    #[inline]
    pub fn of(line: &[u8], style: Style) -> Line<'_> {
        if !style.has_labels {
            return Line::without_label(line, style);
        }
        let numbers = || cells::groups(line).map(|word| cells::NUMBERS.cell(word));
        let is_numbering =
            || [0, 1].into_iter().any(|first| numbers().eq((first..).map(Some).take(style.side())));
        match (labelled_row(style.notation, line), Line::without_label(line, style)) {
            (Some((_, row)), _) => Line::Row(Ok(row)),
            (None, Line::Row(Ok(row))) if row::is_column_labels(style.notation.kind(), &row) => Line::Comment,
            (None, Line::Row(_)) if is_numbering() => Line::Comment,
            (None, Line::Row(Ok(_))) => Line::Row(Err("lacks its label or a cell".to_owned())),
            (None, other) => other,
        }
    }

    fn without_label(line: &[u8], style: Style) -> Line<'_> {
        let (Style { notation, dash_is_blank, space_is_blank, .. }, side) = (style, style.side());
        let text = cells::trim(line);
        if let Some(row) = row::by_count(notation, text)
            && text.iter().any(u8::is_ascii_alphanumeric)
        {
            return Line::Row(Ok(row));
        }
        if style.writes_blanks && text.iter().all(is_delimiter) {
            return Line::Empty;
        } else if let Some(row) = row::fields(notation, lines::content(line))
            .or_else(|| space_is_blank.then(|| row::boxed(notation, line)).flatten())
            .or_else(|| row::words(notation, text))
        {
            return Line::Row(Ok(row));
        }
        let text = match text {
            [] => return Line::Empty,
            [b'#', ..] => return Line::Comment,
            [b'[', name @ .., b']'] if name.len() > 2 && name.iter().all(u8::is_ascii_alphabetic) => {
                return Line::Section(name);
            }
            _ if Status::from_word(text).is_some() => return Line::Record,
            _ if notation.has_words() && is_rule(text) => return Line::Rule,
            _ if notation.has_words() && cells::is_attempt(notation, text) => return Line::Record,
            _ if notation.kind() == Kind::Pencilmarks => text,
            _ => text.split(|&byte| byte == b'#').next().unwrap_or(text),
        };
        let Marks { row, cells, digits, dashes, others, first_other } = Marks::of(notation, text);
        let is_drawing = digits == 0 && others == 0;
        let is_blank_row =
            cells.abs_diff(side) <= 1 && (dashes == 0 || dash_is_blank) && !text.contains(&b'+');
        let is_short_row = dashes == 0 && (2..side - 1).contains(&cells) && text.contains(&b'.');
        let is_long =
            4 * cells + 3 >= 3 * side * side && (digits > 0 || (cells == side * side && dashes == 0));
        if is_long && cells::is_attempt(notation, text) {
            Line::Record
        } else if is_drawing && !is_blank_row && !is_short_row {
            Line::Rule
        } else if others > 2
            || 2 * cells <= side + 2 * others
            || cells::is_date(text)
            || is_heading(notation, text)
        {
            Line::Title
        } else if let Some(found) = first_other {
            Line::Row(Err(format!("has {found:?}, which is neither a digit nor a blank")))
        } else if cells != side {
            Line::Row(Err(format!("has {cells} cells, expected {side}")))
        } else {
            Line::Row(Ok(row))
        }
    }
}

/// Whether a line is a title with a long number, as in `No. 1231`, or names the columns, as in `C1 C2 C3 C4`.
/// Both have enough digits to pass for a damaged row.
pub(in crate::read) fn is_heading(notation: Notation, text: &[u8]) -> bool {
    let side = notation.kind().size().side();
    let number = |word: &[u8]| {
        let stem = word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        str::from_utf8(&word[stem..]).ok().filter(|_| stem > 0)?.parse::<usize>().ok()
    };
    let names_columns = |first| cells::groups(text).map(number).eq((first..first + side).map(Some));
    let mut numbers = text.split(|byte| !byte.is_ascii_digit()).filter(|number| !number.is_empty());
    let is_numbered = matches!((numbers.next(), numbers.next()), (Some([_, _, _, ..]), None));
    let opens_with_word =
        text.first().is_some_and(|&it| it.is_ascii_alphabetic() && notation.symbol(it).is_none());
    (opens_with_word && is_numbered && text.len() > side) || names_columns(0) || names_columns(1)
}

/// A tally of the characters of a line, other than spacing and bars. Where a cell is a word, it counts words.
#[derive(Default)]
struct Marks {
    /// The first cells.
    row: Row,
    cells: usize,
    /// The cells that are a digit, a letter or `0`.
    digits: usize,
    dashes: usize,
    others: usize,
    first_other: Option<char>,
}

impl Marks {
    fn of(notation: Notation, text: &[u8]) -> Marks {
        let (mut marks, question_is_blank) = (Marks::default(), cells::has_question_blanks(notation, text));
        let mut add = |word: &str| {
            let Some(first) = word.chars().next().filter(|&first| !is_drawing(first)) else { return };
            let cell = match word {
                "·" | "•" | "□" if notation.kind() != Kind::Pencilmarks => Some(0),
                "?" if question_is_blank => Some(0),
                _ if word.len() == 1 && !notation.has_words() => notation.symbol(first as u8).map(u16::from),
                _ => notation.cell(word.as_bytes()),
            };
            if let Some(cell) = cell {
                marks.row.get_mut(marks.cells).into_iter().for_each(|slot| *slot = cell);
                marks.cells += 1;
                marks.digits += usize::from(cell != 0 || first == '0');
                marks.dashes += usize::from(first == '-');
            } else {
                marks.others += 1;
                marks.first_other.get_or_insert(first);
            }
        };
        let text = String::from_utf8_lossy(text);
        match notation.has_words() {
            true => text.split(is_drawing).for_each(add),
            false => text.char_indices().for_each(|(at, mark)| add(&text[at..at + mark.len_utf8()])),
        }
        marks
    }
}

fn is_delimiter(byte: &u8) -> bool {
    matches!(byte, b',' | b';' | b'\t')
}

fn is_drawing(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '|' | '!' | ',' | ';' | ':' | '+' | '=' | '~' | '"' | '\'' | '/' | '\\')
        || matches!(character, '[' | ']' | '(' | ')' | '{' | '}' | '\u{2500}'..='\u{257f}')
}

fn labelled_row(notation: Notation, line: &[u8]) -> Option<(u16, Row)> {
    let (label, rest) = row::split_label(line)?;
    match Line::without_label(rest, Style::plain(notation)) {
        Line::Row(Ok(row)) => Some((label, row)),
        _ => None,
    }
}

/// Whether a line is a good row of a grid, in any style.
pub(in crate::read) fn is_row(notation: Notation, line: &[u8]) -> bool {
    // With so many fields it is a whole grid whose blanks are empty.
    let fields = || line.iter().filter(|byte| b",;:|\t".contains(byte)).count() + 1;
    line.len() < 32 * notation.kind().size().side()
        && (matches!(Line::of(line, Style::plain(notation)), Line::Row(Ok(_)))
            || row::boxed(notation, line).is_some_and(|row| row != Row::default())
            || labelled_row(notation, line).is_some())
        && fields() < notation.kind().size().cells()
}

/// The same where the size is not known yet. Sixteen small numbers are more likely a whole 4x4 grid.
pub(in crate::read) fn is_any_row(line: &[u8]) -> bool {
    let is_row_of = |size| is_row(Notation::new(Kind::Clues(size), Symbols::Numbers), line);
    Size::ALL.into_iter().any(is_row_of) && field::grid_of_any_kind(line).is_none()
}

/// Whether a title is `Solution:`, `Answer to puzzle 3` or the like, and no remark about solutions.
pub(super) fn announces_solution(title: &[u8]) -> bool {
    let is_among =
        |word: &[u8], known: &[&str]| known.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()));
    let mut words = title.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    words.next().is_some_and(|word| is_among(word, &["solution", "solved", "answer"]))
        && words.all(|word| {
            is_among(word, &["to", "of", "for", "the", "no", "puzzle", "grid", "sudoku", "board"])
        })
}

/// Whether the first grid of a text is a puzzle, and the second is titled as its solution.
pub(in crate::read) fn opens_with_pair(text: &[u8], style: Style) -> bool {
    let (mut rows, mut is_announced) = (0, false);
    for line in lines::split(text) {
        match Line::of(line, style) {
            Line::Title => is_announced = announces_solution(line),
            Line::Row(_) | Line::Record if is_announced || rows >= long_block(style.side()) => {
                return (1..long_block(style.side())).contains(&rows);
            }
            Line::Row(_) => rows += 1,
            Line::Record => rows += style.side(),
            _ => {}
        }
    }
    false
}

/// Reads a field or string that holds the drawing of one grid and nothing else.
pub(in crate::read) fn grid(notation: Notation, text: &[u8]) -> Option<AnyGrid> {
    let side = notation.kind().size().side();
    lines::split(text).nth(side - 1)?;
    // This spares a model's reply the slower tests.
    let first = lines::split(text.trim_ascii_start()).next()?;
    if matches!(Line::of(first, Style::plain(notation)), Line::Title)
        && labelled_row(notation, first).is_none()
    {
        return None;
    }
    let (style, mut cells) = (Style::of(notation, text), Vec::new());
    for line in lines::split(text) {
        match Line::of(line, style) {
            Line::Empty | Line::Rule => {}
            Line::Comment if style.has_labels => {}
            Line::Row(Ok(row)) if cells.len() < side * side => cells.extend(&row[..side]),
            _ => return None,
        }
    }
    (cells.len() == side * side).then(|| AnyGrid::from_cells(notation.kind(), &cells))
}
