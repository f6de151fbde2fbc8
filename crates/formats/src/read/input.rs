//! An open input, and the chunks that it is cut into.

use super::container::{Container, Opened, Piece};
use super::error::{excerpt, printable};
use super::schema::kind;
use super::source::{Guard, Source};
use super::{ReadError, ReadOptions, cells, field, folder, pairs, sniff};
use crate::record::{Fault, Layout, Records, Schema};
use lanedoku_core::any_grid::Notation;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

/// One file or stream of records.
pub struct Input {
    source: Source,
    schema: Arc<Schema>,
    container: Box<dyn Container>,
    /// The lines before the first chunk, until that is cut.
    lines_before: Option<u64>,
    notes: Vec<String>,
    checks: Checks,
    /// What `--column` and `--answer-column` must say to choose the columns that were chosen, where those have names.
    pub chosen: [Option<String>; 2],
}

impl Input {
    /// Opens a file, or standard input for `-`, and recognises its layout. A path that is no file but is a
    /// puzzle stands for that puzzle.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Input, ReadError> {
        let Some(line) = puzzle_in(path)? else {
            return Input::new(Source::open(path, options.no_mmap)?, options);
        };
        // The options that describe files do not describe an argument.
        let ReadOptions { wanted, answers, any_kind, stated, like, .. } = options.clone();
        let options = ReadOptions { wanted, answers, any_kind, stated, like, ..ReadOptions::default() };
        Input::new(Source::stream("<argument>".to_owned(), io::Cursor::new(line)), &options)
    }

    /// Opens a stream that may pause, as a pipe does.
    pub fn of_stream(
        name: &str,
        stream: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Input, ReadError> {
        Input::new(Source::pipe(printable(name), stream), options)
    }

    pub(super) fn new(source: Source, options: &ReadOptions) -> Result<Input, ReadError> {
        let (mut source, opened) = sniff::open(source, options)?;
        let is_empty = opened.container.is_done(&source);
        kind::check(&source, &opened.schema, is_empty, options)?;
        let chosen = chosen_in(&opened.schema);
        // The records of a JSON list go by their numbers.
        let lines_before = if matches!(opened.schema.layout, Layout::Json { .. }) { 0 } else { source.line };
        let opened =
            pairs::open(opened, &mut source, options).map_err(|error| source.guard.or_shrunk(error))?;
        let Opened { schema, container, notes } = folder::with_values(opened, options);
        if options.answer_column.is_some() && !options.answers && !schema.has_solution && !is_empty {
            return Err(source.needs_option("there is no column for --answer-column: use --answers FILE"));
        }
        let is_text = !matches!(schema.layout, Layout::Npy | Layout::Npz | Layout::Parquet);
        let checks = Checks { one_kind: options.scored, unicode: options.wanted.unicode && is_text };
        let is_garbled = |name: &&String| checks.unicode && name.contains(char::REPLACEMENT_CHARACTER);
        if let Some(name) = schema.columns.iter().find(is_garbled) {
            return Err(source.needs_option(not_unicode(name)));
        }
        let notes = notes.iter().map(|note| format!("{}: {note}", source.name)).collect();
        let has_own_status = schema.has_own_status || options.has_own_status;
        let schema = Arc::new(Schema { name: source.name.clone(), has_own_status, ..schema });
        Ok(Input { source, schema, container, lines_before: Some(lines_before), notes, checks, chosen })
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// Cuts about `records` more records into `chunk`, or gives `false` at the end. A chunk from among
    /// comments may hold none.
    pub fn next_chunk(&mut self, records: usize, chunk: &mut Chunk) -> Result<bool, ReadError> {
        // Freeing the old bytes first lets the new ones take their place.
        chunk.piece = None;
        let piece = self.container.cut(&mut self.source, records.max(1));
        let Some(piece) = piece.map_err(|error| self.source.guard.or_shrunk(error))? else {
            return Ok(false);
        };
        chunk.piece = Some((Arc::clone(&self.schema), piece));
        (chunk.lines_before, chunk.checks) = (self.lines_before.take(), self.checks);
        Ok(true)
    }

    /// Whether it is known, without blocking, that no further chunk comes.
    pub fn is_exhausted(&self) -> bool {
        self.container.is_done(&self.source)
    }

    /// The bytes consumed of the file on disk, and its size if it has one.
    pub fn progress(&self) -> (u64, Option<u64>) {
        (self.source.consumed(), self.source.guard.size())
    }

    pub fn guard(&self) -> Guard {
        self.source.guard.clone()
    }

    /// Warnings about choices that were made for the user. Each starts with the input's name.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

fn chosen_in(Schema { layout, columns, grids, .. }: &Schema) -> [Option<String>; 2] {
    let has_names = matches!(layout, Layout::Table(_) | Layout::JsonLines | Layout::Npz | Layout::Parquet);
    [&grids.puzzle, &grids.solution].map(|span| {
        let name = columns.get(span.clone())?.first().filter(|_| has_names)?;
        // The options take digits for a column's number.
        Some(if name.bytes().all(|byte| byte.is_ascii_digit()) {
            (span.start + 1).to_string()
        } else {
            name.clone()
        })
    })
}

/// The size of an input, if it is a regular file. This also finds a missing input before any work is done.
pub fn size_of(path: &Path) -> Result<Option<u64>, ReadError> {
    if path == Path::new("-") || puzzle_in(path)?.is_some() {
        return Ok(None);
    }
    match path.metadata() {
        Ok(metadata) => Ok(metadata.is_file().then_some(metadata.len())),
        Err(source) => Err(ReadError::Io { name: printable(&path.to_string_lossy()), source }),
    }
}

/// The line that a path stands for, if it is no file but is a puzzle. A near miss is an error that says so.
fn puzzle_in(path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
    let text = cells::trim(path.as_os_str().as_encoded_bytes());
    let Some(Err(error)) = (text.len() >= 16).then(|| path.symlink_metadata()) else { return Ok(None) };
    if field::grid_of_any_kind(text).is_some_and(|grid| !grid.kind().is_ordinary()) {
        return Ok(Some([text, b"\n"].concat()));
    }
    match field::parse(Notation::default(), text) {
        Ok(_) if text.len() == 81 => Ok(Some([text, b"\n"].concat())),
        Ok(grid) => Ok(Some(format!("{grid}\n").into_bytes())),
        Err(fault) if cells::is_damaged(Notation::default(), text) => {
            let source =
                io::Error::new(error.kind(), format!("no such file, and no puzzle: {}", fault.cause()));
            Err(ReadError::Io { name: printable(&path.to_string_lossy()), source })
        }
        Err(_) => Ok(None),
    }
}

/// Consecutive records, not yet parsed.
#[derive(Default)]
pub struct Chunk {
    piece: Option<(Arc<Schema>, Piece)>,
    /// Set in the first chunk of an input.
    lines_before: Option<u64>,
    checks: Checks,
}

impl Chunk {
    /// Refills `records`. Chunks can be parsed in any order, on any thread.
    pub fn parse(&self, records: &mut Records) -> Result<(), ReadError> {
        records.clear();
        let Some((schema, piece)) = &self.piece else { return Ok(()) };
        records.schema = Arc::clone(schema);
        let refusal = |cause| ReadError::Unsupported { name: schema.name.clone(), line: None, cause };
        piece(records).and_then(|()| self.checks.apply(records)).map_err(refusal)?;
        if let Some(before) = self.lines_before {
            records.opens_input = true;
            records.move_lines(before);
        }
        Ok(())
    }
}

/// What must hold for all the records, or else the run stops.
#[derive(Clone, Copy, Default)]
struct Checks {
    /// Answers are scored, and one score must not mix two kinds of puzzle.
    one_kind: bool,
    /// The fields go to an output that holds only Unicode.
    unicode: bool,
}

impl Checks {
    fn apply(self, records: &Records) -> Result<(), String> {
        for (_, fault) in records.puzzles.faults.iter().filter(|_| self.one_kind) {
            if let Fault::OtherKind(cause) = fault {
                return Err(format!(
                    "there are puzzles of two kinds ({cause}): check each kind in a file of its own"
                ));
            }
        }
        let garbled = self.unicode.then(|| records.fields.first_invalid()).flatten();
        garbled.map_or(Ok(()), |field| Err(not_unicode(&String::from_utf8_lossy(field))))
    }
}

fn not_unicode(text: &str) -> String {
    format!("{} is not UTF-8: name the input's encoding, as in --encoding windows-1252", excerpt(text))
}
