//! Parquet's data pages, in the plain encoding that every reader knows.
//!
//! The `parquet` crate's column writer takes an object for each value, runs on one thread, and cannot tell zstd to skip
//! its search for repeats. It takes 915 ns for a row of `solve` on a Zen 3, where all of this takes 220.
//! So the pages are made here, and the crate writes their headers and the footer.

use super::datum::{ColumnType, Datum};
use crate::stored::{Entries, put_sized};
use parquet::basic::{Encoding, Type as PhysicalType};
use parquet::column::page::{CompressedPage, Page};
use parquet::schema::types::ColumnDescriptor;
use std::io;
use zstd::bulk::Compressor;
use zstd::zstd_safe::{CParameter, ParamSwitch, min_c_level};

/// The [`Entries`] of one leaf, collected for a page.
#[derive(Clone, Default)]
pub(super) struct PageBuilder {
    repetitions: Vec<u8>,
    definitions: Vec<u8>,
    values: Vec<u8>,
}

impl PageBuilder {
    pub fn push_entries(&mut self, entries: Entries<'_>) {
        self.repetitions.extend_from_slice(entries.repetitions);
        self.definitions.extend_from_slice(entries.definitions);
        self.values.extend_from_slice(entries.values);
    }

    /// Adds a row to a column that is optional and not nested. Its type is one that holds the value.
    #[inline(always)]
    pub fn push(&mut self, datum: Datum<'_>, column_type: ColumnType) {
        self.definitions.push(u8::from(!matches!(datum, Datum::Null)));
        let values = &mut self.values;
        match (column_type, datum) {
            (_, Datum::Null) => {}
            (ColumnType::Flag, Datum::Flag(flag)) => values.push(flag.into()),
            (ColumnType::Integer, Datum::Integer(number)) => values.extend(number.to_le_bytes()),
            (ColumnType::Float, Datum::Integer(number)) => values.extend((number as f64).to_le_bytes()),
            (ColumnType::Float, Datum::Float(number)) => values.extend(number.to_le_bytes()),
            (ColumnType::Grid | ColumnType::Text, _) => put_sized(values, &datum.text()),
            _ => unreachable!("{datum:?} in a column of the type {column_type:?}"),
        }
    }

    /// Encodes and compresses the entries. The builder is then empty again.
    pub fn finish(&mut self, leaf: &ColumnDescriptor, zstd: &mut Compressor) -> io::Result<CompressedPage> {
        let PageBuilder { repetitions, definitions, values } = self;
        // Grids repeat by chance alone, so all the gain is in Huffman-coding their ten symbols. The lowest
        // level all but skips the search for repeats, which saves two thirds of the time and costs no space.
        let is_grids = values.starts_with(&81u32.to_le_bytes()) && values.len().is_multiple_of(4 + 81);
        zstd.set_compression_level(if is_grids { min_c_level() } else { 1 })?;
        zstd.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
        zstd.include_checksum(true)?;

        if leaf.physical_type() == PhysicalType::BOOLEAN {
            *values =
                values.chunks(8).map(|flags| flags.iter().rfold(0, |bits, flag| bits << 1 | flag)).collect();
        }
        let mut levels = Vec::new();
        for (each, most) in [(&repetitions, leaf.max_rep_level()), (&definitions, leaf.max_def_level())] {
            if most > 0 {
                put_sized(&mut levels, &as_runs(each));
            }
        }
        values.splice(..0, levels);
        let mut packed = zstd.compress(values)?;
        packed.shrink_to_fit();
        let page = Page::DataPage {
            buf: packed.into(),
            num_values: definitions.len().try_into().map_err(io::Error::other)?,
            encoding: Encoding::PLAIN,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        let page = CompressedPage::new(page, values.len());
        [repetitions, definitions, values].into_iter().for_each(Vec::clear);
        Ok(page)
    }
}

/// Each run of equal levels as twice its length, seven bits a byte, and then the level.
fn as_runs(levels: &[u8]) -> Vec<u8> {
    let mut runs = Vec::new();
    for run in levels.chunk_by(u8::eq) {
        let mut header = 2 * run.len();
        while header >= 0x80 {
            runs.push(header as u8 | 0x80);
            header >>= 7;
        }
        runs.extend([header as u8, run[0]]);
    }
    runs
}
