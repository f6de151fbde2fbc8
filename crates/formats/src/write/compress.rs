//! gzip and zstd, on every thread.
//!
//! The rows are cut into blocks, and each block becomes a member of its own. A block ends with the first
//! row that fills it, so the bytes do not depend on how the rows arrived, and any prefix of the members
//! holds whole rows.

use crate::threads::Threads;
use std::io::{self, Write};
use std::path::Path;

const BLOCK: usize = 512 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// What a file's name asks for.
    pub fn of(path: &Path) -> Option<Compression> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "gz" => Some(Compression::Gzip),
            "zst" => Some(Compression::Zstd),
            _ => None,
        }
    }

    /// A member whose length depends on that of `bytes` alone, so that it can be written over.
    pub(super) fn stored(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Compression::Gzip => gzip(bytes, flate2::Compression::none()),
            Compression::Zstd => {
                // RFC 8878: the magic number, one segment of this size, and a last block that is raw.
                let len = u8::try_from(bytes.len()).map_err(io::Error::other)?;
                let [low, high] = (u16::from(len) << 3 | 1).to_le_bytes();
                Ok([&[0x28, 0xb5, 0x2f, 0xfd, 0x20, len, low, high, 0], bytes].concat())
            }
        }
    }

    fn member(self, block: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Compression::Gzip => gzip(block, flate2::Compression::new(3)),
            Compression::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                compressor.include_checksum(true)?;
                compressor.compress(block)
            }
        }
    }
}

fn gzip(bytes: &[u8], level: flate2::Compression) -> io::Result<Vec<u8>> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), level);
    encoder.write_all(bytes)?;
    encoder.finish()
}

/// Bytes, and the number of rows that end in them.
pub(super) type Block = (Vec<u8>, u64);

pub(super) struct Compressor {
    pub compression: Compression,
    full: Vec<Block>,
    filling: Block,
    /// Even an empty file must be a valid archive.
    any_member: bool,
}

impl Compressor {
    pub fn new(compression: Compression) -> Compressor {
        Compressor { compression, full: Vec::new(), filling: Block::default(), any_member: false }
    }

    /// Adds bytes in which rows end at `ends`. With no `ends`, a block may end after them.
    pub fn push(&mut self, bytes: &[u8], ends: &[usize]) {
        let mut start = 0;
        for &end in ends {
            self.add(&bytes[start..end], 1);
            start = end;
        }
        self.add(&bytes[start..], 0);
    }

    fn add(&mut self, bytes: &[u8], rows: u64) {
        self.filling.0.extend_from_slice(bytes);
        self.filling.1 += rows;
        if self.filling.0.len() >= BLOCK {
            self.full.push(std::mem::take(&mut self.filling));
        }
    }

    /// The members that are ready: none until there is a block for each thread, and all at the `end`.
    pub fn members(&mut self, threads: &Threads, end: bool) -> io::Result<Vec<Block>> {
        let is_empty_file = !self.any_member && self.full.is_empty();
        if end && (is_empty_file || !self.filling.0.is_empty()) {
            self.full.push(std::mem::take(&mut self.filling));
        } else if !end && self.full.len() < threads.count() {
            return Ok(Vec::new());
        }
        self.any_member = true;
        threads.map(&mut std::mem::take(&mut self.full), |(block, rows)| {
            Ok((self.compression.member(block)?, *rows))
        })
    }
}
