//! Writing a file of puzzles from the library.

use crate::jobs::Puzzle;
use crate::{AnyGrid, Grid, Notation, OutputFormat, Paper, WriteError};
use lanedoku_formats::record::Schema;
use lanedoku_formats::threads::Threads;
use lanedoku_formats::write::{Columns, EncodedRows, Holds, Output, ResultRow, RowEncoder, Style, Value};
use std::path::{Path, PathBuf};

/// So many rows are formatted at a time, which bounds the memory.
const ROWS_AT_A_TIME: u64 = 4096;

/// Writes puzzles, with or without their solutions, in the formats of the command line.
///
/// The file appears whole when [`Writer::finish`] returns. A writer that is dropped leaves nothing behind.
///
/// ```
/// use lanedoku::{Batch, Reader, Recipe, Writer, WriterOptions};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("corpus.csv.gz");
///
/// let corpus = Batch::new().generate(&Recipe::new(1), 0..100)?;
/// let mut options = WriterOptions::default();
/// options.solutions = true;
/// let mut writer = Writer::create_with(&path, &options)?;
/// writer.write(&corpus.puzzles, Some(&corpus.solutions))?;
/// writer.finish()?;
///
/// assert_eq!(Reader::open(&path)?.count(), 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer {
    path: PathBuf,
    output: Output,
    encoder: RowEncoder,
    solutions: bool,
    sync: bool,
    rows: EncodedRows,
}

/// How a [`Writer`] writes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriterOptions {
    /// The format. By default the file's extension decides, and any other name gets [`OutputFormat::Lines`].
    pub format: Option<OutputFormat>,
    /// Whether each puzzle comes with its solution. A format that has one grid in a row leaves it out.
    pub solutions: bool,
    /// Whether blanks are written as `0`, not as `.`.
    pub zero_for_blank: bool,
    /// The kind and the symbols of the puzzles, for [`Writer::write_any`].
    pub notation: Notation,
    /// Whether CSV and TSV fields are written so that a spreadsheet keeps them as text.
    pub excel: bool,
    /// Whether a CSV or TSV field that looks like a formula is written as it is, without an apostrophe before it.
    pub verbatim: bool,
    /// The only columns to write, in this order. If it is empty, all are.
    pub columns: Vec<String>,
    /// Whether [`Writer::finish`] waits until the file is on the disk. It always does if that replaces another.
    pub sync: bool,
    /// For PDF, the number of puzzles on a page: 6 by default, or 2 for large grids and pencilmarks.
    pub per_page: Option<usize>,
    /// For PDF, the size of the pages: A4 by default.
    pub paper: Option<Paper>,
}

impl Writer {
    /// Starts a file of puzzles alone, or standard output for `-`. A name in `.gz` or `.zst` is compressed.
    ///
    /// # Errors
    /// If the file cannot be written, or its extension names a format that lanedoku does not write.
    pub fn create(path: impl AsRef<Path>) -> Result<Writer, WriteError> {
        Writer::create_with(path, &WriterOptions::default())
    }

    /// Starts a file with options.
    ///
    /// # Errors
    /// As [`Writer::create`], and if the format needs solutions and the options promise none.
    pub fn create_with(path: impl AsRef<Path>, options: &WriterOptions) -> Result<Writer, WriteError> {
        let columns = Columns::new(Holds::Puzzle, &[("puzzle", Holds::Puzzle)])
            .and_if(options.solutions, &[("solution", Holds::Solution)]);
        Writer::of_columns(path.as_ref(), options, &columns)
    }

    /// Starts a file of any columns. Each row brings a field for every one of them.
    #[doc(hidden)]
    pub fn of_columns(path: &Path, options: &WriterOptions, columns: &Columns) -> Result<Writer, WriteError> {
        let WriterOptions { solutions, sync, verbatim, per_page, paper, .. } = *options;
        let refusal = |cause| WriteError::refusal(path, cause);
        let format = options.format.map_or_else(|| OutputFormat::of_file(path), |format| Ok(Some(format)));
        let format = format.map_err(refusal)?.unwrap_or(OutputFormat::Lines);
        if matches!(format, OutputFormat::Golf | OutputFormat::Hrm) && !solutions {
            return Err(refusal(format!("{} needs solutions", format.name())));
        }
        let (blank, chosen) = (if options.zero_for_blank { b'0' } else { b'.' }, options.columns.clone());
        let excel = options.excel && matches!(format, OutputFormat::Csv | OutputFormat::Tsv);
        let style = Style { blank, excel, verbatim, columns: chosen, per_page, paper, ..Style::of(format) };
        let input = Schema { notation: options.notation, ..Schema::default() };
        let encoder = RowEncoder::new(style, columns, &input).map_err(refusal)?;
        let output = Output::create(path, &encoder, &[], 1)?;
        Ok(Writer { path: path.into(), output, encoder, solutions, sync, rows: EncodedRows::default() })
    }

    /// Appends a row for each puzzle.
    ///
    /// # Errors
    /// If the write fails, or unless there is one solution for each puzzle just when the options say so.
    pub fn write(&mut self, puzzles: &[Grid], solutions: Option<&[Grid]>) -> Result<(), WriteError> {
        self.write_rows(puzzles, solutions)
    }

    /// As [`Writer::write`], for puzzles of the kind that [`WriterOptions::notation`] names.
    ///
    /// # Errors
    /// As [`Writer::write`], and if a grid is of another kind.
    pub fn write_any(
        &mut self,
        puzzles: &[AnyGrid],
        solutions: Option<&[AnyGrid]>,
    ) -> Result<(), WriteError> {
        self.write_rows(puzzles, solutions)
    }

    fn write_rows<P: Puzzle>(&mut self, puzzles: &[P], solutions: Option<&[P]>) -> Result<(), WriteError> {
        let kind = self.encoder.notation().kind();
        if puzzles.iter().any(|puzzle| puzzle.kind() != kind)
            || solutions.into_iter().flatten().any(|solution| solution.kind() != kind.of_solutions())
        {
            return Err(WriteError::refusal(&self.path, format!("this writer takes {kind} puzzles")));
        }
        if solutions.map(<[P]>::len) != self.solutions.then_some(puzzles.len()) {
            let needed = if self.solutions { "one solution for each puzzle" } else { "no solutions" };
            return Err(WriteError::refusal(&self.path, format!("this writer takes {needed}")));
        }
        for (at, puzzle) in puzzles.iter().enumerate() {
            let solution = solutions.map_or(Value::Missing, |all| all[at].value());
            self.push(ResultRow::new(&[puzzle.value(), solution]))?;
        }
        self.flush()
    }

    /// Appends a row of a writer [of columns](Writer::of_columns).
    #[doc(hidden)]
    pub fn push(&mut self, row: ResultRow<'_>) -> Result<(), WriteError> {
        self.encoder.push(&mut self.rows, row);
        if self.rows.count() < ROWS_AT_A_TIME { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<(), WriteError> {
        let written = self.output.write(&self.rows, &Threads::new(1));
        self.rows.clear();
        written
    }

    /// Writes what is left, and gives the file its name.
    ///
    /// # Errors
    /// If that fails. An older file of that name is then untouched.
    pub fn finish(mut self) -> Result<(), WriteError> {
        self.flush()?;
        self.output.finish(&Threads::new(1))?;
        if self.sync {
            self.output.sync()?;
        }
        self.output.commit()
    }
}

impl std::fmt::Debug for Writer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Writer").field("path", &self.path).finish_non_exhaustive()
    }
}
