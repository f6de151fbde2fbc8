//! The one rule of reading: **each run of cells in the input is accounted for**.
//!
//! A run of cells is anything that [`extract`] finds: a grid, whole or damaged. It is a record's puzzle or
//! answer, or it stands in a column of its own, or its row is reported, or a warning says that it was passed
//! over. The layouts only read what is in its place, and bring everything else here:
//!
//! | What a layout would not read | Check | Outcome |
//! |---|---|---|
//! | a title, a header or a comment | [`passed_over`] | a warning |
//! | a whole input | [`no_puzzle`] | an error |
//! | a column, while solutions are taken for the puzzles | [`unread_puzzles`] | an error |
//! | a column past the header, while answers are read | [`shifted_columns`] | an error |
//! | the rest of a row | [`UsualRow::surplus`] | a malformed row |
//! | a grid in a column that had none | [`UsualRow::strays`] | a malformed row |
//! | a grid that slid into another column | [`UsualRow::displaced`] | a malformed row |
//! | every second grid | [`is_solution_of`] | a solution, or an error that names `--pairs` |

use super::field::{self, Reading};
use super::schema::survey::Survey;
use super::{cells, extract, unsupported};
use crate::record::Fault;
use lanedoku_core::any_grid::{AnyGrid, Notation};

/// Added to the cause of a record that is only text.
pub(super) const TEXT_HINT: &str = "; --extract passes over text between the puzzles";

/// Added to the cause of a record whose grid stands among other text.
pub(super) const GRID_HINT: &str = "; the layout is not clean: try --extract";

/// A warning, with its line from 0, if text that is no record holds a run of cells. `role` is what the text
/// was taken for, such as `a comment`.
pub(super) fn passed_over(notation: Notation, text: &[u8], role: &str) -> Option<(u64, String)> {
    let run = extract::runs(notation, text).next()?;
    Some((run.line, format!("a grid is passed over as part of {role}; --extract takes every grid")))
}

/// The warning for a comment that holds a run of cells.
pub(super) fn in_comment(notation: Notation, line: &[u8]) -> Option<String> {
    passed_over(notation, line, "a comment").map(|(_, warning)| warning)
}

/// Why an input is refused when its layout finds no record in its head.
pub(super) fn no_puzzle(notation: Notation, head: &[u8]) -> String {
    match extract::runs(notation, head).any(|run| run.grid.is_ok()) {
        true => format!("there are grids among other text{GRID_HINT}"),
        false => unsupported::no_puzzle(notation, head),
    }
}

/// An error if the chosen column holds solutions, and was chosen because the real puzzles cannot be read.
pub(super) fn unread_puzzles(columns: &[Survey], chosen: usize) -> Option<String> {
    let filled = Some(columns[chosen].filled).filter(|&filled| filled > columns[chosen].open)?;
    let unread = (0..columns.len()).find(|&at| at != chosen && columns[at].unread * 2 > filled)?;
    Some(format!(
        "the puzzle column cannot be read: {} holds puzzles that are not plain grids, and {} holds solutions; \
         try --extract, or choose a column with --column",
        columns[unread].label(unread),
        columns[chosen].label(chosen),
    ))
}

/// An error if rows are longer than the header and end in grids, while a named column is taken for the answers.
/// A comma in a text field moves the columns so, and the solutions then stand under the answers' name.
pub(super) fn shifted_columns(
    columns: &[Survey],
    rows: usize,
    named: usize,
    answers: usize,
) -> Option<String> {
    let unnamed = (named..columns.len()).find(|&at| answers < named && columns[at].filled * 2 > rows)?;
    Some(format!(
        "the header names {named} columns, but the rows have a grid in field {}, so {} may not hold what its name \
         says: quote the fields that hold a separator, or give --answer-column as a number",
        unnamed + 1,
        columns[answers].label(answers),
    ))
}

/// Whether `next` is filled, and keeps every clue of a puzzle that has some clues and some blanks.
pub(super) fn is_solution_of(next: &AnyGrid, puzzle: &AnyGrid) -> bool {
    next.is_filled() && !puzzle.is_filled() && puzzle.clues() > 0 && keeps_clues(next, puzzle)
}

/// Whether each cell of `next` holds only what the puzzle allows there.
pub(super) fn keeps_clues(next: &AnyGrid, puzzle: &AnyGrid) -> bool {
    (0..puzzle.size().cells()).all(|cell| next.candidates(cell) & !puzzle.candidates(cell) == 0)
}

/// Whether `next` has more than half of the puzzle's filled cells too.
pub(super) fn keeps_most_clues(next: &AnyGrid, puzzle: &AnyGrid) -> bool {
    let clues = puzzle.cells().iter().zip(next.cells()).filter(|&(&clue, _)| clue != 0);
    2 * clues.clone().filter(|(clue, digit)| clue == digit).count() > clues.count()
}

/// What most rows of a table look like. A row that differs may have lost a field, or gained another row.
#[derive(Clone, Debug, Default)]
pub(super) struct UsualRow {
    notation: Notation,
    /// The columns that hold grids, and whether those are filled.
    pub grid_columns: Vec<(usize, bool)>,
    /// How many runs of cells it holds: at least one.
    pub runs: usize,
    /// The cells of one run more.
    room: usize,
    /// How many fields it has. This may differ from the header, as when every row ends in a comma.
    pub width: usize,
}

impl UsualRow {
    /// Goes by the sampled rows, given as their text and their number of fields. `width` is taken as
    /// usual if the rows do not agree on one.
    pub fn of<'a>(
        notation: Notation,
        columns: &[Survey],
        width: usize,
        rows: impl Iterator<Item = (&'a [u8], usize)>,
    ) -> UsualRow {
        let (mut runs, widths): (Vec<_>, Vec<_>) =
            rows.map(|(row, width)| (extract::runs(notation, row).count(), width)).unzip();
        let is_usual =
            |width: &usize| widths.iter().filter(|&other| other == width).count() * 2 > widths.len();
        runs.retain(|&count| count > 0);
        runs.sort_unstable();
        // Half is enough for solutions: of two rows, one may have lost its puzzle.
        let holds_grids =
            |column: &Survey| column.attempts() * 2 + usize::from(column.filled > 0) > widths.len();
        let grid_columns = columns.iter().enumerate().filter(|(_, column)| holds_grids(column));
        let runs = runs.get(runs.len().saturating_sub(1) / 2).copied().unwrap_or(1);
        UsualRow {
            notation,
            grid_columns: grid_columns.map(|(at, column)| (at, column.filled > column.open)).collect(),
            runs,
            room: notation.kind().values() * (runs + 1),
            width: widths.iter().copied().find(is_usual).unwrap_or(width),
        }
    }

    /// Whether a row has enough cells for one more grid than usual. It is quick, and the fast path asks it.
    #[inline]
    pub fn has_room(&self, row: &[u8]) -> bool {
        row.len() >= self.room && has_cells(self.notation, row, self.room)
    }

    /// The runs of a row, if it has more than usual.
    pub fn surplus(&self, row: &[u8]) -> Option<Vec<Reading>> {
        let runs = self
            .has_room(row)
            .then(|| extract::runs(self.notation, row).map(|run| run.grid).collect::<Vec<_>>());
        runs.filter(|runs| runs.len() > self.runs)
    }

    /// The grids among a row's `fields` that stand in no column of grids, each with its place.
    pub fn strays(
        &self,
        row: &[u8],
        fields: impl Iterator<Item = impl AsRef<[u8]>>,
    ) -> Vec<(usize, AnyGrid)> {
        let is_free = |&(at, _): &(usize, _)| self.grid_columns.iter().all(|&(column, _)| column != at);
        let fields = self.has_room(row).then_some(fields).into_iter().flatten().enumerate().filter(is_free);
        fields
            .filter_map(|(at, it)| Some((at, field::puzzle_or_solution(self.notation, it.as_ref())?)))
            .collect()
    }

    /// For a row with an unusual number of fields: whether a grid that was read from it may belong in another
    /// column. That is so if a column for grids of its kind, filled or not, is empty in this row.
    pub fn displaced(&self, read: &AnyGrid, holds_grid: impl Fn(usize) -> bool) -> bool {
        let is_filled = read.is_filled();
        self.grid_columns.iter().any(|&(column, kind)| kind == is_filled && !holds_grid(column))
    }
}

#[inline(never)]
fn has_cells(notation: Notation, row: &[u8], least: usize) -> bool {
    row.iter().filter(|&&byte| cells::is_mark(notation, byte) || byte == b'?').count() >= least
}

/// The fault of a row for which [`UsualRow::displaced`] holds.
pub(super) fn displaced_fault(fields: usize, usual: usize) -> Fault {
    let s = if fields == 1 { "" } else { "s" };
    Fault::Malformed(format!("{fields} field{s}, expected {usual}: a grid may be in the wrong column"))
}

/// The fault of a row that is scored without an answer, if one of its [strays](UsualRow::strays) may be that answer.
pub(super) fn unread_answer(strays: &[(usize, AnyGrid)]) -> Option<Fault> {
    let number = strays.iter().find(|(_, grid)| grid.is_filled())?.0 + 1;
    Some(Fault::Malformed(format!(
        "field {number} has a filled grid, which the first rows lack: if it holds answers, give --answer-column {number}"
    )))
}
