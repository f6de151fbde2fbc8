//! Grids drawn over several lines, with their titles, rules and `.sdk` sections.
//!
//! Where a grid ends depends on the lines around it, so the splitter does the parsing too.

use super::drawing::{self, Content, Frame, GridRow, Line, Style};
use super::field::{self, Reading};
use super::layout::{AlreadyParsed, OVERLONG, OpenLayout, Preamble, RawChunk, Splitter};
use super::schema::columns;
use super::source::Source;
use super::{MAX_LINE, ReadError, ReadOptions, account, cells, extract, lines};
use crate::record::{Fault, GridColumns, Layout, Records, Schema, Wanted};
use lanedoku_core::any_grid::{AnyGrid, Notation};
use std::collections::VecDeque;
use std::sync::Arc;

/// The most records in a chunk.
const MAX_RECORDS: usize = MAX_LINE / 90;

/// The most text that is kept of the titles above a grid.
const MAX_TITLES: usize = 4096;

/// So many lines get a warning.
const MOST_REMARKS: usize = 10;

pub(super) fn open(
    source: &mut Source,
    head_len: usize,
    notation: Notation,
    preamble: &Preamble,
    options: &ReadOptions,
) -> Result<OpenLayout, ReadError> {
    let head = &source.window()[..head_len];
    let style = Style::of(notation, head);
    let is_record = |line| matches!(Line::of(line, style), Line::Row(Ok(_)) | Line::Record);
    if !lines::split(head).any(is_record) && !lines::split(head).all(cells::is_comment) {
        return Err(source.unsupported(None, account::no_puzzle(notation, head)));
    }
    let is_paired = drawing::opens_with_pair(head, style);
    let (wanted, answers) = (options.wanted, options.answers);
    let schema = Schema {
        layout: Layout::Grids,
        notation,
        columns: columns::unique_names(Vec::new(), 1 + usize::from(is_paired)),
        grids: GridColumns::at(Some(0), is_paired.then_some(1), false),
        has_solution: is_paired && !answers,
        header_lines: lines::count(&preamble.header),
        opening: preamble.header.clone(),
        ..Schema::default()
    };
    let reader = GridReader { wanted, answers, is_paired, style, ..GridReader::default() };
    Ok(OpenLayout {
        splitter: Box::new(GridReader { schema: Arc::new(schema.clone()), ..reader }),
        schema,
        parser: Arc::new(AlreadyParsed),
        lines_before: preamble.lines,
        notes: Vec::new(),
    })
}

#[derive(Default)]
struct GridReader {
    schema: Arc<Schema>,
    wanted: Wanted,
    /// Of a puzzle and its solution, the latter is the record's grid.
    answers: bool,
    /// Each puzzle is followed by a grid that is titled as its solution.
    is_paired: bool,
    style: Style,
    /// Read, and not yet part of a record.
    rows: VecDeque<GridRow>,
    /// The frame of the last grid.
    frame: Frame,
    /// The lines read so far, and the line at which the next chunk starts.
    line: u64,
    chunk_line: u64,
    /// What was passed since the last row: see the fields of [`GridRow`].
    gap: u32,
    titles: u32,
    is_solution: bool,
    text: Vec<u8>,
    /// The last title, if no row has followed it and it has a number: its line, and its text without digits.
    open_title: Option<(u64, Vec<u8>)>,
    section: Section,
    /// The rows passed in a section that holds no puzzle.
    other_rows: usize,
    /// One of the titles holds the cells of a row.
    title_holds_row: bool,
    /// The warnings that no chunk has taken yet, and how many there have been.
    remarks: VecDeque<(u64, String)>,
    remarks_made: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Section {
    #[default]
    None,
    Puzzle,
    /// A player's state, pencilmarks or colours, which look like grids and are no puzzles.
    Other,
}

impl Splitter for GridReader {
    fn split_off(
        &mut self,
        source: &mut Source,
        records: usize,
        raw: &mut RawChunk,
    ) -> Result<bool, ReadError> {
        let parsed = &mut raw.parsed;
        parsed.schema = Arc::clone(&self.schema);
        let mut kept = 0;
        loop {
            self.look_ahead(source)?;
            if self.rows.is_empty() || parsed.len() >= records.min(MAX_RECORDS) || kept >= MAX_LINE {
                break;
            }
            kept += self.push_record(source, parsed)?;
        }
        let next_line = self.rows.front().map_or(self.line, |row| row.line);
        while let Some((line, remark)) = self.remarks.front().filter(|&&(line, _)| line < next_line) {
            parsed.remarks.push((line - self.chunk_line, remark.clone()));
            self.remarks.pop_front();
        }
        parsed.lines_spanned = next_line - std::mem::replace(&mut self.chunk_line, next_line);
        Ok(!parsed.is_empty() || !parsed.remarks.is_empty())
    }

    fn is_done(&self, source: &Source) -> bool {
        self.rows.is_empty() && self.remarks.is_empty() && source.is_drained()
    }
}

impl GridReader {
    fn look_ahead(&mut self, source: &mut Source) -> Result<(), ReadError> {
        while self.rows.len() < drawing::lookahead(self.style.notation.kind()) && self.read_line(source)? {}
        Ok(())
    }

    /// Makes a record of the first rows. Gives the length of its text.
    fn push_record(&mut self, source: &mut Source, records: &mut Records) -> Result<usize, ReadError> {
        records.lines.push(self.rows[0].line - self.chunk_line);
        let is_titled = self.rows[0].titles > 0;
        let mut text = Vec::new();
        let puzzle = self.take_grid(None, &mut text, records);
        let mut solution = Err(Fault::Missing);
        if self.is_paired {
            self.look_ahead(source)?;
            solution = self.take_grid(Some(&puzzle), &mut text, records);
        }
        let empty_lines = lines::split(&text).take_while(|line| lines::content(line).is_empty());
        text.drain(..empty_lines.map(<[u8]>::len).sum::<usize>());
        if self.wanted.texts {
            // Titles keep grids apart as well as empty lines do.
            if !is_titled {
                text.extend_from_slice(if text.ends_with(b"\r\n") { b"\r\n" } else { b"\n" });
            }
            records.texts.push(&text);
        }
        if self.is_paired && self.answers {
            records.push_puzzle(&solution);
        } else {
            records.push_puzzle(&puzzle);
            if self.is_paired && self.wanted.solutions {
                records.push_solution(&solution);
            }
        }
        Ok(text.len())
    }

    /// Takes the next grid if it is a puzzle, or with `solution_of` if it is a solution. Adds to `text`, and
    /// fills one field.
    fn take_grid(
        &mut self,
        solution_of: Option<&Reading>,
        text: &mut Vec<u8>,
        records: &mut Records,
    ) -> Reading {
        let rows = self.rows.make_contiguous();
        // A solution may have lost its title.
        let solves = |puzzle: &AnyGrid| {
            self.frame.next(rows).grid(rows).is_ok_and(|next| account::is_solution_of(&next, puzzle))
        };
        let is_next = rows.first().is_some_and(|row| {
            row.is_solution == solution_of.is_some()
                || solution_of.is_some_and(|puzzle| puzzle.as_ref().is_ok_and(solves))
        });
        self.frame = if is_next { self.frame.next(rows) } else { Frame::default() };
        let grid = match self.frame.grid(rows) {
            Err(Fault::Malformed(cause)) if rows[0].title_holds_row => {
                Err(Fault::Malformed(cause + account::GRID_HINT))
            }
            grid => grid,
        };
        let start = text.len();
        self.rows.drain(..self.frame.len).for_each(|row| text.extend(row.text));
        match &grid {
            _ if !self.wanted.fields => {}
            Ok(_) => {
                let mut line = Vec::new();
                field::write(self.style.notation, &grid, &mut line);
                records.fields.push(&line);
            }
            Err(_) => records.fields.push(text[start..].trim_ascii()),
        }
        grid
    }

    /// Takes in one line, or gives `false` at the end.
    fn read_line(&mut self, source: &mut Source) -> Result<bool, ReadError> {
        match source.line_len()? {
            Some(0) => return Ok(false),
            Some(len) => {
                let line = &source.window()[..len];
                if lines::has_inner_cr(line) {
                    for part in lines::split_at_cr(line) {
                        self.take(part);
                        self.line += 1;
                    }
                    self.line -= 1;
                } else {
                    self.take(line);
                }
                source.advance(len);
            }
            None => {
                source.skip_line()?;
                self.push_row(
                    Content::Cells(Err(format!("is unreadable: {OVERLONG}"))),
                    self.line,
                    b"malformed",
                );
            }
        }
        self.line += 1;
        Ok(true)
    }

    fn take(&mut self, text: &[u8]) {
        match Line::of(text, self.style) {
            Line::Section(name) if name.eq_ignore_ascii_case(b"puzzle") => {
                self.section = Section::Puzzle;
                self.take_title(text);
            }
            Line::Section(_) if self.section != Section::None => {
                (self.section, self.other_rows) = (Section::Other, 0)
            }
            // Comments open an `.sdk` file, so here `cat` has put another one.
            Line::Comment if self.section == Section::Other => self.section = Section::Puzzle,
            Line::Row(Ok(_)) if self.section == Section::Other => {
                self.other_rows += 1;
                if self.other_rows == self.style.side() + 1 {
                    self.warn("a grid is passed over, as no [Puzzle] line stands above it".to_owned());
                }
            }
            _ if self.section == Section::Other => {}
            Line::Comment => {
                account::passed_over(self.style.notation, text, "a comment")
                    .into_iter()
                    .for_each(|(_, warning)| self.warn(warning));
                self.gap = self.gap.saturating_add(2);
            }
            Line::Empty => {
                self.gap = self.gap.saturating_add(2);
                self.keep(text);
            }
            Line::Rule => {
                let is_kept = self.keeps_text();
                match self.rows.back_mut() {
                    Some(above) if is_kept && self.gap == 0 && self.titles == 0 => {
                        push_line(&mut above.text, text)
                    }
                    _ => self.keep(text),
                }
                self.gap = self.gap.saturating_add(1);
            }
            Line::Title | Line::Section(_) => self.take_title(text),
            Line::Row(cells) => self.push_row(Content::Cells(cells), self.line, text),
            Line::Record => self.push_row(
                Content::Record(Box::new(one_line_grid(self.style.notation, text))),
                self.line,
                text,
            ),
        }
    }

    fn warn(&mut self, warning: String) {
        if self.remarks_made < MOST_REMARKS {
            self.remarks_made += 1;
            self.remarks.push_back((self.line, warning));
        }
    }

    fn take_title(&mut self, text: &[u8]) {
        let title = cells::trim(text);
        let stem: Vec<u8> = title.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect();
        // `Grid 02` straight above `Grid 03` is a record that lost all its rows.
        if let Some((line, _)) = self.open_title.take_if(|(_, above)| *above == stem) {
            let fault =
                Fault::Malformed(format!("0 rows, expected {}{}", self.style.side(), account::TEXT_HINT));
            self.push_row(Content::Record(Box::new(Err(fault))), line, b"malformed");
        }
        let is_numbered = !stem.is_empty() && stem.len() < title.len();
        self.open_title = is_numbered.then_some((self.line, stem));
        self.titles = self.titles.saturating_add(1);
        self.title_holds_row |=
            title.len() > self.style.side() && extract::holds_row(self.style.notation, title);
        self.is_solution = self.is_paired && drawing::announces_solution(title);
        self.keep(text);
    }

    fn push_row(&mut self, content: Content, line: u64, text: &[u8]) {
        if self.keeps_text() {
            push_line(&mut self.text, text);
        }
        let (gap, titles) = (std::mem::take(&mut self.gap), std::mem::take(&mut self.titles));
        let mut row = GridRow::new(self.style.notation.kind(), content, line, gap, titles);
        (row.is_solution, row.text) = (std::mem::take(&mut self.is_solution), std::mem::take(&mut self.text));
        row.title_holds_row = std::mem::take(&mut self.title_holds_row);
        self.rows.push_back(row);
        self.open_title = None;
    }

    /// Keeps a line for the text of the next row.
    fn keep(&mut self, line: &[u8]) {
        if self.keeps_text() && self.text.len() + line.len() <= MAX_TITLES {
            push_line(&mut self.text, line);
        }
    }

    fn keeps_text(&self) -> bool {
        self.wanted.texts || self.wanted.fields
    }
}

/// Reads a line that is a whole record, with any name or remark beside its cells.
fn one_line_grid(notation: Notation, line: &[u8]) -> Reading {
    let text = cells::trim(line.split(|&byte| byte == b'#').next().unwrap_or(line));
    let word = || cells::words(text).find(|word| cells::is_damaged(notation, word)).unwrap_or(text);
    let grid = field::read_grid(notation, text).map_or_else(|| field::parse(notation, word()), Ok);
    let is_puzzle = |run: &extract::Found| !run.grid.as_ref().is_ok_and(AnyGrid::is_filled);
    match grid {
        Ok(_) if extract::runs(notation, line).filter(is_puzzle).count() > 1 => {
            Err(Fault::Malformed(format!("several grids in one line{}", account::GRID_HINT)))
        }
        grid => grid,
    }
}

fn push_line(text: &mut Vec<u8>, line: &[u8]) {
    text.extend_from_slice(line);
    if !line.ends_with(b"\n") {
        text.push(b'\n');
    }
}
