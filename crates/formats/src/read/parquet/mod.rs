//! Parquet files.
//!
//! ```text
//! file ──> Batches ──────────> Batch ──> row ───> grid ──────> puzzles, solutions
//!          decodes the pages                      Node::write ─> fields, as text
//!          of the leaves needed                   Entries::put ─> texts, as stored
//! ```
//!
//! The `parquet` crate reads the footer and decodes the pages. See [`crate::stored`] for the terms.

mod batch;
mod grid;
mod node;

use super::container::{Opened, counted, infallible};
use super::error::printable;
use super::field::{self, RecordReader, Value};
use super::schema::names::unique_names;
use super::schema::{Plan, Sampled, spread};
use super::source::Source;
use super::{ReadError, ReadOptions, SAMPLE};
use crate::PARQUET_MAGIC as MAGIC;
use crate::record::{GridColumns, Layout, Records};
use crate::stored::{Entries, StoredColumn, StoredColumns, StoredType};
use batch::{Batch, Batches};
use lanedoku_core::any_grid::{Kind, Notation, Size, Symbols};
use node::Node;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::ChunkReader;
use parquet::schema::types::TypePtr;
use std::cell::Cell;
use std::fs::File;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

pub(super) fn open(source: &mut Source, options: &ReadOptions) -> Result<Opened, ReadError> {
    if source.peek(MAGIC.len())? != MAGIC {
        return Err(source.unsupported("this is no Parquet file: leave out --input-format"));
    }
    let (file, size) = source.seekable(u64::MAX)?;
    let metadata = Arc::new(decoding(source, || read_footer(&file, size))?);
    let schema = metadata.file_metadata().schema_descr_ptr();
    let (names, mut columns): (Vec<_>, Vec<_>) =
        node::columns(&schema).map_err(|cause| source.unsupported(cause))?.into_iter().unzip();
    if columns.is_empty() {
        return Err(source.unsupported("the Parquet file has no columns"));
    }
    let names = unique_names(names, columns.len());
    let batches = |leaves| Batches::new(Arc::clone(&file), Arc::clone(&metadata), leaves);

    let all_leaves = Vec::from_iter(0..schema.num_columns());
    // A column that cannot be read, such as one of videos, matters only if it is needed.
    let mut readable = all_leaves.clone();
    if let Some(group) = metadata.row_groups().first() {
        let is_readable = |column| batch::check(column, group.num_rows(), size).is_ok();
        readable.retain(|&leaf| group.columns().get(leaf).is_some_and(is_readable));
    }
    let sampled = if readable.is_empty() { all_leaves.clone() } else { readable };
    let (first_batches, mut rows) = (decoding(source, || read_sample(batches(sampled)?))?, Vec::new());
    first_batches.iter().for_each(|batch| batch.for_each_row(|row| rows.push(row.to_vec())));
    let plan = plan(source, &names, &columns, &rows, options)?;

    let mut schema = plan.schema(Layout::Parquet, columns.len(), options);
    let mut reader = RecordReader::new(&schema, options);
    let wanted = &mut reader.wanted;
    if wanted.typed {
        (wanted.texts, wanted.fields) = (true, options.grouped);
    }
    schema.stored = wanted.texts.then(|| stored_columns(&metadata));
    let GridColumns { puzzle, solution, .. } = schema.grids.clone();
    // Some writers do not mark their strings. Those that hold grids are text all the same.
    puzzle.clone().chain(solution.clone()).for_each(|at| columns[at].take_as_text());
    let (solution, mut leaves) = ((schema.has_solution && wanted.solutions).then_some(solution), all_leaves);
    if !wanted.texts && !wanted.fields {
        let needed = || solution.iter().chain([&puzzle]).flat_map(|span| &columns[span.clone()]);
        leaves.retain(|leaf| needed().any(|column| column.leaves.contains(leaf)));
    }
    let mut batches = decoding(source, || batches(leaves))?;
    let parser = Arc::new(RowParser { columns, puzzle, solution, reader });
    let container = counted(batches.left, move |source, rows| {
        let (batch, parser) = (decoding(source, || batches.read(rows))?, Arc::clone(&parser));
        let rows = batch.rows;
        Ok((rows, infallible(move |records| batch.for_each_row(|row| parser.push(row, records)))))
    });
    Ok(Opened::new(schema, container, plan.choice.notes))
}

/// Settles how the first `rows` are read.
fn plan(
    source: &Source,
    names: &[String],
    columns: &[Node],
    rows: &[Vec<Entries<'_>>],
    options: &ReadOptions,
) -> Result<Plan, ReadError> {
    let texts: Vec<spread::Row> =
        rows.iter().map(|row| columns.iter().map(|column| column.text(row).0.into()).collect()).collect();
    let size = texts.iter().find_map(|row| spread::joined(row)).map_or(Size::NINE, |(size, _)| size);
    let spreads = spread::find(Notation::new(Kind::Clues(size), Symbols::Numbers), &texts, names, options);
    let span = |at| spread::columns(spreads.as_deref().unwrap_or_default(), at);
    let spans: Vec<_> = (0..columns.len()).map(span).collect();
    let sampled = |(name, span): (&String, &Range<usize>)| {
        let values = rows.iter().map(|row| {
            let value = grid::value(&columns[span.clone()], row, options.tokens.into());
            value.unwrap_or_else(|_| grid::as_text(&columns[span.start], row))
        });
        Sampled { name: name.clone(), values: values.collect() }
    };
    let plan = Plan::new(source, &names.iter().zip(&spans).map(sampled).collect::<Vec<_>>(), false, options)?;
    match (plan.choice.puzzle, spreads) {
        // Beside a column of whole grids, columns of small numbers need not be cells.
        (None, Err(cause)) => Err(source.needs_option(cause)),
        (None, _) if !rows.is_empty() => Err(source.unsupported(
            "no column holds grids: expected strings of 81 cells, or lists of 81 or 9 by 9; \
             --extract finds grids among other text",
        )),
        (_, spreads) => Ok(Plan { spreads: spreads.unwrap_or_default(), ..plan }),
    }
}

fn stored_columns(metadata: &ParquetMetaData) -> StoredColumns {
    let (about, schema) = (metadata.file_metadata(), metadata.file_metadata().schema_descr());
    let roots = Vec::from_iter((0..schema.num_columns()).map(|leaf| schema.get_column_root_idx(leaf)));
    let column = |(at, field): (usize, &TypePtr)| StoredColumn {
        name: field.name().to_owned(),
        leaves: roots.partition_point(|&root| root < at)..roots.partition_point(|&root| root <= at),
        stored_type: Some(StoredType(field.clone())),
    };
    let notes = about.key_value_metadata().into_iter().flatten();
    StoredColumns {
        columns: schema.root_schema().get_fields().iter().enumerate().map(column).collect(),
        notes: notes.map(|note| (note.key.clone(), note.value.clone())).collect(),
    }
}

fn read_footer(file: &File, size: u64) -> Result<ParquetMetaData, ParquetError> {
    if size < 12 || file.get_bytes(size - 4, 4)? != MAGIC {
        return Err(ParquetError::EOF(String::new()));
    }
    ParquetMetaDataReader::new().parse_and_finish(file)
}

fn read_sample(mut batches: Batches) -> Result<Vec<Batch>, ParquetError> {
    let (mut sample, mut rows) = (Vec::new(), 0);
    while rows < SAMPLE && batches.left > 0 {
        let batch = batches.read(SAMPLE - rows)?;
        rows += batch.rows;
        sample.push(batch);
    }
    Ok(sample)
}

/// Runs the `parquet` crate, and turns what it says into our errors. Some damage makes it panic.
fn decoding<T>(source: &Source, work: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, ReadError> {
    let corrupt = |cause: &str| source.damaged(format!("the Parquet file is corrupt: {}", printable(cause)));
    match quietly(work) {
        Ok(Ok(done)) => Ok(done),
        Ok(Err(ParquetError::EOF(cause))) if cause.is_empty() => {
            Err(source.damaged("the Parquet file is cut off: it has no footer"))
        }
        Ok(Err(ParquetError::NYI(cause))) => {
            Err(source.unsupported(format!("the Parquet file cannot be read, as {}", printable(&cause))))
        }
        Ok(Err(ParquetError::General(cause) | ParquetError::EOF(cause))) => Err(corrupt(&cause)),
        Ok(Err(ParquetError::External(cause))) => match cause.downcast::<std::io::Error>() {
            Ok(error) if error.raw_os_error().is_some() => Err(source.io(*error)),
            Ok(error) => Err(corrupt(&error.to_string())),
            Err(cause) => Err(corrupt(&cause.to_string())),
        },
        Ok(Err(other)) => Err(corrupt(&other.to_string())),
        Err(_) => Err(corrupt("it cannot be decoded")),
    }
}

/// Catches a panic, and keeps it from being printed. Those of other code are printed as before.
fn quietly<T>(work: impl FnOnce() -> T) -> std::thread::Result<T> {
    thread_local!(static IS_QUIET: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_QUIET.get() {
                print(panic)
            }
        }));
    });
    IS_QUIET.set(true);
    let done = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(false);
    done
}

struct RowParser {
    columns: Vec<Node>,
    puzzle: Range<usize>,
    /// If there is one, and it is wanted.
    solution: Option<Range<usize>>,
    reader: RecordReader,
}

impl RowParser {
    #[inline]
    fn push(&self, row: &[Entries<'_>], records: &mut Records) {
        let RowParser { columns, reader, .. } = self;
        let value =
            |span: &Range<usize>| grid::value(&columns[span.clone()], row, reader.puzzle.coding.blank);
        let puzzle = value(&self.puzzle).and_then(|value| reader.puzzle.value(&value));
        let solution = self.solution.as_ref().map(|span| reader.solution.value(&value(span)?));
        reader.push(records, records.lines_spanned, &puzzle, solution.as_ref());
        let as_stored = |out: &mut Vec<u8>| row.iter().for_each(|leaf| leaf.put(out));
        reader.keep(records, as_stored, |at, out| {
            // Only arrays hold tokens, so in a field they become the grid that they stand for.
            let tokens = (reader.puzzle.coding.blank == 1).then(|| value(&(at..at + 1)));
            if let Some(Ok(numbers @ Value::Numbers(_))) = tokens
                && let grid @ Ok(_) = reader.puzzle.value(&numbers)
            {
                field::write(reader.puzzle.notation, &grid, out);
                return Some(false);
            }
            Some(columns[at].write(row, out))
        });
        records.lines_spanned += 1;
    }
}
