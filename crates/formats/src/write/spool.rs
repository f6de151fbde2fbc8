//! Holding rows back, where a file must start with what only the last of them tells: their number, or their types.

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
