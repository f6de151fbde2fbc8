//! Holding rows back, where a file must start with their number and cannot be written over.

use super::file::{Encoder, Frame, Out};
use std::io::{self, BufReader, Seek, Write};
use std::path::Path;
use tempfile::SpooledTempFile;

/// A spool stays in memory up to this size.
const IN_MEMORY: usize = 8 << 20;

/// A temporary file, in the `folder` of the output if that has one.
pub(super) fn spool(folder: Option<&Path>) -> SpooledTempFile {
    folder
        .map_or_else(|| SpooledTempFile::new(IN_MEMORY), |folder| SpooledTempFile::new_in(IN_MEMORY, folder))
}

/// The rows after the `header` that their number gives.
pub(super) fn counted(folder: Option<&Path>, header: impl Fn(u64) -> Vec<u8> + Send + 'static) -> Frame {
    Frame::Encoded(Box::new(Counted { header, spool: spool(folder), rows: 0 }))
}

struct Counted<F> {
    header: F,
    spool: SpooledTempFile,
    rows: u64,
}

impl<F: Fn(u64) -> Vec<u8> + Send> Encoder for Counted<F> {
    fn write(&mut self, rows: &[u8], ends: &[usize], _: &mut Out<'_>) -> io::Result<()> {
        self.rows += ends.len() as u64;
        self.spool.write_all(rows)
    }

    fn finish(&mut self, out: &mut Out<'_>) -> io::Result<()> {
        out.write_all(&(self.header)(self.rows))?;
        self.spool.rewind()?;
        io::copy(&mut BufReader::with_capacity(256 << 10, &mut self.spool), out).map(drop)
    }
}
