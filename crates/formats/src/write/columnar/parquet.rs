//! Writes Parquet, compressed with zstd.
//!
//! The values of each row are dealt to the pages of a *run*, which has one for every leaf. When there is a full run for
//! each thread, the threads compress them. When there are enough pages, they are written as a row group.

use super::datum::{ColumnType, Datum};
use super::pages::PageBuilder;
use super::{Content, Table};
use crate::stored::Entries;
use crate::write::file::{Encoder, Out};
use crate::write::spool::Spool;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as PhysicalType};
use parquet::column::page::{CompressedPage, PageWriter};
use parquet::errors::ParquetError;
use parquet::file::metadata::{
    ColumnChunkMetaData, FileMetaData, KeyValue, ParquetMetaData, ParquetMetaDataWriter, RowGroupMetaData,
};
use parquet::file::properties::DEFAULT_CREATED_BY;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{SchemaDescPtr, SchemaDescriptor, Type, TypePtr};
use std::io::{self, Write};
use std::mem::take;
use std::path::Path;
use std::sync::Arc;
use zstd::bulk::Compressor;

/// A run ends with the first row that fills it.
const RUN_BYTES: usize = 512 << 10;

/// So many runs make a row group: about 90,000 puzzles with their solutions.
const RUNS_PER_GROUP: usize = 32;

pub(in crate::write) struct ParquetEncoder {
    table: Table,
    /// The narrowest type that holds each column's values so far.
    seen: Vec<Option<ColumnType>>,
    /// The rows so far, while those types may still change.
    waiting: Spool,
    file: Option<OpenFile>,
}

impl ParquetEncoder {
    /// Rows that must wait do so in `folder`, if there is one.
    pub fn new(table: Table, folder: Option<&Path>) -> ParquetEncoder {
        let seen = vec![None; table.columns.len()];
        ParquetEncoder { table, seen, waiting: Spool::new(folder), file: None }
    }

    /// Whether a later value could change the type of a kept column. None can once it is text.
    fn may_change(&self) -> bool {
        let mut columns = self.table.columns.iter().zip(&self.seen);
        columns.any(|(it, &seen)| matches!(it.1, Content::Kept) && seen != Some(ColumnType::Text))
    }

    /// The file, which the first call starts with the rows that are waiting.
    fn open(&mut self, out: &mut Out<'_>) -> io::Result<&mut OpenFile> {
        if let Some(file) = self.file.take() {
            return Ok(self.file.insert(file));
        }
        let file = self.file.insert(OpenFile::new(&self.table, &self.seen, out.threads.count())?);
        self.waiting.replay(|rows| file.push(rows, out))?;
        self.waiting = Spool::new(None);
        Ok(file)
    }
}

impl Encoder for ParquetEncoder {
    fn write(&mut self, rows: &[u8], _: &[usize], out: &mut Out<'_>) -> io::Result<()> {
        if !self.may_change() {
            return self.open(out)?.push(rows, out);
        }
        // A row with kept fields holds nothing but a datum for each column.
        let mut rest = rows;
        while !rest.is_empty() {
            for seen in &mut self.seen {
                ColumnType::widen(seen, Datum::take(&mut rest).column_type());
            }
        }
        self.waiting.push(rows)
    }

    fn finish(&mut self, out: &mut Out<'_>) -> io::Result<Vec<String>> {
        let notes =
            Some(Vec::from_iter(self.table.notes.drain(..).map(note_for_copy))).filter(|it| !it.is_empty());
        let file = self.open(out)?;
        file.compress_runs(out)?;
        file.write_group(out)?;
        let rows = file.groups.iter().map(RowGroupMetaData::num_rows).sum();
        let about =
            FileMetaData::new(1, rows, Some(DEFAULT_CREATED_BY.into()), notes, file.schema.clone(), None);
        ParquetMetaDataWriter::new(&mut file.bytes, &ParquetMetaData::new(about, take(&mut file.groups)))
            .finish()?;
        file.hand_on(out).map(|()| Vec::new())
    }
}

#[derive(Default)]
struct Run {
    pages: Vec<PageBuilder>,
    zstd: Compressor<'static>,
    rows: i64,
    bytes: usize,
}

struct OpenFile {
    schema: SchemaDescPtr,
    /// What a row holds for each leaf: a datum if it has a type here, and otherwise entries as they were stored.
    types: Vec<Option<ColumnType>>,
    /// One for each thread, and the place of the one that is being filled.
    runs: Vec<Run>,
    filling: usize,
    /// The row group so far: the compressed pages of each leaf, and the number of rows.
    pages: Vec<Vec<CompressedPage>>,
    rows: i64,
    /// The row groups that are written.
    groups: Vec<RowGroupMetaData>,
    /// The next bytes of the file. It counts them all, and so knows where each page is.
    bytes: TrackedWrite<Vec<u8>>,
}

impl OpenFile {
    fn new(table: &Table, seen: &[Option<ColumnType>], threads: usize) -> io::Result<OpenFile> {
        let (mut fields, mut types) = (Vec::new(), Vec::new());
        for ((name, content), seen) in table.columns.iter().zip(seen) {
            let column_type = content.column_type(seen.filter(|_| matches!(content, Content::Kept)));
            let stored = if let Content::Stored(column) = content { Some(column) } else { None };
            fields.push(match stored.and_then(|column| column.stored_type.as_ref()) {
                Some(stored) => renamed(&stored.0, name)?,
                None => Arc::new(field(name, column_type)?),
            });
            types.extend(stored.map_or(vec![Some(column_type)], |column| vec![None; column.leaves.len()]));
        }
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let mut bytes = TrackedWrite::new(Vec::new());
        bytes.write_all(crate::PARQUET_MAGIC)?;
        let run = || Run { pages: vec![PageBuilder::default(); types.len()], ..Run::default() };
        Ok(OpenFile {
            schema: Arc::new(SchemaDescriptor::new(Arc::new(schema))),
            runs: std::iter::repeat_with(run).take(threads).collect(),
            filling: 0,
            pages: types.iter().map(|_| Vec::new()).collect(),
            rows: 0,
            groups: Vec::new(),
            types,
            bytes,
        })
    }

    fn push(&mut self, mut rows: &[u8], out: &mut Out<'_>) -> io::Result<()> {
        while !rows.is_empty() {
            let (run, before) = (&mut self.runs[self.filling], rows.len());
            for (page, column_type) in run.pages.iter_mut().zip(&self.types) {
                match *column_type {
                    Some(column_type) => page.push(Datum::take(&mut rows), column_type),
                    None => page.push_entries(Entries::take(&mut rows)),
                }
            }
            run.rows += 1;
            run.bytes += before - rows.len();
            self.filling += usize::from(run.bytes >= RUN_BYTES);
            if self.filling == self.runs.len() {
                self.compress_runs(out)?;
            }
        }
        Ok(())
    }

    /// Empties the runs, and writes the row groups that their pages fill.
    fn compress_runs(&mut self, out: &mut Out<'_>) -> io::Result<()> {
        let (used, leaves) = (self.runs.partition_point(|run| run.rows > 0), self.schema.columns());
        let compressed = out.threads.map(&mut self.runs[..used], |run| {
            let pages = run.pages.iter_mut().zip(leaves).map(|(page, leaf)| page.finish(leaf, &mut run.zstd));
            run.bytes = 0;
            Ok((pages.collect::<io::Result<Vec<_>>>()?, take(&mut run.rows)))
        })?;
        self.filling = 0;
        for (pages, rows) in compressed {
            self.pages.iter_mut().zip(pages).for_each(|(leaf, page)| leaf.push(page));
            self.rows += rows;
            if self.pages[0].len() == RUNS_PER_GROUP {
                self.write_group(out)?;
            }
        }
        Ok(())
    }

    fn write_group(&mut self, out: &mut Out<'_>) -> io::Result<()> {
        if self.rows == 0 {
            return Ok(());
        }
        let (mut chunks, group_start) = (Vec::new(), self.bytes.bytes_written() as i64);
        for leaf in 0..self.pages.len() {
            let (start, mut entries, mut unpacked_size) = (self.bytes.bytes_written(), 0, 0);
            for page in take(&mut self.pages[leaf]) {
                let written = SerializedPageWriter::new(&mut self.bytes).write_page(page)?;
                entries += i64::from(written.num_values);
                unpacked_size += written.uncompressed_size as i64;
                self.hand_on(out)?;
            }
            let chunk = ColumnChunkMetaData::builder(self.schema.column(leaf))
                .set_compression(Compression::ZSTD(Default::default()))
                .set_encodings(vec![Encoding::PLAIN, Encoding::RLE])
                .set_num_values(entries)
                .set_total_compressed_size((self.bytes.bytes_written() - start) as i64)
                .set_total_uncompressed_size(unpacked_size)
                .set_data_page_offset(start as i64);
            chunks.push(chunk.build()?);
        }
        let group = RowGroupMetaData::builder(self.schema.clone())
            .set_num_rows(take(&mut self.rows))
            .set_file_offset(group_start)
            .set_total_byte_size(chunks.iter().map(ColumnChunkMetaData::uncompressed_size).sum())
            .set_column_metadata(chunks);
        self.groups.push(group.build()?);
        Ok(())
    }

    fn hand_on(&mut self, out: &mut Out<'_>) -> io::Result<()> {
        self.bytes.flush()?;
        out.write_all(self.bytes.inner())?;
        self.bytes.inner_mut().clear();
        Ok(())
    }
}

/// We write no dictionaries and may leave out rows, so pandas' note must not promise categories, nor an index that
/// counts the rows.
fn note_for_copy((key, text): (String, Option<String>)) -> KeyValue {
    let of_pandas =
        text.as_ref().filter(|_| key == "pandas").and_then(|text| serde_json::from_str(text).ok());
    let Some::<serde_json::Value>(mut note) = of_pandas else { return KeyValue::new(key, text) };
    for (list, field, promise) in
        [("columns", "pandas_type", "categorical"), ("index_columns", "kind", "range")]
    {
        if let Some(items) = note.get_mut(list).and_then(|list| list.as_array_mut()) {
            items.retain(|item| item[field] != promise);
        }
    }
    KeyValue::new(key, note.to_string())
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
    let builder = Type::primitive_type_builder(name, physical);
    builder.with_repetition(Repetition::OPTIONAL).with_logical_type(logical).build()
}
