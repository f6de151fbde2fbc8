//! Finds the grids in free text, such as a web page, a script or a language model's reply.
//!
//! [`scan`] turns the text into rows and whole grids, and passes over the words between them.
//! The rows are then framed like those of any drawn grid. It takes linear time, and no text is an error.

mod answer;
mod html;
mod scan;

pub use answer::find_answer;

use super::drawing::{self, Content, Found, Frame, GridRow};
use super::field::Reading;
use crate::record::Fault;
use lanedoku_core::any_grid::{AnyGrid, Notation};
use lanedoku_core::grid::Grid;
use scan::Scanner;

/// Fewer rows than this are a quotation from a grid, and no damaged grid.
const FEWEST_ROWS: usize = 3;

/// The last ordinary grid in free text, with any words around it. For a model's reply, use [`find_answer`].
pub fn last_grid(text: &[u8]) -> Option<Grid> {
    runs(Notation::default(), text).filter_map(|found| found.grid.ok()).last()?.to_grid()
}

/// The grids in a text, whole or damaged, in order.
pub(super) fn runs(notation: Notation, text: &[u8]) -> impl Iterator<Item = Found> + use<> {
    let mut finder = Finder::new(notation);
    // No run that counts is shorter.
    if text.len() >= super::cells::shortest_attempt(notation) {
        finder.feed(text);
    }
    finder.finish();
    std::iter::from_fn(move || finder.next(0))
}

/// Whether a text holds a row of a grid, or more.
pub(super) fn holds_row(notation: Notation, text: &[u8]) -> bool {
    let mut finder = Finder::new(notation);
    finder.feed(text);
    finder.finish();
    !finder.is_empty()
}

/// Finds grids in a text that arrives line by line.
#[derive(Default)]
pub(super) struct Finder {
    scanner: Scanner,
    /// The frame of the last grid.
    frame: Frame,
    /// The lines since an HTML table began, while it is open, and how many tables are open.
    table: Vec<u8>,
    depth: usize,
}

impl Finder {
    fn new(notation: Notation) -> Finder {
        Finder { scanner: Scanner::new(notation), ..Finder::default() }
    }

    /// For a text in which solutions may stand among the puzzles. Only those of pencilmarks look different.
    pub fn with_solutions(notation: Notation) -> Finder {
        let mut finder = Finder::new(notation);
        finder.scanner.takes_solutions = true;
        finder
    }

    /// Takes in whole lines.
    pub fn feed(&mut self, text: &[u8]) {
        self.depth = html::depth_after(text, self.depth);
        if self.depth == 0 && self.table.is_empty() {
            return self.scan(text);
        }
        self.table.extend_from_slice(text);
        if self.depth == 0 || self.table.len() >= super::MAX_LINE {
            self.end_table();
        }
    }

    /// Ends the text.
    pub fn finish(&mut self) {
        self.end_table();
        self.scanner.end_run();
    }

    fn end_table(&mut self) {
        let table = std::mem::take(&mut self.table);
        self.depth = 0;
        self.scan(&table);
    }

    fn scan(&mut self, text: &[u8]) {
        self.scanner.scan(&html::with_plain_tables(self.scanner.notation.kind().size(), text));
    }

    /// Whether no row is waiting.
    pub fn is_empty(&self) -> bool {
        self.scanner.rows.is_empty()
    }

    /// The next grid, if more than `lookahead` rows are at hand to show where it ends.
    pub fn next(&mut self, lookahead: usize) -> Option<Found> {
        while self.scanner.rows.len() > lookahead {
            let rows = &*self.scanner.rows.make_contiguous();
            // No grid goes on past prose.
            let reach =
                if self.frame.rows_left > 0 { 2 * rows[0].side() } else { drawing::lookahead(rows[0].kind) };
            let rows = &rows[..rows.iter().take(reach).skip(1).take_while(|row| !row.ends_run()).count() + 1];
            if self.frame.meets_heading(rows, true) {
                self.scanner.rows.pop_front();
                continue;
            }
            self.frame = self.frame.next(rows);
            let is_run = self.frame.len >= FEWEST_ROWS || matches!(rows[0].content, Content::Record(_));
            let found = is_run.then(|| {
                let grid =
                    self.frame.grid(rows).and_then(|grid| unless_side_by_side(grid, &rows[..self.frame.len]));
                Found { grid, line: rows[0].line, text: Vec::new(), is_titled: false }
            });
            self.scanner.rows.drain(..self.frame.len);
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

/// Lines of several rows each are one grid, or grids side by side. Read as one, those repeat their clues.
fn unless_side_by_side(grid: AnyGrid, rows: &[GridRow]) -> Reading {
    let lines = rows.chunk_by(|row, next| row.line == next.line).count();
    if (3..=rows.len().div_ceil(2)).contains(&lines) && grid.has_conflict() {
        return Err(Fault::malformed("several rows in a line: grids side by side are not read"));
    }
    Ok(grid)
}
