//! What flows from the readers to the jobs and writers: runs of records, column by column.

use crate::stored::StoredColumns;
use lanedoku_core::any_grid::{AnyGrid, Kind, Notation};
use lanedoku_core::grid::Grid;
use std::ops::Range;
use std::sync::Arc;

/// What holds for every record of one input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schema {
    /// The input's name in messages: its path, or `<stdin>`.
    pub name: String,
    /// Its kind, for writing records back as they came.
    pub layout: Layout,
    /// The kind of its puzzles, and their symbols.
    pub notation: Notation,
    /// The names of its columns, `field1`... where it has none. There is at least one, and none repeats.
    pub columns: Vec<String>,
    /// Which of those columns hold its grids.
    pub grids: GridColumns,
    /// Whether it has a solution or answer beside each puzzle.
    pub has_solution: bool,
    /// Whether its column `status` is the user's own, with other words than those of an earlier run.
    pub has_own_status: bool,
    /// How many lines were taken as a header or title before the first record.
    pub header_lines: u64,
    /// What to write before the records' own text to make a file of this kind: the header lines, or `[`.
    pub opening: Vec<u8>,
    /// For Parquet whose records are wanted as they came: the types of its columns.
    pub stored: Option<StoredColumns>,
}

/// The columns of an input that hold its puzzles, and its solutions. A grid has one column, or one for each cell.
/// It has none if it lies deep in a JSON record, or in no fixed place of a line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GridColumns {
    pub puzzle: Range<usize>,
    pub solution: Range<usize>,
    /// Whether those fields hold other text around the grids, as with `--extract`.
    pub are_among_text: bool,
}

impl GridColumns {
    /// For grids that have one column each.
    pub fn at(puzzle: Option<usize>, solution: Option<usize>, are_among_text: bool) -> GridColumns {
        let [puzzle, solution] = [puzzle, solution].map(|at| at.map_or(0..0, |at| at..at + 1));
        GridColumns { puzzle, solution, are_among_text }
    }

    /// The places of the columns, out of `width`, that hold neither.
    pub fn others(&self, width: usize) -> impl Iterator<Item = usize> {
        (0..width).filter(|at| !self.puzzle.contains(at) && !self.solution.contains(at))
    }
}

impl Schema {
    /// The names of its columns besides those of its grids.
    pub fn other_columns(&self) -> impl Iterator<Item = &String> {
        self.grids.others(self.columns.len()).map(|at| &self.columns[at])
    }

    pub fn has_other_columns(&self) -> bool {
        self.other_columns().next().is_some()
    }

    /// The same input with these columns, each once, and none for its grids. See [`Records::widen`].
    pub fn with_other_columns(&self, names: &[&String]) -> Schema {
        let firsts = names.iter().enumerate().filter(|&(at, name)| !names[..at].contains(name));
        let columns = firsts.map(|(_, &name)| name.clone()).collect();
        Schema { columns, grids: GridColumns::default(), stored: None, ..self.clone() }
    }

    /// Whether the records of another input can follow this one's as they came.
    pub fn joins(&self, next: &Schema) -> bool {
        match (self.layout, next.layout) {
            (Layout::Lines | Layout::Counted, Layout::Lines | Layout::Counted) => true,
            (Layout::Table(_) | Layout::Grids | Layout::Npz | Layout::Parquet, _) => {
                self.layout == next.layout && self.columns == next.columns
            }
            (Layout::Json { .. }, Layout::Json { .. }) => true,
            _ => self.layout == next.layout,
        }
    }
}

/// How the text of records is put together into a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// A record a line.
    #[default]
    Lines,
    /// A record a line, after a line with their number. That line is not in `opening`.
    Counted,
    /// A table with a header, or with quoted fields, split by this byte.
    Table(u8),
    /// Grids over several lines. A record's text has its title and ends so that the next can follow.
    Grids,
    /// A JSON value a line.
    JsonLines,
    /// One JSON document. Commas go between the records, and `Schema::opening` says what is left open.
    Json {
        /// How many objects enclose the array of records: `]` and so many `}` close the document.
        objects: u8,
    },
    /// A NumPy array. A record's text is its puzzle as a line.
    Npy,
    /// NumPy arrays in an archive. A record's text is its puzzle as a line, and its fields come with it.
    Npz,
    /// Parquet. A record's text is the [entries](crate::stored::Entries) of each of its leaves.
    Parquet,
}

/// A grid for each record, and why some have none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Column {
    /// [`Grid::UNREADABLE`] where there is a fault.
    pub grids: Vec<Grid>,
    /// These take the place of `grids` in an input of another size, or of pencilmarks.
    pub any_grids: Vec<AnyGrid>,
    /// By record, in rising order.
    pub faults: Vec<(usize, Fault)>,
}

/// Why a record has no grid in some column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The field is empty, `null` or not there.
    Missing,
    /// It is no grid. The cause is short, and safe to print: it holds no control character.
    Malformed(String),
    /// The same, but it is a whole puzzle of another size, or pencilmarks.
    OtherKind(String),
}

impl Fault {
    pub fn malformed(cause: &str) -> Fault {
        Fault::Malformed(cause.to_owned())
    }

    /// The cause, for a message.
    pub fn cause(&self) -> &str {
        match self {
            Fault::Missing => "the field is empty",
            Fault::Malformed(cause) | Fault::OtherKind(cause) => cause,
        }
    }
}

impl Column {
    /// Appends a record of an input of ordinary puzzles, or else one whose column holds this kind.
    #[inline(always)]
    pub fn push(&mut self, other_kind: Option<Kind>, grid: &Result<AnyGrid, Fault>) {
        if let Err(fault) = grid {
            self.faults.push((self.len(), fault.clone()));
        }
        match (other_kind, grid) {
            (None, _) => {
                self.grids.push(grid.as_ref().ok().and_then(AnyGrid::to_grid).unwrap_or(Grid::UNREADABLE))
            }
            (Some(kind), Ok(grid)) => {
                self.any_grids.push(if grid.kind() == kind { *grid } else { grid.as_kind(kind) })
            }
            (Some(kind), Err(_)) => self.any_grids.push(AnyGrid::unreadable(kind)),
        }
    }

    /// A record's cells, of whatever kind. Those of a fault are filled.
    #[inline]
    pub fn cells(&self, record: usize) -> &[u8] {
        self.grids.get(record).map_or_else(|| self.any_grids[record].cells(), |grid| grid.cells())
    }

    /// Appends a record of another column, of whatever kind.
    pub fn copy_from(&mut self, other: &Column, record: usize) {
        self.faults.extend(other.fault(record).map(|fault| (self.len(), fault.clone())));
        self.grids.extend(other.grids.get(record));
        self.any_grids.extend(other.any_grids.get(record));
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.grids.len() + self.any_grids.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn fault(&self, record: usize) -> Option<&Fault> {
        self.faults.binary_search_by_key(&record, |fault| fault.0).ok().map(|at| &self.faults[at].1)
    }

    /// A record's grid, of whatever kind.
    #[inline(always)]
    pub fn get_any(&self, record: usize) -> Result<AnyGrid, &Fault> {
        let grid = || self.grids.get(record).map_or_else(|| self.any_grids[record], |&grid| grid.into());
        self.fault(record).map_or_else(|| Ok(grid()), Err)
    }

    /// A record's grid, in an input of ordinary puzzles.
    #[inline]
    pub fn get(&self, record: usize) -> Result<&Grid, &Fault> {
        self.fault(record).map_or_else(|| Ok(&self.grids[record]), Err)
    }

    pub fn clear(&mut self) {
        self.grids.clear();
        self.any_grids.clear();
        self.faults.clear();
    }
}

/// A list of byte strings in one buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    #[inline]
    pub fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.ends.push(self.bytes.len());
    }

    /// Pushes what `write` appends to the buffer.
    #[inline]
    pub fn push_with<T>(&mut self, write: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let result = write(&mut self.bytes);
        self.ends.push(self.bytes.len());
        result
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The first text that is not UTF-8.
    pub fn first_invalid(&self) -> Option<&[u8]> {
        let texts = (0..self.ends.len()).map(|at| self.get(at));
        if self.bytes.is_ascii() { None } else { { texts }.find(|text| str::from_utf8(text).is_err()) }
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start..self.ends[index]]
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}

/// Which parts of the records a command needs besides the puzzles. The others are left empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    pub solutions: bool,
    pub texts: bool,
    pub fields: bool,
    /// The fields are wanted only if there are columns besides those of the grids.
    pub only_others: bool,
    /// The fields are for a Parquet output, so a Parquet input gives `texts` in their place.
    pub typed: bool,
    /// The fields go to the output, so none may be lost.
    pub keeps_fields: bool,
    /// The fields go to a caller, who is warned of any that are lost.
    pub warns_of_lost: bool,
    /// The records go to the output as they came.
    pub copies: bool,
    /// The fields are for an output that holds only Unicode, so other bytes are an error.
    pub unicode: bool,
}

impl Wanted {
    /// Whether the user expects all that a record came with, and so must be told of what is left out.
    pub fn minds_losses(self) -> bool {
        self.texts || self.keeps_fields || self.warns_of_lost
    }
}

/// Consecutive records of one input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records {
    pub schema: Arc<Schema>,
    pub puzzles: Column,
    /// If wanted, and the input has them.
    pub solutions: Column,
    /// If wanted: each record as it came, in UTF-8 or its own 8-bit encoding, with its line end.
    pub texts: Texts,
    /// If wanted: exactly `schema.columns.len()` unquoted fields for each record. A short row is filled
    /// with empty ones, and the last field of a long row holds the rest of it.
    pub fields: Texts,
    /// From JSON, Parquet and `.npz` alone: whether each field is a value other than a string. An empty one is `null`.
    pub is_literal: Vec<bool>,
    /// Each record's first line (in an array, its row), counted from 0 at the start of this run.
    /// Runs are parsed side by side, so only their reader, taking them in order, knows the true numbers.
    pub lines: Vec<u64>,
    /// How many lines on the next run starts. An input's first run includes its header.
    pub lines_spanned: u64,
    /// Whether this is the first run of its input.
    pub opens_input: bool,
    /// Warnings about what was passed over, each with its line as in `lines`.
    pub remarks: Vec<(u64, String)>,
}

impl Records {
    pub fn new(schema: Arc<Schema>) -> Records {
        Records { schema, ..Records::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.puzzles.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.puzzles.is_empty()
    }

    /// The kind of the puzzles, unless they are ordinary ones.
    #[inline]
    pub fn other_kind(&self) -> Option<Kind> {
        Some(self.schema.notation.kind()).filter(|kind| !kind.is_ordinary())
    }

    /// Empties the run, and keeps its buffers and schema.
    pub fn clear(&mut self) {
        self.puzzles.clear();
        self.solutions.clear();
        self.texts.clear();
        self.fields.clear();
        self.is_literal.clear();
        self.lines.clear();
        self.remarks.clear();
        self.lines_spanned = 0;
        self.opens_input = false;
    }

    /// Appends a record of another run of the same input, `lines_on` lines further on.
    pub fn copy_from(&mut self, other: &Records, record: usize, lines_on: u64) {
        self.puzzles.copy_from(&other.puzzles, record);
        if !other.solutions.is_empty() {
            self.solutions.copy_from(&other.solutions, record);
        }
        if !other.texts.is_empty() {
            self.texts.push(other.texts.get(record));
        }
        if !other.fields.is_empty() {
            other.fields_of(record).for_each(|field| self.fields.push(field));
            self.is_literal.extend(other.literals_of(record));
        }
        self.lines.push(other.lines[record] + lines_on);
    }

    /// Appends the next run of the same input.
    pub fn append(&mut self, mut next: Records) {
        next.move_lines(self.lines_spanned);
        if self.is_empty() && self.remarks.is_empty() {
            return *self = next;
        }
        (0..next.len()).for_each(|record| self.copy_from(&next, record, 0));
        self.remarks.append(&mut next.remarks);
        self.lines_spanned = next.lines_spanned;
    }

    /// Makes the run start so many lines sooner.
    pub fn move_lines(&mut self, before: u64) {
        self.lines.iter_mut().for_each(|line| *line += before);
        self.remarks.iter_mut().for_each(|(line, _)| *line += before);
        self.lines_spanned += before;
    }

    /// Gives the records the columns of `wide`. A field that they lack is null.
    pub fn widen(&mut self, wide: &Arc<Schema>) {
        let own = std::mem::replace(&mut self.schema, Arc::clone(wide));
        let (fields, literals) = (std::mem::take(&mut self.fields), std::mem::take(&mut self.is_literal));
        let width = own.columns.len();
        let place = |name: &String| own.grids.others(width).find(|&at| own.columns[at] == *name);
        let places: Vec<_> = wide.columns.iter().map(place).collect();
        for record in 0..self.len() {
            for field in places.iter().map(|place| place.map(|column| record * width + column)) {
                self.fields.push(field.map_or(&[], |at| fields.get(at)));
                self.is_literal.push(field.is_none_or(|at| literals.get(at) == Some(&true)));
            }
        }
    }

    /// The fields of one record, if they were wanted.
    pub fn fields_of(&self, record: usize) -> impl Iterator<Item = &[u8]> {
        let width = self.schema.columns.len();
        (record * width..(record + 1) * width).map(|field| self.fields.get(field))
    }

    /// One record's part of `is_literal`, if there is any.
    pub fn literals_of(&self, record: usize) -> &[bool] {
        let width = self.schema.columns.len();
        self.is_literal.get(record * width..(record + 1) * width).unwrap_or_default()
    }
}

/// Gives runs, taken in order, their true line numbers.
#[derive(Debug, Default)]
pub struct LineCounter {
    next: u64,
}

impl LineCounter {
    /// What to add to the run's `lines` to count from 1 at the start of its input.
    pub fn first_line(&mut self, records: &Records) -> u64 {
        let first = if records.opens_input { 1 } else { self.next };
        self.next = first + records.lines_spanned;
        first
    }
}
