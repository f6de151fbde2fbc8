//! Decoding the pages of a file into batches of rows, and cutting a batch into its rows.

use super::node::take_value;
use crate::read::MAX_LINE;
use crate::stored::{Entries, put_sized, take, value_size};
use parquet::basic::{Compression, Type as PhysicalType};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{self as types, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescPtr;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::sync::Arc;

/// The most bytes, and the most items of lists, that a column may have for each row, on average over a row group.
const MAX_VALUE: i64 = 16 << 20;
const MAX_ITEMS: i64 = 1 << 20;
/// The most bytes of one page when it is unpacked, and its most values.
const MAX_PAGE: u64 = 512 << 20;
const MAX_PAGE_VALUES: u32 = 1 << 27;

/// The rows of a file, in order. It holds one page of each leaf that is read, however large a row group is.
pub(super) struct Batches {
    file: Arc<File>,
    metadata: Arc<ParquetMetaData>,
    leaves: Vec<usize>,
    next_group: usize,
    decoders: Vec<Decoder>,
    left_in_group: usize,
    /// So many rows of this group make about the largest chunk.
    most_rows: usize,
    /// The rows that have not been read.
    pub left: u64,
}

impl Batches {
    pub fn new(file: Arc<File>, metadata: Arc<ParquetMetaData>, leaves: Vec<usize>) -> Result<Batches> {
        let mut counts = metadata.row_groups().iter().map(|group| u64::try_from(group.num_rows()).ok());
        let left = counts.try_fold(0u64, |sum, rows| sum.checked_add(rows?));
        let Some(left) = left.filter(|&rows| rows == metadata.file_metadata().num_rows() as u64) else {
            return Err(corrupt("its row groups do not add up to its number of rows"));
        };
        Ok(Batches {
            file,
            metadata,
            leaves,
            next_group: 0,
            decoders: Vec::new(),
            left_in_group: 0,
            most_rows: 1,
            left,
        })
    }

    /// Reads from 1 to `rows` rows. Some are left.
    pub fn read(&mut self, rows: usize) -> Result<Batch> {
        while self.left_in_group == 0 {
            self.open_group()?;
        }
        let rows = rows.min(self.left_in_group).min(self.most_rows);
        (self.left_in_group, self.left) = (self.left_in_group - rows, self.left - rows as u64);
        // Asking for a row too many at the end shows whether the group holds more than it says.
        let asked = rows + usize::from(self.left_in_group == 0);
        let schema = self.metadata.file_metadata().schema_descr();
        let mut leaves = Vec::new();
        for (decode, &index) in self.decoders.iter_mut().zip(&self.leaves) {
            let column = &schema.columns()[index];
            let (defined, value_size) = (column.max_def_level() as u8, value_size(column));
            let mut leaf = Leaf { index, defined, value_size, ..Leaf::default() };
            let values = decode(asked, &mut leaf)?;
            let is_sound = memchr::memchr_iter(0, &leaf.repetitions).count() == rows
                && leaf.repetitions[0] == 0
                && memchr::memchr_iter(defined, &leaf.definitions).count() == values
                && value_size.is_none_or(|size| size * values == leaf.values.len());
            if !is_sound {
                return Err(corrupt("a column does not have as many rows as its row group"));
            }
            leaves.push(leaf);
        }
        Ok(Batch { rows, leaves, all_leaves: schema.num_columns() })
    }

    fn open_group(&mut self) -> Result<()> {
        let group = self.metadata.row_group(self.next_group);
        self.next_group += 1;
        self.left_in_group = usize::try_from(group.num_rows())?;
        self.decoders.clear();
        let mut size = 1usize;
        for &leaf in self.leaves.iter().filter(|_| self.left_in_group > 0) {
            let column = group.columns().get(leaf).ok_or_else(|| corrupt("a row group lacks a column"))?;
            check(column, group.num_rows(), self.file.metadata()?.len())?;
            let pages = SerializedPageReader::new(
                Arc::new(Pages(Arc::clone(&self.file))),
                column,
                self.left_in_group,
                None,
            )?;
            self.decoders.push(decoder(column.column_descr_ptr(), Box::new(FilledPages(pages))));
            size = size.saturating_add(usize::try_from(column.uncompressed_size())?);
        }
        self.most_rows = (MAX_LINE / size.div_ceil(self.left_in_group.max(1))).max(1);
        Ok(())
    }
}

fn corrupt(cause: &str) -> ParquetError {
    ParquetError::General(cause.to_owned())
}

/// Refuses a column that lies outside its file or passes a limit, or whose compression is not built in.
pub(super) fn check(column: &ColumnChunkMetaData, rows: i64, file_size: u64) -> Result<()> {
    let start = column.dictionary_page_offset().unwrap_or(column.data_page_offset());
    let end = u64::try_from(start)?.saturating_add(u64::try_from(column.compressed_size())?);
    let codec = match column.compression() {
        _ if end > file_size => return Err(corrupt("a column reaches past the end of the file")),
        _ if column.uncompressed_size() / rows.max(1) > MAX_VALUE
            || column.num_values() / rows.max(1) > MAX_ITEMS =>
        {
            let name = column.column_path();
            return Err(ParquetError::NYI(format!(
                "the values of {name} are over the limit of 16 MiB, or a million items"
            )));
        }
        Compression::BROTLI(_) => "Brotli",
        Compression::LZO => "LZO",
        _ => return Ok(()),
    };
    Err(ParquetError::NYI(format!("it is compressed with {codec}: write it with snappy, zstd, gzip or LZ4")))
}

/// A file whose pages are refused before they are unpacked, if they are too large. The crate has no such limit.
struct Pages(Arc<File>);

impl Length for Pages {
    fn len(&self) -> u64 {
        Length::len(&*self.0)
    }
}

impl ChunkReader for Pages {
    type T = BufReader<File>;

    /// The crate calls this at each page's header, which opens with the page's type and then its size in Thrift's
    /// compact form: twice the number, seven bits a byte.
    fn get_read(&self, start: u64) -> Result<BufReader<File>> {
        let mut header = self.0.get_read(start)?;
        if let [0x15, _, 0x15, size @ ..] = header.fill_buf()? {
            let len = size.iter().take(4).take_while(|&&byte| byte >= 0x80).count() + 1;
            if size.iter().take(len).rfold(0, |sum, &byte| sum << 7 | u64::from(byte & 0x7f)) / 2 > MAX_PAGE {
                return Err(ParquetError::NYI("a page is over the limit of 512 MiB".to_owned()));
            }
        }
        Ok(header)
    }

    fn get_bytes(&self, start: u64, len: usize) -> Result<bytes::Bytes> {
        self.0.get_bytes(start, len)
    }
}

/// Passes over the empty pages that Arrow writes now and then. A column's reader takes one for the end.
struct FilledPages(SerializedPageReader<Pages>);

impl Iterator for FilledPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        match self
            .0
            .find(|page| !page.as_ref().is_ok_and(|page| page.is_data_page() && page.num_values() == 0))?
        {
            Ok(page) if page.num_values() > MAX_PAGE_VALUES => {
                Some(Err(ParquetError::NYI("a page is over the limit of 2^27 values".to_owned())))
            }
            page => Some(page),
        }
    }
}

impl PageReader for FilledPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        self.next().transpose()
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.0.skip_next_page()
    }
}

/// Fills in the entries of up to so many rows of one leaf, and says how many values they have.
type Decoder = Box<dyn FnMut(usize, &mut Leaf) -> Result<usize> + Send>;

/// `put` appends values as [`Entries`] holds them.
fn typed<T: DataType>(mut reader: ColumnReaderImpl<T>, put: fn(&[T::T], &mut Vec<u8>)) -> Decoder {
    let (mut repetitions, mut definitions, mut values) = (Vec::new(), Vec::new(), Vec::new());
    Box::new(move |rows, leaf| {
        let (_, count, entries) =
            reader.read_records(rows, Some(&mut definitions), Some(&mut repetitions), &mut values)?;
        for (levels, bytes) in
            [(&mut repetitions, &mut leaf.repetitions), (&mut definitions, &mut leaf.definitions)]
        {
            bytes.extend(levels.drain(..).map(|level| level as u8));
            // Levels that can only be 0 are not stored.
            bytes.resize(entries, 0);
        }
        put(&values, &mut leaf.values);
        values.clear();
        Ok(count)
    })
}

fn decoder(leaf: ColumnDescPtr, pages: Box<dyn PageReader>) -> Decoder {
    macro_rules! typed {
        ($type:ident, $put:expr) => {
            typed(ColumnReaderImpl::<types::$type>::new(leaf, pages), $put)
        };
        ($type:ident) => {
            typed!($type, |all, out| out.extend(all.iter().flat_map(|value| value.to_le_bytes())))
        };
    }
    match leaf.physical_type() {
        PhysicalType::INT32 => typed!(Int32Type),
        PhysicalType::INT64 => typed!(Int64Type),
        PhysicalType::FLOAT => typed!(FloatType),
        PhysicalType::DOUBLE => typed!(DoubleType),
        PhysicalType::BOOLEAN => typed!(BoolType, |all, out| out.extend(all.iter().map(|&it| u8::from(it)))),
        PhysicalType::INT96 => typed!(Int96Type, |all, out| {
            out.extend(all.iter().flat_map(|value| value.data()).flat_map(|word| word.to_le_bytes()))
        }),
        PhysicalType::BYTE_ARRAY => {
            typed!(ByteArrayType, |all, out| {
                out.reserve(all.iter().map(|value| 4 + value.len()).sum());
                all.iter().for_each(|value| put_sized(out, value.data()))
            })
        }
        PhysicalType::FIXED_LEN_BYTE_ARRAY => typed!(FixedLenByteArrayType, |all, out| {
            all.iter().for_each(|value| out.extend_from_slice(value.data()))
        }),
    }
}

/// Some rows. [`Batches`] has checked that the levels and values of each leaf fit together.
pub(super) struct Batch {
    pub rows: usize,
    /// Those that were read, and how many the file has.
    leaves: Vec<Leaf>,
    all_leaves: usize,
}

#[derive(Default)]
struct Leaf {
    index: usize,
    /// The definition level of an entry that has a value.
    defined: u8,
    value_size: Option<usize>,
    repetitions: Vec<u8>,
    definitions: Vec<u8>,
    values: Vec<u8>,
}

impl Batch {
    /// Calls `visit` with each row's entries for each leaf of the file. A leaf that is not read has none.
    pub fn for_each_row<'a>(&'a self, mut visit: impl FnMut(&[Entries<'a>])) {
        let all = |Leaf { repetitions, definitions, values, .. }: &'a Leaf| Entries {
            repetitions,
            definitions,
            values,
        };
        let mut rests: Vec<_> = self.leaves.iter().map(all).collect();
        let mut row = vec![Entries::default(); self.all_leaves];
        for _ in 0..self.rows {
            for (leaf, rest) in self.leaves.iter().zip(&mut rests) {
                let further = &rest.repetitions[1..];
                let is_single = leaf.repetitions.len() == self.rows;
                let len = if is_single { 1 } else { 1 + memchr::memchr(0, further).unwrap_or(further.len()) };
                let (repetitions, definitions) =
                    (take(&mut rest.repetitions, len), take(&mut rest.definitions, len));
                let (count, before) =
                    (definitions.iter().filter(|&&level| level == leaf.defined).count(), rest.values);
                match leaf.value_size {
                    Some(size) => _ = take(&mut rest.values, size * count),
                    None => (0..count).for_each(|_| _ = take_value(&mut rest.values, None)),
                }
                let values = &before[..before.len() - rest.values.len()];
                row[leaf.index] = Entries { repetitions, definitions, values };
            }
            visit(&row);
        }
    }
}
