//! Writes Parquet, compressed with zstd.
//!
//! Rows are collected in *runs*, each of which becomes one page of every leaf. When there is a run for each
//! thread, the threads encode them. When there are enough pages, they are written as a row group.

use super::datum::{ColumnType, Datum};
use super::pages::PageBuilder;
use super::{Content, Emit, Encoder, Table};
use crate::stored::{Entries, count_leaves};
use crate::threads::Threads;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as PhysicalType};
use parquet::column::page::{CompressedPage, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type, TypePtr};
use rayon::prelude::*;
use std::io;
use std::sync::Arc;

/// A run ends with the first row that fills it.
const RUN_BYTES: usize = 512 << 10;

/// So many runs make a row group: about 90,000 puzzles with their solutions.
const RUNS_PER_GROUP: usize = 32;

pub(super) struct ParquetEncoder {
    table: Table,
    /// The last one is being filled.
    runs: Vec<Run>,
    /// Runs that have been encoded, kept for their buffers.
    spare: Vec<Run>,
    /// `None` until the first rows have told the types of the columns.
    file: Option<OpenFile>,
}

#[derive(Default)]
struct Run {
    rows: Vec<u8>,
    len: u64,
    builders: Vec<PageBuilder>,
    page: Vec<u8>,
}

struct OpenFile {
    writer: SerializedFileWriter<Vec<u8>>,
    columns: Columns,
    /// The row group so far: the pages of each leaf, and the number of runs and of rows.
    pages: Vec<Vec<CompressedPage>>,
    runs: usize,
    rows: u64,
}

/// What a row holds for each leaf: a datum if it has a type here, and otherwise entries as they were stored.
struct Columns {
    leaves: Vec<ColumnDescPtr>,
    types: Vec<Option<ColumnType>>,
    blank: u8,
}

impl ParquetEncoder {
    pub fn new(table: Table) -> ParquetEncoder {
        ParquetEncoder { table, runs: vec![Run::default()], spare: Vec::new(), file: None }
    }

    /// Encodes all runs but the last, and writes the row groups that they fill.
    fn encode(&mut self, threads: &Threads, emit: Emit<'_>) -> io::Result<&mut OpenFile> {
        let file = match self.file.take() {
            Some(file) => file,
            None => OpenFile::new(&self.table, &self.runs[..self.runs.len().min(RUNS_PER_GROUP)])?,
        };
        let (file, full) = (self.file.insert(file), self.runs.len() - 1);
        let (runs, encode) = (&mut self.runs[..full], |run: &mut Run| file.columns.encode(run));
        let encoded: io::Result<Vec<_>> =
            match if full > 1 { threads.pool().map_err(io::Error::other)? } else { None } {
                Some(pool) => pool.install(|| runs.par_iter_mut().map(encode).collect()),
                None => runs.iter_mut().map(encode).collect(),
            };
        for (pages, run) in encoded?.into_iter().zip(self.runs.drain(..full)) {
            file.pages.iter_mut().zip(pages).for_each(|(leaf, page)| leaf.push(page));
            (file.runs, file.rows) = (file.runs + 1, file.rows + run.len);
            if file.runs == RUNS_PER_GROUP {
                file.write_group(emit)?;
            }
            self.spare.push(run);
        }
        Ok(file)
    }

    fn start_run(&mut self) {
        let mut run = self.spare.pop().unwrap_or_default();
        run.rows.clear();
        self.runs.push(Run { len: 0, ..run });
    }
}

impl Encoder for ParquetEncoder {
    fn write(
        &mut self,
        rows: &[u8],
        mut ends: &[usize],
        threads: &Threads,
        emit: Emit<'_>,
    ) -> io::Result<()> {
        let mut start = 0;
        while let Some(run) = self.runs.last_mut().filter(|_| !ends.is_empty()) {
            let room = RUN_BYTES - run.rows.len();
            let taken = (ends.partition_point(|&end| end - start < room) + 1).min(ends.len());
            run.rows.extend_from_slice(&rows[start..ends[taken - 1]]);
            run.len += taken as u64;
            (start, ends) = (ends[taken - 1], &ends[taken..]);
            if run.rows.len() >= RUN_BYTES {
                self.start_run();
            }
        }
        // The types of kept fields go by a whole row group, whatever the number of threads.
        let is_typed = self.table.columns.iter().all(|column| !matches!(column.1, Content::Kept));
        let needed = if self.file.is_some() || is_typed { threads.count() } else { RUNS_PER_GROUP };
        if self.runs.len() > needed {
            self.encode(threads, emit)?;
            self.spare.truncate(threads.count() + 1);
        }
        Ok(())
    }

    fn finish(&mut self, threads: &Threads, emit: Emit<'_>) -> io::Result<()> {
        if self.runs.last().is_some_and(|run| run.len > 0) {
            self.start_run();
        }
        let file = self.encode(threads, emit)?;
        if file.runs > 0 {
            file.write_group(emit)?;
        }
        file.writer.finish()?;
        emit(file.writer.inner_mut())
    }
}

impl OpenFile {
    /// Each column gets the narrowest type that holds its values in `first`.
    fn new(table: &Table, first: &[Run]) -> Result<OpenFile, ParquetError> {
        let mut seen = vec![None; table.columns.len()];
        let has_kept = table.columns.iter().any(|column| matches!(column.1, Content::Kept));
        for Run { rows, len, .. } in first.iter().filter(|_| has_kept) {
            let mut rest = &rows[..];
            for _ in 0..*len {
                for (seen, (_, content)) in seen.iter_mut().zip(&table.columns) {
                    match content {
                        Content::Stored(column) => {
                            (0..count_leaves(column)).for_each(|_| _ = Entries::take(&mut rest))
                        }
                        _ => ColumnType::widen(seen, Datum::take(&mut rest).column_type()),
                    }
                }
            }
        }
        let (mut fields, mut types) = (Vec::new(), Vec::new());
        for ((name, content), seen) in table.columns.iter().zip(seen) {
            if let Content::Stored(column) = content {
                fields.push(renamed(column, name)?);
                types.resize(types.len() + count_leaves(column), None);
            } else {
                fields.push(Arc::new(field(name, content.column_type(seen))?));
                types.push(Some(content.column_type(seen)));
            }
        }
        let properties = WriterProperties::builder().set_key_value_metadata(table.notes.clone()).build();
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let writer = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties))?;
        let leaves = writer.schema_descr().columns().to_vec();
        let pages = leaves.iter().map(|_| Vec::new()).collect();
        Ok(OpenFile {
            writer,
            columns: Columns { leaves, types, blank: table.blank },
            pages,
            runs: 0,
            rows: 0,
        })
    }

    fn write_group(&mut self, emit: Emit<'_>) -> io::Result<()> {
        let mut group = self.writer.next_row_group()?;
        for (leaf, pages) in self.columns.leaves.iter().zip(&mut self.pages) {
            let (bytes, description) = column_chunk(leaf, std::mem::take(pages), self.rows)?;
            group.append_column(&bytes::Bytes::from(bytes), description)?;
        }
        group.close()?;
        (self.runs, self.rows) = (0, 0);
        self.writer.flush()?;
        // The writer counts its own bytes, so its buffer may be emptied.
        emit(self.writer.inner_mut())?;
        self.writer.inner_mut().clear();
        Ok(())
    }
}

impl Columns {
    /// A page for each leaf.
    fn encode(&self, Run { rows, len, builders, page }: &mut Run) -> io::Result<Vec<CompressedPage>> {
        builders.resize_with(self.leaves.len(), PageBuilder::default);
        builders.iter_mut().for_each(PageBuilder::clear);
        let mut rest = &rows[..];
        for _ in 0..*len {
            for (at, (builder, column_type)) in builders.iter_mut().zip(&self.types).enumerate() {
                let Some(column_type) = column_type else {
                    builder.push_entries(Entries::take(&mut rest));
                    continue;
                };
                let datum = Datum::take(&mut rest);
                if !builder.push(datum, *column_type, self.blank) {
                    return Err(misfit(self.leaves[at].name(), datum));
                }
            }
        }
        builders.iter().zip(&self.leaves).map(|(builder, leaf)| builder.finish(leaf, page)).collect()
    }
}

fn misfit(column: &str, datum: Datum<'_>) -> io::Error {
    let mut value = Vec::new();
    datum.write_text(b'.', &mut value);
    let value = String::from_utf8_lossy(&value[..value.len().min(40)]);
    io::Error::other(format!(
        "the column {column:?} changes its type at {value:?}, but a Parquet column has one type: write .jsonl"
    ))
}

/// The same type of column under this name.
fn renamed(column: &TypePtr, name: &str) -> Result<TypePtr, ParquetError> {
    let info = column.get_basic_info();
    let (converted, logical) = (info.converted_type(), info.logical_type_ref().cloned());
    Ok(Arc::new(match &**column {
        _ if column.name() == name => return Ok(column.clone()),
        &Type::PrimitiveType { physical_type, type_length, scale, precision, .. } => {
            let sized = Type::primitive_type_builder(name, physical_type).with_length(type_length);
            let typed = sized.with_converted_type(converted).with_logical_type(logical);
            typed.with_scale(scale).with_precision(precision).with_repetition(info.repetition()).build()?
        }
        Type::GroupType { fields, .. } => {
            let typed =
                Type::group_type_builder(name).with_converted_type(converted).with_logical_type(logical);
            typed.with_fields(fields.clone()).with_repetition(info.repetition()).build()?
        }
    }))
}

fn field(name: &str, column_type: ColumnType) -> Result<Type, ParquetError> {
    let (physical, logical) = match column_type {
        ColumnType::Flag => (PhysicalType::BOOLEAN, None),
        ColumnType::Integer | ColumnType::Long => (PhysicalType::INT64, None),
        ColumnType::Float => (PhysicalType::DOUBLE, None),
        ColumnType::Grid | ColumnType::Text => (PhysicalType::BYTE_ARRAY, Some(LogicalType::String)),
    };
    Type::primitive_type_builder(name, physical)
        .with_repetition(Repetition::OPTIONAL)
        .with_logical_type(logical)
        .build()
}

/// One leaf's part of a row group: its pages with their headers, and what the footer says about them.
fn column_chunk(
    leaf: &ColumnDescPtr,
    pages: Vec<CompressedPage>,
    rows: u64,
) -> Result<(Vec<u8>, ColumnCloseResult), ParquetError> {
    let size = pages.iter().map(|page| page.compressed_size() + 64).sum();
    let mut bytes = TrackedWrite::new(Vec::with_capacity(size));
    let (mut writer, mut entries, mut unpacked_size) = (SerializedPageWriter::new(&mut bytes), 0, 0);
    for page in pages {
        let written = writer.write_page(page)?;
        entries += i64::from(written.num_values);
        unpacked_size += written.uncompressed_size as i64;
    }
    let bytes = bytes.into_inner()?;
    let metadata = ColumnChunkMetaData::builder(Arc::clone(leaf))
        .set_compression(Compression::ZSTD(Default::default()))
        .set_encodings(vec![Encoding::PLAIN, Encoding::RLE])
        .set_num_values(entries)
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(unpacked_size)
        .set_data_page_offset(0)
        .build()?;
    let (bytes_written, rows_written) = (bytes.len() as u64, rows);
    let (bloom_filter, column_index, offset_index) = (None, None, None);
    Ok((
        bytes,
        ColumnCloseResult { bytes_written, rows_written, metadata, bloom_filter, column_index, offset_index },
    ))
}
