//! Parquet's data pages, in the plain encoding that every reader knows.
//!
//! The `parquet` crate would encode a column on one thread, from an object for each value. Here a run of
//! rows becomes a page for each leaf on any thread, and the crate writes the headers and the footer.

use super::datum::{ColumnType, Datum};
use crate::stored::Entries;
use parquet::basic::{Encoding, Type as PhysicalType};
use parquet::column::page::{CompressedPage, Page};
use parquet::schema::types::ColumnDescriptor;
use std::io;
use zstd::zstd_safe::{CParameter, ParamSwitch};

/// The entries of one leaf, collected for a page.
#[derive(Default)]
pub(super) struct PageBuilder {
    repetitions: Vec<u8>,
    definitions: Vec<u8>,
    values: Vec<u8>,
}

impl PageBuilder {
    pub fn clear(&mut self) {
        self.repetitions.clear();
        self.definitions.clear();
        self.values.clear();
    }

    pub fn push_entries(&mut self, entries: Entries<'_>) {
        self.repetitions.extend_from_slice(entries.repetitions);
        self.definitions.extend_from_slice(entries.definitions);
        self.values.extend_from_slice(entries.values);
    }

    /// Adds a row to a column that is optional and not nested. Returns whether the value fits its type.
    #[inline]
    pub fn push(&mut self, datum: Datum<'_>, column_type: ColumnType, blank: u8) -> bool {
        self.definitions.push(datum.column_type().is_some().into());
        let values = &mut self.values;
        match (column_type, datum) {
            (_, Datum::Null) => {}
            (ColumnType::Flag, Datum::Flag(flag)) => values.push(flag.into()),
            (ColumnType::Integer, Datum::Integer(number)) => values.extend_from_slice(&number.to_le_bytes()),
            (ColumnType::Float, Datum::Integer(number)) if datum.column_type() != Some(ColumnType::Long) => {
                values.extend_from_slice(&(number as f64).to_le_bytes())
            }
            (ColumnType::Float, Datum::Float(number)) => values.extend_from_slice(&number.to_le_bytes()),
            (ColumnType::Grid | ColumnType::Text, _) => {
                values.extend_from_slice(&[0; 4]);
                let start = values.len();
                datum.write_text(blank, values);
                let len = (values.len() - start) as u32;
                values[start - 4..start].copy_from_slice(&len.to_le_bytes());
            }
            _ => return false,
        }
        true
    }

    /// Encodes and compresses the entries. `page` is a buffer to use.
    pub fn finish(&self, leaf: &ColumnDescriptor, page: &mut Vec<u8>) -> io::Result<CompressedPage> {
        page.clear();
        for (levels, most) in
            [(&self.repetitions, leaf.max_rep_level()), (&self.definitions, leaf.max_def_level())]
        {
            if most > 0 {
                put_levels(levels, page);
            }
        }
        if leaf.physical_type() == PhysicalType::BOOLEAN {
            page.extend(
                self.values.chunks(8).map(|flags| flags.iter().rfold(0, |bits, flag| bits << 1 | flag)),
            );
        } else {
            page.extend_from_slice(&self.values);
        }
        let is_grids =
            self.values.starts_with(&81u32.to_le_bytes()) && self.values.len().is_multiple_of(4 + 81);
        let packed = Page::DataPage {
            buf: compress(page, is_grids)?.into(),
            num_values: self.definitions.len().try_into().map_err(io::Error::other)?,
            encoding: Encoding::PLAIN,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        Ok(CompressedPage::new(packed, page.len()))
    }
}

/// Appends their size, and then the levels as runs: twice the length, seven bits a byte, and the level.
fn put_levels(levels: &[u8], page: &mut Vec<u8>) {
    page.extend_from_slice(&[0; 4]);
    let start = page.len();
    for run in levels.chunk_by(u8::eq) {
        let mut header = 2 * run.len();
        while header >= 0x80 {
            page.push(header as u8 | 0x80);
            header >>= 7;
        }
        page.extend([header as u8, run[0]]);
    }
    let len = (page.len() - start) as u32;
    page[start - 4..start].copy_from_slice(&len.to_le_bytes());
}

fn compress(page: &[u8], is_grids: bool) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(1)?;
    compressor.include_checksum(true)?;
    if is_grids {
        // Grids repeat by chance alone, so all the gain is in Huffman-coding their ten symbols. The lowest
        // level all but skips the search for repeats, which saves two thirds of the time and costs no space.
        compressor.set_compression_level(zstd::zstd_safe::min_c_level())?;
        compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    }
    let mut packed = compressor.compress(page)?;
    packed.shrink_to_fit();
    Ok(packed)
}
