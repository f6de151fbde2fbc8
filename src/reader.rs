//! Reading a file of puzzles from the library.

use crate::{AnyGrid, ColumnRef, Encoding, Grid, InputFormat, Notation, ReadError, Size, Symbols};
use lanedoku_core::any_grid::Stated;
use lanedoku_formats::read::{Chunk, Input, InputList, ReadOptions};
use lanedoku_formats::record::{Column, Fault, LineCounter, Records, Wanted};
use std::io::Read;
use std::path::Path;

/// Reads any file that the command line reads, record by record, in bounded memory.
///
/// The layout and the compression are recognised by content. The file is read, not mapped.
///
/// ```
/// use lanedoku::Reader;
///
/// let mut puzzles = Vec::new();
/// for record in Reader::open("data/hard.csv")? {
///     let record = record?;
///     match record.puzzle {
///         Ok(puzzle) => puzzles.push(puzzle),
///         Err(cause) => eprintln!("line {}: {cause}", record.line),
///     }
/// }
/// assert_eq!(puzzles.len(), 200);
/// # Ok::<(), lanedoku::ReadError>(())
/// ```
pub struct Reader {
    inputs: InputList,
    chunk: Chunk,
    records: Records,
    lines: LineCounter,
    first_line: u64,
    taken: usize,
    ended: bool,
    only_puzzles: bool,
    warnings: Vec<String>,
}

/// So many warnings are kept.
const MOST_WARNINGS: usize = 10;

/// What to assume about a file where its content does not tell.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReaderOptions {
    /// The layout.
    pub format: Option<InputFormat>,
    /// The puzzle's column.
    pub column: Option<ColumnRef>,
    /// The column of the solutions.
    pub answer_column: Option<ColumnRef>,
    /// Read the other columns too, for [`Reader::fields`].
    pub keep: bool,
    /// Read the fields even if all are grids, for [`Reader::damaged`]. That takes longer.
    #[doc(hidden)]
    pub keep_damaged: bool,
    /// Read no solutions, so that it does not matter which column holds them.
    pub only_puzzles: bool,
    /// The number of header lines.
    pub header: Option<u64>,
    /// Whether the numbers in arrays and lists are digit + 1.
    pub tokens: bool,
    /// Take every grid in free text. In a table or JSON, look for the grids inside the fields.
    pub extract: bool,
    /// Read every second grid as the solution of the one before.
    pub pairs: bool,
    /// Take other sizes and pencilmarks too. [`Reader::next_any`] gives their records.
    pub any_kind: bool,
    /// The size, and which way the boxes lie.
    pub size: Option<Size>,
    /// The digits of 12x12 and 16x16 grids.
    pub symbols: Option<Symbols>,
    /// The encoding of a text that is not UTF-8 and has no byte-order mark.
    pub encoding: Option<Encoding>,
}

impl ReaderOptions {
    #[doc(hidden)]
    pub fn for_input(&self) -> ReadOptions {
        ReadOptions {
            format: self.format,
            column: self.column.clone(),
            answer_column: self.answer_column.clone(),
            header: self.header,
            tokens: self.tokens,
            extract: self.extract,
            pairs: self.pairs,
            any_kind: self.any_kind,
            stated: Stated { size: self.size, symbols: self.symbols, ..Stated::default() },
            encoding: self.encoding,
            wanted: Wanted {
                solutions: !self.only_puzzles,
                fields: self.keep,
                only_others: !self.keep_damaged,
                warns_of_lost: self.keep,
                ..Wanted::default()
            },
            // A mapped file that shrinks raises a signal, which a library must not bring on its caller.
            no_mmap: true,
            ..ReadOptions::default()
        }
    }
}

/// One record of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record<P = Grid> {
    /// The line that it starts on, or its row in an array, from 1.
    pub line: u64,
    /// Its puzzle, or why it is malformed.
    pub puzzle: Result<P, String>,
    /// The solution beside it, if there is one that can be read. It has not been checked.
    pub solution: Option<P>,
}

impl Reader {
    /// Opens a file, a folder of parts such as `*.parquet`, or standard input for `-`.
    /// A path that is no file but is a puzzle gives that puzzle.
    ///
    /// # Errors
    /// If the file cannot be read, holds nothing like a puzzle, or is ambiguous.
    pub fn open(path: impl AsRef<Path>) -> Result<Reader, ReadError> {
        Reader::open_with(path, &ReaderOptions::default())
    }

    /// Opens a file with options.
    ///
    /// # Errors
    /// As [`Reader::open`].
    pub fn open_with(path: impl AsRef<Path>, options: &ReaderOptions) -> Result<Reader, ReadError> {
        let mut inputs = InputList::open(&[path.as_ref().to_owned()], &options.for_input())?;
        // An empty part does not show whether there are solutions.
        while inputs.input().is_exhausted() && inputs.open_next()? {}
        Ok(Reader::new(inputs, options))
    }

    /// Reads any stream of bytes as it would a pipe. `name` stands for it in messages.
    ///
    /// ```
    /// use lanedoku::{Reader, ReaderOptions};
    ///
    /// let mut options = ReaderOptions::default();
    /// options.extract = true;
    /// let page = format!("<a href='play?grid=12{}'>Play</a>", "0".repeat(79));
    /// let mut records = Reader::from_stream("page", std::io::Cursor::new(page), &options)?;
    /// assert_eq!(records.next().unwrap()?.puzzle.map(|grid| grid.clues()), Ok(2));
    /// # Ok::<(), lanedoku::ReadError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Reader::open`].
    pub fn from_stream(
        name: &str,
        stream: impl Read + Send + 'static,
        options: &ReaderOptions,
    ) -> Result<Reader, ReadError> {
        Input::of_stream(name, stream, &options.for_input())
            .map(|input| Reader::new(InputList::of(input), options))
    }

    fn new(inputs: InputList, &ReaderOptions { only_puzzles, .. }: &ReaderOptions) -> Reader {
        let (chunk, records, lines) = Default::default();
        let warnings = inputs.input().notes().to_vec();
        Reader {
            inputs,
            chunk,
            records,
            lines,
            first_line: 1,
            taken: 0,
            ended: false,
            only_puzzles,
            warnings,
        }
    }

    /// Whether the file has a column of solutions.
    pub fn has_solutions(&self) -> bool {
        self.inputs.input().schema().has_solution && !self.only_puzzles
    }

    /// The first warnings about choices made in reading the file so far. There are seldom any.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The kind of the file's puzzles, and their symbols.
    pub fn notation(&self) -> Notation {
        self.inputs.input().schema().notation
    }

    /// With [`ReaderOptions::keep`], the columns of the last record besides those of its grids. Each has its name, its
    /// text, and whether that is JSON for a value other than a string. Such a value is empty if it is null.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &[u8], bool)> {
        let (Records { schema, fields, is_literal, .. }, last) =
            (&self.records, self.taken.saturating_sub(1));
        let width = if fields.is_empty() { 0 } else { schema.columns.len() };
        schema.grids.others(width).map(move |column| {
            let at = last * width + column;
            (schema.columns[column].as_str(), fields.get(at), is_literal.get(at) == Some(&true))
        })
    }

    /// What the last record has in place of its puzzle, and of its solution. It is empty if the fields were not read.
    #[doc(hidden)]
    pub fn damaged(&self) -> [Option<Vec<u8>>; 2] {
        let (records, last) = (&self.records, self.taken.saturating_sub(1));
        let grids = &records.schema.grids;
        [(&records.puzzles, &grids.puzzle), (&records.solutions, &grids.solution)].map(|(column, span)| {
            column.fault(last).filter(|&fault| *fault != Fault::Missing)?;
            let width = if records.fields.is_empty() { 0 } else { span.end };
            Some(Vec::from_iter(records.fields_of(last).take(width).skip(span.start)).join(&b','))
        })
    }

    /// The next record, of whatever kind. It needs [`ReaderOptions::any_kind`] for any but the ordinary one.
    pub fn next_any(&mut self) -> Option<Result<Record<AnyGrid>, ReadError>> {
        self.next_with(|column, at| column.get_any(at).map_err(|fault| fault.cause().into()))
    }

    fn next_with<P>(
        &mut self,
        grid: impl Fn(&Column, usize) -> Result<P, String>,
    ) -> Option<Result<Record<P>, ReadError>> {
        let next = if self.ended { None } else { self.read(grid).transpose() };
        self.ended = !matches!(next, Some(Ok(_)));
        next
    }

    fn read<P>(
        &mut self,
        grid: impl Fn(&Column, usize) -> Result<P, String>,
    ) -> Result<Option<Record<P>>, ReadError> {
        while self.taken == self.records.len() {
            if !self.inputs.next_chunk(1024, &mut self.chunk)? {
                if !self.inputs.open_next()? {
                    return Ok(None);
                }
                let room = MOST_WARNINGS.saturating_sub(self.warnings.len());
                self.warnings.extend(self.inputs.input().notes().iter().take(room).cloned());
                continue;
            }
            self.chunk.parse(&mut self.records)?;
            (self.first_line, self.taken) = (self.lines.first_line(&self.records), 0);
            let (name, room) = (&self.records.schema.name, MOST_WARNINGS.saturating_sub(self.warnings.len()));
            for (line, remark) in self.records.remarks.iter().take(room) {
                self.warnings.push(format!("{name}:{}: {remark}", self.first_line + line));
            }
        }
        let (records, at) = (&self.records, self.taken);
        self.taken += 1;
        Ok(Some(Record {
            line: self.first_line + records.lines[at],
            puzzle: grid(&records.puzzles, at),
            solution: (records.schema.has_solution && !self.only_puzzles)
                .then(|| grid(&records.solutions, at).ok())
                .flatten(),
        }))
    }
}

/// An error ends the records.
impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_with(|column, at| match (column.fault(at), column.grids.get(at)) {
            (None, Some(&grid)) => Ok(grid),
            (Some(fault), _) => Err(fault.cause().into()),
            (None, None) => Err("no ordinary 9x9 puzzle: read it with next_any".into()),
        })
    }
}

impl std::fmt::Debug for Reader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("name", &self.inputs.input().schema().name).finish_non_exhaustive()
    }
}
