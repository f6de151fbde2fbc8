//! Holding rows back, where a file must start with what only the last of them tells: their number, or their types.

use super::file::{Encoder, Frame, Out};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use tempfile::SpooledTempFile;

/// A spool stays in memory up to this size.
const IN_MEMORY: usize = 8 << 20;

/// Blocks of whole rows, in a temporary file.
pub(super) struct Spool {
    file: SpooledTempFile,
    sizes: Vec<usize>,
}

impl Spool {
    /// The file is in the `folder` of the output, if that has one.
    pub fn new(folder: Option<&Path>) -> Spool {
        let beside = |folder| SpooledTempFile::new_in(IN_MEMORY, folder);
        Spool { file: folder.map_or_else(|| SpooledTempFile::new(IN_MEMORY), beside), sizes: Vec::new() }
    }

    pub fn push(&mut self, rows: &[u8]) -> io::Result<()> {
        self.sizes.push(rows.len());
        self.file.write_all(rows)
    }

    /// Reads the blocks again, from the first.
    pub fn replay(&mut self, mut visit: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        self.file.rewind()?;
        let mut block = Vec::new();
        self.sizes.iter().try_for_each(|&size| {
            block.resize(size, 0);
            self.file.read_exact(&mut block).and_then(|()| visit(&block))
        })
    }
}

/// The rows after the `header` that their number gives.
pub(super) fn counted(folder: Option<&Path>, header: impl Fn(u64) -> Vec<u8> + Send + 'static) -> Frame {
    Frame::Encoded(Box::new(Counted { header, spool: Spool::new(folder), rows: 0 }))
}

struct Counted<F> {
    header: F,
    spool: Spool,
    rows: u64,
}

impl<F: Fn(u64) -> Vec<u8> + Send> Encoder for Counted<F> {
    fn write(&mut self, rows: &[u8], ends: &[usize], _: &mut Out<'_>) -> io::Result<()> {
        self.rows += ends.len() as u64;
        self.spool.push(rows)
    }

    fn finish(&mut self, out: &mut Out<'_>) -> io::Result<()> {
        out.write_all(&(self.header)(self.rows))?;
        self.spool.replay(|rows| out.write_all(rows))
    }
}
