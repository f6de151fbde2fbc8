//! Turns free text into rows and whole grids. For 9x9 puzzles:
//!
//! ```text
//! Row 1: [5, 3, 0, 0, 7, 0, 0, 0, 0]     nine groups of one cell: a run of nine, so a row
//! | 6.. | 195 | ... |                    three groups of three: another
//! play?bd=530070000600195000...          81 cells inside a word: a whole grid
//! ```
//!
//! A *group* is cells that touch. A *run* is groups of one size with only spacing, commas, bars or quotes
//! between them. A word, a bracket, a colon or a line end ends a run. Only a flat list that a bracket has
//! opened goes on in the next line, as NumPy prints one.

use super::html;
use crate::read::cells;
use crate::read::drawing::{self, Content, GridRow, Row};
use crate::record::Fault;
use lanedoku_core::any_grid::{AnyGrid, Kind, Notation, Symbols};
use memchr::memchr3;
use std::collections::VecDeque;

/// So many letters between two rows are prose that parts them. Fewer are a label or a remark.
const PROSE: usize = 24;

/// A longer list is ended, which bounds the memory.
const LONGEST_RUN: usize = 81 << 10;

#[derive(Default)]
pub(super) struct Scanner {
    pub notation: Notation,
    /// Among pencilmarks, 81 digits are a grid too.
    pub takes_solutions: bool,
    /// What was found, and is not yet part of a grid.
    pub rows: VecDeque<GridRow>,
    /// The line that is being scanned, from 0.
    pub line: u64,
    /// The open run: its cells, the size of its groups and its first line.
    run: Vec<u8>,
    group_len: usize,
    run_line: u64,
    /// The run opens with the `-` or `*` of a list item, or has one after its label.
    bullet: Option<usize>,
    /// The last mark was a bracket, which opened or closed a list.
    after_bracket: Option<u8>,
    is_in_list: bool,
    /// What was passed since the last row: see the fields of [`GridRow`].
    gap: u32,
    titles: u32,
    letters: usize,
    /// The last row, if it had a label: that label, and the cells.
    labelled: Option<(u16, Row)>,
    /// The line names a column or a box, so its cells are no row.
    is_other_unit: bool,
}

impl Scanner {
    pub fn new(notation: Notation) -> Scanner {
        Scanner { notation, ..Scanner::default() }
    }

    fn side(&self) -> usize {
        self.notation.kind().size().side()
    }

    fn is_cell(&self, byte: u8) -> bool {
        self.notation.symbol(byte).is_some() || byte == b'?'
    }

    pub fn scan(&mut self, mut text: &[u8]) {
        while !text.is_empty() {
            let (len, end_len, is_escaped) = first_line(text);
            self.scan_line(&text[..len]);
            self.line += u64::from(end_len > 0 && !is_escaped);
            text = &text[len + end_len..];
        }
    }

    fn scan_line(&mut self, line: &[u8]) {
        let (rows_before, letters_before) = (self.rows.len(), self.letters);
        let text = cells::trim(line);
        if text.is_empty() {
            self.gap = self.gap.saturating_add(2);
        } else if text == html::UNREADABLE {
            self.run_line = self.line;
            self.push(Content::record(Err(Fault::malformed(
                "a cell of the table holds a picture, or more than a digit",
            ))));
        } else if is_rule(text) {
            self.end_run();
            self.gap = self.gap.saturating_add(1);
        } else if let Some((label, row)) =
            self.run.is_empty().then(|| whole_row(self.notation, line)).flatten()
        {
            self.run_line = self.line;
            self.push_row(label, row);
        } else {
            self.scan_marks(text);
        }
        if !self.is_in_list {
            self.end_run();
        }
        let is_one_row =
            self.rows.len() == rows_before + 1 && matches!(self.rows[rows_before].content, Content::Cells(_));
        if is_one_row && drawing::is_heading(self.notation, text) {
            self.rows[rows_before].title_holds_row = true;
        }
        if self.rows.len() == rows_before && self.letters > letters_before {
            self.titles = 1;
        }
        self.is_other_unit = false;
    }

    fn scan_marks(&mut self, mut text: &[u8]) {
        while let [first, rest @ ..] = text {
            text = match (first, rest) {
                (b' ' | b'\t' | b',' | b';' | b'|' | b'&' | b'"' | b'\'' | b'`' | b'!' | b'+' | b'/', _) => {
                    rest
                }
                _ if is_word_byte(*first) => {
                    let (word, rest) =
                        text.split_at(text.iter().take_while(|&&byte| is_word_byte(byte)).count());
                    self.take_word(word, rest);
                    rest
                }
                // In UTF-8: the blanks `·`, `•` and `□`, then the lines of a drawn box and a no-break space.
                (0xc2, [0xb7, rest @ ..]) | (0xe2, [0x80, 0xa2, rest @ ..] | [0x96, 0xa1, rest @ ..]) => {
                    self.take_group(b".");
                    rest
                }
                (0xe2, [0x94 | 0x95, _, rest @ ..]) | (0xc2, [0xa0, rest @ ..]) => rest,
                (b'\\', [b'u', b'0'..=b'9', _, _, _, rest @ ..]) => rest,
                // A LaTeX command, such as `\hline`, is no word.
                (b'\\', _) => {
                    self.end_run();
                    &rest[rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()..]
                }
                _ => {
                    self.end_run();
                    // `]]` closes a list of rows.
                    self.titles |= u32::from(*first == b']' && self.after_bracket == Some(b']'));
                    self.letters += usize::from(*first >= 0xc0);
                    self.after_bracket = matches!(first, b'[' | b']' | b'{').then_some(*first);
                    rest
                }
            };
        }
    }

    fn take_word(&mut self, word: &[u8], rest: &[u8]) {
        let (kind, side) = (self.notation.kind(), self.side());
        let is_numbers = self.notation.symbols() == Symbols::Numbers;
        if word.len() >= cells::shortest_attempt(self.notation) && !is_numbers {
            return self.take_long_word(word);
        }
        let is_group = |group: &[u8]| {
            let is_marks = group
                .iter()
                .all(|&byte| self.is_cell(byte) && (byte == b'?' || cells::is_mark(self.notation, byte)));
            [1, kind.size().box_columns(), side].contains(&group.len())
                && is_marks
                && (!is_numbers || group.len() == 1)
        };
        // A digit that is too high stays in its run, or the rows of a 9x9 grid would fall apart into smaller rows.
        let one_cell = |word: &[u8]| match word {
            [digit @ b'1'..=b'9'] if side < 9 => Some(u16::from(digit - b'0')),
            _ => self.notation.cell(word).filter(|_| word[0].is_ascii_digit()),
        };
        // Stars around digits are Markdown's emphasis, and a dot after one ends a sentence or a float.
        match trim_stars(word) {
            // Lists of candidates are only read where they make up a line.
            _ if kind == Kind::Pencilmarks => self.letters += word.len(),
            [number @ .., b'.'] | [number @ .., b'.', b'0'] | number
                if (self.run.is_empty() || self.group_len == 1)
                    && (number.len() == 1 || (is_numbers && number.len() == 2))
                    && one_cell(number).is_some() =>
            {
                self.take_cells(1, [one_cell(number).unwrap_or(0) as u8].into_iter());
            }
            b"-1" | b"None" | b"null" | b"NaN" | b"nan" => self.take_group(b"."),
            b"" | b"-" => {
                self.take_group(b".");
                self.bullet = self.bullet.or(Some(self.run.len()));
            }
            [row @ .., b'.'] if row.len() == side && !row.contains(&b'.') && is_group(row) => {
                self.take_group(row)
            }
            group if is_group(group) && !(is_numbers && group[0].is_ascii_alphabetic()) => {
                self.take_group(group)
            }
            word => {
                self.end_run();
                self.after_bracket = None;
                if word.iter().any(u8::is_ascii_alphabetic) {
                    self.letters += word.len();
                    self.is_other_unit |= names_other_unit(word, rest);
                }
            }
        }
    }

    /// Looks for a whole grid in a word, such as a line of cells or a URL.
    fn take_long_word(&mut self, word: &[u8]) {
        let (notation, values) = (self.notation, self.notation.kind().values());
        let is_cell = move |byte: u8| notation.symbol(byte).is_some() || byte == b'?';
        let is_band = word.len() == self.side() * notation.kind().size().box_rows() && !notation.has_words();
        if is_band && word.iter().all(|&byte| is_cell(byte)) && count_digits(word) >= 3 {
            return self.take_group(word);
        }
        self.end_run();
        self.after_bracket = None;
        let is_in_prose = self.letters > 0;
        self.letters += word.len();
        for stretch in word
            .split(|&byte| !is_cell(byte))
            .filter(|stretch| stretch.len() >= cells::shortest_attempt(notation))
        {
            let digits = trim(stretch, |byte| !byte.is_ascii_alphanumeric());
            let cells = match stretch {
                _ if stretch.len() == values => stretch,
                _ if digits.len() == values && digits.iter().all(u8::is_ascii_alphanumeric) => digits,
                [b'*', b'*', cells @ .., b'*', b'*'] | [cells @ .., b'?'] if cells.len() == values => cells,
                [cells @ .., b'.'] if cells.len() == values && is_in_prose => cells,
                _ => stretch,
            };
            // Without a clue, it is a rule of dots or zeros.
            let has_clue = cells.iter().any(|&byte| notation.symbol(byte).is_some_and(|digit| digit > 0));
            let is_solution = notation.kind() == Kind::Pencilmarks && cells.len() == 81;
            if is_solution {
                let solution = cells::exact(cells).map(AnyGrid::from).filter(AnyGrid::is_filled);
                if let Some(solution) = solution.filter(|_| self.takes_solutions) {
                    self.run_line = self.line;
                    self.push(Content::record(Ok(solution.as_kind(Kind::Pencilmarks))));
                }
            } else if has_clue
                && (cells.len() == values || (count_digits(cells) > 3 && cells::is_damaged(notation, cells)))
            {
                self.run_line = self.line;
                self.push_grid(
                    &cells.iter().map(|&byte| notation.symbol(byte).unwrap_or(0)).collect::<Vec<_>>(),
                );
            }
        }
    }

    fn take_group(&mut self, group: &[u8]) {
        let notation = self.notation;
        self.take_cells(group.len(), group.iter().map(|&byte| notation.symbol(byte).unwrap_or(0)));
    }

    fn take_cells(&mut self, group_len: usize, cells: impl Iterator<Item = u8>) {
        if group_len != self.group_len || self.run.len() >= LONGEST_RUN {
            self.end_run();
        }
        if self.run.is_empty() {
            (self.group_len, self.run_line) = (group_len, self.line);
            self.is_in_list = matches!(self.after_bracket, Some(b'[' | b'{'));
        }
        self.after_bracket = None;
        self.run.extend(cells);
    }

    /// Makes rows or grids of the open run.
    #[inline]
    pub fn end_run(&mut self) {
        if self.run.len() >= self.side() && self.notation.kind() != Kind::Pencilmarks {
            let run = std::mem::take(&mut self.run);
            self.take_run(&run);
            self.run = run;
        }
        self.run.clear();
        (self.is_in_list, self.bullet) = (false, None);
    }

    fn take_run(&mut self, run: &[u8]) {
        let side = self.side();
        let is_bullet = |len| len <= 2 && run.len() == len + side;
        let run = if self.bullet.is_some_and(is_bullet) { &run[run.len() - side..] } else { run };
        let row = |cells: &[u8]| std::array::from_fn(|at| cells.get(at).map_or(0, |&cell| cell.into()));
        match run.len() {
            len if len <= side + 1 && std::mem::take(&mut self.is_other_unit) => {}
            len if len == side + 1 => self.push_row(Some(run[0].into()), row(&run[1..])),
            len if len.is_multiple_of(side * side) => {
                run.chunks(side * side).for_each(|grid| self.push_grid(grid))
            }
            len if len.is_multiple_of(side) && len <= 3 * side => {
                run.chunks(side).for_each(|cells| self.push_row(None, row(cells)))
            }
            // So many cells are meant as a grid.
            len if len >= side * side / 2 && len > 3 * side => self.push_grid(run),
            _ => {}
        }
    }

    /// A label and a row may as well be a row with a cell too many. They count only beside a row with the next label.
    fn push_row(&mut self, label: Option<u16>, row: Row) {
        if self.side() < 9 && row.iter().any(|&digit| usize::from(digit) > self.side()) {
            return self.push(Content::Cells(Err(format!("has a digit over {}", self.side()))));
        }
        let above = self.labelled.filter(|&(above, _)| label == Some(above + 1));
        if let (Some((_, cells)), Some(last)) = (above, self.rows.back_mut()) {
            last.content = Content::Cells(Ok(cells));
        }
        let too_long = || format!("has {} cells, expected {}", self.side() + 1, self.side());
        self.push(Content::Cells(if label.is_none() || above.is_some() { Ok(row) } else { Err(too_long()) }));
        self.labelled = label.map(|label| (label, row));
    }

    fn push_grid(&mut self, values: &[u8]) {
        let grid = AnyGrid::from_values(self.notation.kind(), values);
        self.push(Content::record(grid.map_err(|error| Fault::Malformed(error.to_string()))));
    }

    fn push(&mut self, content: Content) {
        let titles = self.titles | u32::from(self.letters > PROSE);
        let (kind, line, gap) = (self.notation.kind(), self.run_line, self.gap);
        self.rows.push_back(GridRow { kind, content, line, gap, titles, ..GridRow::default() });
        (self.gap, self.titles, self.letters, self.labelled) = (0, 0, 0, None);
    }
}

/// The length of the first line, the length of its end, and whether that is the `\n` of a string literal.
fn first_line(text: &[u8]) -> (usize, usize, bool) {
    let mut at = 0;
    while let Some(offset) = memchr3(b'\n', b'\r', b'\\', &text[at..]) {
        at += offset;
        match text[at..] {
            [b'\r', b'\n', ..] => return (at, 2, false),
            [b'\\', b'n', ..] => return (at, 2, true),
            [b'\\', ..] => at += 1,
            _ => return (at, 1, false),
        }
    }
    (text.len(), 0, false)
}

/// Whether a line only draws a border, in dashes, equals signs or box characters.
fn is_rule(text: &[u8]) -> bool {
    !text.iter().any(|byte| byte.is_ascii_alphanumeric() || b"[]".contains(byte))
        && (text.contains(&b'-')
            || text.contains(&b'=')
            || text.windows(3).any(|mark| mark == "─".as_bytes() || mark == "═".as_bytes()))
}

/// Reads a line that is a row and nothing else. Its blanks may be empty, or stars or dashes that touch.
fn whole_row(notation: Notation, line: &[u8]) -> Option<(Option<u16>, Row)> {
    drawing::by_position(notation, line).or_else(|| Some((None, drawing::by_count(notation, line)?)))
}

/// Whether a word and what follows it are `Column 3`, `Box 7` or the like.
fn names_other_unit(word: &[u8], rest: &[u8]) -> bool {
    let is_unit =
        |unit: &&str| trim(word, |byte| !byte.is_ascii_alphabetic()).eq_ignore_ascii_case(unit.as_bytes());
    (matches!(rest, [b' ', b'0'..=b'9' | b'(', ..]) || word.last().is_some_and(u8::is_ascii_digit))
        && ["col", "column", "box", "block", "subgrid", "sub-grid", "region"].iter().any(is_unit)
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'*' | b'?')
}

fn count_digits(text: &[u8]) -> usize {
    text.iter().filter(|byte| byte.is_ascii_digit()).count()
}

fn trim_stars(word: &[u8]) -> &[u8] {
    trim(word, |byte| byte == b'*')
}

fn trim(mut text: &[u8], is_margin: impl Fn(u8) -> bool) -> &[u8] {
    while let [first, rest @ ..] = text
        && is_margin(*first)
    {
        text = rest;
    }
    while let [rest @ .., last] = text
        && is_margin(*last)
    {
        text = rest;
    }
    text
}
