//! A text of drawn grids, read line by line: its rows, titles, rules and `.sdk` sections.

use super::frame::{Content, Found, Frame, GridRow, assemble};
use super::line::{Line, Style, announces_solution};
use crate::read::field::{self, Reading};
use crate::read::{OVERLONG, account, cells, extract, lines};
use crate::record::Fault;
use lanedoku_core::any_grid::{AnyGrid, Notation};
use std::collections::VecDeque;

/// The most text that is kept of the titles above a grid.
const MAX_TITLES: usize = 4096;

/// So many lines get a warning.
const MOST_REMARKS: usize = 10;

#[derive(Default)]
pub(in crate::read) struct Drawn {
    style: Style,
    /// Each puzzle is followed by a grid that is titled as its solution.
    is_paired: bool,
    keeps_text: bool,
    /// Read, and not yet part of a grid.
    rows: VecDeque<GridRow>,
    /// The row to come, with what has been passed above it.
    next: GridRow,
    /// The frame of the last grid.
    frame: Frame,
    /// The lines read so far.
    line: u64,
    /// The last title, if no row has followed it and it has a number: its line, and its text without digits.
    open_title: Option<(u64, Vec<u8>)>,
    section: Section,
    /// The warnings that have not been taken yet, with their lines, and how many there have been.
    pub remarks: Vec<(u64, String)>,
    remarks_made: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    None,
    Puzzle,
    /// A player's state, pencilmarks or colours, which look like grids and are no puzzles. So many rows of it are passed.
    Other(usize),
}

impl Drawn {
    pub fn new(style: Style, is_paired: bool, keeps_text: bool) -> Drawn {
        Drawn { style, is_paired, keeps_text, ..Drawn::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.remarks.is_empty()
    }

    /// The next puzzle, and in a text of pairs its solution. Each needs `lookahead` rows at hand to show where it ends.
    pub fn next(&mut self, lookahead: usize) -> Option<(Found, Option<Found>)> {
        if self.rows.len() <= lookahead * (1 + usize::from(self.is_paired)) {
            return None;
        }
        let puzzle = self.take_grid(!self.rows[0].is_solution);
        let solution = self.is_paired.then(|| {
            let rows = &*self.rows.make_contiguous();
            // A solution may have lost its title.
            let solves = |puzzle| {
                self.frame.next(rows).grid(rows).is_ok_and(|next| account::is_solution_of(&next, puzzle))
            };
            let is_next =
                rows.first().is_some_and(|row| row.is_solution || puzzle.grid.as_ref().is_ok_and(solves));
            self.take_grid(is_next)
        });
        Some((puzzle, solution))
    }

    /// Takes the first grid if it `is_next`. Otherwise the one that is due is missing.
    fn take_grid(&mut self, is_next: bool) -> Found {
        self.pass_heading();
        let rows = &*self.rows.make_contiguous();
        self.frame = if is_next { self.frame.next(rows) } else { Frame::default() };
        let grid = match self.frame.grid(rows) {
            Err(Fault::Malformed(cause)) if rows[0].title_holds_row => {
                Err(Fault::Malformed(cause + account::GRID_HINT))
            }
            grid => grid,
        };
        let (line, is_titled) = rows.first().map_or((self.line, false), |row| (row.line, row.titles > 0));
        Found {
            grid,
            line,
            is_titled,
            text: self.rows.drain(..self.frame.len).flat_map(|row| row.text).collect(),
        }
    }

    /// Makes a row that only heads the next grid a part of the text above that grid.
    fn pass_heading(&mut self) {
        let rows = &*self.rows.make_contiguous();
        let is_apart = rows.first().is_some_and(|row| !row.is_joined() || row.line == 0);
        if is_apart
            && self.frame.meets_heading(rows, false)
            && let Some(mut heading) = self.rows.pop_front()
        {
            let first = std::mem::take(&mut self.rows[0]);
            heading.text.extend(first.text);
            self.rows[0] =
                GridRow { content: first.content, opens_clean_grid: first.opens_clean_grid, ..heading };
        }
    }

    /// Takes in one line.
    pub fn feed(&mut self, line: &[u8]) {
        if lines::has_inner_cr(line) {
            lines::split_at_cr(line).for_each(|part| self.take(part));
        } else if !line.is_empty() {
            self.take(line);
        }
    }

    pub fn pass_overlong_line(&mut self) {
        self.push_row(Content::Cells(Err(format!("is unreadable: {OVERLONG}"))), self.line, b"malformed");
        self.line += 1;
    }

    fn take(&mut self, text: &[u8]) {
        let notation = self.style.notation;
        match (Line::of(text, self.style), self.section) {
            (Line::Section(name), _) if name.eq_ignore_ascii_case(b"puzzle") => {
                self.section = Section::Puzzle;
                self.take_title(text);
            }
            (Line::Section(_), Section::Puzzle | Section::Other(_)) => self.section = Section::Other(0),
            // Comments open an `.sdk` file, so here `cat` has put another one.
            (Line::Comment, Section::Other(_)) => self.section = Section::Puzzle,
            (Line::Empty | Line::Rule, Section::Other(_)) => {}
            (line, Section::Other(passed)) => {
                let side = self.style.side();
                let rows = match line {
                    Line::Record if one_line_grid(notation, text).is_ok() => side - passed % side,
                    Line::Row(Ok(_)) => 1,
                    // A row of pencilmarks has a field for each cell, and otherwise may look like anything.
                    _ => usize::from(passed < side && text.split(|&byte| byte == b',').count() >= side),
                };
                self.section = Section::Other(passed + rows);
                // A section holds one grid. A further one may be the next puzzle, and so must keep its place.
                if rows > 0 && passed > 0 && passed.is_multiple_of(side) {
                    let fault =
                        Fault::malformed("a second grid in a section, with no [Puzzle] line above it");
                    self.push_row(Content::record(Err(fault)), self.line, b"malformed");
                }
            }
            (Line::Comment, _) => {
                self.warn(account::in_comment(notation, text));
                self.next.gap = self.next.gap.saturating_add(2);
            }
            (Line::Empty, _) => {
                self.next.gap = self.next.gap.saturating_add(2);
                self.keep(text);
            }
            (Line::Rule, _) => {
                match self.rows.back_mut() {
                    Some(above) if self.keeps_text && self.next.is_joined() => {
                        lines::push(&mut above.text, text)
                    }
                    _ => self.keep(text),
                }
                self.next.gap = self.next.gap.saturating_add(1);
            }
            (Line::Title | Line::Section(_), _) => self.take_title(text),
            (Line::Row(cells), _) => self.push_row(Content::Cells(cells), self.line, text),
            (Line::Record, _) => {
                self.push_row(Content::record(one_line_grid(notation, text)), self.line, text)
            }
        }
        self.line += 1;
    }

    fn warn(&mut self, warning: Option<String>) {
        if let Some(warning) = warning.filter(|_| self.remarks_made < MOST_REMARKS) {
            self.remarks_made += 1;
            self.remarks.push((self.line, warning));
        }
    }

    fn take_title(&mut self, text: &[u8]) {
        let (title, side) = (cells::trim(text), self.style.side());
        let stem: Vec<u8> = title.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect();
        // `Grid 02` straight above `Grid 03` is a record that lost all its rows.
        if let Some((line, _)) = self.open_title.take_if(|(_, above)| *above == stem) {
            let fault = Fault::Malformed(format!("0 rows, expected {side}{}", account::TEXT_HINT));
            self.push_row(Content::record(Err(fault)), line, b"malformed");
        }
        let is_numbered = !stem.is_empty() && stem.len() < title.len();
        self.open_title = is_numbered.then_some((self.line, stem));
        self.next.titles = self.next.titles.saturating_add(1);
        let notation = self.style.notation;
        let is_prose = |&&byte: &&u8| byte.is_ascii_alphabetic() && notation.symbol(byte).is_none();
        let has_room = title.len() > side && title.len() - title.iter().filter(is_prose).count() + 1 >= side;
        self.next.title_holds_row |= has_room && extract::holds_row(notation, title);
        self.next.is_solution = self.is_paired && announces_solution(title);
        self.keep(text);
    }

    #[inline(always)]
    fn push_row(&mut self, content: Content, line: u64, text: &[u8]) {
        if self.keeps_text {
            lines::push(&mut self.next.text, text);
        }
        self.rows.push_back(GridRow {
            kind: self.style.notation.kind(),
            content,
            line,
            ..std::mem::take(&mut self.next)
        });
        self.open_title = None;
    }

    /// Keeps a line for the text of the next row.
    fn keep(&mut self, line: &[u8]) {
        if self.keeps_text && self.next.text.len() + line.len() <= MAX_TITLES {
            lines::push(&mut self.next.text, line);
        }
    }
}

/// Reads a line that is a whole record, with any name or remark beside its cells.
fn one_line_grid(notation: Notation, line: &[u8]) -> Reading {
    let text = cells::trim(line.split(|&byte| byte == b'#').next().unwrap_or(line));
    let word = || cells::words(text).find(|word| cells::is_damaged(notation, word)).unwrap_or(text);
    let grid = field::read_grid(notation, text).map_or_else(|| field::parse(notation, word()), Ok)?;
    let is_puzzle = |run: &Found| !run.grid.as_ref().is_ok_and(AnyGrid::is_filled);
    if extract::runs(notation, line).filter(is_puzzle).count() > 1 {
        return Err(Fault::Malformed(format!("several grids in one line{}", account::GRID_HINT)));
    }
    Ok(grid)
}

/// The grids that are drawn in the start of a text, each with its first line. Doubtful ones count, since it is cut short.
pub(in crate::read) fn sample(notation: Notation, text: &[u8]) -> Vec<(AnyGrid, u64)> {
    let mut drawn = Drawn::new(Style::of(notation, text), false, false);
    lines::split(text).for_each(|line| drawn.feed(line));
    let mut grids = Vec::new();
    while !drawn.rows.is_empty() {
        drawn.pass_heading();
        let rows = &*drawn.rows.make_contiguous();
        drawn.frame = drawn.frame.next(rows);
        let own = &rows[..drawn.frame.len];
        grids.extend(assemble(own).ok().filter(|_| own.len() > 1).map(|grid| (grid, own[0].line)));
        drawn.rows.drain(..drawn.frame.len);
    }
    grids
}
