//! An open input, and the chunks that it is cut into.

use super::checks::{Checks, not_unicode};
use super::error::printable;
use super::layout::{OpenLayout, Parser, RawChunk, Splitter};
use super::pairs::{self, PairWatch};
use super::schema::kind;
use super::source::{Guard, Source};
use super::{ReadError, ReadOptions, cells, field, folder, sniff};
use crate::record::{Layout, Records, Schema};
use lanedoku_core::any_grid::Notation;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

/// One file or stream of records.
pub struct Input {
    source: Source,
    guard: Guard,
    schema: Arc<Schema>,
    splitter: Box<dyn Splitter>,
    parser: Arc<dyn Parser>,
    /// The lines before the first chunk, until that is cut.
    lines_before: Option<u64>,
    notes: Vec<String>,
    /// Set until the first records have shown whether `--pairs` is missing.
    watch: Option<PairWatch>,
    checks: Checks,
}

impl Input {
    /// Opens a file, or standard input for `-`, and recognises its layout. A path that is no file but is a
    /// puzzle stands for that puzzle.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Input, ReadError> {
        if let Some(line) = puzzle_in(path)? {
            // The options that describe files do not describe an argument.
            let ReadOptions { wanted, answers, any_kind, stated, like, .. } = options.clone();
            let options = ReadOptions { wanted, answers, any_kind, stated, like, ..ReadOptions::default() };
            return Input::new(
                Source::stream("<argument>".to_owned(), io::Cursor::new(line)),
                Guard::default(),
                &options,
            );
        }
        let (source, guard) = Source::open(path, options.no_mmap)?;
        Input::new(source, guard, options)
    }

    /// Opens a stream that may pause, as a pipe does.
    pub fn of_stream(
        name: &str,
        stream: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Input, ReadError> {
        Input::new(Source::pipe(printable(name), stream), Guard::default(), options)
    }

    pub(super) fn new(source: Source, guard: Guard, options: &ReadOptions) -> Result<Input, ReadError> {
        let (mut source, mut layout) = sniff::open(source, options)?;
        kind::check(&source, &layout.schema, options)?;
        let is_empty = layout.splitter.is_done(&source);
        let is_single = !options.answers && !layout.schema.has_solution;
        // Whoever names the layout has said how to read it.
        let may_pair = is_single && !options.pairs && options.format.is_none();
        let mut are_pairs = is_single && options.pairs;
        if may_pair && !source.is_awaited {
            (layout, are_pairs) = pairs::are_shown(layout, &mut source)
                .map_err(|error| guard.verify().err().unwrap_or(error))?;
        }
        if are_pairs {
            let is_stored = matches!(layout.schema.layout, Layout::Parquet | Layout::Npz);
            if layout.schema.stored.is_some() || (is_stored && options.wanted.texts) {
                return Err(source
                    .needs_option("--pairs cannot keep two of its rows as one: first `convert --pairs` it"));
            }
            layout = pairs::open(layout, options.wanted);
        }
        let OpenLayout { schema, splitter, parser, lines_before, notes } =
            folder::with_folder_values(layout, &options.within, options.wanted);
        let watch = (may_pair && !are_pairs).then(PairWatch::default);
        if options.answer_column.is_some() && !options.answers && !schema.has_solution && !is_empty {
            return Err(source.needs_option("there is no column for --answer-column: use --answers FILE"));
        }
        let is_text = !matches!(schema.layout, Layout::Npy | Layout::Npz | Layout::Parquet);
        let checks = Checks {
            answers: options.answers,
            scored: options.scored,
            unicode: options.wanted.unicode && is_text,
        };
        if let Some(name) =
            schema.columns.iter().find(|name| checks.unicode && name.contains(char::REPLACEMENT_CHARACTER))
        {
            return Err(source.needs_option(not_unicode(name)));
        }
        let name = source.name().to_owned();
        let notes = notes.iter().map(|note| format!("{name}: {note}")).collect();
        let schema = Arc::new(Schema { name, ..schema });
        Ok(Input {
            source,
            guard,
            schema,
            splitter,
            parser,
            lines_before: Some(lines_before),
            notes,
            watch,
            checks,
        })
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// Cuts about `records` more records into `chunk`, or gives `false` at the end. A chunk from among
    /// comments may hold none.
    pub fn next_chunk(&mut self, records: usize, chunk: &mut Chunk) -> Result<bool, ReadError> {
        chunk.raw.clear();
        chunk.origin = None;
        match self.splitter.split_off(&mut self.source, records.max(1), &mut chunk.raw) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            // A file that shrank also looks cut off. If it shrank, that is the cause to report.
            Err(error) => return self.guard.verify().and(Err(error)),
        }
        chunk.origin = Some((Arc::clone(&self.schema), Arc::clone(&self.parser)));
        chunk.lines_before = self.lines_before.take();
        chunk.checks = self.checks;
        if let Some(watch) = &mut self.watch {
            // Only here are the records in order, so the first few are parsed twice.
            let mut records = Records::default();
            if chunk.parse(&mut records).is_ok() && watch.find(&records) {
                return Err(self.source.needs_option(pairs::SOME_PAIRS));
            }
            self.watch.take_if(|watch| watch.is_over());
        }
        Ok(true)
    }

    /// Whether it is known, without blocking, that no further chunk comes.
    pub fn is_exhausted(&self) -> bool {
        self.splitter.is_done(&self.source)
    }

    /// The bytes consumed of the file on disk, and its size if it has one.
    pub fn progress(&self) -> (u64, Option<u64>) {
        (self.source.consumed(), self.guard.size())
    }

    pub fn guard(&self) -> Guard {
        self.guard.clone()
    }

    /// Warnings about choices that were made for the user. Each starts with the input's name.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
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
    raw: RawChunk,
    origin: Option<(Arc<Schema>, Arc<dyn Parser>)>,
    /// Set in the first chunk of an input.
    lines_before: Option<u64>,
    checks: Checks,
}

impl Chunk {
    /// Refills `records`. Chunks can be parsed in any order, on any thread.
    pub fn parse(&self, records: &mut Records) -> Result<(), ReadError> {
        records.clear();
        let Some((schema, parser)) = &self.origin else { return Ok(()) };
        records.schema = Arc::clone(schema);
        let refusal = |cause| ReadError::Unsupported { name: schema.name.clone(), line: None, cause };
        parser.parse(&self.raw, records).map_err(refusal)?;
        self.checks.apply(records).map_err(refusal)?;
        if let Some(before) = self.lines_before {
            records.opens_input = true;
            records.lines.iter_mut().for_each(|line| *line += before);
            records.remarks.iter_mut().for_each(|(line, _)| *line += before);
            records.lines_spanned += before;
        }
        Ok(())
    }
}
