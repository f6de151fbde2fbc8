//! The general reader of rows. It defines the records; `fast` only gets to the usual ones sooner.

use super::fast::FastPath;
use super::header::{names_in_other_order, without_quotes};
use crate::read::account::{self, UsualRow};
use crate::read::dialect::{Dialect, unquote};
use crate::read::error::excerpt;
use crate::read::field::{FieldReader, Reading, RecordReader};
use crate::read::line_splitter::LineParser;
use crate::read::schema::spread;
use crate::read::{cells, extract, field, lines};
use crate::record::{Fault, Records};
use lanedoku_core::any_grid::{AnyGrid, Notation};
use lanedoku_core::status::Status;
use std::ops::Range;

/// When the puzzle is looked for among all the words of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WordSearch {
    Never,
    /// Where its column holds no grid.
    OnFailure,
    Always,
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub dialect: Dialect,
    /// The columns of a grid: one, or one for each cell.
    pub puzzle: Range<usize>,
    pub solution: Option<Range<usize>>,
    /// The user has named the puzzles' column, so other grids in a row are no surprise.
    pub is_chosen: bool,
    /// Solutions are wanted, or their column was named.
    pub checks_solution: bool,
    pub width: usize,
    pub usual: UsualRow,
    pub search: WordSearch,
    pub reader: RecordReader,
    /// The user has said that this is CSV or TSV, so quotes hold even where they enclose rows.
    pub trusts_quotes: bool,
    /// How many columns a header names, or 0. `width` is more if rows that are too long hold grids past them.
    pub named_width: usize,
    /// Every line is a record, and any grid in it is the one.
    pub is_plain_answers: bool,
    /// The [`without_quotes`] of the header's rows, sorted.
    pub repeats: Vec<Vec<u8>>,
}

impl LineParser for Table {
    fn reader(&self) -> &RecordReader {
        &self.reader
    }

    fn parse(&self, text: &[u8], long_rows: &[Range<usize>], records: &mut Records) -> Result<(), String> {
        let fast = FastPath::new(self);
        let mut fields = Vec::new();
        let mut at = 0;
        for span in long_rows {
            self.read_lines(&text[at..span.start], fast.as_ref(), &mut fields, records)?;
            self.read_quoted_lines(&text[span.clone()], &mut fields, records)?;
            at = span.end;
        }
        self.read_lines(&text[at..], fast.as_ref(), &mut fields, records)
    }
}

impl Table {
    /// Reads rows of one line each. `fields` is scratch space.
    fn read_lines(
        &self,
        mut text: &[u8],
        fast: Option<&FastPath>,
        fields: &mut Vec<Range<usize>>,
        records: &mut Records,
    ) -> Result<(), String> {
        loop {
            if let Some(fast) = fast {
                text = fast.read(text, records);
            }
            if text.is_empty() {
                return Ok(());
            }
            let line;
            (line, text) = text.split_at(lines::first_len(text));
            if lines::has_inner_cr(line) && self.usual.surplus(line).is_some() {
                for line in lines::split_at_cr(line) {
                    self.read_row(line, None, fields, records)?;
                    records.lines_spanned += 1;
                }
            } else {
                self.read_row(line, None, fields, records)?;
                records.lines_spanned += 1;
            }
        }
    }

    /// Reads a row with line ends inside quotes. If several of its lines are rows with puzzles of their own,
    /// the quotes are strays.
    fn read_quoted_lines(
        &self,
        text: &[u8],
        fields: &mut Vec<Range<usize>>,
        records: &mut Records,
    ) -> Result<(), String> {
        let as_row = |line: &[u8]| {
            fields.clear();
            fields.extend(self.dialect.fields(lines::content(line)));
            let value = unquote(&line[fields.get(self.puzzle.start)?.clone()]);
            Some((field::read_grid(self.notation(), &value)?, self.has_usual_width(fields)))
        };
        let mut rows = lines::split(text).map(as_row);
        let (mut holds_rows, mut holds_puzzles) = (false, false);
        if let Some((first, _)) = rows.next().flatten() {
            for (other, is_whole) in
                rows.flatten().filter(|(other, _)| other.is_filled() == first.is_filled())
            {
                holds_rows |= is_whole;
                // A reply may quote its own puzzle, or steps towards the solution.
                holds_puzzles |= is_whole || !account::keeps_most_clues(&other, &first);
            }
        }
        if holds_rows && !self.trusts_quotes {
            let remark = "a quoted field holds puzzle rows: its quotes are read as text";
            records.remarks.push((records.lines_spanned, remark.to_owned()));
            return self.read_lines(text, None, fields, records);
        }
        let cause = "a quoted field holds puzzle rows: if its quotes are meant, give --input-format csv";
        let fault = (holds_puzzles && !self.trusts_quotes).then(|| Fault::malformed(cause));
        self.read_row(text, fault, fields, records)?;
        records.lines_spanned += lines::count(text);
        Ok(())
    }

    fn notation(&self) -> Notation {
        self.reader.puzzle.notation
    }

    /// Reads one row, which gets the `fault` if there is one.
    fn read_row(
        &self,
        text: &[u8],
        fault: Option<Fault>,
        fields: &mut Vec<Range<usize>>,
        records: &mut Records,
    ) -> Result<(), String> {
        let line = records.lines_spanned;
        if !self.is_plain_answers && self.is_comment(text) {
            records.remarks.extend(account::in_comment(self.notation(), text).map(|warning| (line, warning)));
            return Ok(());
        }
        if !self.is_plain_answers && self.repeats_header(text) {
            return Ok(());
        }
        let row = lines::content(text);
        fields.clear();
        // Two more than the columns tell a trailing separator from a row that is too long.
        fields.extend(self.dialect.fields(row).take(self.width.max(self.usual.width) + 2));

        let mut puzzle = self.grid_at(&self.puzzle, &self.reader.puzzle, row, fields);
        if puzzle.is_err()
            && self.is_named()
            && names_in_other_order(row, self.dialect, &records.schema.columns)
        {
            return Err(format!(
                "a later header, {}, has the columns in another order: give the tables as separate files",
                excerpt(&String::from_utf8_lossy(row))
            ));
        }
        let place =
            self.solution.as_ref().filter(|_| self.checks_solution || self.reader.needs_solution(&puzzle));
        let mut solution = place.map(|place| self.grid_at(place, &self.reader.solution, row, fields));
        let is_searched = match self.search {
            WordSearch::Never => false,
            WordSearch::OnFailure => puzzle.is_err() && !self.is_damaged_in_place(row, fields),
            WordSearch::Always => true,
        };
        if is_searched && let Some((found, beside)) = self.search_words(row) {
            (puzzle, solution) = (found, solution.map(|_| beside));
        }
        let answer = solution.as_ref().and_then(|read| read.as_ref().ok());
        let fault = fault.or_else(|| match &puzzle {
            _ if self.is_plain_answers => None,
            Ok(grid) => self.account_for(row, fields, (grid, answer), is_searched).err(),
            Err(_) if self.is_named() => None,
            Err(fault) => self.with_hint(fault, row, fields).map(Fault::Malformed),
        });
        fault.into_iter().for_each(|fault| puzzle = Err(fault));
        self.reader.push(records, line, &puzzle, solution.as_ref());
        // The last field of a row that is too long holds the rest of it.
        let is_long =
            fields.len() > self.width + 1 || fields.get(self.width).is_some_and(|extra| !extra.is_empty());
        if is_long && puzzle.is_ok() && self.loses_surplus() {
            records.remarks.push((
                line,
                "what follows the last column is not kept: --keep joins it to that column".into(),
            ));
        }
        self.reader.keep(
            records,
            |out| lines::push(out, text),
            |column, out| {
                match fields.get(column)? {
                    field if column + 1 == self.width && is_long => {
                        out.extend_from_slice(&row[field.start..])
                    }
                    field => out.extend_from_slice(&unquote(&row[field.clone()])),
                }
                None
            },
        );
        Ok(())
    }

    /// The cause of a line without a puzzle in its place, if `--extract` would help.
    fn with_hint(&self, fault: &Fault, row: &[u8], fields: &[Range<usize>]) -> Option<String> {
        let notation = self.notation();
        let is_only_text = !cells::is_attempt(notation, row)
            && !cells::words(row).all(|word| cells::is_cells(notation, word))
            && Status::from_word(cells::trim(row)).is_none();
        let holds_puzzle =
            || extract::runs(notation, row).any(|run| run.grid.is_ok_and(|grid| !grid.is_filled()));
        match fault {
            Fault::Malformed(cause) if is_only_text => Some(format!("{cause}{}", account::TEXT_HINT)),
            Fault::Missing if is_only_text && fields.len() <= self.puzzle.start => {
                Some(format!("no puzzle in the line{}", account::TEXT_HINT))
            }
            Fault::Malformed(cause) if !cause.contains("--extract") && holds_puzzle() => {
                Some(format!("{cause}{}", account::GRID_HINT))
            }
            _ => None,
        }
    }

    /// Checks the rest of a row from which a puzzle, and perhaps an answer, were read.
    fn account_for(
        &self,
        row: &[u8],
        fields: &[Range<usize>],
        (puzzle, answer): (&AnyGrid, Option<&AnyGrid>),
        was_searched: bool,
    ) -> Result<(), Fault> {
        if self.solution.is_none() && self.reader.scores_solutions() && !was_searched {
            account::unread_answer(&self.usual.strays(row, self.dialect.values(row))).map_or(Ok(()), Err)?;
        }
        // Between spaces, a remark of several words makes any number of fields.
        if self.puzzle.len() > 1 || (self.dialect.is_table() && self.has_usual_width(fields)) {
            return Ok(());
        }
        let holds_grid = |column: usize| {
            let value = fields.get(column).map(|field| unquote(&row[field.clone()])).unwrap_or_default();
            column == self.puzzle.start || cells::is_attempt(self.notation(), &value)
        };
        if !was_searched
            && answer.into_iter().chain([puzzle]).any(|read| self.usual.displaced(read, holds_grid))
        {
            return Err(account::displaced_fault(self.dialect.fields(row).count(), self.usual.width));
        }
        let Some(runs) = self.usual.surplus(row) else { return Ok(()) };
        // The puzzle's own solution may stand anywhere, unless it was wanted and not read.
        let is_harmless = |run: &Reading| {
            run.as_ref().is_ok_and(|run| {
                run == puzzle
                    || (account::is_solution_of(run, puzzle)
                        && (answer == Some(run) || !self.reader.wanted.solutions))
            })
        };
        // Among loose words, a remark may quote a grid. One that touches other text has lost its line end.
        let whole_words =
            cells::words(row).filter_map(|word| field::read_grid(self.notation(), word)).count();
        let is_remark = whole_words >= runs.len() && !(self.dialect.is_table() && self.usual.width > 1);
        let hint = if is_remark { "; if it is a remark, name the puzzles' column with --column" } else { "" };
        match runs.iter().all(is_harmless) || (is_remark && self.is_chosen) {
            true => Ok(()),
            false => Err(Fault::Malformed(format!(
                "more grids than in the other rows: rows were joined, or a field is extra{hint}"
            ))),
        }
    }

    /// Whether the last column is written from its grid, and so without the rest of a row that is too long.
    pub fn loses_surplus(&self) -> bool {
        let ends_in_grid = self.solution.iter().chain([&self.puzzle]).any(|grid| grid.end == self.width);
        self.reader.wanted.keeps_fields && self.reader.wanted.only_others && ends_in_grid
    }

    fn is_named(&self) -> bool {
        self.named_width > 0
    }

    fn has_usual_width(&self, fields: &[Range<usize>]) -> bool {
        fields.len() == self.usual.width || fields.len() == self.named_width
    }

    fn is_comment(&self, row: &[u8]) -> bool {
        if self.is_named() { self.dialect.is_comment(row) } else { cells::is_comment(row) }
    }

    fn repeats_header(&self, row: &[u8]) -> bool {
        self.repeats.binary_search_by(|repeat| repeat.iter().copied().cmp(without_quotes(row))).is_ok()
    }

    #[inline(always)]
    fn grid_at(
        &self,
        place: &Range<usize>,
        reader: &FieldReader,
        row: &[u8],
        fields: &[Range<usize>],
    ) -> Reading {
        let Some(field) = fields.get(place.start) else { return Err(Fault::Missing) };
        if place.len() > 1 {
            // One field too few or too many would move every cell after it.
            let has_trailing = fields.last().is_some_and(Range::is_empty) && fields.len() == self.width + 1;
            if fields.len() != self.width && !has_trailing {
                let found = self.dialect.fields(row).count();
                return Err(Fault::Malformed(format!("{found} fields, expected {}", self.width)));
            }
            return spread::grid(
                reader.notation,
                fields[place.start..].iter().map(|field| unquote(&row[field.clone()])),
            );
        }
        let value = unquote(&row[field.clone()]);
        // Outside a named table, a remark may follow the puzzle after any separator.
        let before_remark = match cells::trim(&value).split_at_checked(reader.notation.kind().values()) {
            Some((cells, &[next, ..])) if !self.is_named() && (cells::is_separator(next) || next == b'#') => {
                reader.notation.read_run(cells).filter(|_| !reader.extracts)
            }
            _ => None,
        };
        before_remark.map_or_else(|| reader.text(&value), Ok)
    }

    fn is_damaged_in_place(&self, row: &[u8], fields: &[Range<usize>]) -> bool {
        let field = fields.get(self.puzzle.start).map(|field| &row[field.clone()]);
        self.puzzle.len() > 1
            || field.is_some_and(|field| {
                cells::is_attempt(self.notation(), field) && cells::words(field).nth(1).is_none()
            })
    }

    /// The puzzle and the solution among the words of a line, if it has anything like a puzzle.
    ///
    /// A lone filled grid may be the solution of a puzzle that was lost. So it is a puzzle only if it opens the
    /// line, and lines with one grid are usual.
    fn search_words(&self, row: &[u8]) -> Option<(Reading, Reading)> {
        let notation = self.notation();
        let (mut open, mut filled) = (None, Vec::new());
        for word in cells::words(row) {
            match field::puzzle_or_solution(notation, word) {
                Some(grid) if grid.is_filled() => filled.push(grid),
                Some(grid) => open = open.or(Some(Ok(grid))),
                None if cells::is_damaged(notation, word) => {
                    open = open.or_else(|| Some(field::parse(notation, word)))
                }
                None => {}
            }
        }
        let puzzle = match (open, &filled[..]) {
            (_, &[.., answer]) if self.is_plain_answers => Ok(answer),
            (Some(open), _) => open,
            (None, []) => Ok(field::read_grid(notation, row)?),
            (None, [_])
                if self.usual.runs > 1
                    || row
                        .get(..notation.kind().values())
                        .and_then(|start| notation.read_run(start))
                        .is_none() =>
            {
                Err(Fault::malformed("a filled grid, but no puzzle beside it"))
            }
            (None, _) => Ok(filled.remove(0)),
        };
        Some((puzzle, filled.first().copied().ok_or(Fault::Missing)))
    }
}
